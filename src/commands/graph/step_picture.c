#include "commands/graph/step.h"

#include "commands/graph/output.h"
#include "output/pictures/change.h"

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

int gb_submit_step_picture(gb_renderer *renderer, unsigned formats, const gb_series_step *step,
                           uint32_t max_nodes, const gb_writer *writer, gb_error *err)
{
	gb_graph_result result = {
	    .subgraph = step->after, .files = step->files, .commit = step->station.commit};
	gb_graph_pair change = {.new_graph = step->after->graph, .diff = step->diff};
	gb_subgraph both = {0};
	gb_subgraph shown = {0};
	gb_layout_input picture = {0};
	gb_ids changed = {0};
	int rc;

	if (step->before != NULL) {
		change.old_graph = step->before->graph;
		GB_STEP(lay_over(&both, step, &change));
		GB_STEP(list_changed(&changed, both.graph, step, &change));
		result.subgraph = &both;
	}
	GB_STEP(gb_subgraph_cut(&shown, result.subgraph, max_nodes, &changed));
	GB_STEP(gb_layout_of_result(&picture, &shown, &result, writer, err));
	if (step->before != NULL)
		GB_STEP(gb_layout_mark_change(&picture, shown.graph, &change, writer, err));
	GB_STEP(gb_layout_note_cuts(&picture, &result));
	GB_STEP(gb_layout_link_to_doxygen(&picture, step->files));
	rc = gb_renderer_submit(renderer, &picture, formats, "", err);
done:
	gb_layout_release(&picture);
	gb_subgraph_release(&shown);
	gb_subgraph_release(&both);
	GB_RELEASE(&changed);
	return rc;
}
