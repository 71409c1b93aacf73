/*
 * Cycles of a sealed graph. What is reported as one cycle is a strongly connected component of two
 * or more nodes: files that all reach each other. A file that includes itself is not a cycle.
 */
#ifndef GB_GRAPH_CYCLES_H
#define GB_GRAPH_CYCLES_H

#include "graph/routes.h"

/*
 * Components are numbered dependencies first: no edge leads to a higher number. The nodes of
 * component c are members[i] for i in [start[c], start[c + 1]), by name.
 */
typedef struct gb_components {
	uint32_t count;
	uint32_t *of_node;
	uint32_t *start;
	uint32_t *members;
	gb_ids cycles; /* the components of two or more nodes, by the name of their first */
} gb_components;

int gb_components_find(gb_components *out, const gb_graph *graph, gb_edge_filter filter);
/* Accepts {0}. */
void gb_components_release(gb_components *components);

static inline uint32_t gb_component_size(const gb_components *components, uint32_t component)
{
	return components->start[component + 1] - components->start[component];
}

static inline bool gb_edge_is_in_cycle(const gb_components *components, const gb_edge *edge)
{
	return edge->from != edge->to &&
	       components->of_node[edge->from] == components->of_node[edge->to];
}

/*
 * Replaces `out` with a shortest loop that starts with `edge` and goes on by edges that the filter
 * of `reach` accepts. It is left empty if there is none.
 */
int gb_cycle_through(gb_route *out, gb_reach *reach, const gb_edge *edge);

typedef struct gb_ranked_edge {
	uint32_t rank; /* edges come in this order */
	bool wanted;
} gb_ranked_edge;

/*
 * For each cycle with a wanted edge, in the order of gb_components.cycles, appends the first loop
 * through such an edge to close. It starts with the edge that closed it. `edges` is by edge.
 */
int gb_first_loops(gb_routes *out, const gb_graph *graph, const gb_ranked_edge *edges);

#endif
