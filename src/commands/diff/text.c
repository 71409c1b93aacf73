#include "output/changes/text.h"
#include "commands/diff/parts.h"
#include "git/worktree.h"
#include "output/commit.h"
#include "util/text.h"

static void write_gap(const gb_text_layout *layout)
{
	gb_buf_putc(layout->writer->out, '\n');
}

static void write_rows(const gb_text_layout *layout, const gb_tally *tally)
{
	for (size_t i = 0; i < GB_MIN(tally->rows.count, GB_DIGEST_ROWS); i++)
		gb_write_line(layout->writer, GB_STYLE_PLAIN, "%7s  %s",
		              gb_format_count(tally->rows.items[i].files).text, tally->rows.items[i].name);
	gb_write_more(&(gb_text_layout){.writer = layout->writer, .indent = 9}, tally->rows.count,
	              GB_DIGEST_ROWS);
}

static void write_targets(const gb_text_layout *layout, const char *title, const gb_tally *tally)
{
	if (tally->rows.count == 0)
		return;
	write_gap(layout);
	gb_write_line(layout->writer, GB_STYLE_HEADING, "%s, by number of files:", title);
	write_rows(layout, tally);
}

static void write_directories(const gb_text_layout *layout, const char *fate, const gb_tally *tally)
{
	if (tally->rows.count == 0)
		return;
	write_gap(layout);
	gb_write_line(layout->writer, GB_STYLE_HEADING,
	              "%s %s file%s with %s dependenc%s, by directory:",
	              gb_format_count(tally->files).text, fate, gb_plural(tally->files),
	              gb_format_count(tally->edges).text, tally->edges == 1 ? "y" : "ies");
	write_rows(layout, tally);
}

static int write_kept_files(gb_text_layout layout, const gb_groups *kept, gb_error *err)
{
	if (kept->count == 0)
		return GB_OK;
	write_gap(&layout);
	gb_write_line(layout.writer, GB_STYLE_HEADING,
	              "%s existing file%s changed, the most widely included first:",
	              gb_format_count(kept->count).text, gb_plural(kept->count));
	layout.indent = 2;
	for (size_t i = 0; i < GB_MIN(kept->count, GB_DIGEST_FILES); i++)
		GB_TRY(gb_write_group(&layout, &kept->items[i], GB_DIGEST_EDGES, err));
	gb_write_more(&layout, kept->count, GB_DIGEST_FILES);
	return GB_OK;
}

static int write_digest(const gb_text_layout *layout, const gb_groups *groups,
                        const gb_diff_result *difference, gb_error *err)
{
	gb_digest digest;
	int rc;

	GB_STEP(gb_digest_make(&digest, groups, difference->new_graph));
	GB_STEP(write_kept_files(*layout, &digest.kept, err));
	write_targets(layout, "What they began to include", &digest.gained);
	write_targets(layout, "What they stopped including", &digest.dropped);
	write_directories(layout, "new", &digest.new_files);
	write_directories(layout, "deleted", &digest.deleted_files);
done:
	gb_digest_release(&digest);
	return rc;
}

static int write_edges(const gb_text_layout *layout, const gb_diff_view *view, gb_error *err)
{
	gb_groups groups = {0};
	int rc;

	GB_STEP(gb_diff_groups(&groups, view->difference));
	if (gb_diff_is_digested(view)) {
		rc = write_digest(layout, &groups, view->difference, err);
		goto done;
	}
	for (size_t i = 0; i < groups.count; i++) {
		if (i == 0 || groups.items[i].fate != groups.items[i - 1].fate)
			write_gap(layout);
		GB_STEP(gb_write_group(layout, &groups.items[i], SIZE_MAX, err));
	}
done:
	GB_RELEASE(&groups);
	return rc;
}

static void write_recounts(const gb_writer *writer, const gb_recounts *recounts)
{
	for (size_t i = 0; i < recounts->count; i++) {
		const gb_dependency *edge = &recounts->items[i].edge;

		if (i == 0)
			gb_buf_putc(writer->out, '\n');
		if (i == 0 || strcmp(edge->from, recounts->items[i - 1].edge.from) != 0)
			gb_write_line(writer, GB_STYLE_HEADING, "%s", edge->from);
		gb_write_line(writer, GB_STYLE_PLAIN, "  ~ %s (%s => %s)", edge->to,
		              gb_format_count(recounts->items[i].old_count).text,
		              gb_format_count(edge->count).text);
	}
}

/* Worth saying only where some of the changes may be committed. */
static const char *in_place_of_commit(const gb_writer *writer, const gb_diff_result *difference)
{
	const gb_commit *tip = difference->files.new_commit;

	return difference->credited && difference->gap == GB_GAP_NONE &&
	               gb_commit_is_pending(writer->repo, tip) && tip->parent_count > 0 &&
	               tip->parents[0] != difference->files.old_commit
	           ? "not committed yet"
	           : NULL;
}

static void write_notes(const gb_text_layout *layout, const gb_diff_view *view)
{
	const gb_diff_result *difference = view->difference;

	if (difference->diff.delta.unknown.count > 0 || difference->gap != GB_GAP_NONE ||
	    gb_diff_is_digested(view))
		write_gap(layout);
	gb_write_unknown(layout, &difference->diff.delta.unknown);
	if (difference->gap != GB_GAP_NONE)
		gb_write_line(layout->writer, GB_STYLE_NOTICE, "%s", gb_diff_gap_note(difference));
	if (view->has_paths && !gb_diff_has_changes(difference))
		gb_write_line(
		    layout->writer, GB_STYLE_FAINT,
		    "Only includes in those paths were compared; --to PATH picks includes of them.");
	if (gb_diff_is_digested(view))
		gb_write_line(
		    layout->writer, GB_STYLE_FAINT,
		    "This is a digest. --all lists every change; -- PATH and --to PATTERN pick some.");
}

/* The commit behind every one of several edges, or NULL. */
static gb_commit *sole_commit(const gb_graph_diff *diff)
{
	const gb_group all = {.added = diff->delta.added.items,
	                      .added_count = diff->delta.added.count,
	                      .removed = diff->delta.removed.items,
	                      .removed_count = diff->delta.removed.count};

	if (gb_group_size(&all) < 2 || diff->recounted.count > 0)
		return NULL;
	for (size_t i = 1; i < gb_group_size(&all); i++) {
		if (gb_group_edge(&all, i)->commit != gb_group_edge(&all, 0)->commit)
			return NULL;
	}
	return gb_group_edge(&all, 0)->commit;
}

static int write_headline(const gb_writer *writer, const gb_diff_view *view, gb_commit *sole,
                          gb_error *err)
{
	gb_write(writer, GB_STYLE_HEADING, "%s", view->title);
	gb_buf_puts(writer->out, ": ");
	gb_diff_put_totals(writer->out, view->difference);
	if (sole != NULL) {
		gb_buf_puts(writer->out, "\nall by ");
		GB_TRY(gb_write_commit(writer, sole, true, err));
	}
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

int gb_write_diff_text(const gb_writer *writer, const gb_diff_view *view, gb_error *err)
{
	const gb_graph_diff *diff = &view->difference->diff;
	gb_commit *sole = sole_commit(diff);
	const gb_text_layout layout = {.writer = writer,
	                               .with_commits = sole == NULL,
	                               .no_commit = in_place_of_commit(writer, view->difference)};

	GB_TRY(write_headline(writer, view, sole, err));
	GB_TRY(write_edges(&layout, view, err));
	write_recounts(writer, &diff->recounted);
	if (diff->delta.renamed.count > 0)
		write_gap(&layout);
	GB_TRY(gb_write_renames(&layout, &diff->delta.renamed,
	                        gb_diff_is_digested(view) ? GB_DIGEST_ROWS : SIZE_MAX));
	write_notes(&layout, view);
	return gb_buf_status(writer->out);
}
