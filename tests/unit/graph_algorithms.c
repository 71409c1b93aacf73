/* The graph algorithms against brute force on seeded random graphs, and on a very long chain. */
#include "graph/cycles.h"
#include "graph/dominators.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

enum {
	ROUNDS = 300,
	MOST_NODES = 700
};

static void add_node(gb_graph *graph, uint32_t flags, uint32_t size)
{
	char name[16];
	uint32_t id;

	snprintf(name, sizeof name, "%06u", gb_graph_size(graph));
	assert_int_equal(gb_graph_add_node(&id, graph, name, flags), GB_OK);
	graph->nodes.items[id].size = size;
}

static gb_graph *random_graph(uint64_t *seed, uint32_t most_nodes)
{
	static const uint32_t flags[] = {0, 0, GB_NODE_UNIT, GB_NODE_EXTERNAL};
	const uint32_t size = 1 + test_random(seed, most_nodes);
	const uint32_t edges = test_random(seed, size * 3);
	gb_graph *graph;

	assert_int_equal(gb_graph_new(&graph), GB_OK);
	for (uint32_t i = 0; i < size; i++) {
		const uint32_t kind = flags[test_random(seed, 4)];

		add_node(graph, kind, test_random(seed, 1000));
	}
	for (uint32_t i = 0; i < edges; i++) {
		gb_edge edge = {.from = test_random(seed, size)};

		edge.to = test_random(seed, size);
		edge.line = test_random(seed, 5);
		assert_int_equal(gb_graph_add_edge(graph, edge), GB_OK);
	}
	assert_int_equal(gb_graph_seal(graph), GB_OK);
	return graph;
}

typedef struct distances {
	uint32_t to[MOST_NODES];
} distances;

/* Relaxes every edge until nothing changes, leaving out one edge and one node. */
static distances brute_force(const gb_graph *graph, uint32_t root, uint32_t without_edge,
                             uint32_t without_node)
{
	distances out;

	memset(&out, 0xFF, sizeof out);
	out.to[root] = 0;
	for (bool changed = true; changed;) {
		changed = false;
		for (uint32_t i = 0; i < graph->edges.count; i++) {
			const gb_edge *edge = &graph->edges.items[i];

			if (i == without_edge || edge->from == without_node || out.to[edge->from] == GB_NONE ||
			    out.to[edge->from] + 1 >= out.to[edge->to])
				continue;
			out.to[edge->to] = out.to[edge->from] + 1;
			changed = true;
		}
	}
	return out;
}

static uint32_t distance(const gb_graph *graph, uint32_t from, uint32_t to)
{
	return brute_force(graph, from, GB_NONE, GB_NONE).to[to];
}

static void assert_route(const gb_route *route, uint32_t from, uint32_t to, size_t length)
{
	assert_int_equal(route->count, length);
	for (size_t i = 0; i < route->count; i++) {
		assert_int_equal(route->items[i]->from, from);
		from = route->items[i]->to;
	}
	assert_int_equal(from, to);
}

static void reach_finds_shortest_routes_both_ways(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
		gb_graph *graph = random_graph(&seed, 20);
		gb_route route = {0};
		gb_reach reach;

		assert_int_equal(gb_reach_init(&reach, graph), GB_OK);
		for (uint32_t start = 0; start < gb_graph_size(graph); start++) {
			const bool forward = start % 2 == 0;

			gb_reach_run(&reach, &start, 1, forward ? GB_FORWARD : GB_BACKWARD);
			for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
				const uint32_t from = forward ? start : node;
				const uint32_t to = forward ? node : start;

				assert_int_equal(reach.distance[node], distance(graph, from, to));
				if (!gb_reach_has(&reach, node))
					continue;
				route.count = 0;
				assert_int_equal(gb_route_append(&route, &reach, node), GB_OK);
				assert_route(&route, from, to, reach.distance[node]);
			}
		}
		GB_RELEASE(&route);
		gb_reach_release(&reach);
		gb_graph_free(graph);
	}
}

static void assert_measure(const gb_graph *graph, gb_measure measure, const uint64_t *expected)
{
	uint64_t *actual;

	assert_int_equal(gb_reach_measure(&actual, graph, measure), GB_OK);
	assert_memory_equal(actual, expected, gb_graph_size(graph) * sizeof *actual);
	free(actual);
}

static void closure_sums_match(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
		gb_graph *graph = random_graph(&seed, round % 10 == 0 ? MOST_NODES : 20);
		uint64_t files[MOST_NODES] = {0};
		uint64_t bytes[MOST_NODES] = {0};
		uint64_t units[MOST_NODES] = {0};

		for (uint32_t from = 0; from < gb_graph_size(graph); from++) {
			const distances found = brute_force(graph, from, GB_NONE, GB_NONE);

			for (uint32_t to = 0; to < gb_graph_size(graph); to++) {
				if (found.to[to] == GB_NONE)
					continue;
				files[from] += to != from && !gb_graph_has_flag(graph, to, GB_NODE_EXTERNAL);
				bytes[from] += graph->nodes.items[to].size;
				units[to] += gb_graph_has_flag(graph, from, GB_NODE_UNIT);
			}
		}
		assert_measure(graph, GB_MEASURE_FILES, files);
		assert_measure(graph, GB_MEASURE_BYTES, bytes);
		assert_measure(graph, GB_MEASURE_UNITS, units);
		gb_graph_free(graph);
	}
}

static void assert_loops(const gb_graph *graph, const gb_components *components)
{
	gb_route loop = {0};
	gb_reach reach;

	assert_int_equal(gb_reach_init(&reach, graph), GB_OK);
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const uint32_t back = distance(graph, edge->to, edge->from);

		assert_true(components->of_node[edge->from] >= components->of_node[edge->to]);
		assert_int_equal(gb_cycle_through(&loop, &reach, edge), GB_OK);
		assert_route(&loop, edge->from, edge->from, back == GB_NONE ? 0 : back + 1);
	}
	GB_RELEASE(&loop);
	gb_reach_release(&reach);
}

static void components_are_the_nodes_that_reach_each_other(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
		gb_graph *graph = random_graph(&seed, 20);
		gb_components components;
		size_t cycles = 0;

		assert_int_equal(gb_components_find(&components, graph, (gb_edge_filter){0}), GB_OK);
		for (uint32_t a = 0; a < gb_graph_size(graph); a++) {
			const uint32_t *members = components.members + components.start[components.of_node[a]];
			uint32_t size = 0;

			for (uint32_t b = 0; b < gb_graph_size(graph); b++) {
				if (distance(graph, a, b) != GB_NONE && distance(graph, b, a) != GB_NONE)
					assert_int_equal(members[size++], b);
			}
			assert_int_equal(gb_component_size(&components, components.of_node[a]), size);
			if (size > 1 && members[0] == a)
				assert_int_equal(components.cycles.items[cycles++], components.of_node[a]);
		}
		assert_int_equal(components.cycles.count, cycles);
		assert_loops(graph, &components);
		gb_components_release(&components);
		gb_graph_free(graph);
	}
}

static uint32_t bit(uint32_t node)
{
	return 1U << node;
}

/* Grows every route by one edge at a time, which lists them in the promised order. */
static void assert_all_routes(const gb_graph *graph, const gb_routes *routes, uint32_t from,
                              uint32_t to)
{
	typedef struct partial {
		const gb_edge *edges[10];
		size_t count;
		uint32_t end;
		uint32_t seen;
	} partial;
	GB_ARRAY(partial) queue = {0};
	size_t found = 0;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if ((from & ~to & bit(node)) != 0)
			assert_int_equal(GB_PUSH(&queue, (partial){.end = node, .seen = from & ~to}), GB_OK);
	}
	for (size_t i = 0; i < queue.count; i++) {
		const partial route = queue.items[i];

		if ((to & bit(route.end)) != 0) {
			assert_true(found < routes->count);
			assert_int_equal(routes->items[found].count, route.count);
			assert_memory_equal(routes->items[found++].items, route.edges,
			                    route.count * sizeof *route.edges);
			continue;
		}
		for (uint32_t e = graph->out_start[route.end]; e < graph->out_start[route.end + 1]; e++) {
			partial longer = route;

			longer.edges[longer.count++] = &graph->edges.items[e];
			longer.end = graph->edges.items[e].to;
			longer.seen |= bit(longer.end);
			if (longer.seen != route.seen)
				assert_int_equal(GB_PUSH(&queue, longer), GB_OK);
		}
	}
	assert_int_equal(routes->count, found);
	GB_RELEASE(&queue);
}

static void routes_come_shortest_first(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 4; round < (uint64_t)ROUNDS * 10; round++) {
		gb_graph *graph = random_graph(&seed, 10);
		gb_routes routes = {0};
		uint32_t ends[4];
		const gb_route_query query = {ends, 2, ends + 2, 2, SIZE_MAX, {0}};

		for (size_t i = 0; i < GB_COUNT_OF(ends); i++)
			ends[i] = test_random(&seed, gb_graph_size(graph));
		assert_int_equal(gb_routes_find(&routes, graph, &query), GB_OK);
		assert_all_routes(graph, &routes, bit(ends[0]) | bit(ends[1]), bit(ends[2]) | bit(ends[3]));
		gb_routes_release(&routes);
		gb_graph_free(graph);
	}
}

static uint64_t bytes_reached(const gb_graph *graph, distances found)
{
	uint64_t bytes = 0;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		bytes += found.to[node] != GB_NONE ? graph->nodes.items[node].size : 0;
	return bytes;
}

static void a_node_dominates_what_its_removal_sheds(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 5; round < ROUNDS; round++) {
		gb_graph *graph = random_graph(&seed, 40);
		const uint64_t all = bytes_reached(graph, brute_force(graph, 0, GB_NONE, GB_NONE));
		gb_dominators dominators;

		assert_int_equal(gb_dominators_init(&dominators, graph), GB_OK);
		gb_dominators_run(&dominators, 0);
		for (uint32_t i = 0; i < dominators.count; i++) {
			const uint32_t node = dominators.reached[i].node;
			const uint64_t left = bytes_reached(graph, brute_force(graph, 0, GB_NONE, node));

			assert_int_equal(dominators.reached[i].bytes,
			                 all - left + graph->nodes.items[node].size);
		}
		gb_dominators_release(&dominators);
		gb_graph_free(graph);
	}
}

static void an_edge_costs_what_its_removal_saves(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 6; round < ROUNDS; round++) {
		gb_graph *graph = random_graph(&seed, 30);
		gb_edge_cost *costs;
		gb_error err;

		assert_ok(gb_edge_costs(&costs, graph, 1 + (unsigned)round % 3, &err), &err);
		for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
			const uint32_t to = graph->edges.items[edge].to;
			gb_edge_cost expected = {0};

			for (uint32_t unit = 0; unit < gb_graph_size(graph); unit++) {
				const distances with = brute_force(graph, unit, GB_NONE, GB_NONE);
				const distances without = brute_force(graph, unit, edge, GB_NONE);

				if (!gb_graph_has_flag(graph, unit, GB_NODE_UNIT))
					continue;
				expected.bytes += bytes_reached(graph, with) - bytes_reached(graph, without);
				expected.units += with.to[to] != GB_NONE && without.to[to] == GB_NONE;
			}
			assert_int_equal(costs[edge].bytes, expected.bytes);
			assert_int_equal(costs[edge].units, expected.units);
		}
		free(costs);
		gb_graph_free(graph);
	}
}

/* 0 -> 1 -> ... -> last -> 1 */
static void a_long_chain_needs_no_deep_stack(void **state)
{
	const uint32_t first = 0;
	const uint32_t last = 200000;
	const gb_route_query query = {&first, 1, &last, 1, 3, {0}};
	gb_components components;
	gb_routes routes = {0};
	gb_edge_cost *costs;
	gb_graph *graph;
	gb_error err;

	(void)state;
	assert_int_equal(gb_graph_new(&graph), GB_OK);
	for (uint32_t i = 0; i <= last; i++) {
		add_node(graph, i == 0 ? GB_NODE_UNIT : 0, 1);
		assert_int_equal(gb_graph_add_edge(graph, (gb_edge){.from = i, .to = i % last + 1}), GB_OK);
	}
	assert_int_equal(gb_graph_seal(graph), GB_OK);
	assert_int_equal(gb_components_find(&components, graph, (gb_edge_filter){0}), GB_OK);
	assert_int_equal(components.count, 2);
	assert_int_equal(gb_routes_find(&routes, graph, &query), GB_OK);
	assert_int_equal(routes.count, 1);
	assert_ok(gb_edge_costs(&costs, graph, 1, &err), &err);
	assert_int_equal(costs[0].bytes, last);
	free(costs);
	gb_routes_release(&routes);
	gb_components_release(&components);
	gb_graph_free(graph);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(reach_finds_shortest_routes_both_ways),
	    cmocka_unit_test(closure_sums_match),
	    cmocka_unit_test(components_are_the_nodes_that_reach_each_other),
	    cmocka_unit_test(routes_come_shortest_first),
	    cmocka_unit_test(a_node_dominates_what_its_removal_sheds),
	    cmocka_unit_test(an_edge_costs_what_its_removal_saves),
	    cmocka_unit_test(a_long_chain_needs_no_deep_stack),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
