/*
 * A header has the edges that any translation unit takes. A question about some units, or about one
 * target, is asked of a copy without the edges that do not concern them.
 *
 * Each function gives a sealed copy with the same node numbers, which the caller frees, or NULL if
 * the graph itself will do.
 */
#ifndef GB_GRAPH_UNITS_H
#define GB_GRAPH_UNITS_H

#include "graph/reach.h"

/* The edges that the starts take; with `targets`, only the starts that reach one of them. */
int gb_graph_seen_from(gb_graph **out, const gb_graph *graph, const gb_ids *starts,
                       const gb_ids *targets);

/* Without those includes of units that lead to the targets only by other units' edges. */
int gb_graph_seen_towards(gb_graph **out, const gb_graph *graph, const gb_ids *targets);

/* Without the guessed edges. */
int gb_graph_without_guesses(gb_graph **out, const gb_graph *graph);

#endif
