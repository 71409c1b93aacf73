/* A set of nodes, in order of arrival, that is emptied in the time it took to fill. */
#ifndef GB_GRAPH_NODE_SET_H
#define GB_GRAPH_NODE_SET_H

#include "util/array.h"

/* Start one at {0}. */
typedef struct gb_node_set {
	uint32_t count;
	gb_ids nodes;
	gb_ids previous; /* by node: the one from which a search came to it, if the search says so */
	GB_ARRAY(bool) has;
} gb_node_set;

/* Makes room for the nodes below `count`. */
int gb_node_set_reserve(gb_node_set *set, size_t count);
void gb_node_set_clear(gb_node_set *set);
void gb_node_set_release(gb_node_set *set);

static inline void gb_node_set_add(gb_node_set *set, uint32_t node)
{
	if (set->has.items[node])
		return;
	set->has.items[node] = true;
	set->previous.items[node] = GB_NONE;
	set->nodes.items[set->count++] = node;
}

#endif
