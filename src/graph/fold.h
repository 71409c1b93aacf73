/*
 * A directory graph that is small enough to read. Starting from the top, the directories with most
 * files are opened into their subdirectories; each of the others stands for all that is below it.
 */
#ifndef GB_GRAPH_FOLD_H
#define GB_GRAPH_FOLD_H

#include "graph/graph.h"

/*
 * Gives a sealed graph like gb_rollup()'s, in which a node's `size` is its number of files. It has
 * more than `max_nodes` only where fewer would put most of the project into one node. Returns 1 if
 * anything is folded.
 */
int gb_fold(gb_graph **out, const gb_graph *files, uint32_t max_nodes);

#endif
