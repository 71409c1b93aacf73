/* Which nodes of a graph have all their edges drawn, so that a missing edge means something. */
#include "doxygen/site/internal.h"
#include "graph/reach.h"

/*
 * Doxygen never draws a root or an unlinked node red, and a map shows no colour. It does draw all
 * the neighbours of a root, or else no graph.
 */
static bool is_whole(const gb_doxygen_graph *generated, uint32_t node)
{
	if (generated->nodes[node].red || !generated->edges_known)
		return false;
	return node == generated->root || (generated->drawing->format != GB_GRAPH_FILE_MAP &&
	                                   generated->nodes[node].page[0] != '\0');
}

/* It shows the bases of the root's bases and what derives from its heirs, but no cousins. */
static int mark_inheritance(gb_doxygen_graph *generated)
{
	gb_reach reach;

	GB_TRY(gb_reach_init(&reach, generated->graph));
	gb_reach_run(&reach, &generated->root, 1, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		generated->nodes[reach.nodes[i]].all_out = is_whole(generated, reach.nodes[i]);
	gb_reach_run(&reach, &generated->root, 1, GB_BACKWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		generated->nodes[reach.nodes[i]].all_in = is_whole(generated, reach.nodes[i]);
	gb_reach_release(&reach);
	return GB_OK;
}

int gb_doxygen_graph_mark_complete_nodes(gb_doxygen_graph *generated)
{
	const gb_doxygen_graph_kind kind = generated->kind;

	if (kind == GB_DOXYGEN_DIRECTORY)
		return GB_OK;
	for (uint32_t id = 0; id < gb_graph_size(generated->graph); id++) {
		gb_doxygen_graph_node *node = &generated->nodes[id];

		if (node->red || !generated->edges_known)
			generated->graph->nodes.items[id].flags |= GB_NODE_UNKNOWN;
		if (kind == GB_DOXYGEN_OTHER)
			node->all_out = node->all_in = generated->edges_known;
		else if (kind == GB_DOXYGEN_HIERARCHY)
			node->all_in = generated->edges_known; /* a tree has no node limit */
		else if (kind == GB_DOXYGEN_INCLUDED_BY || kind == GB_DOXYGEN_CALLERS)
			node->all_in = is_whole(generated, id);
		else if (kind != GB_DOXYGEN_INHERITANCE)
			node->all_out = is_whole(generated, id);
	}
	return kind == GB_DOXYGEN_INHERITANCE ? mark_inheritance(generated) : GB_OK;
}
