/* A subgraph root by root, each without the edges that only other units take. */
#ifndef GB_GRAPH_OWN_VIEWS_H
#define GB_GRAPH_OWN_VIEWS_H

#include "graph/reach.h"
#include "graph/subgraph.h"

typedef struct gb_own_views {
	const gb_subgraph *subgraph;
	const gb_graph *files;
	size_t next_root;
	size_t next_edge;
	/* By edge: */
	bool *left_out; /* of the present view */
	bool *listed;   /* in the last view that had its file */
	bool *seen;     /* in any view */
	gb_ids differing;
	gb_reach behind;
} gb_own_views;

/*
 * Returns 1 if some root skips an edge of the subgraph, or 0 if one view serves all. `files` is the
 * graph that the subgraph was taken from. Release `out` in every case.
 */
int gb_own_views_start(gb_own_views *out, const gb_subgraph *subgraph, const gb_graph *files);

/*
 * Fills `view` from the next root and returns 1, or 0 at the end. Clears `same`, by node, where a
 * file's branch is no longer what the earlier views had. Edges that no root takes come last.
 */
int gb_own_views_next(gb_own_views *views, gb_visible_part *view, bool *same);
void gb_own_views_release(gb_own_views *views);

#endif
