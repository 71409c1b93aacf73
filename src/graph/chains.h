/*
 * Files that the change between two graphs reaches through only one include. Such a file gains and
 * loses just what that include does, and by the same routes, so a chain of them needs one search.
 */
#ifndef GB_GRAPH_CHAINS_H
#define GB_GRAPH_CHAINS_H

#include "graph/graph.h"

/* Where a node's run of such includes ends, which may be at the node itself. */
typedef struct gb_chain {
	uint32_t end;
	uint32_t length;
} gb_chain;

typedef struct gb_paired_graph {
	const gb_graph *graph;
	const uint32_t *twins; /* by node: the same one in the other graph, or GB_NONE */
} gb_paired_graph;

/*
 * Gives one for each node of `after`; the caller frees *out. A node and the end of its chain also
 * reach the same `watched` nodes of `after`.
 */
int gb_chains_find(gb_chain **out, gb_paired_graph before, gb_paired_graph after,
                   const gb_ids *watched);

#endif
