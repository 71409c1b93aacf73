/* Tarjan's algorithm, with the path of the search kept as parent links. */
#include "graph/cycles.h"

#include <string.h>

typedef struct visit {
	uint32_t number; /* from 1, in order of arrival; 0 until then */
	uint32_t lowest; /* number that it is known to reach among the waiting nodes */
	uint32_t parent;
	uint32_t next_edge;
} visit;

typedef struct search {
	const gb_graph *graph;
	gb_edge_filter filter;
	gb_components *out;
	visit *visits;
	uint32_t visited;
	uint32_t *waiting; /* visited, and in no component yet */
	uint32_t waiting_count;
} search;

static uint32_t enter(search *self, uint32_t node, uint32_t parent)
{
	self->visited++;
	self->visits[node] =
	    (visit){self->visited, self->visited, parent, self->graph->out_start[node]};
	self->waiting[self->waiting_count++] = node;
	return node;
}

static void close_component(search *self, uint32_t root)
{
	gb_components *out = self->out;
	const uint32_t first = out->start[out->count];
	uint32_t end = first;
	uint32_t node;

	do {
		node = self->waiting[--self->waiting_count];
		out->of_node[node] = out->count;
		out->members[end++] = node;
	} while (node != root);
	if (end - first > 1)
		gb_sort(out->members + first, end - first, sizeof *out->members, gb_compare_ids);
	out->start[++out->count] = end;
}

/* Takes one step from `node` and returns where the search stands then. */
static uint32_t advance(search *self, uint32_t node)
{
	visit *here = &self->visits[node];

	while (here->next_edge < self->graph->out_start[node + 1]) {
		const gb_edge *edge = &self->graph->edges.items[here->next_edge++];

		if (!gb_edge_filter_accepts(self->filter, edge))
			continue;
		if (self->visits[edge->to].number == 0)
			return enter(self, edge->to, node);
		if (self->out->of_node[edge->to] == GB_NONE)
			here->lowest = GB_MIN(here->lowest, self->visits[edge->to].number);
	}
	if (here->lowest == here->number)
		close_component(self, node);
	else
		self->visits[here->parent].lowest = GB_MIN(self->visits[here->parent].lowest, here->lowest);
	return here->parent;
}

static int list_cycles(gb_components *components, uint32_t size)
{
	for (uint32_t node = 0; node < size; node++) {
		const uint32_t component = components->of_node[node];

		if (gb_component_size(components, component) > 1 &&
		    components->members[components->start[component]] == node)
			GB_TRY(GB_PUSH(&components->cycles, component));
	}
	return GB_OK;
}

int gb_components_find(gb_components *out, const gb_graph *graph, gb_edge_filter filter)
{
	const uint32_t size = gb_graph_size(graph);
	search self = {.graph = graph, .filter = filter, .out = out};
	int rc;

	*out = (gb_components){0};
	GB_STEP(GB_ALLOCATED(out->of_node = gb_calloc(size, sizeof *out->of_node)));
	GB_STEP(GB_ALLOCATED(out->start = gb_calloc((size_t)size + 1, sizeof *out->start)));
	GB_STEP(GB_ALLOCATED(out->members = gb_calloc(size, sizeof *out->members)));
	GB_STEP(GB_ALLOCATED(self.visits = gb_calloc(size, sizeof *self.visits)));
	GB_STEP(GB_ALLOCATED(self.waiting = gb_calloc(size, sizeof *self.waiting)));
	memset(out->of_node, 0xFF, size * sizeof *out->of_node);
	for (uint32_t root = 0; root < size; root++) {
		uint32_t node = self.visits[root].number == 0 ? enter(&self, root, GB_NONE) : GB_NONE;

		while (node != GB_NONE)
			node = advance(&self, node);
	}
	rc = list_cycles(out, size);
done:
	if (rc < 0)
		gb_components_release(out);
	free(self.visits);
	free(self.waiting);
	return rc;
}

void gb_components_release(gb_components *components)
{
	free(components->of_node);
	free(components->start);
	free(components->members);
	GB_RELEASE(&components->cycles);
	*components = (gb_components){0};
}

int gb_cycle_through(gb_route *out, gb_reach *reach, const gb_edge *edge)
{
	out->count = 0;
	gb_reach_run(reach, &edge->to, 1, GB_FORWARD);
	if (!gb_reach_has(reach, edge->from))
		return GB_OK;
	GB_TRY(GB_PUSH(out, edge));
	return gb_route_append(out, reach, edge->from);
}

/*
 * The rank at which a loop first closes is found by bisection, for all cycles at once: each round
 * lets in the edges up to each cycle's own limit, and sees which cycles then have a loop.
 */
typedef struct bisection {
	uint32_t low;
	uint32_t high;
	uint32_t limit;
	const gb_edge *found; /* a wanted edge on a loop of ranks up to `high` */
} bisection;

typedef struct loop_search {
	const gb_graph *graph;
	const gb_ranked_edge *edges;
	gb_components components;
	bisection *bisections; /* by component */
} loop_search;

static uint32_t rank_of(const loop_search *self, const gb_edge *edge)
{
	return self->edges[edge - self->graph->edges.items].rank;
}

static bisection *bisection_of(const loop_search *self, const gb_edge *edge)
{
	return &self->bisections[self->components.of_node[edge->from]];
}

static bool is_let_in(void *context, const gb_edge *edge)
{
	const loop_search *self = context;

	return gb_edge_is_in_cycle(&self->components, edge) &&
	       rank_of(self, edge) <= bisection_of(self, edge)->limit;
}

/* Returns 1 if some cycle needs another round. */
static int bisect_once(loop_search *self)
{
	gb_components loops;
	bool goes_on = false;

	GB_TRY(gb_components_find(&loops, self->graph, (gb_edge_filter){is_let_in, self}));
	for (size_t i = 0; i < self->graph->edges.count; i++) {
		const gb_edge *edge = &self->graph->edges.items[i];
		bisection *state = bisection_of(self, edge);

		if (!self->edges[i].wanted || !is_let_in(self, edge) || !gb_edge_is_in_cycle(&loops, edge))
			continue;
		if (state->found == NULL || state->high > state->limit ||
		    rank_of(self, edge) > rank_of(self, state->found))
			state->found = edge;
		state->high = state->limit;
	}
	gb_components_release(&loops);
	for (size_t i = 0; i < self->components.cycles.count; i++) {
		bisection *state = &self->bisections[self->components.cycles.items[i]];

		state->low = state->high > state->limit ? state->limit + 1 : state->low;
		state->limit = state->low + (state->high - state->low) / 2;
		goes_on = goes_on || (state->found != NULL && state->low < state->high);
	}
	return goes_on;
}

static int add_loop(gb_routes *out, loop_search *self, gb_reach *reach, const gb_edge *edge)
{
	gb_route *loop;
	const gb_edge *last = edge;

	GB_TRY(GB_PUSH(out, (gb_route){0}));
	loop = &out->items[out->count - 1];
	GB_TRY(gb_cycle_through(loop, reach, edge));
	for (size_t i = 0; i < loop->count; i++)
		last = rank_of(self, loop->items[i]) > rank_of(self, last) ? loop->items[i] : last;
	return last != edge ? gb_cycle_through(loop, reach, last) : GB_OK;
}

int gb_first_loops(gb_routes *out, const gb_graph *graph, const gb_ranked_edge *edges)
{
	loop_search self = {.graph = graph, .edges = edges};
	gb_reach reach = {0};
	int rc;

	GB_STEP(gb_components_find(&self.components, graph, (gb_edge_filter){0}));
	GB_STEP(GB_ALLOCATED(self.bisections = gb_calloc(self.components.count, sizeof(bisection))));
	for (size_t i = 0; i < graph->edges.count; i++) {
		bisection *state = bisection_of(&self, &graph->edges.items[i]);

		state->high = state->limit = GB_MAX(state->limit, edges[i].rank);
	}
	do
		GB_STEP(bisect_once(&self));
	while (rc == 1);
	GB_STEP(gb_reach_init(&reach, graph));
	reach.filter = (gb_edge_filter){is_let_in, &self};
	for (size_t i = 0; i < self.components.cycles.count; i++) {
		const gb_edge *found = self.bisections[self.components.cycles.items[i]].found;

		if (found != NULL)
			GB_STEP(add_loop(out, &self, &reach, found));
	}
done:
	gb_reach_release(&reach);
	gb_components_release(&self.components);
	free(self.bisections);
	return rc;
}
