#include "commands/blame/common.h"

#include "cause/output.h"
#include "util/text.h"

const gb_blame_regions *gb_shown_regions(const gb_authorship *blame, size_t file)
{
	const gb_semantic_file *meanings = gb_authorship_meanings(blame, file);

	if (blame->semantic.files.count == 0)
		return &blame->lines.files.items[file].regions;
	return meanings != NULL ? &meanings->regions : NULL;
}

void gb_put_meaning_history(gb_buf *out, const gb_meaning *meaning)
{
	const gb_commit *since = meaning->since.source.commit;
	const char *separator = "";

	if (meaning->changed.or_older) {
		gb_buf_puts(out, "or older");
		separator = "; ";
	}
	if (meaning->old_count > 0) {
		gb_buf_printf(out, "%swas %u", separator, meaning->old_count);
		separator = "; ";
	}
	if (since != meaning->changed.source.commit)
		gb_buf_printf(out, "%ssince %s %s%s", separator, gb_gitiles_id(since).text,
		              gb_commit_date(since, GB_DATE_DAY).text,
		              meaning->since.or_older || since->boundary ? " or older" : "");
}

void gb_put_cause(gb_buf *out, const gb_cause *cause)
{
	gb_write_cause(&(const gb_writer){.out = out}, cause);
}

int gb_shown_text_read(gb_shown_text *out, const gb_blame_file *file)
{
	const char *bytes = file->content.data;
	size_t size = file->content.size;

	*out = (gb_shown_text){0};
	GB_TRY(gb_text_decode(&bytes, &size, &out->decoded));
	return gb_lines_split(&out->lines, bytes, size);
}

void gb_put_shown_line(gb_buf *out, gb_escape_context context, const gb_shown_text *text,
                       uint32_t line)
{
	const char *start;
	size_t size;

	/* To git, the second byte of the last line feed of UTF-16 is one more line. */
	if (line > text->lines.count)
		return;
	start = gb_line_text(&text->lines, line - 1);
	size = gb_line_size(&text->lines, line - 1);
	gb_escape(out, context, start, size - (size > 0 && start[size - 1] == '\r'));
}

void gb_shown_text_release(gb_shown_text *text)
{
	gb_buf_release(&text->decoded);
	gb_lines_release(&text->lines);
}
