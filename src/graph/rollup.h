/* The whole project's directory graph: each file edge counts for the two directories it joins. */
#ifndef GB_GRAPH_ROLLUP_H
#define GB_GRAPH_ROLLUP_H

#include "graph/graph.h"
#include "util/buf.h"

/* The node of the files at the repository's root. */
#define GB_ROOT_DIRECTORY "."

/*
 * Sets `out` to the directory that stands for the file: its own, cut to the first `depth`
 * components unless `depth` is 0.
 */
void gb_rollup_directory(gb_buf *out, const char *path, uint32_t depth);

/*
 * Gives a sealed graph with a node for each directory that stands for a file of `files`. An edge's
 * `count` is the number of file edges behind it. Edges within a directory and to external nodes
 * count nowhere. A node's `size` is its number of files, and one with an unknown file is
 * GB_NODE_UNKNOWN.
 */
int gb_rollup(gb_graph **out, const gb_graph *files, uint32_t depth);

/*
 * As gb_rollup(), but small directories stand for all that is below them. It has more than
 * `max_nodes` only where fewer would put most of the project into one node. Returns 1 if anything
 * is folded.
 */
int gb_fold(gb_graph **out, const gb_graph *files, uint32_t max_nodes);

#endif
