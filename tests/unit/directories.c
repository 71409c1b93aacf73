/* The counts of a directory's graph, against their definition as a search over pairs of ancestors.
 */
#include "support/harness.h"

#include "graph/directories.h"
#include "util/path.h"

#include <stdio.h>
#include <string.h>

enum {
	SIZE = 14,
	PAIRS = 40
};

typedef struct project {
	char paths[SIZE][4 * SIZE];
	uint32_t parent[SIZE];
	uint32_t count[SIZE][SIZE];
	bool any_direct[SIZE][SIZE];
	bool first_direct[SIZE][SIZE];
} project;

static void make_tree(project *made, gb_directories *directories, uint64_t *seed)
{
	for (uint32_t i = 0; i < SIZE; i++) {
		char path[sizeof made->paths[0] + 16];
		uint32_t id;

		made->parent[i] = i < 3 ? GB_NONE : test_random(seed, i);
		snprintf(path, sizeof path, "%s%sd%u", i < 3 ? "" : made->paths[made->parent[i]],
		         i < 3 ? "" : "/", i);
		memcpy(made->paths[i], path, strlen(path) + 1);
		assert_int_equal(gb_directories_add(&id, directories, path, strlen(path)), GB_OK);
		assert_int_equal(id, i);
	}
}

/* Parents have lower numbers, so one pass downward reaches every state. */
static void count_pair(project *made, uint32_t from, uint32_t to)
{
	bool reached[SIZE][SIZE] = {{false}};

	reached[from][to] = true;
	for (uint32_t a = SIZE; a-- > 0;) {
		for (uint32_t b = SIZE; b-- > 0;) {
			if (!reached[a][b] || a == b)
				continue;
			if (made->count[a][b]++ == 0)
				made->first_direct[a][b] = a == from;
			made->any_direct[a][b] |= a == from;
			if (made->parent[a] != GB_NONE)
				reached[made->parent[a]][b] = true;
			if (made->parent[b] != GB_NONE)
				reached[a][made->parent[b]] = true;
		}
	}
}

static bool holds(const project *made, uint32_t outer, uint32_t inner)
{
	return outer == GB_NONE || gb_path_is_within(made->paths[inner], made->paths[outer]);
}

static bool is_inside(const project *made, uint32_t subject, uint32_t id)
{
	return id == subject || made->parent[id] == subject;
}

static bool is_drawn(const project *made, uint32_t subject, uint32_t id)
{
	return is_inside(made, subject, id) ||
	       (made->count[subject][id] > 0 && !holds(made, id, subject) &&
	        holds(made, made->parent[id], subject));
}

static uint32_t expected_count(const project *made, uint32_t subject, uint32_t a, uint32_t b,
                               gb_directory_rule rule)
{
	if (!is_drawn(made, subject, a) || !is_drawn(made, subject, b) || holds(made, b, a))
		return 0;
	if (rule == GB_DIRECTORY_RULE_FIRST_PAIR)
		return made->first_direct[a][b] || (a != subject && b != subject) ? made->count[a][b] : 0;
	return is_inside(made, subject, a) && (a != subject || made->any_direct[a][b])
	           ? made->count[a][b]
	           : 0;
}

static void check_graph(const project *made, const gb_directories *directories, uint32_t subject,
                        gb_directory_rule rule)
{
	bool uses_any = false;
	gb_graph *graph;

	assert_int_equal(gb_directories_graph(&graph, directories, subject, rule), GB_OK);
	for (uint32_t a = 0; a < SIZE; a++) {
		const uint32_t from = gb_graph_find(graph, made->paths[a]);

		uses_any |= made->count[subject][a] > 0;
		assert_int_equal(from != GB_NONE, is_drawn(made, subject, a));
		for (uint32_t b = 0; b < SIZE; b++) {
			const gb_edge *edge =
			    gb_graph_find_edge(graph, from, gb_graph_find(graph, made->paths[b]));

			assert_int_equal(edge != NULL ? edge->count : 0,
			                 expected_count(made, subject, a, b, rule));
		}
	}
	assert_int_equal(gb_directories_uses_any(directories, subject), uses_any);
	gb_graph_free(graph);
}

static void graphs_of_random_trees_follow_the_definition(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 200; round++) {
		uint64_t seed = round;
		gb_directories *directories;
		project made = {0};

		assert_int_equal(gb_directories_new(&directories), GB_OK);
		make_tree(&made, directories, &seed);
		for (uint64_t i = 0; i <= round % PAIRS; i++) {
			const uint32_t from = test_random(&seed, SIZE);
			const uint32_t to = test_random(&seed, SIZE);

			count_pair(&made, from, to);
			assert_int_equal(gb_directories_add_pair(directories, from, to), GB_OK);
		}
		for (uint32_t subject = 0; subject < SIZE; subject++) {
			check_graph(&made, directories, subject, GB_DIRECTORY_RULE_INSIDE);
			check_graph(&made, directories, subject, GB_DIRECTORY_RULE_FIRST_PAIR);
		}
		gb_directories_free(directories);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(graphs_of_random_trees_follow_the_definition)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
