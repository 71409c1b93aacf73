/*
 * A smallest cut, by maximum flow. Every edge carries one unit at most, and routes from a source to
 * a sink are added until no more fit. The nodes that could then still send flow to a sink are one
 * side of a smallest cut, so the searches start at the sinks.
 *
 *     a --> b --> d --> e       Between a and e one unit fits, and the cut is d -> e.
 *     '---> c ----^             Between a and d two fit, and it is b -> d and c -> d.
 */
#include "graph/cut.h"

#include <string.h>

/* The `entered_by` of a sink. */
#define START (GB_NONE - 1)

typedef struct network {
	const gb_graph *graph;
	bool *is_source;
	bool *carries;        /* by edge */
	uint32_t *entered_by; /* the edge by which the last search came to a node, or GB_NONE */
	uint32_t *queue;
	size_t queued;
} network;

static void enter(network *net, uint32_t node, uint32_t edge)
{
	if (net->entered_by[node] != GB_NONE)
		return;
	net->entered_by[node] = edge;
	net->queue[net->queued++] = node;
}

/* Goes against free edges and along used ones. Returns the first source found, or GB_NONE. */
static uint32_t search(network *net, const gb_ids *sinks)
{
	const gb_graph *graph = net->graph;

	memset(net->entered_by, 0xFF, gb_graph_size(graph) * sizeof *net->entered_by);
	net->queued = 0;
	for (size_t i = 0; i < sinks->count; i++)
		enter(net, sinks->items[i], START);
	for (size_t next = 0; next < net->queued; next++) {
		const uint32_t node = net->queue[next];

		if (net->is_source[node])
			return node;
		for (uint32_t i = graph->out_start[node]; i < graph->out_start[node + 1]; i++)
			if (net->carries[i])
				enter(net, graph->edges.items[i].to, i);
		for (uint32_t i = graph->in_start[node]; i < graph->in_start[node + 1]; i++)
			if (!net->carries[graph->in_edges[i]])
				enter(net, graph->edges.items[graph->in_edges[i]].from, graph->in_edges[i]);
	}
	return GB_NONE;
}

static void add_flow(network *net, uint32_t node)
{
	while (net->entered_by[node] != START) {
		const uint32_t index = net->entered_by[node];
		const gb_edge *edge = &net->graph->edges.items[index];

		node = net->carries[index] ? edge->from : edge->to;
		net->carries[index] = !net->carries[index];
	}
}

int gb_minimum_cut(gb_ids *out, const gb_graph *graph, const gb_ids *sources, const gb_ids *sinks)
{
	network net = {.graph = graph};
	int rc;

	GB_STEP(GB_ALLOCATED(net.is_source = gb_calloc(graph->nodes.count, sizeof(bool))));
	GB_STEP(GB_ALLOCATED(net.carries = gb_calloc(graph->edges.count, sizeof(bool))));
	GB_STEP(GB_ALLOCATED(net.entered_by = gb_calloc(graph->nodes.count, sizeof(uint32_t))));
	GB_STEP(GB_ALLOCATED(net.queue = gb_calloc(graph->nodes.count, sizeof(uint32_t))));
	for (size_t i = 0; i < sources->count; i++)
		net.is_source[sources->items[i]] = true;
	for (uint32_t source; (source = search(&net, sinks)) != GB_NONE;)
		add_flow(&net, source);
	for (uint32_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		if (net.entered_by[edge->from] == GB_NONE && net.entered_by[edge->to] != GB_NONE)
			GB_STEP(GB_PUSH(out, i));
	}
done:
	free(net.is_source);
	free(net.carries);
	free(net.entered_by);
	free(net.queue);
	return rc;
}
