/* The origins of the edges of a subgraph, be they between files or between directories. */
#ifndef GB_HISTORY_EXCERPT_ORIGINS_H
#define GB_HISTORY_EXCERPT_ORIGINS_H

#include "graph/subgraph.h"
#include "history/timeline.h"

/*
 * Fills an empty `out` with all edges, sorted. `files` is the graph of `tip` that the subgraph
 * was taken from.
 */
int gb_subgraph_origins(gb_dependencies *out, const gb_subgraph *subgraph, const gb_graph *files,
                        gb_timeline *timeline, gb_commit *tip, gb_error *err);

#endif
