/* What nodes reach, in a sealed graph. A node always counts as reaching itself. */
#ifndef GB_GRAPH_REACH_H
#define GB_GRAPH_REACH_H

#include "graph/graph.h"

/* Sets the marks of the nodes that a skip leaves; a search need not look up the others' edges. */
static inline void gb_skips_mark(bool *marks, const gb_skips *skips, bool mark)
{
	for (uint32_t i = 0; skips != NULL && i < skips->count; i++)
		marks[skips->items[i].from] = mark;
}

typedef enum gb_direction {
	GB_FORWARD, /* to what a node depends on */
	GB_BACKWARD /* to its dependants */
} gb_direction;

/* Which edges a search may take. {0} takes all. */
typedef struct gb_edge_filter {
	bool (*accepts)(void *context, const gb_edge *edge);
	void *context;
} gb_edge_filter;

static inline bool gb_edge_filter_accepts(gb_edge_filter filter, const gb_edge *edge)
{
	return filter.accepts == NULL || filter.accepts(filter.context, edge);
}

/* A breadth-first search that can be run many times; each run costs only what it visits. */
typedef struct gb_reach {
	const gb_graph *graph;
	const gb_skips *skips; /* of the run in hand */
	bool *has_skips;       /* by node: whether one of those leaves it */
	gb_edge_filter filter; /* may be set between runs */
	uint32_t *nodes;       /* those reached, nearest first, starting with the starts */
	uint32_t count;
	uint32_t *distance; /* by node; GB_NONE if it was not reached */
	uint32_t *via;      /* by reached node: the index of the edge it was reached by, or GB_NONE */
} gb_reach;

int gb_reach_init(gb_reach *out, const gb_graph *graph);
void gb_reach_run(gb_reach *reach, const uint32_t *starts, size_t count, gb_direction direction);
/* Forward from one node, without the edges that `skips`, which may be NULL, lists. */
void gb_reach_run_without(gb_reach *reach, uint32_t start, const gb_skips *skips);

/* What a node reaches when it is compiled itself. Other searches take every unit's edges. */
static inline void gb_reach_run_own(gb_reach *reach, uint32_t node)
{
	gb_reach_run_without(reach, node, reach->graph->nodes.items[node].skips);
}

/* Accepts {0}. */
void gb_reach_release(gb_reach *reach);

static inline bool gb_reach_has(const gb_reach *reach, uint32_t node)
{
	return reach->distance[node] != GB_NONE;
}

/* The closure of all nodes at once, as sums; a unit's is its own. Memory is linear in the size of
 * the graph. */
typedef enum gb_measure {
	GB_MEASURE_FILES, /* the other repository files that the node reaches */
	GB_MEASURE_BYTES, /* the size of the node and of all that it reaches */
	GB_MEASURE_UNITS  /* the translation units that reach the node, itself included */
} gb_measure;

/* Gives one number a node; the caller frees *out. */
int gb_reach_measure(uint64_t **out, const gb_graph *graph, gb_measure measure);
/* The same for any weights, one a node: the sum over all that each node reaches. */
int gb_reach_sums(uint64_t **out, const gb_graph *graph, gb_direction direction,
                  const uint32_t *weights);

#endif
