/*
 * Dominators in a sealed graph: a node dominates another if every route from the root to the other
 * passes it. The same holds for edges, and what an edge dominates is what removing it would shed.
 */
#ifndef GB_GRAPH_DOMINATORS_H
#define GB_GRAPH_DOMINATORS_H

#include "graph/graph.h"

typedef struct gb_dominated {
	uint32_t node;
	uint32_t dominator; /* the nearest one, as an index of `reached`; GB_NONE for the root */
	uint32_t only_edge; /* the edge into the node that every route takes, or GB_NONE */
	uint64_t bytes;     /* the size of the node and of all that it dominates */
} gb_dominated;

/* Can be run for many roots; each run costs only what its root reaches. */
typedef struct gb_dominators {
	const gb_graph *graph;
	gb_dominated *reached; /* the root first, and each node after its dominator */
	uint32_t count;
	uint32_t *index_of; /* by node: its place in `reached`, or GB_NONE */
	struct gb_dominator_work *work;
	struct gb_dominator_arrival *arrivals;
	bool *has_skips; /* by node: whether the root skips one of its edges */
} gb_dominators;

int gb_dominators_init(gb_dominators *out, const gb_graph *graph);
void gb_dominators_run(gb_dominators *dominators, uint32_t root);
/* Accepts {0}. */
void gb_dominators_release(gb_dominators *dominators);

typedef struct gb_edge_cost {
	uint64_t bytes; /* reachable only through the edge, summed over translation units */
	uint32_t units; /* that reach the edge's target only through it */
} gb_edge_cost;

/* Gives one cost an edge; the caller frees *out. */
int gb_edge_costs(gb_edge_cost **out, const gb_graph *graph, unsigned jobs, gb_error *err);

#endif
