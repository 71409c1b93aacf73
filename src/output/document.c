#include "output/document.h"

#include "output/html.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum {
	TEXT_WIDTH = 100
};

static void remember(gb_document *doc, int rc)
{
	if (doc->rc == GB_OK)
		doc->rc = rc;
}

/* Building. */

/* Drops the optional blocks at the end, back to a heading above `level`. */
static void drop_empty_sections(gb_document *doc, unsigned level)
{
	for (; doc->blocks.count > 0; doc->blocks.count--) {
		const gb_block *last = &doc->blocks.items[doc->blocks.count - 1];

		if (!last->optional || (last->kind == GB_BLOCK_HEADING && last->level < level))
			return;
		doc->spans.count = last->first_span;
	}
}

void gb_doc_begin(gb_document *doc, gb_block block)
{
	if (block.kind == GB_BLOCK_HEADING)
		drop_empty_sections(doc, block.level);
	else if (!block.optional && (block.kind == GB_BLOCK_PARAGRAPH || block.kind == GB_BLOCK_GAP))
		drop_empty_sections(doc, 0);
	block.first_span = doc->spans.count;
	remember(doc, GB_PUSH(&doc->blocks, block));
}

static void add_span(gb_document *doc, gb_span span)
{
	remember(doc, GB_PUSH(&doc->spans, span));
}

/* Moves `text` into a span. Empty code still shows, as a name that is empty. */
static void add_text(gb_document *doc, gb_span span, gb_buf *text)
{
	if (text->size == 0 && !text->failed && span.kind == GB_SPAN_TEXT)
		return;
	span.text = text->failed ? NULL : gb_arena_strdup(&doc->strings, gb_buf_text(text));
	remember(doc, GB_ALLOCATED(span.text));
	add_span(doc, span);
	gb_buf_truncate(text, 0);
}

static void add_formatted(gb_document *doc, gb_style style, const char *format, va_list arguments)
{
	gb_span span = {.kind = GB_SPAN_TEXT, .style = style};
	gb_buf text = {0};

	for (const char *at = format; *at != '\0'; at++) {
		if (*at == '`') {
			add_text(doc, span, &text);
			span.kind = span.kind == GB_SPAN_CODE ? GB_SPAN_TEXT : GB_SPAN_CODE;
		} else if (gb_starts_with(at, " -> ")) {
			add_text(doc, span, &text);
			add_span(doc, (gb_span){.kind = GB_SPAN_ARROW, .style = style, .text = " -> "});
			at += strlen(" -> ") - 1;
		} else if (*at != '%') {
			gb_buf_putc(&text, *at);
		} else if (*++at == 's') {
			gb_buf_puts(&text, va_arg(arguments, const char *));
		} else if (*at == 'u') {
			gb_buf_printf(&text, "%u", va_arg(arguments, unsigned));
		} else {
			gb_buf_puts(&text, gb_format_count(va_arg(arguments, size_t)).text);
			at++;
		}
	}
	add_text(doc, span, &text);
	gb_buf_release(&text);
}

#define ADD_ARGUMENTS(doc, style, format)                                                          \
	do {                                                                                           \
		va_list arguments;                                                                         \
		va_start(arguments, format);                                                               \
		add_formatted(doc, style, format, arguments);                                              \
		va_end(arguments);                                                                         \
	} while (0)

void gb_doc_add(gb_document *doc, gb_style style, const char *format, ...)
{
	ADD_ARGUMENTS(doc, style, format);
}

void gb_doc_heading(gb_document *doc, unsigned level, const char *format, ...)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_HEADING, .level = level});
	ADD_ARGUMENTS(doc, GB_STYLE_HEADING, format);
}

void gb_doc_section(gb_document *doc, unsigned level, const char *format, ...)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_HEADING, .level = level, .optional = true});
	ADD_ARGUMENTS(doc, GB_STYLE_HEADING, format);
}

void gb_doc_paragraph(gb_document *doc, gb_style style, const char *format, ...)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_PARAGRAPH});
	ADD_ARGUMENTS(doc, style, format);
}

void gb_doc_gap(gb_document *doc)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_GAP});
}

void gb_doc_item(gb_document *doc, unsigned indent, gb_style style, const char *format, ...)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = indent});
	ADD_ARGUMENTS(doc, style, format);
}

void gb_doc_signed_item(gb_document *doc, unsigned indent, char sign)
{
	static const gb_span signs[] = {{.kind = GB_SPAN_SIGN, .style = GB_STYLE_ADDED, .text = "+ "},
	                                {.kind = GB_SPAN_SIGN, .style = GB_STYLE_REMOVED, .text = "- "},
	                                {.kind = GB_SPAN_SIGN, .style = GB_STYLE_PLAIN, .text = "~ "},
	                                {.kind = GB_SPAN_SIGN, .style = GB_STYLE_NOTICE, .text = "? "}};

	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = indent});
	for (size_t i = 0; i < GB_COUNT_OF(signs); i++) {
		if (*signs[i].text == sign)
			add_span(doc, signs[i]);
	}
}

bool gb_doc_more(gb_document *doc, unsigned indent, size_t count, size_t shown)
{
	if (count > shown)
		gb_doc_item(doc, indent, GB_STYLE_FAINT, "and %zu more", count - shown);
	return count > shown;
}

void gb_doc_pad(gb_document *doc, size_t columns)
{
	add_span(doc, (gb_span){.kind = GB_SPAN_PADDING, .width = (int)columns, .text = ""});
}

void gb_doc_cell(gb_document *doc, int width, gb_style style, const char *text)
{
	const char *copy = gb_arena_strdup(&doc->strings, text);

	remember(doc, GB_ALLOCATED(copy));
	add_span(doc, (gb_span){.kind = GB_SPAN_CELL, .style = style, .width = width, .text = copy});
}

void gb_doc_commit(gb_document *doc, gb_commit *commit, gb_commit *merge, unsigned flags)
{
	const gb_span span = {.kind = GB_SPAN_COMMIT, .label = {commit, flags, merge, 0}};

	if (doc->rc == GB_OK)
		doc->rc = gb_commit_label_load(span.label, doc->writer->repo, &doc->err);
	add_span(doc, span);
}

void gb_doc_credit(gb_document *doc, gb_commit *commit)
{
	if (commit == NULL)
		return;
	gb_doc_add(doc, GB_STYLE_PLAIN, gb_doc_is_text(doc) ? "  " : " (");
	gb_doc_commit(doc, commit, NULL, GB_COMMIT_AUTHOR);
	if (!gb_doc_is_text(doc))
		gb_doc_add(doc, GB_STYLE_PLAIN, ")");
}

static void link_last_span(gb_document *doc, const char *url)
{
	remember(doc, GB_ALLOCATED(url));
	if (doc->rc == GB_OK)
		doc->spans.items[doc->spans.count - 1].url = url;
}

void gb_doc_link(gb_document *doc, gb_link link)
{
	gb_buf url = {0};

	if (doc->writer->links == NULL)
		return;
	gb_put_link(&url, doc->writer->links, link);
	link_last_span(doc, gb_arena_take(&doc->strings, &url));
}

void gb_doc_link_within(gb_document *doc, const char *prefix, unsigned number)
{
	link_last_span(doc, gb_arena_printf(&doc->strings, "#%s%u", prefix, number));
}

/* What the renderers share. */

/* A block with its spans. */
typedef struct line {
	const gb_block *block;
	const gb_span *spans;
	const gb_span *end;
} line;

static bool is_item(const gb_block *block)
{
	return block->kind == GB_BLOCK_ITEM || block->kind == GB_BLOCK_BULLET;
}

/* Parts what follows from what came before by one empty line, unless nothing came before. */
static void put_break(gb_buf *out)
{
	if (out->size > 1 && out->data[out->size - 2] != '\n')
		gb_buf_putc(out, '\n');
}

/* How many of the open items `block` lies within. */
static size_t depth_of(const gb_document *doc, const gb_block *block)
{
	size_t depth = is_item(block) ? GB_MIN(doc->depth, (size_t)GB_DOC_MOST_NESTING - 1) : 0;

	while (depth > 0 && doc->items[depth - 1].level >= block->level)
		depth--;
	return depth;
}

/* Text. */

static void put_text_spans(const gb_writer *writer, line text)
{
	gb_style style = GB_STYLE_PLAIN;

	for (const gb_span *span = text.spans; span < text.end; span++) {
		const int used = span->kind == GB_SPAN_CELL ? (int)gb_text_width(span->text) : 0;

		if (span->style != style && style != GB_STYLE_PLAIN)
			gb_write_style(writer, GB_STYLE_PLAIN);
		if (span->style != style && span->style != GB_STYLE_PLAIN)
			gb_write_style(writer, span->style);
		style = span->style;
		gb_buf_repeat(writer->out, ' ', span->kind == GB_SPAN_CELL && span > text.spans);
		gb_buf_repeat(writer->out, ' ', (size_t)GB_MAX(span->width - used, 0));
		if (span->kind == GB_SPAN_COMMIT)
			gb_put_commit(writer, GB_AS_TEXT, span->label);
		else
			gb_put_terminal(writer->out, span->text);
		gb_buf_repeat(writer->out, ' ', (size_t)GB_MAX(-span->width - used, 0));
	}
	if (style != GB_STYLE_PLAIN)
		gb_write_style(writer, GB_STYLE_PLAIN);
}

static void render_text(gb_document *doc, line text)
{
	gb_buf *out = doc->writer->out;
	gb_buf prose = {0};

	if (text.block->kind == GB_BLOCK_HEADING || text.block->kind == GB_BLOCK_GAP)
		put_break(out);
	else
		gb_buf_repeat(out, ' ', text.block->level);
	if (text.block->kind == GB_BLOCK_BULLET) {
		put_text_spans(&(const gb_writer){.out = &prose, .color = doc->writer->color}, text);
		gb_buf_puts(out, "- ");
		gb_put_wrapped(out, TEXT_WIDTH, gb_buf_text(&prose), text.block->level + 2);
		remember(doc, gb_buf_status(&prose));
		gb_buf_release(&prose);
	} else if (text.block->kind != GB_BLOCK_GAP) {
		put_text_spans(doc->writer, text);
		gb_buf_putc(out, '\n');
	}
}

size_t gb_doc_excess(gb_document *doc)
{
	gb_buf text = {0};
	const gb_block *block;
	size_t width;

	if (doc->rc != GB_OK || doc->spans.count == 0)
		return 0;
	block = &doc->blocks.items[doc->blocks.count - 1];
	put_text_spans(
	    &(const gb_writer){.out = &text, .repo = doc->writer->repo},
	    (line){block, doc->spans.items + block->first_span, doc->spans.items + doc->spans.count});
	width = block->level + gb_text_width(gb_buf_text(&text));
	remember(doc, gb_buf_status(&text));
	gb_buf_release(&text);
	return GB_MAX(width, (size_t)TEXT_WIDTH) - TEXT_WIDTH;
}

/* The slash after the first folder that a path can spare, or NULL. */
static const char *spare_folders(const gb_span *span)
{
	const size_t dots = strlen(".../") + (span->kind == GB_SPAN_CODE && *span->text == '<');

	if (span->kind != GB_SPAN_CODE || strlen(span->text) <= dots)
		return NULL;
	return strchr(span->text + dots, '/');
}

void gb_doc_fit(gb_document *doc)
{
	size_t excess;

	while ((excess = gb_doc_excess(doc)) > 0) {
		gb_span *longest = NULL;

		for (size_t i = doc->blocks.items[doc->blocks.count - 1].first_span; i < doc->spans.count;
		     i++) {
			gb_span *span = &doc->spans.items[i];

			if (span->kind == GB_SPAN_COMMIT) {
				span->label.excess = excess;
				return;
			}
			if (spare_folders(span) != NULL &&
			    (longest == NULL || strlen(span->text) > strlen(longest->text)))
				longest = span;
		}
		if (longest == NULL)
			return;
		longest->text = gb_arena_printf(&doc->strings, "%s...%s", *longest->text == '<' ? "<" : "",
		                                spare_folders(longest));
		remember(doc, GB_ALLOCATED(longest->text));
	}
}

/* HTML. */

static void put_html_span(const gb_writer *writer, const gb_span *span, bool styled)
{
	static const char *const classes[GB_STYLE_FAINT + 1] = {[GB_STYLE_ADDED] = "added",
	                                                        [GB_STYLE_REMOVED] = "removed",
	                                                        [GB_STYLE_NOTICE] = "notice",
	                                                        [GB_STYLE_FAINT] = "faint"};
	const char *tone = styled ? classes[span->style] : NULL;
	const char *tag = span->kind == GB_SPAN_CODE ? "code" : "span";

	if (span->kind == GB_SPAN_COMMIT) {
		gb_put_commit(writer, GB_AS_HTML, span->label);
	} else if (span->kind == GB_SPAN_SIGN) {
		if (*span->text != '?')
			gb_html(writer, "<span class=\"badge %s\">%s</span> ", tone != NULL ? tone : "notice",
			        tone != NULL ? tone : "count");
	} else if (span->kind == GB_SPAN_ARROW) {
		gb_html(writer, " → ");
	} else if (tone != NULL) {
		gb_html(writer, "<%s class=\"%s\">%s</%s>", tag, tone, span->text, tag);
	} else {
		gb_html(writer, span->kind == GB_SPAN_CODE ? "<code>%s</code>" : "%s", span->text);
	}
}

static void put_html_spans(const gb_writer *writer, line text)
{
	for (const gb_span *span = text.spans; span < text.end; span++) {
		if (span->url != NULL)
			gb_html(writer, "<a href=\"%s\">", span->url);
		put_html_span(writer, span, text.block->kind != GB_BLOCK_HEADING);
		if (span->url != NULL)
			gb_html(writer, "</a>");
	}
}

/* Closes what `next` does not continue. */
static void close_html(gb_document *doc, const gb_block *next)
{
	const size_t depth = depth_of(doc, next);

	for (size_t open = doc->depth; open > depth; open--) {
		gb_buf_puts(doc->writer->out,
		            doc->items[open - 1].fold != GB_FOLD_NONE ? "</details></li>\n" : "</li>\n");
		if (open > depth + 1 || !is_item(next))
			gb_html(doc->writer, "</ul>\n");
	}
	if (doc->in_table && next->kind != GB_BLOCK_ROW)
		gb_html(doc->writer, "</table></div>\n");
	if (doc->in_fold && !is_item(next))
		gb_html(doc->writer, "</details>\n");
}

static void put_html_row(const gb_document *doc, line row)
{
	const char *tag = doc->in_table ? "td" : "th";

	if (!doc->in_table)
		gb_html(doc->writer, "<div class=\"scroll\" tabindex=\"0\"><table class=\"data\">\n");
	gb_html(doc->writer, "<tr>");
	for (const gb_span *cell = row.spans; cell < row.end; cell++) {
		gb_html(doc->writer, cell->width > 0 ? "<%s class=\"number\">" : "<%s>", tag);
		put_html_span(doc->writer, cell, true);
		gb_html(doc->writer, "</%s>", tag);
	}
	gb_html(doc->writer, "</tr>\n");
}

static void render_html(gb_document *doc, line text)
{
	const gb_writer *writer = doc->writer;
	const gb_block *block = text.block;

	close_html(doc, block);
	if (block->kind == GB_BLOCK_ROW)
		put_html_row(doc, text);
	if (block->kind == GB_BLOCK_ROW || block->kind == GB_BLOCK_GAP)
		return;
	if (is_item(block))
		gb_html(writer, depth_of(doc, block) == doc->depth ? "<ul class=\"items\"><li>" : "<li>");
	if (block->fold != GB_FOLD_NONE)
		gb_html(writer, "<details class=\"%s\"%s><summary>", is_item(block) ? "item" : "section",
		        block->fold == GB_FOLD_OPEN ? " open" : "");
	if (block->kind == GB_BLOCK_HEADING) {
		gb_html(writer, "<h%u>", block->level);
		put_html_spans(writer, text);
		gb_html(writer, "</h%u>\n", block->level);
	} else {
		gb_buf_puts(writer->out, is_item(block) ? "" : "<p>");
		put_html_spans(writer, text);
		gb_buf_puts(writer->out, is_item(block) ? "" : "</p>\n");
	}
	if (block->fold != GB_FOLD_NONE)
		gb_html(writer, "</summary>\n");
}

/* Markdown. */

static void put_markdown_spans(const gb_writer *writer, line text)
{
	gb_buf *out = writer->out;

	for (const gb_span *span = text.spans; span < text.end; span++) {
		gb_buf_repeat(out, '[', span->url != NULL);
		if (span->kind == GB_SPAN_COMMIT)
			gb_put_commit(writer, GB_AS_MARKDOWN, span->label);
		else if (span->kind == GB_SPAN_CODE)
			gb_put_markdown_code(out, span->text);
		else if (span->kind == GB_SPAN_ARROW)
			gb_buf_puts(out, " → ");
		else if (span->kind == GB_SPAN_SIGN)
			gb_buf_puts(out, *span->text == '+' ? "added " : *span->text == '-' ? "removed " : "");
		else
			gb_put_markdown(out, span->text);
		if (span->url != NULL)
			gb_buf_printf(out, "](%s)", span->url);
	}
}

static void put_markdown_row(const gb_document *doc, line row)
{
	gb_buf *out = doc->writer->out;

	for (const gb_span *cell = row.spans; cell < row.end; cell++) {
		gb_buf_puts(out, "| ");
		put_markdown_spans(doc->writer, (line){row.block, cell, cell + 1});
		gb_buf_putc(out, ' ');
	}
	gb_buf_puts(out, "|\n");
	if (doc->in_table)
		return;
	for (const gb_span *cell = row.spans; cell < row.end; cell++)
		gb_buf_puts(out, cell->width > 0 ? "|--:" : "|---");
	gb_buf_puts(out, "|\n");
}

static void render_markdown(gb_document *doc, line text)
{
	const gb_block *block = text.block;
	gb_buf *out = doc->writer->out;

	if (doc->in_fold && !is_item(block))
		gb_buf_puts(out, "\n</details>\n");
	if (block->kind == GB_BLOCK_GAP)
		return;
	if (is_item(block) ? doc->depth == 0 : block->kind != GB_BLOCK_ROW || !doc->in_table)
		put_break(out);
	if (block->kind == GB_BLOCK_ROW) {
		put_markdown_row(doc, text);
		return;
	}
	if (block->kind == GB_BLOCK_HEADING && block->fold == GB_FOLD_CLOSED) {
		gb_buf_puts(out, "<details><summary>");
		put_html_spans(doc->writer, text);
		gb_buf_puts(out, "</summary>\n");
		return;
	}
	if (block->kind == GB_BLOCK_HEADING)
		gb_buf_printf(out, "%.*s ", (int)block->level, "######");
	else if (is_item(block))
		gb_buf_printf(out, "%*s- ", 2 * (int)depth_of(doc, block), "");
	put_markdown_spans(doc->writer, text);
	gb_buf_putc(out, '\n');
}

/* The walk. */

static void render(gb_document *doc, line text)
{
	static void (*const renderers[])(gb_document *, line) = {
	    [GB_AS_TEXT] = render_text, [GB_AS_MARKDOWN] = render_markdown, [GB_AS_HTML] = render_html};
	const gb_block *block = text.block;

	renderers[doc->format](doc, text);
	doc->depth = depth_of(doc, block);
	doc->in_table = block->kind == GB_BLOCK_ROW;
	if (is_item(block))
		doc->items[doc->depth++] = *block;
	else /* Markdown shows an open fold as a plain heading. */
		doc->in_fold = block->fold == GB_FOLD_CLOSED ||
		               (block->fold == GB_FOLD_OPEN && doc->format == GB_AS_HTML);
}

void gb_doc_flush(gb_document *doc)
{
	/* So that even a document without spans has an array to point into. */
	remember(doc, GB_RESERVE(&doc->spans, 1));
	for (size_t i = 0; i < doc->blocks.count && doc->rc == GB_OK; i++) {
		const gb_block *block = &doc->blocks.items[i];
		const size_t end = i + 1 < doc->blocks.count ? block[1].first_span : doc->spans.count;

		render(doc, (line){block, doc->spans.items + block->first_span, doc->spans.items + end});
	}
	doc->blocks.count = doc->spans.count = 0;
	gb_arena_release(&doc->strings);
}

void gb_doc_discard(gb_document *doc)
{
	GB_RELEASE(&doc->blocks);
	GB_RELEASE(&doc->spans);
	gb_arena_release(&doc->strings);
}

int gb_doc_finish(gb_document *doc, int rc, gb_error *err)
{
	drop_empty_sections(doc, 0);
	if (!gb_doc_is_text(doc))
		gb_doc_gap(doc); /* closes all that is open */
	gb_doc_flush(doc);
	gb_doc_discard(doc);
	if (rc < 0)
		return rc;
	if (doc->rc < 0)
		*err = doc->err;
	return doc->rc < 0 ? doc->rc : gb_buf_status(doc->writer->out);
}
