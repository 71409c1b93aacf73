#include "graph/reach.h"

#include <string.h>

int gb_reach_init(gb_reach *out, const gb_graph *graph)
{
	const size_t size = gb_graph_size(graph);

	*out = (gb_reach){.graph = graph,
	                  .nodes = gb_calloc(size, sizeof *out->nodes),
	                  .distance = gb_calloc(size, sizeof *out->distance),
	                  .via = gb_calloc(size, sizeof *out->via),
	                  .has_skips = gb_calloc(size, sizeof *out->has_skips)};
	if (out->nodes == NULL || out->distance == NULL || out->via == NULL || out->has_skips == NULL) {
		gb_reach_release(out);
		return GB_ENOMEM;
	}
	memset(out->distance, 0xFF, size * sizeof *out->distance);
	return GB_OK;
}

static void arrive(gb_reach *reach, uint32_t node, uint32_t distance, uint32_t via)
{
	reach->nodes[reach->count++] = node;
	reach->distance[node] = distance;
	reach->via[node] = via;
}

static void leave(gb_reach *reach, uint32_t node, gb_direction direction)
{
	const gb_graph *graph = reach->graph;
	const uint32_t *start = direction == GB_FORWARD ? graph->out_start : graph->in_start;
	const gb_skips *skips = reach->has_skips[node] ? reach->skips : NULL;

	for (uint32_t i = start[node]; i < start[node + 1]; i++) {
		const uint32_t index = direction == GB_FORWARD ? i : graph->in_edges[i];
		const gb_edge *edge = &graph->edges.items[index];
		const uint32_t next = direction == GB_FORWARD ? edge->to : edge->from;

		if (!gb_reach_has(reach, next) && gb_edge_filter_accepts(reach->filter, edge) &&
		    !gb_skips_have(skips, edge->from, edge->to))
			arrive(reach, next, reach->distance[node] + 1, index);
	}
}

void gb_reach_run(gb_reach *reach, const uint32_t *starts, size_t count, gb_direction direction)
{
	for (uint32_t i = 0; i < reach->count; i++)
		reach->distance[reach->nodes[i]] = GB_NONE;
	reach->count = 0;
	for (size_t i = 0; i < count; i++) {
		if (!gb_reach_has(reach, starts[i]))
			arrive(reach, starts[i], 0, GB_NONE);
	}
	for (uint32_t i = 0; i < reach->count; i++)
		leave(reach, reach->nodes[i], direction);
}

void gb_reach_run_without(gb_reach *reach, uint32_t start, const gb_skips *skips)
{
	reach->skips = skips;
	gb_skips_mark(reach->has_skips, skips, true);
	gb_reach_run(reach, &start, 1, GB_FORWARD);
	gb_skips_mark(reach->has_skips, skips, false);
	reach->skips = NULL;
}

void gb_reach_release(gb_reach *reach)
{
	free(reach->nodes);
	free(reach->distance);
	free(reach->via);
	free(reach->has_skips);
	*reach = (gb_reach){0};
}
