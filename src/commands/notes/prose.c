#include "commands/notes/prose.h"

#include "output/commit.h"
#include "output/markdown.h"
#include "util/escape.h"
#include "util/wrap.h"

enum {
	TEXT_WIDTH = 100
};

void gb_prose_section(gb_prose *prose, const char *heading, const char *advice)
{
	prose->heading = heading;
	prose->advice = advice;
}

void gb_prose_words(gb_prose *prose, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&prose->bullet, format, arguments);
	va_end(arguments);
}

void gb_prose_code(gb_prose *prose, const char *name)
{
	if (prose->layout.markdown)
		gb_put_markdown_code(&prose->bullet, name);
	else
		gb_put_terminal(&prose->bullet, name);
}

size_t gb_prose_limit(const gb_prose *prose, size_t count, size_t most)
{
	return prose->layout.all || count <= most + 1 ? count : most;
}

void gb_prose_names(gb_prose *prose, const gb_strings *names, size_t most)
{
	const size_t shown = gb_prose_limit(prose, names->count, most);

	for (size_t i = 0; i < shown; i++) {
		if (i > 0)
			gb_buf_puts(&prose->bullet, i + 1 == names->count ? " and " : ", ");
		gb_prose_code(prose, names->items[i]);
	}
	if (shown < names->count)
		gb_prose_words(prose, " and %s more", gb_format_count(names->count - shown).text);
}

void gb_prose_credit(gb_prose *prose, gb_commit *commit)
{
	const gb_writer writer = {&prose->bullet, prose->writer->repo, prose->writer->links, false};

	if (commit == NULL || prose->rc < 0)
		return;
	if (prose->layout.markdown) {
		prose->rc = gb_markdown_credit(&writer, commit, prose->err);
		return;
	}
	gb_buf_puts(&prose->bullet, " (");
	prose->rc = gb_write_commit(&writer, commit, false, prose->err);
	gb_buf_putc(&prose->bullet, ')');
}

static void put_heading(const gb_prose *prose, unsigned level, const char *text)
{
	if (prose->layout.markdown) {
		gb_markdown_heading(prose->writer, level, "%s", text);
		return;
	}
	gb_markdown_break(prose->writer);
	gb_write_line(prose->writer, GB_STYLE_HEADING, level == 2 ? "== %s ==" : "%s", text);
}

static void put_waiting_headings(gb_prose *prose)
{
	if (prose->layout.title != NULL)
		put_heading(prose, 2, prose->layout.title);
	if (prose->heading != NULL)
		put_heading(prose, 3, prose->heading);
	if (prose->advice != NULL)
		gb_buf_printf(prose->writer->out, "%s\n%s", prose->advice,
		              prose->layout.markdown ? "\n" : "");
	prose->layout.title = prose->heading = prose->advice = NULL;
}

void gb_prose_end_bullet(gb_prose *prose)
{
	gb_buf *out = prose->writer->out;

	put_waiting_headings(prose);
	out->failed |= prose->bullet.failed;
	gb_buf_puts(out, "- ");
	if (prose->layout.markdown)
		gb_buf_printf(out, "%s\n", gb_buf_text(&prose->bullet));
	else
		gb_put_wrapped(out, TEXT_WIDTH, gb_buf_text(&prose->bullet), 2);
	gb_buf_truncate(&prose->bullet, 0);
}

void gb_prose_more(gb_prose *prose, size_t count, size_t shown)
{
	if (count <= shown)
		return;
	gb_prose_words(prose, "and %s more", gb_format_count(count - shown).text);
	gb_prose_end_bullet(prose);
}
