/* Which nodes of a diagram have all their edges drawn, so that a missing edge means something. */
#include "doxygen/site/internal.h"
#include "graph/reach.h"

/*
 * Doxygen never draws a root or an unlinked node red, and a map shows no colour. It does draw all
 * the neighbours of a root, or else no graph.
 */
static bool is_whole(const gb_doxygen_graph *diagram, uint32_t node)
{
	if (diagram->nodes[node].red || !diagram->edges_known)
		return false;
	return node == diagram->root ||
	       (diagram->drawing->format != GB_GRAPH_FILE_MAP && diagram->nodes[node].page[0] != '\0');
}

/* It shows the bases of the root's bases and what derives from its heirs, but no cousins. */
static int mark_inheritance(gb_doxygen_graph *diagram)
{
	gb_reach reach;

	GB_TRY(gb_reach_init(&reach, diagram->graph));
	gb_reach_run(&reach, &diagram->root, 1, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		diagram->nodes[reach.nodes[i]].all_out = is_whole(diagram, reach.nodes[i]);
	gb_reach_run(&reach, &diagram->root, 1, GB_BACKWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		diagram->nodes[reach.nodes[i]].all_in = is_whole(diagram, reach.nodes[i]);
	gb_reach_release(&reach);
	return GB_OK;
}

int gb_doxygen_graph_mark_complete_nodes(gb_doxygen_graph *diagram)
{
	const gb_doxygen_graph_kind kind = diagram->kind;

	if (kind == GB_DOXYGEN_DIRECTORY)
		return GB_OK;
	for (uint32_t id = 0; id < gb_graph_size(diagram->graph); id++) {
		gb_doxygen_graph_node *node = &diagram->nodes[id];

		if (node->red || !diagram->edges_known)
			diagram->graph->nodes.items[id].flags |= GB_NODE_UNKNOWN;
		if (kind == GB_DOXYGEN_OTHER)
			node->all_out = node->all_in = diagram->edges_known;
		else if (kind == GB_DOXYGEN_HIERARCHY)
			node->all_in = diagram->edges_known; /* a tree has no node limit */
		else if (kind == GB_DOXYGEN_INCLUDED_BY || kind == GB_DOXYGEN_CALLERS)
			node->all_in = is_whole(diagram, id);
		else if (kind != GB_DOXYGEN_INHERITANCE)
			node->all_out = is_whole(diagram, id);
	}
	return kind == GB_DOXYGEN_INHERITANCE ? mark_inheritance(diagram) : GB_OK;
}
