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

static gb_dependency *dependency_at(gb_dependency *first, size_t index, size_t stride)
{
	return (gb_dependency *)((char *)first + index * stride);
}

int gb_side_credit(const gb_release_side *side, const gb_notes *notes, gb_dependency *first,
                   size_t count, size_t stride, gb_error *err)
{
	const gb_graph *graph = side->graph;
	gb_dependencies changed = {0};
	gb_ids places = {0};
	int rc;

	for (uint32_t i = 0; i < count; i++) {
		const gb_dependency *wanted = dependency_at(first, i, stride);
		const gb_edge *edge = gb_graph_find_edge(graph, gb_graph_find(graph, wanted->from),
		                                         gb_graph_find(graph, wanted->to));

		if (gb_side_twin_edge(side, edge) != NULL)
			continue;
		GB_STEP(GB_PUSH(&changed, *wanted));
		GB_STEP(GB_PUSH(&places, i));
	}
	GB_STEP(side->credit(changed.items, changed.count, &notes->comparison, err));
	for (size_t i = 0; i < places.count; i++)
		dependency_at(first, places.items[i], stride)->commit = changed.items[i].commit;
done:
	GB_RELEASE(&changed);
	GB_RELEASE(&places);
	return rc;
}
