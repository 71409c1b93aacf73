/* The fewest edges that must go so that one set of nodes no longer reaches another. */
#ifndef GB_GRAPH_CUT_H
#define GB_GRAPH_CUT_H

#include "graph/graph.h"

/*
 * Appends the indexes of the edges, in the graph's order. Of several smallest cuts it gives the one
 * nearest to `sinks`. The graph is sealed, and no node is in both sets.
 */
int gb_minimum_cut(gb_ids *out, const gb_graph *graph, const gb_ids *sources, const gb_ids *sinks);

#endif
