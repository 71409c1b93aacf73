#include "commands/graph/step_output.h"

#include "graph/rollup.h"
#include "output/commit.h"
#include "output/edge.h"
#include "output/html.h"
#include "output/picture.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

void gb_put_graph_title(gb_buf *out, const gb_query *query)
{
	static const char *const openings[] = {[GB_QUERY_INCLUDES] = "Includes of",
	                                       [GB_QUERY_INCLUDED_BY] = "Files that include",
	                                       [GB_QUERY_DIRECTORIES] = "Directory dependencies of",
	                                       [GB_QUERY_INHERITANCE] = "Inheritance of",
	                                       [GB_QUERY_COLLABORATION] = "Bases and member types of"};

	gb_buf_puts(out, openings[query->kind]);
	for (size_t i = 0; i < query->paths.include.count; i++)
		gb_buf_printf(out, "%s %s", i > 0 ? "," : "", query->paths.include.items[i]);
	if (query->paths.include.count == 0)
		gb_buf_puts(out, " the project");
}

enum {
	MOST_LINES_OPEN = 12,
	MOST_IN_BRIEF = 3
};

static bool is_directly_in(const char *file, const char *directory)
{
	const size_t size = gb_path_directory_size(file);

	return strcmp(directory, GB_ROOT_DIRECTORY) == 0
	           ? size == 0
	           : size == strlen(directory) && gb_path_is_within(file, directory);
}

static uint32_t count_levels(const char *directory)
{
	uint32_t levels = 1;

	for (; *directory != '\0'; directory++)
		levels += *directory == '/';
	return levels;
}

static bool stands_for(const gb_subgraph *graph, const char *directory, const char *file)
{
	const bool takes_all_below = !graph->whole_project || count_levels(directory) == graph->depth;

	return file[0] != '<' && (is_directly_in(file, directory) ||
	                          (takes_all_below && gb_path_is_within(file, directory)));
}

bool gb_is_behind_arrow(const gb_subgraph *graph, const gb_dependency *arrow,
                        const gb_dependency *include)
{
	return stands_for(graph, arrow->from, include->from) &&
	       stands_for(graph, arrow->to, include->to) &&
	       !(stands_for(graph, arrow->to, include->from) &&
	         gb_path_is_within(arrow->to, arrow->from)) &&
	       !(stands_for(graph, arrow->from, include->to) &&
	         gb_path_is_within(arrow->from, arrow->to));
}

static bool is_behind_any(const gb_series_step *step, const gb_dependencies *arrows,
                          const gb_dependency *include)
{
	for (size_t i = 0; i < arrows->count; i++) {
		if (gb_is_behind_arrow(step->after, &arrows->items[i], include))
			return true;
	}
	for (size_t i = 0; i < step->diff->recounted.count; i++) {
		if (gb_is_behind_arrow(step->after, &step->diff->recounted.items[i].edge, include))
			return true;
	}
	return false;
}

/* The edges between files or classes that made the step, also where its graph is of directories. */
static int list_includes(gb_delta *out, const gb_series_step *step)
{
	const bool directories = step->after->kind == GB_QUERY_DIRECTORIES;
	const gb_delta *all = directories ? step->project : step->causes;

	for (size_t i = 0; i < all->added.count; i++) {
		if (!directories || is_behind_any(step, &step->causes->added, &all->added.items[i]))
			GB_TRY(GB_PUSH(&out->added, all->added.items[i]));
	}
	for (size_t i = 0; i < all->removed.count; i++) {
		if (!directories || is_behind_any(step, &step->causes->removed, &all->removed.items[i]))
			GB_TRY(GB_PUSH(&out->removed, all->removed.items[i]));
	}
	return GB_OK;
}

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
		gb_html(writer, "%s", gb_edge_remarks(edge).text);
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
	const char *noun = gb_query_is_of_classes(step->after->kind) ? "edge" : "include";
	const size_t came = step->diff->delta.added.count - step->causes->added.count;
	const size_t left = step->diff->delta.removed.count - step->causes->removed.count;

	if (came == 0 && left == 0)
		return;
	gb_html(writer, "<p class=\"faint\">With that, ");
	if (came > 0)
		gb_html(writer, "%zu existing %s%s came into this graph", came, noun, gb_plural(came));
	if (came > 0 && left > 0)
		gb_html(writer, " and %zu left it", left);
	else if (left > 0)
		gb_html(writer, "%zu remaining %s%s left this graph", left, noun, gb_plural(left));
	gb_html(writer, ".</p>\n");
}

static int write_list(const gb_writer *writer, const gb_series_step *step, const gb_delta *edges,
                      bool with_others, const char *noun, gb_error *err)
{
	const size_t lines =
	    edges->added.count + edges->removed.count +
	    (with_others ? step->diff->recounted.count + step->diff->delta.renamed.count : 0);
	const bool folds = lines > MOST_LINES_OPEN;

	if (lines == 0)
		return GB_OK;
	if (folds)
		gb_html(writer, "<details><summary>%zu %s</summary>\n", lines, noun);
	else if (!with_others)
		gb_html(writer, "<p class=\"faint\">The %s:</p>\n", noun);
	gb_html(writer, "<ul class=\"items\">\n");
	GB_TRY(write_edges(writer, &edges->added, "added", step->station.commit, err));
	GB_TRY(write_edges(writer, &edges->removed, "removed", step->station.commit, err));
	if (with_others)
		write_other_changes(writer, step->diff);
	gb_html(writer, "</ul>\n");
	if (folds)
		gb_html(writer, "</details>\n");
	return GB_OK;
}

int gb_write_step_changes(const gb_writer *writer, const gb_series_step *step, gb_error *err)
{
	gb_delta includes = {0};
	int rc;

	GB_STEP(write_list(writer, step, step->causes, true, "changes", err));
	write_consequences(writer, step);
	if (step->after->kind == GB_QUERY_DIRECTORIES) {
		GB_STEP(list_includes(&includes, step));
		GB_STEP(write_list(writer, step, &includes, false, "includes behind that", err));
	}
	rc = gb_buf_status(writer->out);
done:
	gb_delta_release(&includes);
	return rc;
}

static void write_brief_edge(const gb_writer *writer, const gb_series_step *step,
                             const gb_dependency *edge, bool added)
{
	const char *subject = step->after->subject != NULL ? step->after->subject : "";
	const bool is_class = gb_query_is_of_classes(step->after->kind);

	gb_html(writer, "<div class=\"%s\" title=\"%s &rarr; %s\">%s <code>",
	        added ? "added" : "removed", edge->from, edge->to, added ? "+" : "\xE2\x88\x92");
	if (strcmp(edge->from, subject) != 0)
		gb_html(writer, "%s &rarr; ", is_class ? edge->from : gb_path_basename(edge->from));
	gb_html(writer, "%s</code></div>",
	        is_class || edge->to[0] == '<' ? edge->to : gb_path_basename(edge->to));
}

int gb_write_step_in_brief(const gb_writer *writer, const gb_series_step *step)
{
	gb_delta includes = {0};
	const int rc = list_includes(&includes, step);
	const size_t added = includes.added.count;
	const size_t count = added + includes.removed.count;
	const size_t shown = count > MOST_IN_BRIEF + 1 ? MOST_IN_BRIEF : count;

	for (size_t i = 0; i < shown; i++)
		write_brief_edge(writer, step,
		                 i < added ? &includes.added.items[i] : &includes.removed.items[i - added],
		                 i < added);
	if (shown < count)
		gb_html(writer, "<div class=\"faint\">and %zu more</div>", count - shown);
	gb_delta_release(&includes);
	return rc;
}

static int add_node(gb_ids *nodes, const gb_graph *graph, const char *name)
{
	const uint32_t node = gb_graph_find(graph, name);

	return node != GB_NONE ? GB_PUSH(nodes, node) : GB_OK;
}

static int add_roots(gb_subgraph *both, const gb_subgraph *side, const gb_graph_pair *change,
                     bool is_old)
{
	for (size_t i = 0; i < side->roots.count; i++) {
		const char *name = gb_graph_name(side->graph, side->roots.items[i]);

		GB_TRY(add_node(&both->roots, both->graph,
		                is_old ? gb_graph_pair_new_name(change, name) : name));
	}
	return GB_OK;
}

static void drop_repeats(gb_ids *ids)
{
	size_t kept = 0;

	GB_SORT(ids, gb_compare_ids);
	for (size_t i = 0; i < ids->count; i++) {
		if (kept == 0 || ids->items[kept - 1] != ids->items[i])
			ids->items[kept++] = ids->items[i];
	}
	ids->count = kept;
}

static int lay_over(gb_subgraph *both, const gb_series_step *step, const gb_graph_pair *change)
{
	*both = (gb_subgraph){.kind = step->after->kind,
	                      .whole_project = step->after->whole_project,
	                      .subject = step->after->subject};
	GB_TRY(gb_overlay(&both->owned, change));
	both->graph = both->owned;
	GB_TRY(add_roots(both, step->after, change, false));
	GB_TRY(add_roots(both, step->before, change, true));
	drop_repeats(&both->roots);
	return GB_OK;
}

static int add_ends(gb_ids *nodes, const gb_graph *graph, const char *from, const char *to)
{
	GB_TRY(add_node(nodes, graph, from));
	return add_node(nodes, graph, to);
}

static int list_changed(gb_ids *nodes, const gb_graph *graph, const gb_series_step *step,
                        const gb_graph_pair *change)
{
	const gb_dependencies *added = &step->causes->added;
	const gb_dependencies *removed = &step->causes->removed;
	const gb_recounts *recounted = &step->diff->recounted;

	for (size_t i = 0; i < added->count; i++)
		GB_TRY(add_ends(nodes, graph, added->items[i].from, added->items[i].to));
	for (size_t i = 0; i < removed->count; i++)
		GB_TRY(add_ends(nodes, graph, gb_graph_pair_new_name(change, removed->items[i].from),
		                gb_graph_pair_new_name(change, removed->items[i].to)));
	for (size_t i = 0; i < recounted->count; i++)
		GB_TRY(add_ends(nodes, graph, recounted->items[i].edge.from, recounted->items[i].edge.to));
	for (size_t i = 0; i < step->diff->delta.renamed.count; i++)
		GB_TRY(add_node(nodes, graph, step->diff->delta.renamed.items[i].to));
	return GB_OK;
}

int gb_step_picture_make(gb_step_picture *out, const gb_series_step *step, uint32_t max_nodes,
                         gb_commit *merge, const gb_writer *writer, gb_error *err)
{
	gb_graph_pair change = {.new_graph = step->after->graph, .diff = step->diff};
	gb_ids changed = {0};
	int rc;

	out->result = (gb_graph_result){
	    .subgraph = step->after, .files = step->files, .commit = step->station.commit};
	if (step->before != NULL) {
		change.old_graph = step->before->graph;
		GB_STEP(lay_over(&out->both, step, &change));
		GB_STEP(list_changed(&changed, out->both.graph, step, &change));
		out->result.subgraph = &out->both;
	}
	GB_STEP(gb_subgraph_cut(&out->shown, out->result.subgraph, max_nodes, &changed));
	GB_STEP(gb_layout_of_result(&out->picture, &out->shown, &out->result, writer, err));
	if (step->before != NULL)
		rc = gb_layout_mark_change(&out->picture, out->shown.graph, &change, merge, writer, err);
done:
	GB_RELEASE(&changed);
	return rc;
}

void gb_step_picture_release(gb_step_picture *self)
{
	gb_layout_release(&self->picture);
	gb_subgraph_release(&self->shown);
	gb_subgraph_release(&self->both);
}
