#include "commands/notes/release_pair.h"

#include "util/path.h"

#include <string.h>

bool gb_side_resolves_elsewhere(const gb_release_side *side, const gb_edge *edge)
{
	const gb_graph *other = side->other->graph;
	const char *name = gb_graph_name(side->graph, edge->to);
	const uint32_t from = side->twin[edge->from];

	if (from == GB_NONE)
		return false;
	for (uint32_t i = other->out_start[from]; i < other->out_start[from + 1]; i++) {
		const char *other_name = gb_graph_name(other, other->edges.items[i].to);

		if ((gb_path_is_spelled(name, other_name) || gb_path_is_spelled(other_name, name)) &&
		    gb_side_twin_edge(side->other, &other->edges.items[i]) == NULL)
			return true;
	}
	return false;
}

bool gb_side_has_alone(const gb_release_side *side, const gb_edge *edge)
{
	const uint32_t from = side->twin[edge->from];

	return gb_side_twin_edge(side, edge) == NULL &&
	       (from == GB_NONE || !gb_graph_has_flag(side->other->graph, from, GB_NODE_UNKNOWN)) &&
	       !gb_side_resolves_elsewhere(side, edge);
}

int gb_side_credit(const gb_release_side *side, const gb_notes *notes, const gb_edge_list *edges,
                   const gb_credit_options *options, gb_error *err)
{
	return gb_credit_changes(edges, side->is_old, notes->comparison.timeline,
	                         gb_comparison_range(&notes->comparison), options, err);
}
