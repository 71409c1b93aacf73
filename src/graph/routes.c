/*
 * The k shortest routes, by Yen's algorithm in Lawler's form. Each candidate is the best of a class
 * of routes: those that share its first `fixed` edges and go on by none of its `banned` edges. When
 * a candidate is output, the rest of its class is split by where they leave it, so no route is
 * found twice.
 *
 *     a --> b --> d       The best route from a to d is a b d. The others leave it at a (a -> b is
 *     |     v     ^       banned, which gives a c d) or at b (a -> b is fixed and b -> d banned,
 *     '---> c ----'       which gives a b c d).
 *
 * The distances to the targets bound how good a class can be, which spares most of the searches.
 */
#include "graph/routes.h"

typedef struct candidate {
	gb_route route;
	size_t fixed;
	gb_route banned;
} candidate;

/* A place where a route can be left, and the best that can come of it. */
typedef struct branch {
	size_t fixed;
	const gb_edge *edge;
	size_t length;
	size_t rank; /* among the branches of that length, in the order of the includes */
} branch;

typedef struct finder {
	const gb_graph *graph;
	const gb_route_query *query;
	gb_reach reach;
	bool *is_target;
	gb_reach to_targets;
	uint32_t *closed_from; /* by node: may not be entered once so many edges are fixed */
	gb_ids starts;
	const candidate *sought;
	GB_ARRAY(candidate) candidates;
	GB_ARRAY(branch) branches;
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

	if (self->is_target[edge->from] || self->closed_from[edge->to] <= self->sought->fixed)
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

static bool is_banned(const candidate *taken, size_t fixed, const gb_edge *edge)
{
	for (size_t i = 0; fixed == taken->fixed && i < taken->banned.count; i++) {
		if (taken->banned.items[i] == edge)
			return true;
	}
	return edge == taken->route.items[fixed];
}

static int add_branch(finder *self, const candidate *taken, size_t fixed)
{
	const gb_edge *left = taken->route.items[fixed];
	const uint32_t *start = &self->graph->out_start[left->from];
	branch best = {.fixed = fixed, .length = SIZE_MAX};

	for (uint32_t i = start[0]; i < start[1]; i++) {
		const gb_edge *edge = &self->graph->edges.items[i];
		const uint32_t rest = self->to_targets.distance[edge->to];

		if (rest != GB_NONE && fixed + 1 + rest < best.length &&
		    self->closed_from[edge->to] > fixed && !is_banned(taken, fixed, edge)) {
			best.edge = edge;
			best.length = fixed + 1 + rest;
		}
	}
	if (best.edge == NULL)
		return GB_OK;
	best.rank = best.edge < left ? fixed : SIZE_MAX - fixed;
	return GB_PUSH(&self->branches, best);
}

static int compare_branches(const void *left, const void *right)
{
	const branch *a = left;
	const branch *b = right;

	return a->length != b->length ? GB_COMPARE(a->length, b->length) : GB_COMPARE(a->rank, b->rank);
}

/* A branch that is as good as it can be comes before all later ones, and `wanted` such suffice. */
static int follow_branches(finder *self, const candidate *taken, size_t wanted)
{
	GB_SORT(&self->branches, compare_branches);
	for (size_t i = 0; i < self->branches.count && wanted > 0; i++) {
		const branch *hope = &self->branches.items[i];
		const size_t place = self->candidates.count;
		const gb_route *found;

		GB_TRY(add_candidate(self, taken, hope->fixed));
		found = place < self->candidates.count ? &self->candidates.items[place].route : NULL;
		wanted -= found != NULL && found->count == hope->length &&
		          found->items[hope->fixed] == hope->edge;
	}
	return GB_OK;
}

static int split_class(finder *self, const candidate *taken, size_t wanted)
{
	const gb_route *route = &taken->route;

	if (taken->fixed == 0)
		GB_TRY(add_candidate(self, taken, 0));
	self->branches.count = 0;
	for (uint32_t i = 1; i < route->count; i++) {
		self->closed_from[route->items[i]->from] = i;
		if (i >= taken->fixed)
			GB_TRY(add_branch(self, taken, i));
	}
	GB_TRY(follow_branches(self, taken, wanted));
	for (size_t i = 1; i < route->count; i++)
		self->closed_from[route->items[i]->from] = GB_NONE;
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
		GB_STEP(split_class(self, &taken, self->query->most - out->count - 1));
	GB_STEP(GB_PUSH(out, taken.route));
	taken.route = (gb_route){0};
done:
	release_candidate(&taken);
	return rc;
}

static int mark_ends(finder *self)
{
	const gb_route_query *query = self->query;

	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++)
		self->closed_from[node] = GB_NONE;
	gb_reach_run(&self->to_targets, query->to, query->to_count, GB_BACKWARD);
	for (size_t i = 0; i < query->to_count; i++)
		self->is_target[query->to[i]] = true;
	for (size_t i = 0; i < query->from_count; i++) {
		if (self->is_target[query->from[i]])
			continue;
		self->closed_from[query->from[i]] = 0;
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
	GB_STEP(GB_ALLOCATED(self.closed_from = gb_calloc(gb_graph_size(graph), sizeof(uint32_t))));
	GB_STEP(gb_reach_init(&self.to_targets, graph));
	self.to_targets.filter = query->filter;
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
	free(self.closed_from);
	GB_RELEASE(&self.branches);
	gb_reach_release(&self.to_targets);
	gb_reach_release(&self.reach);
	return rc;
}

void gb_routes_release(gb_routes *routes)
{
	for (size_t i = 0; i < routes->count; i++)
		GB_RELEASE(&routes->items[i]);
	GB_RELEASE(routes);
}
