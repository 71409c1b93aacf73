/*
 * For every node at once, the sum of the weights of all that it reaches. Adding up the children's
 * sums would count shared nodes twice, and a full bit matrix would take a gigabyte at 100,000
 * files. So each cycle becomes one component, and components are handled 512 at a time: each gets
 * one bit, the bits flow to whatever reaches them, and tables turn each byte of bits into a sum.
 *
 *     a --> b --> d       d gets a bit, which flows to b, c and a, where it counts once. Only a
 *     '---> c ----^       leads to b and c, so they need no bit: their weights are added to a's.
 */
#include "graph/cycles.h"
#include "graph/reach.h"

enum {
	BLOCK_WORDS = 8,
	BLOCK_BYTES = BLOCK_WORDS * 8,
	BLOCK_BITS = BLOCK_BYTES * 8
};

typedef struct row {
	uint64_t words[BLOCK_WORDS];
} row;

typedef struct closure {
	const gb_graph *graph;
	gb_direction direction;
	gb_components components;
	gb_ids entrances; /* the other components that lead straight to each, in the order of places */
	gb_ids first_entrance; /* by place */
	/* By component. */
	uint64_t *weight;
	uint64_t *sum;
	row *rows;
	bool *touched;
	uint64_t byte_sums[BLOCK_BYTES][256];
} closure;

/* Numbers the components so that each comes after all that it reaches, and back again. */
static uint32_t in_order(const closure *self, uint32_t place)
{
	return self->direction == GB_FORWARD ? place : self->components.count - 1 - place;
}

static void add_to_block(closure *self, uint32_t component, unsigned bit)
{
	uint64_t *sums = self->byte_sums[bit / 8];
	const unsigned value = 1U << (bit % 8);

	for (unsigned lower = 0; lower < value; lower++)
		sums[value + lower] = sums[lower] + self->weight[component];
	self->rows[component].words[bit / 64] |= UINT64_C(1) << (bit % 64);
	self->touched[component] = true;
}

static uint64_t row_sum(const closure *self, const row *bits)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < BLOCK_WORDS; i++) {
		size_t byte = i * 8;

		for (uint64_t word = bits->words[i]; word != 0; word >>= 8)
			sum += self->byte_sums[byte++][word & 0xFF];
	}
	return sum;
}

/* Each block passes over them all, so they stand in a row, and each once. */
static int list_entrances(closure *self)
{
	const gb_graph *graph = self->graph;
	const gb_components *components = &self->components;
	const bool forward = self->direction == GB_FORWARD;
	const uint32_t *starts = forward ? graph->in_start : graph->out_start;

	GB_TRY(GB_PUSH(&self->first_entrance, 0));
	for (uint32_t place = 0; place < components->count; place++) {
		const uint32_t component = in_order(self, place);

		for (uint32_t k = components->start[component]; k < components->start[component + 1]; k++) {
			const uint32_t node = components->members[k];

			for (uint32_t i = starts[node]; i < starts[node + 1]; i++) {
				const uint32_t other =
				    components->of_node[forward ? graph->edges.items[graph->in_edges[i]].from
				                                : graph->edges.items[i].to];

				if (other != component && !self->touched[other])
					GB_TRY(GB_PUSH(&self->entrances, other));
				self->touched[other] = other != component;
			}
		}
		for (size_t i = self->first_entrance.items[place]; i < self->entrances.count; i++)
			self->touched[self->entrances.items[i]] = false;
		GB_TRY(GB_PUSH(&self->first_entrance, (uint32_t)self->entrances.count));
	}
	return GB_OK;
}

static void pass_on(closure *self, uint32_t place, const row *restrict bits)
{
	const uint32_t *entrances = self->entrances.items;
	const uint32_t end = self->first_entrance.items[place + 1];

	for (uint32_t i = self->first_entrance.items[place]; i < end; i++) {
		uint64_t *restrict words = self->rows[entrances[i]].words;

		for (size_t word = 0; word < BLOCK_WORDS; word++)
			words[word] |= bits->words[word];
		self->touched[entrances[i]] = true;
	}
}

static void spread_block(closure *self, uint32_t first_place)
{
	const gb_components *components = &self->components;

	for (uint32_t place = first_place; place < components->count; place++) {
		const uint32_t component = in_order(self, place);
		row bits;

		if (!self->touched[component])
			continue;
		bits = self->rows[component];
		self->sum[component] += row_sum(self, &bits);
		pass_on(self, place, &bits);
		self->rows[component] = (row){{0}};
		self->touched[component] = false;
	}
}

/*
 * What is reached through one component only adds to that one's weight and needs no bit, and
 * neither does what nothing reaches. So chains and trees take linear time.
 */
static void fold_trees(closure *self)
{
	for (uint32_t place = 0; place < self->components.count; place++) {
		const uint32_t component = in_order(self, place);
		const uint32_t first = self->first_entrance.items[place];
		const uint32_t count = self->first_entrance.items[place + 1] - first;

		if (count > 1)
			continue;
		if (count == 1)
			self->weight[self->entrances.items[first]] += self->weight[component];
		self->sum[component] = self->weight[component];
		self->weight[component] = 0;
	}
}

static void sum_all(closure *self)
{
	fold_trees(self);
	for (uint32_t place = 0; place < self->components.count;) {
		const uint32_t first_place = place;

		for (unsigned bit = 0; bit < BLOCK_BITS && place < self->components.count; place++)
			if (self->weight[in_order(self, place)] > 0)
				add_to_block(self, in_order(self, place), bit++);
		spread_block(self, first_place);
	}
}

/* A unit that skips edges shares no closure with others, so it gets a search of its own. */
static int add_own_reaches(uint64_t *sums, const gb_graph *graph, gb_direction direction,
                           const uint32_t *weights)
{
	gb_reach reach = {0};

	for (uint32_t unit = 0; unit < gb_graph_size(graph); unit++) {
		if (graph->nodes.items[unit].skips == NULL)
			continue;
		if (reach.graph == NULL)
			GB_TRY(gb_reach_init(&reach, graph));
		gb_reach_run_own(&reach, unit);
		if (direction == GB_FORWARD)
			sums[unit] = 0;
		for (uint32_t i = 0; i < reach.count; i++) {
			if (direction == GB_FORWARD)
				sums[unit] += weights[reach.nodes[i]];
			else
				sums[reach.nodes[i]] += weights[unit];
		}
	}
	gb_reach_release(&reach);
	return GB_OK;
}

int gb_reach_sums(uint64_t **out, const gb_graph *graph, gb_direction direction,
                  const uint32_t *weights)
{
	const uint32_t size = gb_graph_size(graph);
	closure *self = calloc(1, sizeof *self);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(self));
	self->graph = graph;
	self->direction = direction;
	GB_STEP(gb_components_find(&self->components, graph, (gb_edge_filter){0}));
	GB_STEP(GB_ALLOCATED(self->weight = gb_calloc(size, sizeof *self->weight)));
	GB_STEP(GB_ALLOCATED(self->sum = gb_calloc(size, sizeof *self->sum)));
	GB_STEP(GB_ALLOCATED(self->rows = gb_calloc(size, sizeof *self->rows)));
	GB_STEP(GB_ALLOCATED(self->touched = gb_calloc(size, sizeof *self->touched)));
	GB_STEP(GB_ALLOCATED(*out = gb_calloc(size, sizeof **out)));
	for (uint32_t node = 0; node < size; node++) {
		if (direction == GB_FORWARD || graph->nodes.items[node].skips == NULL)
			self->weight[self->components.of_node[node]] += weights[node];
	}
	GB_STEP(list_entrances(self));
	sum_all(self);
	for (uint32_t node = 0; node < size; node++)
		(*out)[node] = self->sum[self->components.of_node[node]];
	rc = add_own_reaches(*out, graph, direction, weights);
done:
	gb_components_release(&self->components);
	GB_RELEASE(&self->entrances);
	GB_RELEASE(&self->first_entrance);
	free(self->weight);
	free(self->sum);
	free(self->rows);
	free(self->touched);
	free(self);
	return rc;
}

static uint32_t weight_of(const gb_node *node, gb_measure measure)
{
	if (measure == GB_MEASURE_BYTES)
		return node->size;
	if (measure == GB_MEASURE_UNITS)
		return (node->flags & GB_NODE_UNIT) != 0;
	return (node->flags & GB_NODE_EXTERNAL) == 0;
}

int gb_reach_measure(uint64_t **out, const gb_graph *graph, gb_measure measure)
{
	const uint32_t size = gb_graph_size(graph);
	uint32_t *weights = gb_calloc(size, sizeof *weights);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(weights));
	for (uint32_t node = 0; node < size; node++)
		weights[node] = weight_of(&graph->nodes.items[node], measure);
	GB_STEP(
	    gb_reach_sums(out, graph, measure == GB_MEASURE_UNITS ? GB_BACKWARD : GB_FORWARD, weights));
	for (uint32_t node = 0; measure == GB_MEASURE_FILES && node < size; node++)
		(*out)[node] -= weights[node];
done:
	free(weights);
	return rc;
}
