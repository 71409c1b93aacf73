/*
 * What each include costs. A node dominates another if every route from the root passes it:
 *
 *     u.c --> a.h --> c.h --> d.h       c.h dominates d.h, but only u.c dominates c.h.
 *      '----> b.h -----^
 *
 * Removing a.h -> c.h saves nothing, as b.h still brings c.h. Removing c.h -> d.h saves d.h. So an
 * edge costs something only if it is the one way into its target, and then it costs all that the
 * target dominates. gb_edge_costs() sums that over the translation units.
 *
 * This is the Semi-NCA algorithm. Nodes are numbered depth first from the root. A node's
 * semidominator is the lowest-numbered node that reaches it through higher-numbered nodes only, and
 * its dominator is the nearest common ancestor of that and its parent in the dominator tree.
 * Everything but `index_of` is indexed by the depth-first number.
 */
#include "graph/dominators.h"

#include "graph/reach.h"
#include "util/runtime.h"

#include <string.h>

typedef struct gb_dominator_work {
	uint32_t next_edge;
	/*
	 * The edges that the search took or saw into this node, as a list in `arrivals`. The graph's
	 * own list would cost a popular header's every includer, for every root.
	 */
	uint32_t first_arrival;
	uint32_t semi;
	uint32_t ancestor;    /* in the search tree; shortened as the run goes on */
	uint32_t lowest_semi; /* between the node and `ancestor` */
	uint32_t descendant;  /* the way back down while a path is shortened */
	uint32_t dominated;   /* how many nodes it dominates, itself included */
	uint32_t place;       /* what it dominates has the places [place, place + dominated) */
	uint32_t next_place;
} work;

typedef struct gb_dominator_arrival {
	uint32_t edge;
	uint32_t tail;
	uint32_t next;
} arrival;

int gb_dominators_init(gb_dominators *out, const gb_graph *graph)
{
	const size_t size = gb_graph_size(graph);

	*out = (gb_dominators){.graph = graph,
	                       .reached = gb_calloc(size, sizeof *out->reached),
	                       .index_of = gb_calloc(size, sizeof *out->index_of),
	                       .work = gb_calloc(size, sizeof *out->work),
	                       .arrivals = gb_calloc(graph->edges.count, sizeof *out->arrivals),
	                       .has_skips = gb_calloc(size, sizeof *out->has_skips)};
	if (out->reached == NULL || out->index_of == NULL || out->work == NULL ||
	    out->arrivals == NULL || out->has_skips == NULL) {
		gb_dominators_release(out);
		return GB_ENOMEM;
	}
	memset(out->index_of, 0xFF, size * sizeof *out->index_of);
	return GB_OK;
}

static uint32_t enter(gb_dominators *self, uint32_t node, uint32_t parent)
{
	const uint32_t index = self->count++;

	self->index_of[node] = index;
	self->reached[index] =
	    (gb_dominated){node, parent, GB_NONE, self->graph->nodes.items[node].size};
	self->work[index] = (work){.next_edge = self->graph->out_start[node],
	                           .first_arrival = GB_NONE,
	                           .semi = parent,
	                           .ancestor = parent,
	                           .dominated = 1};
	return index;
}

/* Leaves each node's parent in `dominator`. */
static void number_nodes(gb_dominators *self, uint32_t root)
{
	const gb_skips *skips = self->graph->nodes.items[root].skips;
	uint32_t here = enter(self, root, GB_NONE);
	uint32_t count = 0;

	gb_skips_mark(self->has_skips, skips, true);
	while (here != GB_NONE) {
		const uint32_t tail = here;
		const uint32_t from = self->reached[tail].node;
		const uint32_t edge = self->work[tail].next_edge++;
		uint32_t *first;
		uint32_t node;

		if (edge == self->graph->out_start[from + 1]) {
			here = self->reached[tail].dominator;
			continue;
		}
		node = self->graph->edges.items[edge].to;
		if (self->has_skips[from] && gb_skips_have(skips, from, node))
			continue;
		if (self->index_of[node] == GB_NONE)
			here = enter(self, node, tail);
		first = &self->work[self->index_of[node]].first_arrival;
		self->arrivals[count] = (arrival){edge, tail, *first};
		*first = count++;
	}
	gb_skips_mark(self->has_skips, skips, false);
}

/* The lowest semidominator among `index` and its ancestors with numbers above `limit`. */
static uint32_t lowest_semi_above(work *nodes, uint32_t index, uint32_t limit)
{
	uint32_t top = index;

	for (; nodes[top].ancestor > limit; top = nodes[top].ancestor)
		nodes[nodes[top].ancestor].descendant = top;
	for (; top != index; top = nodes[top].descendant) {
		work *below = &nodes[nodes[top].descendant];

		below->lowest_semi = GB_MIN(below->lowest_semi, nodes[top].lowest_semi);
		below->ancestor = nodes[top].ancestor;
	}
	return nodes[index].lowest_semi;
}

static void find_dominators(gb_dominators *self)
{
	for (uint32_t i = self->count - 1; i > 0; i--) {
		work *node = &self->work[i];

		for (uint32_t at = node->first_arrival; at != GB_NONE; at = self->arrivals[at].next) {
			const uint32_t tail = self->arrivals[at].tail;
			const uint32_t semi = tail <= i ? tail : lowest_semi_above(self->work, tail, i);

			node->semi = GB_MIN(node->semi, semi);
		}
		node->lowest_semi = node->semi;
	}
	for (uint32_t i = 1; i < self->count; i++) {
		while (self->reached[i].dominator > self->work[i].semi)
			self->reached[i].dominator = self->reached[self->reached[i].dominator].dominator;
	}
}

static void measure_subtrees(gb_dominators *self)
{
	for (uint32_t i = self->count - 1; i > 0; i--) {
		self->reached[self->reached[i].dominator].bytes += self->reached[i].bytes;
		self->work[self->reached[i].dominator].dominated += self->work[i].dominated;
	}
	self->work[0].next_place = 1;
	for (uint32_t i = 1; i < self->count; i++) {
		work *above = &self->work[self->reached[i].dominator];

		self->work[i].place = above->next_place;
		self->work[i].next_place = above->next_place + 1;
		above->next_place += self->work[i].dominated;
	}
}

/* An edge from something that the node dominates is no way in. */
static uint32_t only_way_in(const gb_dominators *self, const work *node)
{
	uint32_t only = GB_NONE;

	for (uint32_t at = node->first_arrival; at != GB_NONE; at = self->arrivals[at].next) {
		const uint32_t place = self->work[self->arrivals[at].tail].place;

		if (place >= node->place && place < node->place + node->dominated)
			continue;
		if (only != GB_NONE)
			return GB_NONE;
		only = self->arrivals[at].edge;
	}
	return only;
}

void gb_dominators_run(gb_dominators *dominators, uint32_t root)
{
	for (uint32_t i = 0; i < dominators->count; i++)
		dominators->index_of[dominators->reached[i].node] = GB_NONE;
	dominators->count = 0;
	number_nodes(dominators, root);
	find_dominators(dominators);
	measure_subtrees(dominators);
	for (uint32_t i = 1; i < dominators->count; i++)
		dominators->reached[i].only_edge = only_way_in(dominators, &dominators->work[i]);
}

void gb_dominators_release(gb_dominators *dominators)
{
	free(dominators->reached);
	free(dominators->index_of);
	free(dominators->work);
	free(dominators->arrivals);
	free(dominators->has_skips);
	*dominators = (gb_dominators){0};
}

/* Each worker sums into costs of its own. */
typedef struct costing {
	const gb_graph *graph;
	gb_dominators dominators[GB_MAX_JOBS];
	gb_edge_cost *costs[GB_MAX_JOBS];
} costing;

static int cost_unit(void *context, size_t node, unsigned worker, gb_error *err)
{
	costing *self = context;
	gb_dominators *dominators = &self->dominators[worker];

	(void)err;
	if (!gb_graph_has_flag(self->graph, (uint32_t)node, GB_NODE_UNIT))
		return GB_OK;
	if (self->costs[worker] == NULL) {
		GB_TRY(gb_dominators_init(dominators, self->graph));
		GB_TRY(GB_ALLOCATED(self->costs[worker] =
		                        gb_calloc(self->graph->edges.count, sizeof(gb_edge_cost))));
	}
	gb_dominators_run(dominators, (uint32_t)node);
	for (uint32_t i = 0; i < dominators->count; i++) {
		const gb_dominated *reached = &dominators->reached[i];

		if (reached->only_edge == GB_NONE)
			continue;
		self->costs[worker][reached->only_edge].bytes += reached->bytes;
		self->costs[worker][reached->only_edge].units++;
	}
	return GB_OK;
}

int gb_edge_costs(gb_edge_cost **out, const gb_graph *graph, unsigned jobs, gb_error *err)
{
	costing self = {.graph = graph};
	int rc;

	*out = NULL;
	GB_STEP(gb_parallel_for(gb_graph_size(graph), 64, jobs, cost_unit, &self, err));
	GB_STEP(GB_ALLOCATED(*out = gb_calloc(graph->edges.count, sizeof **out)));
	for (unsigned worker = 0; worker < jobs; worker++) {
		for (size_t i = 0; self.costs[worker] != NULL && i < graph->edges.count; i++) {
			(*out)[i].bytes += self.costs[worker][i].bytes;
			(*out)[i].units += self.costs[worker][i].units;
		}
	}
done:
	for (unsigned worker = 0; worker < jobs; worker++) {
		gb_dominators_release(&self.dominators[worker]);
		free(self.costs[worker]);
	}
	return rc;
}
