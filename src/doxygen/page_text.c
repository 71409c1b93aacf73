/* The lines of a page's body, from libxml2's HTML parser. It loads nothing, and builds no tree. */
#include "doxygen/page_text.h"

#include "util/array.h"
#include "util/text.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>
#include <pthread.h>
#include <string.h>

enum {
	MOST_NESTING = 2000 /* the parser searches the open elements for each end tag */
};

/* Each list has a space before and after each of its words. */
static const char hidden_tags[] = " head map svg iframe object noscript nav footer ";
static const char line_tags[] = " p div tr li dt dd br hr pre table ul ol dl h1 h2 h3 h4 h5 h6 "
                                "blockquote caption summary details center ";
/* Navigation, repeats of other text, and what surrounds a graph. */
static const char hidden_classes[] =
    " footer navpath tabs tabs2 tabs3 summary qindex levels arrow icona permalink memtitle "
    "dynheader dyncontent legend version ah alphachar ";
/* Each version finds other references and inherited members, and respells a declaration, which a
 * table has as well. */
static const char version_classes[] = " reference inherited memproto toc ";
static const char hidden_ids[] = " titlearea main-nav main-nav-mobile side-nav page-nav nav-path "
                                 "MSearchBox MSearchSelectWindow MSearchResultsWindow ";

typedef struct reader {
	gb_page_text *page;
	htmlParserCtxtPtr parser;
	bool any_version;
	size_t depth;
	/* The depth of the open element of each sort, or 0. */
	size_t hidden_at;
	size_t prototype_at; /* a member's declaration is one line, however its table is laid out */
	size_t preformatted_at;
	size_t value_at;   /* the listing after "Value:" */
	size_t line_start; /* in the lines, of the open one */
	size_t value_start;
	bool value_due;
	bool space_due;
} reader;

static bool is_listed(const char *list, const char *word, size_t size)
{
	for (const char *at = list + 1; size > 0 && (at = strchr(at, word[0])) != NULL; at++)
		if (at[-1] == ' ' && strncmp(at, word, size) == 0 && at[size] == ' ')
			return true;
	return false;
}

static bool has_listed_word(const char *list, const char *words)
{
	for (size_t size; *(words += strspn(words, " ")) != '\0'; words += size)
		if (is_listed(list, words, size = strcspn(words, " ")))
			return true;
	return false;
}

static bool is_at_line_start(const gb_buf *lines)
{
	return lines->size == 0 || lines->data[lines->size - 1] == '\n';
}

static void drop_start(gb_buf *lines, size_t start, const char *words)
{
	const size_t size = strlen(words);

	if (!gb_starts_with(lines->data + start, words))
		return;
	memmove(lines->data + start, lines->data + start + size, lines->size - start - size);
	gb_buf_truncate(lines, lines->size - size);
}

/*
 * Takes from the open line what versions of Doxygen word differently. A short macro's value stands
 * in its declaration or, in later versions, under "Value:". The table of members has it too, but
 * later only for a macro without parameters.
 */
static void drop_wording(reader *self)
{
	gb_buf *lines = &self->page->lines;
	const size_t start = self->line_start;
	const char *line = lines->data + start;

	self->value_due = strcmp(line, "Value:") == 0 || strcmp(line, "Initial value:") == 0;
	if (self->value_due || gb_starts_with(line, "Here is a list of ") ||
	    strcmp(line, "Additional Inherited Members") == 0 ||
	    gb_starts_with(line, "Implemented in ") || gb_starts_with(line, "Reimplemented in "))
		gb_buf_truncate(lines, start);
	if (gb_starts_with(line, "#define ")) {
		const char *name_end = line + strlen("#define ") + strcspn(line + strlen("#define "), " (");

		if (*name_end == '(' && strchr(name_end, ')') != NULL)
			gb_buf_truncate(lines, (size_t)(strchr(name_end, ')') + 1 - lines->data));
	}
	drop_start(lines, start, "file ");
	drop_start(lines, start, "directory ");
	if (gb_ends_with(line, " [code]"))
		gb_buf_truncate(lines, lines->size - strlen(" [code]"));
	while (lines->size > start && strchr(" .:", lines->data[lines->size - 1]) != NULL)
		gb_buf_truncate(lines, lines->size - 1);
}

static void finish_line(reader *self)
{
	gb_buf *lines = &self->page->lines;

	if (self->any_version && !is_at_line_start(lines))
		drop_wording(self);
	if (!is_at_line_start(lines))
		gb_buf_putc(lines, '\n');
	self->line_start = lines->size;
}

static void end_line(reader *self)
{
	if (self->prototype_at > 0)
		self->space_due = true;
	else
		finish_line(self);
}

static void end_value(reader *self)
{
	gb_buf *lines = &self->page->lines;

	finish_line(self);
	if (self->value_start + strcspn(gb_buf_text(lines) + self->value_start, "\n") + 1 ==
	    lines->size)
		gb_buf_truncate(lines, self->line_start = self->value_start);
}

static void pass_boundary(reader *self, const char *tag)
{
	if (strcmp(tag, "span") == 0)
		return;
	if (has_listed_word(line_tags, tag))
		end_line(self);
	else if (strcmp(tag, "td") == 0 || strcmp(tag, "th") == 0)
		self->space_due = true;
}

static void read_attribute(reader *self, const char *name, const char *value)
{
	const bool is_class = strcmp(name, "class") == 0;

	if (has_listed_word(is_class ? hidden_classes : hidden_ids, value) ||
	    (is_class && self->any_version && has_listed_word(version_classes, value)))
		self->hidden_at = self->depth;
	else if (is_class && self->prototype_at == 0 && strcmp(value, "memproto") == 0)
		self->prototype_at = self->depth;
	else if (is_class && gb_starts_with(value, "mlabel"))
		self->space_due = true;
	if (is_class && self->value_due && strcmp(value, "fragment") == 0) {
		self->value_due = false;
		self->value_at = self->depth;
		self->value_start = self->line_start;
	}
}

static void on_open(void *context, const xmlChar *name, const xmlChar **attributes)
{
	reader *self = context;
	const char *tag = (const char *)name;

	if (++self->depth > MOST_NESTING) {
		self->page->problem = "a page past the limit of 2,000 levels of nesting";
		xmlStopParser(self->parser);
	}
	if (self->hidden_at > 0)
		return;
	pass_boundary(self, tag);
	if (has_listed_word(hidden_tags, tag))
		self->hidden_at = self->depth;
	if (self->preformatted_at == 0 && strcmp(tag, "pre") == 0)
		self->preformatted_at = self->depth;
	for (; attributes != NULL && attributes[0] != NULL; attributes += 2)
		if (attributes[1] != NULL)
			read_attribute(self, (const char *)attributes[0], (const char *)attributes[1]);
}

static void on_close(void *context, const xmlChar *name)
{
	reader *self = context;
	size_t *const open[] = {&self->hidden_at, &self->prototype_at, &self->preformatted_at,
	                        &self->value_at};

	if (self->value_at > 0 && self->value_at == self->depth)
		end_value(self);
	for (size_t i = 0; i < GB_COUNT_OF(open); i++)
		if (*open[i] == self->depth)
			*open[i] = 0;
	self->depth -= self->depth > 0;
	if (self->hidden_at == 0)
		pass_boundary(self, (const char *)name);
}

/* The size of the space, no-break space or control character at `at`; else 0. */
static size_t space_size(const xmlChar *at, const xmlChar *end)
{
	return *at <= ' ' ? 1 : *at == 0xC2 && at + 1 < end && at[1] == 0xA0 ? 2 : 0;
}

static void on_text(void *context, const xmlChar *at, int size)
{
	reader *self = context;
	gb_buf *lines = &self->page->lines;

	for (const xmlChar *end = at + size; self->hidden_at == 0 && at < end;) {
		const xmlChar *word = at;

		while (at < end && space_size(at, end) == 0)
			at++;
		if (at > word && self->space_due && !is_at_line_start(lines))
			gb_buf_putc(lines, ' ');
		gb_buf_add(lines, word, (size_t)(at - word));
		if (!(self->space_due = at < end))
			break;
		if (*at == '\n' && self->preformatted_at > 0)
			end_line(self);
		at += space_size(at, end);
	}
}

static int parse(gb_page_text *page, const gb_buf *html, bool any_version)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	htmlSAXHandler sax = {.startElement = on_open,
	                      .endElement = on_close,
	                      .characters = on_text,
	                      .ignorableWhitespace = on_text};
	reader self = {.page = page, .any_version = any_version};
	htmlSAXHandler *own;

	pthread_once(&once, xmlInitParser);
	GB_TRY(GB_ALLOCATED(self.parser = htmlCreateMemoryParserCtxt(html->data, (int)html->size)));
	own = self.parser->sax;
	self.parser->sax = &sax;
	self.parser->userData = &self;
	htmlCtxtUseOptions(self.parser, HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
	                                    HTML_PARSE_IGNORE_ENC);
	htmlParseDocument(self.parser);
	self.parser->sax = own;
	htmlFreeParserCtxt(self.parser);
	finish_line(&self);
	return gb_buf_status(&page->lines);
}

/*
 * The parser gets ASCII alone, which every version of it reads alike. A byte that is no UTF-8
 * counts as Latin-1, so that it still differs from another.
 */
static void put_ascii(gb_buf *out, const char *at, size_t size)
{
	for (const char *end = at + size; at < end;) {
		const char *start = at;
		uint32_t character;

		while (at < end && (uint8_t)*at < 0x80)
			at++;
		gb_buf_add(out, start, (size_t)(at - start));
		if (at == end)
			break;
		at += gb_utf8_next(&character, at, (size_t)(end - at));
		gb_buf_printf(out, "&#%u;", character != GB_INVALID_UTF8 ? character : (uint8_t)at[-1]);
	}
}

int gb_page_text_parse(gb_page_text *page, bool any_version)
{
	gb_buf html = {0};
	int rc;

	gb_buf_truncate(&page->lines, 0);
	if (page->body.size == 0)
		return GB_OK;
	put_ascii(&html, page->body.data, page->body.size);
	rc = html.failed ? GB_ENOMEM : parse(page, &html, any_version);
	gb_buf_release(&html);
	return rc;
}
