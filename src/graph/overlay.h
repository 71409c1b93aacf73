/* Two graphs laid over each other, under the new names, so that one layout shows a change. */
#ifndef GB_GRAPH_OVERLAY_H
#define GB_GRAPH_OVERLAY_H

#include "graph/diff.h"

/* Flags of both its nodes and its edges. */
enum {
	GB_OVERLAY_ADDED = 1U << 20,
	GB_OVERLAY_REMOVED = 1U << 21,
	GB_OVERLAY_CHANGED = 1U << 22, /* a renamed node, or an edge with another count */
	GB_OVERLAY_ANY = GB_OVERLAY_ADDED | GB_OVERLAY_REMOVED | GB_OVERLAY_CHANGED
};

/* Borrows all three. The difference's lists may have been shortened. */
typedef struct gb_graph_pair {
	const gb_graph *old_graph;
	const gb_graph *new_graph;
	const gb_graph_diff *diff;
} gb_graph_pair;

/* Gives a sealed graph of all nodes, the edges that stay, and the changed edges that are listed. */
int gb_overlay(gb_graph **out, const gb_graph_pair *pair);

/* A node's name on the other side, or the same name if it is not there. */
const char *gb_graph_pair_new_name(const gb_graph_pair *pair, const char *old_name);
const char *gb_graph_pair_old_name(const gb_graph_pair *pair, const char *new_name);

#endif
