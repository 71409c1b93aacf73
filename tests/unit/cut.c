#include "graph/cut.h"
#include "support/harness.h"

enum {
	NODES = 8
};

static gb_graph *random_graph(uint64_t *seed)
{
	gb_graph *graph;
	uint32_t id;

	assert_int_equal(gb_graph_new(&graph), GB_OK);
	for (int node = 0; node < NODES; node++)
		assert_int_equal(gb_graph_add_node(&id, graph, (char[]){(char)('a' + node), 0}, 0), GB_OK);
	for (uint32_t count = test_random(seed, 30); count > 0; count--) {
		const uint32_t from = test_random(seed, NODES);

		assert_int_equal(
		    gb_graph_add_edge(graph, (gb_edge){.from = from, .to = test_random(seed, NODES)}),
		    GB_OK);
	}
	assert_int_equal(gb_graph_seal(graph), GB_OK);
	return graph;
}

/* Nodes 0 and 1 are the sources and 2 and 3 the sinks; every side of the other four is tried. */
static size_t smallest_cut_by_trial(const gb_graph *graph)
{
	size_t smallest = SIZE_MAX;

	for (uint32_t others = 0; others < 16; others++) {
		const uint32_t side = others << 4 | 3;
		size_t size = 0;

		for (size_t i = 0; i < graph->edges.count; i++)
			size += (side >> graph->edges.items[i].from & ~(side >> graph->edges.items[i].to)) & 1;
		smallest = GB_MIN(smallest, size);
	}
	return smallest;
}

static bool parts_the_ends(const gb_graph *graph, const gb_ids *cut)
{
	uint64_t removed = 0;
	uint32_t reached = 3;

	for (size_t i = 0; i < cut->count; i++)
		removed |= (uint64_t)1 << cut->items[i];
	for (int round = 0; round < NODES; round++)
		for (size_t i = 0; i < graph->edges.count; i++)
			if ((removed >> i & 1) == 0 && (reached >> graph->edges.items[i].from & 1) != 0)
				reached |= 1U << graph->edges.items[i].to;
	return (reached & 12) == 0;
}

static void the_cut_parts_the_ends_and_none_is_smaller(void **state)
{
	const gb_ids sources = {(uint32_t[]){0, 1}, 2, 2};
	const gb_ids sinks = {(uint32_t[]){2, 3}, 2, 2};
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 5000; round++) {
		gb_graph *graph = random_graph(&seed);
		gb_ids cut = {0};

		assert_int_equal(gb_minimum_cut(&cut, graph, &sources, &sinks), GB_OK);
		assert_int_equal(cut.count, smallest_cut_by_trial(graph));
		assert_true(parts_the_ends(graph, &cut));
		GB_RELEASE(&cut);
		gb_graph_free(graph);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(the_cut_parts_the_ends_and_none_is_smaller)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
