#include "graph/units.h"

static int copy_kept(gb_graph *copy, const gb_graph *graph, const bool *kept, bool with_skips)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		gb_node file = graph->nodes.items[node];
		uint32_t id;

		file.skips = with_skips ? file.skips : NULL;
		GB_TRY(gb_graph_copy_node(&id, copy, &file));
	}
	for (size_t i = 0; i < graph->edges.count; i++) {
		if (kept[i])
			GB_TRY(gb_graph_add_edge(copy, graph->edges.items[i]));
	}
	return GB_OK;
}

static int copy_graph(gb_graph **out, const gb_graph *graph, const bool *kept, bool with_skips)
{
	GB_TRY(gb_graph_new(out));
	return gb_graph_finish(out, copy_kept(*out, graph, kept, with_skips));
}

static bool has_any(const gb_reach *reach, const gb_ids *nodes)
{
	for (size_t i = 0; i < nodes->count; i++) {
		if (gb_reach_has(reach, nodes->items[i]))
			return true;
	}
	return false;
}

static void keep_taken(bool *kept, const gb_reach *reach, const gb_skips *skips)
{
	const gb_graph *graph = reach->graph;

	for (uint32_t i = 0; i < reach->count; i++) {
		const uint32_t node = reach->nodes[i];

		for (uint32_t k = graph->out_start[node]; k < graph->out_start[node + 1]; k++)
			kept[k] = kept[k] || !gb_skips_have(skips, node, graph->edges.items[k].to);
	}
}

int gb_graph_seen_from(gb_graph **out, const gb_graph *graph, const gb_ids *starts,
                       const gb_ids *targets)
{
	gb_ids plain = {0};
	gb_reach reach = {0};
	bool *kept = NULL;
	int rc = GB_OK;

	*out = NULL;
	for (size_t i = 0; i < starts->count; i++) {
		if (graph->nodes.items[starts->items[i]].skips == NULL)
			GB_STEP(GB_PUSH(&plain, starts->items[i]));
	}
	if (plain.count == starts->count)
		goto done;
	GB_STEP(GB_ALLOCATED(kept = gb_calloc(graph->edges.count, sizeof *kept)));
	GB_STEP(gb_reach_init(&reach, graph));
	gb_reach_run(&reach, plain.items, plain.count, GB_FORWARD);
	keep_taken(kept, &reach, NULL);
	for (size_t i = 0; i < starts->count; i++) {
		const gb_skips *skips = graph->nodes.items[starts->items[i]].skips;

		if (skips == NULL)
			continue;
		gb_reach_run_own(&reach, starts->items[i]);
		if (targets == NULL || has_any(&reach, targets))
			keep_taken(kept, &reach, skips);
	}
	rc = copy_graph(out, graph, kept, false);
done:
	GB_RELEASE(&plain);
	gb_reach_release(&reach);
	free(kept);
	return rc;
}

static bool leads_on(void *behind, const gb_edge *edge)
{
	return gb_reach_has(behind, edge->to);
}

static bool skips_a_way(const gb_skips *skips, const gb_reach *behind)
{
	for (uint32_t i = 0; skips != NULL && i < skips->count; i++) {
		if (gb_reach_has(behind, skips->items[i].to))
			return true;
	}
	return false;
}

int gb_graph_seen_towards(gb_graph **out, const gb_graph *graph, const gb_ids *targets)
{
	bool *kept = gb_calloc(graph->edges.count, sizeof *kept);
	gb_reach behind = {0};
	gb_reach onwards = {0};
	bool keeps_all = true;
	int rc;

	*out = NULL;
	GB_STEP(GB_ALLOCATED(kept));
	GB_STEP(gb_reach_init(&behind, graph));
	GB_STEP(gb_reach_init(&onwards, graph));
	gb_reach_run(&behind, targets->items, targets->count, GB_BACKWARD);
	onwards.filter = (gb_edge_filter){leads_on, &behind};
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_skips *skips = graph->nodes.items[edge->from].skips;

		kept[i] = !gb_reach_has(&behind, edge->to) || !skips_a_way(skips, &behind);
		if (kept[i])
			continue;
		gb_reach_run_without(&onwards, edge->to, skips);
		kept[i] = has_any(&onwards, targets);
		keeps_all = keeps_all && kept[i];
	}
	if (!keeps_all)
		rc = copy_graph(out, graph, kept, false);
done:
	gb_reach_release(&behind);
	gb_reach_release(&onwards);
	free(kept);
	return rc;
}

int gb_graph_without_guesses(gb_graph **out, const gb_graph *graph)
{
	bool *kept = gb_calloc(graph->edges.count, sizeof *kept);
	bool keeps_all = true;
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(kept));
	for (size_t i = 0; i < graph->edges.count; i++) {
		kept[i] = (graph->edges.items[i].flags & GB_EDGE_GUESSED) == 0;
		keeps_all = keeps_all && kept[i];
	}
	rc = keeps_all ? GB_OK : copy_graph(out, graph, kept, true);
	free(kept);
	return rc;
}
