#include "commands/trim/result.h"

#include "util/escape.h"
#include "util/lines.h"
#include "util/text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
	CONTEXT = 3
};

/* A line of the patch, with its line end if it has one. */
typedef struct row {
	char sign;
	const char *text;
	size_t size;
} row;

typedef struct file_patch {
	gb_lines lines;
	GB_ARRAY(row) rows;
	gb_arena strings;
	const char *newline;
	uint32_t next; /* lines before this one, counted from 0, have their rows */
} file_patch;

static row row_of(const file_patch *self, char sign, uint32_t line)
{
	return (row){sign, gb_line_text(&self->lines, line),
	             self->lines.starts[line + 1] - self->lines.starts[line]};
}

static bool is_empty(row line)
{
	return strspn(line.text, " \t\r\n") >= line.size;
}

static int pass_lines(file_patch *self, char sign, uint32_t end)
{
	for (; self->next < GB_MIN(end, self->lines.count); self->next++)
		GB_TRY(GB_PUSH(&self->rows, row_of(self, sign, self->next)));
	return GB_OK;
}

/* The last line of the new text so far, or NULL. */
static row *last_kept(const file_patch *self)
{
	for (size_t i = self->rows.count; i-- > 0;)
		if (self->rows.items[i].sign != '-')
			return &self->rows.items[i];
	return NULL;
}

static int add_text(file_patch *self, const char *text)
{
	GB_TRY(GB_ALLOCATED(text));
	return GB_PUSH(&self->rows, (row){'+', text, strlen(text)});
}

/* Takes a kept line out and puts it in again with other bytes before or after it. */
static int rewrite(file_patch *self, size_t at, const char *before, size_t skipped,
                   const char *after)
{
	const row old = self->rows.items[at];
	const size_t size = strlen(before) + old.size - skipped + strlen(after);
	char *text = gb_arena_alloc(&self->strings, size + 1, 1);

	GB_TRY(GB_ALLOCATED(text));
	memcpy(stpcpy(text, before), old.text + skipped, old.size - skipped);
	memcpy(text + size - strlen(after), after, strlen(after) + 1);
	if (old.sign == ' ') {
		GB_TRY(GB_PUSH(&self->rows, old));
		memmove(&self->rows.items[at + 1], &self->rows.items[at],
		        (self->rows.count - 1 - at) * sizeof old);
		self->rows.items[at++].sign = '-';
	}
	self->rows.items[at] = (row){'+', text, size};
	return GB_OK;
}

/* What stands before the name on an include's line: "#  include ". */
static int opening_size(const char **out, const file_patch *self, const gb_include_line *model)
{
	const char *text = model != NULL ? gb_line_text(&self->lines, model->line - 1) : "#include ";
	const char *end;

	text += gb_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	end = text + strspn(text, " \t#");
	*out = gb_starts_with(end, "include") ? text : "#include ";
	end += *out == text ? strlen("include") : 0;
	return *out == text ? (int)(end + strspn(end, " \t") - text) : (int)strlen(*out);
}

static int add_include(file_patch *self, const gb_edit *edit, const gb_edit *previous)
{
	const bool continues = previous != NULL && previous->spelling != NULL &&
	                       previous->line == edit->line && previous->starts_group &&
	                       (previous->sort <= GB_SORT_STANDARD) == (edit->sort <= GB_SORT_STANDARD);
	const char *opening;
	const int size = opening_size(&opening, self, edit->model);
	const row *last;

	GB_TRY(pass_lines(self, ' ', edit->line));
	if ((last = last_kept(self)) != NULL && last->text[last->size - 1] != '\n')
		GB_TRY(rewrite(self, (size_t)(last - self->rows.items), "", 0, self->newline));
	if (edit->starts_group && !continues && (last = last_kept(self)) != NULL && !is_empty(*last))
		GB_TRY(add_text(self, self->newline));
	return add_text(self, gb_arena_printf(&self->strings, "%.*s%s%s", size, opening, edit->spelling,
	                                      self->newline));
}

static int remove_include(file_patch *self, const gb_edit *edit)
{
	const row line = row_of(self, '-', edit->line - 1);
	const size_t before = line.size - GB_MIN(line.size, edit->size);

	GB_TRY(pass_lines(self, ' ', edit->line - 1));
	GB_TRY(pass_lines(self, '-', edit->last_line));
	/* A comment from above may end on its line. */
	if (memmem(line.text, before, "*/", 2) == NULL)
		return GB_OK;
	return add_text(
	    self, gb_arena_printf(&self->strings, "%.*s%s", (int)before, line.text, self->newline));
}

/* After the last edit at a place: a new run ends in an empty line, and a run that is gone leaves
 * one. */
static int tidy(file_patch *self, const gb_edit *edit, const gb_edit *next)
{
	const row *last = last_kept(self);

	if (self->next == self->lines.count ||
	    (next != NULL && next->line - (next->spelling == NULL) <= self->next))
		return GB_OK;
	if (!is_empty(row_of(self, ' ', self->next)))
		return edit->starts_group ? add_text(self, self->newline) : GB_OK;
	return last == NULL || is_empty(*last) ? pass_lines(self, '-', self->next + 1) : GB_OK;
}

/* The byte order mark stays at the start, whichever line comes to stand there. */
static int move_mark(file_patch *self)
{
	size_t first = 0;

	while (first < self->rows.count && self->rows.items[first].sign == '-')
		first++;
	if (!gb_starts_with(self->lines.text, BYTE_ORDER_MARK) || first == self->rows.count ||
	    self->rows.items[first].text == self->lines.text)
		return GB_OK;
	for (size_t i = first; i < self->rows.count; i++)
		if (self->rows.items[i].text == self->lines.text && self->rows.items[i].sign == ' ')
			GB_TRY(rewrite(self, i, "", strlen(BYTE_ORDER_MARK), ""));
	return rewrite(self, first, BYTE_ORDER_MARK, 0, "");
}

/* In a file that mixes line ends, a new line ends like the include that it stands beside. */
static const char *newline_near(const file_patch *self, uint32_t line)
{
	for (uint32_t at = GB_MIN(GB_MAX(line, 1U), self->lines.count); at-- > 0;) {
		const row near = row_of(self, ' ', at);

		if (near.text[near.size - 1] == '\n')
			return near.size > 1 && near.text[near.size - 2] == '\r' ? "\r\n" : "\n";
	}
	return "\n";
}

static int make_rows(file_patch *self, const gb_edit *edits, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		self->newline =
		    newline_near(self, edits[i].model != NULL ? edits[i].model->line : edits[i].line);
		GB_TRY(edits[i].spelling != NULL
		           ? add_include(self, &edits[i], i > 0 ? &edits[i - 1] : NULL)
		           : remove_include(self, &edits[i]));
		GB_TRY(tidy(self, &edits[i], i + 1 < count ? &edits[i + 1] : NULL));
	}
	GB_TRY(pass_lines(self, ' ', self->lines.count));
	return move_mark(self);
}

static void count_lines(size_t counts[2], const row *rows, size_t from, size_t to)
{
	for (size_t i = from; i < to; i++) {
		counts[0] += rows[i].sign != '+';
		counts[1] += rows[i].sign != '-';
	}
}

static void put_hunks(gb_buf *out, const row *rows, size_t count)
{
	size_t passed[2] = {0};

	for (size_t done = 0, at = 0; at < count; at++) {
		const size_t start = GB_MAX(done + CONTEXT, at) - CONTEXT;
		size_t sizes[2] = {0};
		size_t last = at;

		if (rows[at].sign == ' ')
			continue;
		for (; at < count && at <= last + 2 * (size_t)CONTEXT + 1; at++)
			last = rows[at].sign != ' ' ? at : last;
		count_lines(passed, rows, done, start);
		done = GB_MIN(last + CONTEXT + 1, count);
		count_lines(sizes, rows, start, done);
		gb_buf_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", passed[0] + (sizes[0] > 0), sizes[0],
		              passed[1] + (sizes[1] > 0), sizes[1]);
		for (size_t i = start; i < done; i++) {
			gb_buf_putc(out, rows[i].sign);
			gb_buf_add(out, rows[i].text, rows[i].size);
			if (rows[i].text[rows[i].size - 1] != '\n')
				gb_buf_puts(out, "\n\\ No newline at end of file\n");
		}
		count_lines(passed, rows, start, done);
		at = done - 1;
	}
}

static void put_header(gb_buf *out, const char *path)
{
	/* A tab tells patch(1) where a name with a blank ends. */
	const char *end = strchr(path, ' ') != NULL ? "\t\n" : "\n";

	gb_buf_puts(out, "diff --git ");
	gb_put_git_path(out, "a/", path, true);
	gb_buf_putc(out, ' ');
	gb_put_git_path(out, "b/", path, true);
	gb_buf_puts(out, "\n--- ");
	gb_put_git_path(out, "a/", path, true);
	gb_buf_printf(out, "%s+++ ", end);
	gb_put_git_path(out, "b/", path, true);
	gb_buf_puts(out, end);
}

static int write_file(const gb_writer *writer, const gb_trim_project *project, const gb_edit *edits,
                      size_t count, gb_error *err)
{
	const char *path = gb_trim_name(project, edits->file);
	file_patch self = {0};
	gb_object blob = {0};
	int rc;

	GB_STEP(gb_object_read(&blob, gb_repo_reader(writer->repo, 0),
	                       &project->files[edits->file].blob, GB_OBJECT_BLOB, path, err));
	GB_STEP(gb_lines_split(&self.lines, blob.data, blob.size));
	GB_STEP(make_rows(&self, edits, count));
	put_header(writer->out, path);
	put_hunks(writer->out, self.rows.items, self.rows.count);
done:
	gb_lines_release(&self.lines);
	GB_RELEASE(&self.rows);
	gb_arena_release(&self.strings);
	gb_object_release(&blob);
	return rc;
}

int gb_write_trim_patch(const gb_writer *writer, const gb_trim_result *result, gb_error *err)
{
	const gb_edit *edits = result->edits.items;

	for (size_t first = 0, end = 0; first < result->edits.count; first = end) {
		while (end < result->edits.count && edits[end].file == edits[first].file)
			end++;
		GB_TRY(write_file(writer, result->project, &edits[first], end - first, err));
	}
	return gb_buf_status(writer->out);
}
