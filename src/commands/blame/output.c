/* What the writers of blame share, and its text. */
#include "commands/blame/output.h"

#include "cause/output.h"
#include "output/edge.h"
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

static void write_cause(const gb_writer *writer, const gb_cause *cause)
{
	gb_write_cause(writer, cause);
	gb_buf_puts(writer->out, gb_edge_marks(&cause->include).text);
	if (cause->is_dated)
		gb_buf_puts(writer->out, GB_SOURCES_DATED);
}

void gb_put_cause(gb_buf *out, const gb_cause *cause)
{
	write_cause(&(const gb_writer){.out = out}, cause);
}

int gb_shown_text_read(gb_shown_text *out, const gb_object *content)
{
	const char *bytes = content->data;
	size_t size = content->size;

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

/*
 * The Gitiles view for a terminal:
 *
 *   author  id  date  [origin path]  line number  [meaning  history]  text
 */

/* What is longer pushes only its own row aside; longer paths become numbered notes. */
enum {
	WIDEST_AUTHOR = 24,
	WIDEST_PATH = 40,
	WIDEST_MEANING = 60,
	DATE_WIDTH = sizeof "2019-11-28 16:53:35 +0000" - 1
};

typedef struct table {
	const gb_writer *writer;
	const gb_authorship *blame;
	size_t index;
	const gb_blame_file *file;
	const gb_blame_regions *regions;
	const gb_semantic_file *meanings; /* or NULL */
	uint32_t marked_flags;
	gb_shown_text text;
	gb_table other_paths;
	gb_buf scratch;

	bool draws_edges;
	bool paths_as_notes;
	size_t author_width;
	size_t id_width;
	size_t path_width;
	size_t number_width;
	size_t meaning_width;
	size_t history_width;
} table;

static size_t digits_of(size_t number)
{
	size_t digits = 1;

	for (; number >= 10; number /= 10)
		digits++;
	return digits;
}

static const gb_meaning *meaning_of(const table *view, size_t region)
{
	return &view->meanings->meanings.items[view->meanings->region_meanings.items[region]];
}

static const char *history_of(table *view, size_t region)
{
	gb_buf_truncate(&view->scratch, 0);
	gb_put_meaning_history(&view->scratch, meaning_of(view, region));
	return gb_buf_text(&view->scratch);
}

/* The id after git's marks: ^ at a boundary, * and ? for what an ignored commit left. */
static const char *marked_id(table *view, const gb_blame_region *region)
{
	const uint32_t flags = region->flags & view->marked_flags;

	gb_buf_truncate(&view->scratch, 0);
	gb_buf_repeat(&view->scratch, '^', region->source.commit->boundary);
	gb_buf_repeat(&view->scratch, '*', (flags & GB_BLAME_UNMATCHED) != 0);
	gb_buf_repeat(&view->scratch, '?', (flags & GB_BLAME_GUESSED) != 0);
	gb_buf_puts(&view->scratch, gb_gitiles_id(region->source.commit).text);
	return gb_buf_text(&view->scratch);
}

static void widen(size_t *width, const char *text, size_t most)
{
	const size_t needed = gb_text_width(text);

	*width = GB_MAX(*width, GB_MIN(needed, most));
}

static int measure(table *view)
{
	for (size_t i = 0; i < view->regions->count; i++) {
		const gb_blame_region *region = &view->regions->items[i];
		uint32_t note;

		widen(&view->author_width, region->source.commit->details->author.name, WIDEST_AUTHOR);
		widen(&view->id_width, marked_id(view, region), SIZE_MAX);
		view->number_width = digits_of(region->start + region->count - 1);
		if (strcmp(region->source.path, view->file->path) != 0) {
			GB_TRY(gb_table_add_string(&note, &view->other_paths, region->source.path));
			widen(&view->path_width, region->source.path, SIZE_MAX);
		}
		if (view->meanings != NULL) {
			view->draws_edges |= meaning_of(view, i)->type == GB_MEANING_EDGE;
			widen(&view->meaning_width, meaning_of(view, i)->text, WIDEST_MEANING);
			widen(&view->history_width, history_of(view, i), SIZE_MAX);
		}
	}
	view->paths_as_notes = view->path_width > WIDEST_PATH;
	if (view->paths_as_notes)
		view->path_width = digits_of(gb_table_count(&view->other_paths)) + 2;
	return GB_OK;
}

/* A column that is empty in every row takes no room. */
static void write_cell(const table *view, gb_style style, const char *text, size_t width)
{
	const size_t used = gb_text_width(text);

	if (used > 0)
		gb_write(view->writer, style, "%s", text);
	gb_buf_repeat(view->writer->out, ' ', GB_MAX(width, used) - used + (width > 0));
}

static const char *origin_of(table *view, const gb_blame_region *region)
{
	const uint32_t note = gb_table_find_string(&view->other_paths, region->source.path);

	if (note == GB_NONE || !view->paths_as_notes)
		return note == GB_NONE ? "" : region->source.path;
	gb_buf_truncate(&view->scratch, 0);
	gb_buf_printf(&view->scratch, "[%u]", note + 1);
	return gb_buf_text(&view->scratch);
}

/* Blank without a region. */
static void write_source(table *view, const gb_blame_region *region)
{
	const gb_commit *commit = region != NULL ? region->source.commit : NULL;

	write_cell(view, GB_STYLE_PLAIN, commit ? commit->details->author.name : "",
	           view->author_width);
	write_cell(view, GB_STYLE_COMMIT, commit ? marked_id(view, region) : "", view->id_width);
	write_cell(view, GB_STYLE_PLAIN, commit ? gb_commit_date(commit, GB_DATE_GITILES).text : "",
	           DATE_WIDTH);
	write_cell(view, GB_STYLE_NOTICE, commit ? origin_of(view, region) : "", view->path_width);
}

static void write_row(table *view, size_t index, uint32_t line)
{
	const gb_blame_region *region = &view->regions->items[index];
	const bool first = line == region->start;
	gb_buf *out = view->writer->out;
	size_t text_start;

	write_source(view, first ? region : NULL);
	gb_write(view->writer, GB_STYLE_FAINT, " %*u", (int)view->number_width, line);
	if (view->meanings != NULL) {
		gb_buf_puts(out, "  ");
		write_cell(view, GB_STYLE_HEADING, first ? meaning_of(view, index)->text : "",
		           view->meaning_width);
		write_cell(view, GB_STYLE_NOTICE, first ? history_of(view, index) : "",
		           view->history_width);
		gb_write(view->writer, GB_STYLE_FAINT, "|");
	}
	gb_buf_putc(out, ' ');
	text_start = out->size;
	gb_put_shown_line(out, GB_ESCAPE_TERMINAL_LINE, &view->text, line);
	if (out->size == text_start && !out->failed)
		gb_buf_truncate(out, text_start - 1);
	gb_buf_putc(out, '\n');
}

static void write_causes(table *view, size_t region)
{
	const gb_causes *causes = gb_authorship_causes(view->blame, view->index,
	                                               view->meanings->region_meanings.items[region]);
	const gb_writer *writer = view->writer;

	for (size_t i = 0; i < GB_MIN(causes->count, GB_SHOWN_CAUSES); i++) {
		const gb_cause *cause = &causes->items[i];
		gb_commit *commit = cause->include.commit;

		gb_buf_puts(writer->out, "    ");
		write_cause(writer, cause);
		if (commit != NULL) {
			gb_buf_puts(writer->out, "  ");
			gb_put_commit(writer, GB_AS_TEXT,
			              (gb_commit_label){commit,
			                                GB_COMMIT_AUTHOR | GB_COMMIT_GITILES | GB_COMMIT_CARET,
			                                NULL, 0});
		}
		gb_buf_putc(writer->out, '\n');
	}
	if (causes->count > GB_SHOWN_CAUSES)
		gb_write_line(writer, GB_STYLE_FAINT, "    and %zu more; --format json has all",
		              causes->count - GB_SHOWN_CAUSES);
}

static int write_table(table *view)
{
	GB_TRY(gb_shown_text_read(&view->text, &view->file->content));
	GB_TRY(measure(view));
	for (size_t i = 0; i < view->regions->count; i++) {
		const gb_blame_region *region = &view->regions->items[i];

		for (uint32_t line = region->start; line < region->start + region->count; line++)
			write_row(view, i, line);
		/* A node has the causes of the edge that brought it, and once is enough. */
		if (view->meanings != NULL &&
		    (!view->draws_edges || meaning_of(view, i)->type == GB_MEANING_EDGE))
			write_causes(view, i);
	}
	for (uint32_t i = 0; view->paths_as_notes && i < gb_table_count(&view->other_paths); i++)
		gb_write_line(view->writer, GB_STYLE_NOTICE, "[%u] %s", i + 1,
		              gb_table_key(&view->other_paths, i));
	return gb_buf_status(&view->scratch);
}

int gb_write_blame_text(const gb_writer *writer, const gb_authorship *blame, uint32_t marked_flags)
{
	size_t written = 0;
	int rc = GB_OK;

	for (size_t i = 0; i < blame->lines.files.count && rc == GB_OK; i++) {
		table view = {.writer = writer,
		              .blame = blame,
		              .index = i,
		              .file = &blame->lines.files.items[i],
		              .regions = gb_shown_regions(blame, i),
		              .meanings = gb_authorship_meanings(blame, i),
		              .marked_flags = marked_flags};

		if (view.regions == NULL)
			continue;
		gb_buf_repeat(writer->out, '\n', written++ > 0);
		if (blame->lines.files.count > 1)
			gb_write_line(writer, GB_STYLE_HEADING, "%s", view.file->path);
		rc = write_table(&view);
		gb_shown_text_release(&view.text);
		gb_table_release(&view.other_paths);
		gb_buf_release(&view.scratch);
	}
	return rc;
}
