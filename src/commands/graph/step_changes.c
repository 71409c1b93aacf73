#include "commands/graph/step.h"

#include "output/html.h"
#include "util/text.h"

enum {
	MOST_LINES_OPEN = 12
};

static int write_edges(const gb_writer *writer, const gb_dependencies *edges, const char *verb,
                       const gb_commit *step_commit, gb_error *err)
{
	for (size_t i = 0; i < edges->count; i++) {
		const gb_dependency *edge = &edges->items[i];

		gb_html(writer, "<li><span class=\"badge %s\">%s</span> <code>%s</code> &rarr; ", verb,
		        verb, edge->from);
		gb_html(writer, "<code>%s</code>", edge->to);
		if (edge->count > 0)
			gb_html(writer, " (%u)", edge->count);
		if (edge->commit != NULL && edge->commit != step_commit) {
			gb_html(writer, " in ");
			GB_TRY(gb_html_commit(writer, edge->commit, err));
			gb_html(writer, " <span class=\"faint\">%s</span>", edge->commit->details->author.name);
		}
		gb_html(writer, "</li>\n");
	}
	return GB_OK;
}

static void write_other_changes(const gb_writer *writer, const gb_graph_diff *diff)
{
	for (size_t i = 0; i < diff->recounted.count; i++) {
		const gb_recount *recount = &diff->recounted.items[i];

		gb_html(writer,
		        "<li><span class=\"badge notice\">count</span> <code>%s</code> &rarr; "
		        "<code>%s</code>: %u to %u</li>\n",
		        recount->edge.from, recount->edge.to, recount->old_count, recount->edge.count);
	}
	for (size_t i = 0; i < diff->delta.renamed.count; i++)
		gb_html(writer,
		        "<li><span class=\"badge notice\">renamed</span> <code>%s</code> to "
		        "<code>%s</code></li>\n",
		        diff->delta.renamed.items[i].from, diff->delta.renamed.items[i].to);
}

static void write_consequences(const gb_writer *writer, const gb_series_step *step)
{
	const size_t came = step->diff->delta.added.count - step->causes->added.count;
	const size_t left = step->diff->delta.removed.count - step->causes->removed.count;

	if (came == 0 && left == 0)
		return;
	gb_html(writer, "<p class=\"faint\">With that, ");
	if (came > 0)
		gb_html(writer, "%zu existing include%s came into this graph", came, gb_plural(came));
	if (came > 0 && left > 0)
		gb_html(writer, " and %zu left it", left);
	else if (left > 0)
		gb_html(writer, "%zu remaining include%s left this graph", left, gb_plural(left));
	gb_html(writer, ".</p>\n");
}

int gb_write_step_changes(const gb_writer *writer, const gb_series_step *step, gb_error *err)
{
	const size_t lines = step->causes->added.count + step->causes->removed.count +
	                     step->diff->recounted.count + step->diff->delta.renamed.count;

	if (lines > MOST_LINES_OPEN)
		gb_html(writer, "<details><summary>%zu changes</summary>\n", lines);
	gb_html(writer, "<ul>\n");
	GB_TRY(write_edges(writer, &step->causes->added, "added", step->station.commit, err));
	GB_TRY(write_edges(writer, &step->causes->removed, "removed", step->station.commit, err));
	write_other_changes(writer, step->diff);
	gb_html(writer, "</ul>\n");
	if (lines > MOST_LINES_OPEN)
		gb_html(writer, "</details>\n");
	write_consequences(writer, step);
	return gb_buf_status(writer->out);
}
