/* A focused timeline against one that has read everything, over seeded random histories. */
#include "history/focus.h"
#include "commands/why/since.h"
#include "git/range_iterator.h"
#include "history/credit.h"
#include "history/identity.h"
#include "source/sources.h"
#include "support/harness.h"
#include "support/random_includes.h"

#include <stdio.h>

enum {
	COMMIT_COUNT = 70,
	TIP_SPACING = 7
};

/* In those after the twelfth, an answer rests on a file that is in the graph only if included. */
static const unsigned seeds[] = {1,   2,   3,   4,   5,   6,   7,   8,   9,    10,   11,   12,  94,
                                 106, 121, 141, 214, 354, 362, 613, 709, 1453, 1582, 2193, 3150};

typedef struct world {
	unsigned seed;
	gb_repo *repo;
	gb_commits commits;
	gb_sources *sources;
	gb_timeline *whole;
	gb_timeline *unread; /* leaves its questions to its focused timeline */
	size_t checked;
} world;

static gb_error err;

static void open_world(world *self)
{
	gb_source_options options = {0};
	gb_commit *tip;
	char path[32];

	snprintf(path, sizeof path, "r%u", self->seed);
	self->repo = test_open_repo(path, 1 + self->seed % 3);
	assert_ok(gb_revision_resolve(&tip, self->repo, "HEAD", &err), &err);
	assert_ok(gb_range_commits(&self->commits, self->repo, (gb_range){.tip = tip}, false, &err),
	          &err);
	if (self->seed % 3 == 1)
		assert_ok(GB_PUSH(&options.include_path, "inc"), &err);
	if (self->seed % 5 == 1)
		assert_ok(GB_PUSH(&options.excludes, "b/x"), &err);
	if (self->seed % 3 == 2)
		assert_ok(GB_PUSH(&options.defines, self->seed % 4 < 2 ? "OTHER" : "FEATURE"), &err);
	assert_ok(gb_sources_new(&self->sources, self->repo, &options), &err);
	assert_ok(gb_timeline_new(&self->whole, self->sources), &err);
	assert_ok(gb_timeline_new(&self->unread, self->sources), &err);
	assert_ok(gb_history_read(self->whole, self->commits.items, self->commits.count, false, &err),
	          &err);
}

static void in_every_world(void (*check)(world *, gb_commit *, const gb_graph *))
{
	size_t checked = 0;

	for (size_t at = 0; at < GB_COUNT_OF(seeds); at++) {
		world self = {.seed = seeds[at]};

		open_world(&self);
		for (size_t i = 0; i < self.commits.count; i += TIP_SPACING) {
			gb_graph *graph;

			assert_ok(gb_timeline_graph(&graph, self.whole, self.commits.items[i]), &err);
			check(&self, self.commits.items[i], graph);
			gb_graph_free(graph);
		}
		checked += self.checked;
		gb_timeline_free(self.whole);
		gb_timeline_free(self.unread);
		gb_sources_free(self.sources);
		GB_RELEASE(&self.commits);
		gb_repo_free(self.repo);
	}
	assert_true(checked >= 10 * GB_COUNT_OF(seeds));
}

static void check_edges(world *self, gb_commit *tip, const gb_graph *graph)
{
	gb_timeline *focused;

	assert_ok(gb_focus_choose(&focused, self->unread, 1), &err);
	assert_ok(gb_timeline_visit(focused, &tip, 1, self->seed % 2 == 0, &err), &err);
	for (uint32_t node = 0; node < gb_graph_size(graph) && !gb_focus_is_partial(focused); node++) {
		const char *name = gb_graph_name(graph, node);
		const gb_version *expected =
		    gb_timeline_version(self->whole, tip, gb_timeline_find(self->whole, name));
		const gb_version *found;

		assert_ok(gb_focus_version(&found, focused, tip, gb_timeline_find(focused, name), &err),
		          &err);
		assert_int_equal(found == NULL, expected == NULL);
		for (uint32_t i = 0; found != NULL && expected != NULL && i < found->arc_count; i++) {
			const char *to = gb_timeline_name(focused, found->arcs[i].to);
			const gb_arc *twin = gb_version_find_arc(expected, gb_timeline_find(self->whole, to));

			assert_true(twin != NULL && twin->line == found->arcs[i].line &&
			            twin->flags == found->arcs[i].flags);
			self->checked++;
		}
		assert_true(found == NULL || expected == NULL || found->arc_count == expected->arc_count);
	}
}

static void a_file_alone_has_the_edges_that_it_has_among_all(void **state)
{
	(void)state;
	in_every_world(check_edges);
}

static void assert_same_commit(world *self, const gb_commit *tip, const gb_dependency *edge,
                               const gb_commit *expected, const gb_commit *found)
{
	self->checked++;
	if (expected != found)
		fail_msg("seed %u at %s, %s to %s: %s in place of %s", self->seed,
		         gb_oid_short(&tip->id).text, edge->from, edge->to,
		         found != NULL ? gb_oid_short(&found->id).text : "none",
		         expected != NULL ? gb_oid_short(&expected->id).text : "none");
}

/* Some timelines have read nothing, some a little, and some have answered other questions. */
static void renew_unread(world *self)
{
	if (self->seed % 4 == 0)
		return;
	gb_timeline_free(self->unread);
	assert_ok(gb_timeline_new(&self->unread, self->sources), &err);
	if (self->seed % 4 == 1)
		assert_ok(gb_history_read(self->unread, self->commits.items, 5, true, &err), &err);
}

static void check_origins(world *self, gb_commit *tip, const gb_graph *graph)
{
	gb_dependencies edges = {0};

	assert_ok(gb_credit_graph(&edges, graph, self->whole, tip, NULL, &err), &err);
	for (size_t i = 0; i < edges.count; i++) {
		gb_dependency edge = edges.items[i];
		gb_dependency *asked = &edge;

		renew_unread(self);
		assert_ok(gb_credit_origins(&(gb_edge_list){&asked, 1, 1}, self->unread, tip, NULL, &err),
		          &err);
		assert_same_commit(self, tip, &edge, edges.items[i].commit, edge.commit);
	}
	GB_RELEASE(&edges);
}

static void an_origin_is_that_of_the_whole_tour(void **state)
{
	(void)state;
	in_every_world(check_origins);
}

static void compare_since(world *self, gb_why_query *query, const char *from, const char *to)
{
	gb_arena strings = {0};
	gb_why expected = {0};
	gb_why found = {0};

	query->from = query->to = (gb_endpoint){0};
	if (gb_endpoint_find(&query->from, &strings, query->graph, from, from, &err) == GB_OK &&
	    gb_endpoint_find(&query->to, &strings, query->graph, to, to, &err) == GB_OK &&
	    gb_why_find(&expected, self->whole, query, &err) == GB_OK && expected.routes.count > 0) {
		const gb_dependency ends = {.from = from, .to = to};

		renew_unread(self);
		assert_ok(gb_why_find(&found, self->unread, query, &err), &err);
		assert_same_commit(self, query->commit, &ends, expected.since, found.since);
		assert_same_commit(self, query->commit, &ends, expected.completed_by, found.completed_by);
	}
	gb_why_release(&expected);
	gb_why_release(&found);
	GB_RELEASE(&query->from.nodes);
	GB_RELEASE(&query->to.nodes);
	gb_arena_release(&strings);
}

static void check_since(world *self, gb_commit *tip, const gb_graph *graph)
{
	gb_why_query query = {.commit = tip, .graph = graph, .most_routes = 1};
	uint64_t seed = self->seed + tip->index;

	for (int i = 0; i < 20 && gb_graph_size(graph) > 0; i++) {
		const char *from = gb_graph_name(graph, test_random(&seed, gb_graph_size(graph)));
		const char *to = gb_graph_name(graph, test_random(&seed, gb_graph_size(graph)));

		compare_since(self, &query, i % 5 == 0 ? "a" : from, i % 4 == 0 ? "b" : to);
	}
}

static void reach_begins_where_the_whole_tour_says(void **state)
{
	(void)state;
	in_every_world(check_since);
}

static int make_worlds(void **state)
{
	char path[32];

	GB_TRY(test_enter_scratch(state));
	for (size_t at = 0; at < GB_COUNT_OF(seeds); at++) {
		const unsigned seed = seeds[at];

		snprintf(path, sizeof path, "r%u", seed);
		(seed % 2 == 0 ? test_make_include_history : test_make_untidy_history)(path, 100 + seed,
		                                                                       COMMIT_COUNT);
	}
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(a_file_alone_has_the_edges_that_it_has_among_all),
	    cmocka_unit_test(an_origin_is_that_of_the_whole_tour),
	    cmocka_unit_test(reach_begins_where_the_whole_tour_says)};

	return cmocka_run_group_tests(tests, make_worlds, test_leave_scratch);
}
