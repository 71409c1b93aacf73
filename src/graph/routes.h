/* Routes through a sealed graph. None visits a node twice. */
#ifndef GB_GRAPH_ROUTES_H
#define GB_GRAPH_ROUTES_H

#include "graph/reach.h"

/* Edges of the graph, each starting where the one before it ends. */
typedef GB_ARRAY(const gb_edge *) gb_route;
typedef GB_ARRAY(gb_route) gb_routes;

/*
 * Appends the shortest route that the last run of `reach` found: from a start to `node` after a
 * forward run, from `node` to a start after a backward one. `node` must have been reached.
 */
int gb_route_append(gb_route *out, const gb_reach *reach, uint32_t node);

typedef struct gb_route_query {
	const uint32_t *from;
	size_t from_count;
	const uint32_t *to;
	size_t to_count;
	size_t most; /* how many routes are wanted */
	gb_edge_filter filter;
} gb_route_query;

/*
 * Fills an empty `out` with the shortest routes, shortest first and then in the order of the
 * includes. Only a route's first node is in `from` and only its last is in `to`. A node that is in
 * both counts as in `to` alone.
 */
int gb_routes_find(gb_routes *out, const gb_graph *graph, const gb_route_query *query);
void gb_routes_release(gb_routes *routes);

#endif
