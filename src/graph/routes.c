/*
 * Yen's algorithm in Lawler's form. Each candidate is the best of a class of routes: those that
 * share its first `fixed` edges and go on by none of its `banned` edges. Taking a candidate splits
 * the rest of its class by where they leave it, so no route is found twice.
 */
#include "graph/routes.h"

typedef struct candidate {
	gb_route route;
	size_t fixed;
	gb_route banned;
} candidate;

typedef struct finder {
	const gb_graph *graph;
	const gb_route_query *query;
	gb_reach reach;
	bool *is_target;
	bool *is_closed; /* may not be entered: a start, or on the fixed part */
	gb_ids starts;
	const candidate *sought;
	GB_ARRAY(candidate) candidates;
} finder;

int gb_route_append(gb_route *out, const gb_reach *reach, uint32_t node)
{
	const size_t first = out->count;
	const size_t length = reach->distance[node];

	GB_TRY(GB_RESIZE(out, first + length));
	for (size_t i = 0; i < length; i++) {
		const gb_edge *edge = &reach->graph->edges.items[reach->via[node]];
		const bool forward = edge->to == node;

		out->items[first + (forward ? length - 1 - i : i)] = edge;
		node = forward ? edge->from : edge->to;
	}
	return GB_OK;
}

static bool may_take(void *context, const gb_edge *edge)
{
	const finder *self = context;

	if (self->is_target[edge->from] || self->is_closed[edge->to])
		return false;
	for (size_t i = 0; i < self->sought->banned.count; i++) {
		if (self->sought->banned.items[i] == edge)
			return false;
	}
	return gb_edge_filter_accepts(self->query->filter, edge);
}

static uint32_t nearest_target(const finder *self)
{
	for (uint32_t i = 0; i < self->reach.count; i++) {
		if (self->is_target[self->reach.nodes[i]])
			return self->reach.nodes[i];
	}
	return GB_NONE;
}

static void release_candidate(candidate *item)
{
	GB_RELEASE(&item->route);
	GB_RELEASE(&item->banned);
}

static int append_edges(gb_route *out, const gb_route *edges, size_t count)
{
	for (size_t i = 0; i < count; i++)
		GB_TRY(GB_PUSH(out, edges->items[i]));
	return GB_OK;
}

/* Adds the best route that leaves `taken` after `fixed` edges; without `taken`, the best of all. */
static int add_candidate(finder *self, const candidate *taken, size_t fixed)
{
	candidate found = {.fixed = fixed};
	uint32_t target;
	int rc = GB_OK;

	if (taken != NULL) {
		GB_STEP(append_edges(&found.banned, &taken->banned,
		                     fixed == taken->fixed ? taken->banned.count : 0));
		GB_STEP(GB_PUSH(&found.banned, taken->route.items[fixed]));
	}
	self->sought = &found;
	if (fixed == 0)
		gb_reach_run(&self->reach, self->starts.items, self->starts.count, GB_FORWARD);
	else
		gb_reach_run(&self->reach, &taken->route.items[fixed]->from, 1, GB_FORWARD);
	self->sought = NULL;
	target = nearest_target(self);
	if (target == GB_NONE)
		goto done;
	if (fixed > 0)
		GB_STEP(append_edges(&found.route, &taken->route, fixed));
	GB_STEP(gb_route_append(&found.route, &self->reach, target));
	GB_STEP(GB_PUSH(&self->candidates, found));
	return GB_OK;
done:
	release_candidate(&found);
	return rc;
}

static int split_class(finder *self, const candidate *taken)
{
	const gb_route *route = &taken->route;

	for (size_t i = 0; i < route->count; i++) {
		const uint32_t node = route->items[i]->from;
		const bool can_branch =
		    i == 0 || self->graph->out_start[node + 1] - self->graph->out_start[node] > 1;

		self->is_closed[node] = true;
		if (i >= taken->fixed && can_branch)
			GB_TRY(add_candidate(self, taken, i));
	}
	for (size_t i = 1; i < route->count; i++)
		self->is_closed[route->items[i]->from] = false;
	return GB_OK;
}

static bool comes_before(const gb_route *a, const gb_route *b)
{
	if (a->count != b->count)
		return a->count < b->count;
	for (size_t i = 0; i < a->count; i++) {
		if (a->items[i] != b->items[i])
			return a->items[i] < b->items[i];
	}
	return false;
}

static int take_best(gb_routes *out, finder *self)
{
	candidate *best = self->candidates.items;
	candidate taken;
	int rc = GB_OK;

	for (size_t i = 1; i < self->candidates.count; i++) {
		if (comes_before(&self->candidates.items[i].route, &best->route))
			best = &self->candidates.items[i];
	}
	taken = *best;
	*best = self->candidates.items[--self->candidates.count];
	if (out->count + 1 < self->query->most)
		GB_STEP(split_class(self, &taken));
	GB_STEP(GB_PUSH(out, taken.route));
	taken.route = (gb_route){0};
done:
	release_candidate(&taken);
	return rc;
}

static int mark_ends(finder *self)
{
	const gb_route_query *query = self->query;

	for (size_t i = 0; i < query->to_count; i++)
		self->is_target[query->to[i]] = true;
	for (size_t i = 0; i < query->from_count; i++) {
		if (self->is_target[query->from[i]])
			continue;
		self->is_closed[query->from[i]] = true;
		GB_TRY(GB_PUSH(&self->starts, query->from[i]));
	}
	GB_SORT(&self->starts, gb_compare_ids);
	return GB_OK;
}

int gb_routes_find(gb_routes *out, const gb_graph *graph, const gb_route_query *query)
{
	finder self = {.graph = graph, .query = query};
	int rc;

	GB_STEP(gb_reach_init(&self.reach, graph));
	self.reach.filter = (gb_edge_filter){may_take, &self};
	GB_STEP(GB_ALLOCATED(self.is_target = gb_calloc(gb_graph_size(graph), sizeof(bool))));
	GB_STEP(GB_ALLOCATED(self.is_closed = gb_calloc(gb_graph_size(graph), sizeof(bool))));
	GB_STEP(mark_ends(&self));
	GB_STEP(add_candidate(&self, NULL, 0));
	while (out->count < query->most && self.candidates.count > 0)
		GB_STEP(take_best(out, &self));
done:
	for (size_t i = 0; i < self.candidates.count; i++)
		release_candidate(&self.candidates.items[i]);
	GB_RELEASE(&self.candidates);
	GB_RELEASE(&self.starts);
	free(self.is_target);
	free(self.is_closed);
	gb_reach_release(&self.reach);
	return rc;
}

void gb_routes_release(gb_routes *routes)
{
	for (size_t i = 0; i < routes->count; i++)
		GB_RELEASE(&routes->items[i]);
	GB_RELEASE(routes);
}
