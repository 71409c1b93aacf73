#include "output/markdown.h"
#include "commands/diff/parts.h"
#include "util/escape.h"
#include "util/text.h"

static int write_edge_list(const gb_writer *writer, const char *title, const gb_dependencies *edges,
                           gb_error *err)
{
	if (edges->count == 0)
		return GB_OK;
	gb_markdown_heading(writer, 3, "%s", title);
	return gb_markdown_edges(writer, edges->items, edges->count, SIZE_MAX, err);
}

static int write_group(const gb_writer *writer, const gb_group *group, gb_error *err)
{
	const gb_group shown = gb_group_cut(*group, GB_DIGEST_EDGES);

	gb_buf_puts(writer->out, "- ");
	gb_put_markdown_code(writer->out, group->name);
	if (group->dependants > 0)
		gb_buf_printf(writer->out, ", reached by %s file%s",
		              gb_format_count(group->dependants).text, gb_plural(group->dependants));
	gb_buf_putc(writer->out, '\n');
	for (size_t i = 0; i < gb_group_size(&shown); i++) {
		gb_buf_puts(writer->out, i < shown.added_count ? "  - added " : "  - removed ");
		gb_put_markdown_code(writer->out, gb_group_edge(&shown, i)->to);
		GB_TRY(gb_markdown_credit(writer, gb_group_edge(&shown, i)->commit, err));
		gb_buf_putc(writer->out, '\n');
	}
	if (gb_group_size(group) > gb_group_size(&shown))
		gb_buf_puts(writer->out, "  ");
	gb_markdown_more(writer, gb_group_size(group), gb_group_size(&shown));
	return GB_OK;
}

static void write_tally(const gb_writer *writer, const char *title, const gb_tally *tally)
{
	if (tally->rows.count > 0)
		gb_markdown_heading(writer, 3, "%s", title);
	for (size_t i = 0; i < GB_MIN(tally->rows.count, GB_DIGEST_ROWS); i++) {
		const gb_tally_row *row = &tally->rows.items[i];

		gb_buf_puts(writer->out, "- ");
		gb_put_markdown_code(writer->out, row->name);
		gb_buf_printf(writer->out, ": %s file%s\n", gb_format_count(row->files).text,
		              gb_plural(row->files));
	}
	gb_markdown_more(writer, tally->rows.count, GB_DIGEST_ROWS);
}

static int write_digest(const gb_writer *writer, const gb_diff_result *difference, gb_error *err)
{
	gb_groups groups = {0};
	gb_digest digest = {0};
	int rc;

	GB_STEP(gb_diff_groups(&groups, difference));
	GB_STEP(gb_digest_make(&digest, &groups, difference->new_graph));
	if (digest.kept.count > 0)
		gb_markdown_heading(writer, 3, "Existing files, the most widely included first");
	for (size_t i = 0; i < GB_MIN(digest.kept.count, GB_DIGEST_FILES); i++)
		GB_STEP(write_group(writer, &digest.kept.items[i], err));
	gb_markdown_more(writer, digest.kept.count, GB_DIGEST_FILES);
	write_tally(writer, "What they began to include", &digest.gained);
	write_tally(writer, "What they stopped including", &digest.dropped);
	write_tally(writer, "New files", &digest.new_files);
	write_tally(writer, "Deleted files", &digest.deleted_files);
done:
	gb_digest_release(&digest);
	GB_RELEASE(&groups);
	return rc;
}

static void write_recounts(const gb_writer *writer, const gb_recounts *recounts)
{
	if (recounts->count > 0)
		gb_markdown_heading(writer, 3, "Counts");
	for (size_t i = 0; i < recounts->count; i++) {
		gb_buf_puts(writer->out, "- ");
		gb_markdown_edge(writer, &recounts->items[i].edge);
		gb_buf_printf(writer->out, ", was %s\n",
		              gb_format_count(recounts->items[i].old_count).text);
	}
}

static void write_move(const gb_writer *writer, gb_directory_move move)
{
	gb_buf_puts(writer->out, "- ");
	gb_put_markdown_code(writer->out, *move.from != '\0' ? move.from : "./");
	gb_buf_puts(writer->out, " to ");
	gb_put_markdown_code(writer->out, *move.to != '\0' ? move.to : "./");
	if (move.files > 1)
		gb_buf_printf(writer->out, " (%s files)", gb_format_count(move.files).text);
	gb_buf_putc(writer->out, '\n');
}

static int write_renames(const gb_writer *writer, const gb_renames *renames, size_t most)
{
	gb_rename_summary summary = {0};
	const int rc = gb_summarise_renames(&summary, renames, most);

	if (renames->count > 0)
		gb_markdown_heading(writer, 3, "Renamed");
	for (size_t i = 0; i < summary.moves.list.count; i++)
		write_move(writer, summary.moves.list.items[i]);
	gb_markdown_more(writer, renames->count, summary.shown);
	gb_moves_release(&summary.moves);
	return rc;
}

static void write_notes(const gb_writer *writer, const gb_diff_view *view)
{
	const gb_strings *unknown = &view->difference->diff.delta.unknown;

	if (unknown->count > 0)
		gb_markdown_heading(writer, 3, "Unknown, because not all of it could be read");
	for (size_t i = 0; i < unknown->count; i++) {
		gb_buf_puts(writer->out, "- ");
		gb_put_markdown_code(writer->out, unknown->items[i]);
		gb_buf_putc(writer->out, '\n');
	}
	if (view->difference->gap != GB_GAP_NONE) {
		gb_markdown_break(writer);
		gb_buf_printf(writer->out, "%s\n", gb_diff_gap_note(view->difference));
	}
	if (gb_diff_is_digested(view)) {
		gb_markdown_break(writer);
		gb_buf_puts(writer->out, "This is a digest: `graphblame diff --all` lists every change.\n");
	}
}

int gb_write_diff_markdown(const gb_writer *writer, const gb_diff_view *view, gb_error *err)
{
	const gb_graph_diff *diff = &view->difference->diff;

	gb_markdown_heading(writer, 2, "Dependency changes");
	gb_put_markdown_code(writer->out, view->title);
	gb_buf_puts(writer->out, ": ");
	gb_diff_put_totals(writer->out, view->difference);
	gb_buf_puts(writer->out, ".\n");
	if (gb_diff_is_digested(view)) {
		GB_TRY(write_digest(writer, view->difference, err));
	} else {
		GB_TRY(write_edge_list(writer, "Added", &diff->delta.added, err));
		GB_TRY(write_edge_list(writer, "Removed", &diff->delta.removed, err));
	}
	write_recounts(writer, &diff->recounted);
	GB_TRY(write_renames(writer, &diff->delta.renamed,
	                     gb_diff_is_digested(view) ? GB_DIGEST_ROWS : SIZE_MAX));
	write_notes(writer, view);
	return gb_buf_status(writer->out);
}
