/*
 * libxml2 judges and decodes the text, but tells neither offsets nor where a tag starts. So a
 * cursor follows it through the same text, one tag for each event. By then libxml2 has accepted
 * everything up to that tag, which leaves the cursor nothing to check.
 */
#include "doxygen/read/xml.h"

#include "util/text.h"

#include <ctype.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <strings.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *xml_error;
#else
typedef xmlError *xml_error;
#endif

enum {
	FIELDS_PER_ATTRIBUTE = 5, /* name, prefix, namespace, start and end of the value */
	/* libxml2 compares every attribute of a tag with every other. */
	MAX_ATTRIBUTES = 1000,
	CHUNK_SIZE = 256 * 1024
};

static const char cut_off[] = "ill-formed XML: the file is cut off";

typedef struct reader {
	gb_graph_file *file;
	const gb_xml_handlers *handlers;
	void *context;
	xmlParserCtxt *parser;
	int rc;
	bool fragment;
	bool at_end;

	gb_slice text;
	size_t offset;
	uint32_t line;
	uint32_t depth;
	bool closed_itself; /* the last start tag ended in "/>" */
} reader;

static bool has_stopped(const reader *self)
{
	return self->rc < 0 || self->file->state != GB_GRAPH_FILE_READ;
}

static void note(reader *self, int rc)
{
	if (rc < 0)
		self->rc = rc;
}

static void move_to(reader *self, size_t offset)
{
	const char *at = self->text.bytes + self->offset;
	const char *end = self->text.bytes + offset;

	while ((at = memchr(at, '\n', (size_t)(end - at))) != NULL) {
		self->line++;
		at++;
	}
	self->offset = offset;
}

/* Moves to the next `mark`, or to the end. */
static void move_to_mark(reader *self, const char *mark)
{
	const char *found =
	    memmem(self->text.bytes + self->offset, self->text.size - self->offset, mark, strlen(mark));

	move_to(self, found != NULL ? (size_t)(found - self->text.bytes) : self->text.size);
}

static bool looks_at(const reader *self, const char *text)
{
	return self->text.size - self->offset >= strlen(text) &&
	       memcmp(self->text.bytes + self->offset, text, strlen(text)) == 0;
}

/* From a `<` to the `>` of its tag or declaration, or to the `[` of a DOCTYPE. */
static void move_to_tag_end(reader *self)
{
	const char *at = self->text.bytes + self->offset;
	const char *end = self->text.bytes + self->text.size;

	for (; at < end && *at != '>' && *at != '['; at++) {
		const char *quote =
		    *at == '"' || *at == '\'' ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;

		if (quote != NULL)
			at = quote;
	}
	move_to(self, (size_t)(at - self->text.bytes));
}

/* Moves to the next start or end tag, and returns the line of the last comment on the way. */
static uint32_t move_to_tag(reader *self)
{
	uint32_t comment_line = 0;

	for (;;) {
		move_to_mark(self, "<");
		if (looks_at(self, "<!--")) {
			comment_line = self->line;
			move_to(self, self->offset + strlen("<!--"));
			move_to_mark(self, "-->");
		} else if (looks_at(self, "<![CDATA[")) {
			move_to_mark(self, "]]>");
		} else if (looks_at(self, "<?")) {
			move_to_mark(self, "?>");
		} else if (looks_at(self, "<!")) {
			move_to_tag_end(self);
		} else {
			return comment_line;
		}
	}
}

/* The cursor loses libxml2 in an encoding whose markup is not ASCII, or in a cut-off file. */
static bool is_lost(reader *self, bool at_right_tag)
{
	if (!at_right_tag || !looks_at(self, ">"))
		note(self, gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN, "%s",
		                                self->at_end ? cut_off : "XML in an unsupported encoding"));
	return has_stopped(self);
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                    int namespace_count, const xmlChar **namespaces, int attribute_count,
                    int defaulted_count, const xmlChar **attributes)
{
	reader *self = context;
	gb_xml_tag tag = {.name = (const char *)name,
	                  .depth = self->depth++,
	                  .attributes = attributes,
	                  .attribute_count = (size_t)(attribute_count - defaulted_count)};

	(void)prefix, (void)uri, (void)namespace_count, (void)namespaces;
	if (self->depth > GB_MAX_NESTING)
		note(self, gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN,
		                                "XML nested past the limit of %d", GB_MAX_NESTING));
	if (has_stopped(self)) {
		xmlStopParser(self->parser);
		return;
	}
	if (self->fragment && tag.depth == 0)
		return;
	tag.comment_line = move_to_tag(self);
	tag.start = (uint32_t)self->offset;
	tag.line = self->line;
	move_to_tag_end(self);
	if (is_lost(self, self->offset > tag.start + 1 && self->text.bytes[tag.start + 1] != '/'))
		return;
	self->closed_itself = self->text.bytes[self->offset - 1] == '/';
	tag.tag_end = (uint32_t)self->offset - self->closed_itself;
	note(self, self->handlers->open(self->context, &tag));
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
	reader *self = context;

	(void)name, (void)prefix, (void)uri;
	self->depth--;
	if (has_stopped(self) || (self->fragment && self->depth == 0))
		return;
	if (!self->closed_itself) {
		bool is_end_tag;

		move_to_tag(self);
		is_end_tag = looks_at(self, "</");
		move_to_tag_end(self);
		if (is_lost(self, is_end_tag))
			return;
	}
	self->closed_itself = false;
	note(self,
	     self->handlers->close(self->context,
	                           (gb_xml_end){self->depth, (uint32_t)self->offset + 1, self->line}));
}

static void on_text(void *context, const xmlChar *text, int size)
{
	reader *self = context;

	if (!has_stopped(self) && self->handlers->text != NULL)
		note(self,
		     self->handlers->text(self->context, (gb_slice){(const char *)text, (size_t)size}));
}

static void on_comment(void *context, const xmlChar *text)
{
	reader *self = context;

	if (!has_stopped(self) && self->handlers->comment != NULL)
		note(self, self->handlers->comment(self->context, (const char *)text));
}

static const char *name_of_error(xml_error error)
{
	switch (error->code) {
	case XML_ERR_ATTRIBUTE_REDEFINED:
	case XML_NS_ERR_ATTRIBUTE_REDEFINED:
		return "a doubled attribute";
	case XML_ERR_UNDECLARED_ENTITY:
	case XML_WAR_UNDECLARED_ENTITY:
		return "an entity that XML does not have";
	case XML_ERR_ENTITYREF_SEMICOL_MISSING:
	case XML_ERR_ENTITYREF_NO_NAME:
		return "a bare &";
	case XML_ERR_TAG_NAME_MISMATCH:
		return "a tag that is not closed";
	case XML_ERR_INVALID_CHAR:
	case XML_ERR_INVALID_ENCODING:
	case XML_I18N_CONV_FAILED:
		return "a byte that is not valid text";
	default:
		return "a syntax error";
	}
}

static void on_error(void *context, xml_error error)
{
	reader *self = context;
	const bool harmless =
	    (error->level == XML_ERR_WARNING && error->code != XML_WAR_UNDECLARED_ENTITY) ||
	    (error->domain == XML_FROM_NAMESPACE && error->code != XML_NS_ERR_ATTRIBUTE_REDEFINED);

	if (error->code == XML_ERR_NO_MEMORY)
		note(self, GB_ENOMEM);
	else if (harmless)
		return;
	else if (self->at_end)
		note(self, gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN, "%s", cut_off));
	else
		note(self, gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN,
		                                "ill-formed XML: %s in line %d", name_of_error(error),
		                                error->line > 0 ? error->line : (int)self->line));
}

static void feed(reader *self, const char *bytes, size_t size)
{
	for (size_t done = 0; done < size && !has_stopped(self); done += CHUNK_SIZE)
		xmlParseChunk(self->parser, bytes + done, (int)GB_MIN(size - done, CHUNK_SIZE), 0);
}

/* No `<` can stand inside a tag, so its attributes are among the `=` before the next one. */
static bool has_crowded_tag(gb_slice text)
{
	const char *end = text.bytes + text.size;

	for (const char *at = text.bytes; at < end;) {
		const char *next = memchr(at + 1, '<', (size_t)(end - at - 1));
		size_t signs = 0;

		next = next != NULL ? next : end;
		if (next - at > MAX_ATTRIBUTES && at[1] != '!')
			for (; at + 1 < next; at++)
				signs += at[0] == '=' &&
				         (at[1] == '"' || at[1] == '\'' || isspace((unsigned char)at[1]));
		if (signs > MAX_ATTRIBUTES)
			return true;
		at = next;
	}
	return false;
}

/* Leading space, and a declaration of UTF-16 or UTF-32: by now the text is UTF-8. */
static size_t size_to_skip(gb_slice text)
{
	size_t size = 0;
	const char *end;

	while (size < text.size && isspace((unsigned char)text.bytes[size]))
		size++;
	end = memchr(text.bytes + size, '>', text.size - size);
	if (end == NULL || end == text.bytes || end[-1] != '?')
		return size;
	for (const char *at = text.bytes + size; at + strlen("UTF-16") < end; at++)
		if (strncasecmp(at, "UTF-16", 6) == 0 || strncasecmp(at, "UTF-32", 6) == 0)
			return (size_t)(end + 1 - text.bytes);
	return size;
}

static void feed_all(reader *self)
{
	const size_t skipped = size_to_skip(self->text);

	if (self->fragment)
		feed(self, "<list>", strlen("<list>"));
	feed(self, self->text.bytes + skipped, self->text.size - skipped);
	if (self->fragment)
		feed(self, "</list>", strlen("</list>"));
	self->at_end = true;
	if (!has_stopped(self))
		xmlParseChunk(self->parser, NULL, 0, 1);
	if (self->depth > 0)
		note(self, gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN, "ill-formed XML"));
}

/* Before 2.13, libxml2 prints an encoding error unless the thread has a handler for it. */
static void parse(reader *self)
{
#if LIBXML_VERSION < 21300
	const xmlStructuredErrorFunc handler = xmlStructuredError;
	void *const context = xmlStructuredErrorContext;

	xmlSetStructuredErrorFunc(self, on_error);
	feed_all(self);
	xmlSetStructuredErrorFunc(context, handler);
#else
	feed_all(self);
#endif
}

/*
 * The handler declares no entity and resolves none, and no option asks for a DTD, so there is
 * nothing that libxml2 could load.
 */
int gb_xml_parse(gb_graph_file *file, gb_slice text, bool fragment, const gb_xml_handlers *handlers,
                 void *context)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	xmlSAXHandler sax = {.initialized = XML_SAX2_MAGIC,
	                     .startElementNs = on_open,
	                     .endElementNs = on_close,
	                     .characters = on_text,
	                     .ignorableWhitespace = on_text,
	                     .cdataBlock = on_text,
	                     .comment = on_comment,
	                     .serror = on_error};
	reader self = {.file = file,
	               .handlers = handlers,
	               .context = context,
	               .fragment = fragment,
	               .text = text,
	               .line = 1};

	if (has_crowded_tag(text))
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN,
		                            "XML with a tag past the limit of %d attributes",
		                            MAX_ATTRIBUTES);
	pthread_once(&once, xmlInitParser);
	GB_TRY(GB_ALLOCATED(self.parser = xmlCreatePushParserCtxt(&sax, &self, NULL, 0, NULL)));
	xmlCtxtUseOptions(self.parser, XML_PARSE_NONET);
	parse(&self);
	/* It makes a document of its own for the entities that a DOCTYPE declares. */
	xmlFreeDoc(self.parser->myDoc);
	xmlFreeParserCtxt(self.parser);
	return self.rc;
}

gb_slice gb_xml_attribute(const gb_xml_tag *tag, const char *name)
{
	for (size_t i = 0; i < tag->attribute_count; i++) {
		const unsigned char **fields = tag->attributes + i * FIELDS_PER_ATTRIBUTE;

		if (strcmp((const char *)fields[0], name) == 0)
			return (gb_slice){(const char *)fields[3], (size_t)(fields[4] - fields[3])};
	}
	return (gb_slice){"", 0};
}

int gb_xml_attribute_text(const char **out, gb_graph_file *file, const gb_xml_tag *tag,
                          const char *name)
{
	/* libxml2 decodes every reference but this one. */
	static const char ampersand[] = "&#38;";
	const gb_slice value = gb_xml_attribute(tag, name);
	char *text;

	*out = "";
	if (value.size == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(*out = text = gb_arena_copy(&file->strings, value.bytes, value.size)));
	for (const char *at = text; *at != '\0'; text++) {
		*text = *at;
		at += *at == '&' && gb_starts_with(at, ampersand) ? strlen(ampersand) : 1;
	}
	*text = '\0';
	return GB_OK;
}
