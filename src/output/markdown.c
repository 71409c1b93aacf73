#include "output/markdown.h"

#include "output/links.h"
#include "util/escape.h"

void gb_markdown_break(const gb_writer *writer)
{
	gb_buf *out = writer->out;

	if (out->size > 0 && out->data[out->size - 1] != '\n')
		gb_buf_putc(out, '\n');
	if (out->size > 1 && out->data[out->size - 2] != '\n')
		gb_buf_putc(out, '\n');
}

GB_PRINTF(3, 0)
static void put_formatted(gb_buf *out, gb_escape_context context, const char *format,
                          va_list arguments)
{
	gb_buf text = {0};

	gb_buf_vprintf(&text, format, arguments);
	out->failed |= text.failed;
	gb_escape(out, context, gb_buf_text(&text), text.size);
	gb_buf_release(&text);
}

void gb_markdown_heading(const gb_writer *writer, unsigned level, const char *format, ...)
{
	va_list arguments;

	gb_markdown_break(writer);
	gb_buf_repeat(writer->out, '#', level);
	gb_buf_putc(writer->out, ' ');
	va_start(arguments, format);
	put_formatted(writer->out, GB_ESCAPE_MARKDOWN, format, arguments);
	va_end(arguments);
	gb_buf_puts(writer->out, "\n\n");
}

int gb_markdown_credit(const gb_writer *writer, gb_commit *commit, gb_error *err)
{
	gb_buf *out = writer->out;

	if (commit == NULL)
		return GB_OK;
	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_buf_puts(out, " (");
	if (writer->links != NULL) {
		gb_buf_printf(out, "[%s](", gb_oid_short(&commit->id).text);
		gb_put_link(out, writer->links, (gb_link){.kind = GB_LINK_COMMIT, .commit = &commit->id});
		gb_buf_putc(out, ')');
	} else {
		gb_buf_puts(out, gb_oid_short(&commit->id).text);
	}
	if (*commit->details->author.name != '\0') {
		gb_buf_puts(out, " by ");
		gb_put_markdown(out, commit->details->author.name);
	}
	if (commit->boundary)
		gb_buf_puts(out, ", or older: shallow boundary");
	gb_buf_putc(out, ')');
	return GB_OK;
}

void gb_markdown_edge(const gb_writer *writer, const gb_dependency *edge)
{
	gb_put_markdown_code(writer->out, edge->from);
	gb_buf_puts(writer->out, " → ");
	gb_put_markdown_code(writer->out, edge->to);
	if (edge->count > 0)
		gb_buf_printf(writer->out, " (%s)", gb_format_count(edge->count).text);
	if (edge->conditional)
		gb_buf_puts(writer->out, " (conditional)");
}

int gb_markdown_edges(const gb_writer *writer, const gb_dependency *edges, size_t count,
                      size_t most, gb_error *err)
{
	for (size_t i = 0; i < GB_MIN(count, most); i++) {
		gb_buf_puts(writer->out, "- ");
		gb_markdown_edge(writer, &edges[i]);
		GB_TRY(gb_markdown_credit(writer, edges[i].commit, err));
		gb_buf_putc(writer->out, '\n');
	}
	gb_markdown_more(writer, count, most);
	return GB_OK;
}

void gb_markdown_more(const gb_writer *writer, size_t count, size_t shown)
{
	if (count > shown)
		gb_buf_printf(writer->out, "- and %s more\n", gb_format_count(count - shown).text);
}

void gb_markdown_details_start(const gb_writer *writer, const char *format, ...)
{
	va_list arguments;

	gb_markdown_break(writer);
	gb_buf_puts(writer->out, "<details><summary>");
	va_start(arguments, format);
	put_formatted(writer->out, GB_ESCAPE_XML, format, arguments);
	va_end(arguments);
	gb_buf_puts(writer->out, "</summary>\n\n");
}

void gb_markdown_details_end(const gb_writer *writer)
{
	gb_markdown_break(writer);
	gb_buf_puts(writer->out, "</details>\n");
}
