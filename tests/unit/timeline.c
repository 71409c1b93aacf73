/* The incremental engine against plain methods on fresh graphs, over seeded random histories. */
#include "commands/drift/forward_walk.h"
#include "graph/cycles.h"
#include "graph/rollup.h"
#include "history/compare.h"
#include "history/credit.h"
#include "history/log.h"
#include "history/moves.h"
#include "source/sources.h"
#include "support/harness.h"
#include "support/random_includes.h"

#include <stdio.h>

enum {
	SEED_COUNT = 12,
	COMMIT_COUNT = 70
};

typedef struct world {
	uint64_t seed;
	gb_repo *repo;
	gb_commit *tip;
	gb_commits commits;
	gb_sources *sources;
	gb_timeline *timeline;
	gb_timeline *plain; /* for comparisons of a commit and a parent, from whole graphs */
	size_t checked;     /* so that a test can tell that it met its case */
	bool met_reuse;     /* a difference does not show it, so the agreement test has those cases */
} world;

static gb_error err;

static gb_sources *new_sources(const world *self)
{
	gb_source_options options = {0};
	gb_sources *sources;

	if (self->seed % 3 == 1)
		assert_ok(GB_PUSH(&options.include_path, "inc"), &err);
	if (self->seed % 4 == 1)
		assert_ok(GB_PUSH(&options.defines, self->seed % 8 == 1 ? "OTHER" : "FEATURE"), &err);
	assert_ok(gb_sources_new(&sources, self->repo, &options), &err);
	return sources;
}

static void open_world(world *self)
{
	char path[32];

	snprintf(path, sizeof path, "r%u", (unsigned)self->seed);
	self->repo = test_open_repo(path, 1 + (unsigned)self->seed % 3);
	assert_ok(gb_revision_resolve(&self->tip, self->repo, "HEAD", &err), &err);
	assert_ok(gb_range_commits(&self->commits, self->repo,
	                           (gb_range){.base = NULL, .tip = self->tip}, false, &err),
	          &err);
	self->sources = new_sources(self);
	assert_ok(gb_timeline_new(&self->timeline, self->sources), &err);
	assert_ok(gb_timeline_new(&self->plain, self->sources), &err);
}

static void in_every_world(void (*check)(world *))
{
	size_t checked = 0;

	for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
		world self = {.seed = seed};

		open_world(&self);
		check(&self);
		checked += self.checked;
		gb_timeline_free(self.timeline);
		gb_timeline_free(self.plain);
		gb_sources_free(self.sources);
		GB_RELEASE(&self.commits);
		gb_repo_free(self.repo);
	}
	assert_true(checked >= SEED_COUNT);
}

static gb_graph *fresh_graph(const world *self, const gb_commit *commit)
{
	gb_sources *sources = new_sources(self);
	gb_graph *graph;

	assert_ok(gb_sources_graph(&graph, sources, commit, &err), &err);
	gb_sources_free(sources);
	return graph;
}

/* Frees both. */
static void assert_same_graph(gb_graph *expected, gb_graph *actual)
{
	assert_int_equal(gb_graph_size(expected), gb_graph_size(actual));
	for (uint32_t node = 0; node < gb_graph_size(expected); node++) {
		assert_string_equal(gb_graph_name(expected, node), gb_graph_name(actual, node));
		assert_int_equal(expected->nodes.items[node].flags, actual->nodes.items[node].flags);
		assert_int_equal(expected->nodes.items[node].size, actual->nodes.items[node].size);
	}
	assert_int_equal(expected->edges.count, actual->edges.count);
	for (size_t i = 0; i < expected->edges.count; i++) {
		const gb_edge *edge = &expected->edges.items[i];
		const gb_edge *found = gb_graph_find_edge(actual, edge->from, edge->to);

		assert_true(found != NULL && found->line == edge->line && found->flags == edge->flags);
	}
	gb_graph_free(expected);
	gb_graph_free(actual);
}

static void check_graphs(world *self)
{
	uint64_t seed = self->seed;

	for (size_t start = 0, size; start < self->commits.count; start += size) {
		size = 1 + test_random(&seed, self->seed % 2 == 0 ? 8 : 200);
		size = GB_MIN(size, self->commits.count - start);
		assert_ok(gb_timeline_visit(self->timeline, self->commits.items + start, size, false, &err),
		          &err);
	}
	for (size_t i = 0; i < self->commits.count; i++, self->checked++) {
		gb_graph *graph;

		assert_ok(gb_timeline_graph(&graph, self->timeline, self->commits.items[i]), &err);
		assert_same_graph(fresh_graph(self, self->commits.items[i]), graph);
	}
}

static void every_commit_has_the_graph_of_a_fresh_scan(void **state)
{
	(void)state;
	in_every_world(check_graphs);
}

/* Gives "" if another file has the name on the other side. */
static const char *renamed(const gb_renames *renames, const char *name, bool forwards)
{
	const char *found = name;

	for (size_t i = 0; i < renames->count; i++) {
		if (strcmp(name, forwards ? renames->items[i].from : renames->items[i].to) == 0)
			return forwards ? renames->items[i].to : renames->items[i].from;
		if (strcmp(name, forwards ? renames->items[i].to : renames->items[i].from) == 0)
			found = "";
	}
	return found;
}

static bool lists(const gb_dependencies *edges, const gb_dependency *edge)
{
	return edges->count > 0 &&
	       bsearch(edge, edges->items, edges->count, sizeof *edge, gb_compare_dependencies) != NULL;
}

static const gb_edge *edge_in(const gb_graph *graph, const char *from, const char *to)
{
	return gb_graph_find_edge(graph, gb_graph_find(graph, from), gb_graph_find(graph, to));
}

static gb_commit *parent_of(const gb_commit *commit, uint32_t number)
{
	return number < commit->parent_count ? commit->parents[number] : NULL;
}

static int replay_entry(void *context, const gb_log_entry *entry, gb_error *unused)
{
	world *self = context;
	const gb_delta *delta = &entry->delta;
	gb_graph *before = fresh_graph(self, parent_of(entry->commit, 0));
	gb_graph *after = fresh_graph(self, entry->commit);

	(void)unused;
	assert_int_equal(before->edges.count - delta->removed.count + delta->added.count,
	                 after->edges.count);
	for (size_t i = 0; i < before->edges.count; i++) {
		const gb_dependency edge = gb_graph_dependency(before, &before->edges.items[i]);
		const gb_dependency moved = {.from = renamed(&delta->renamed, edge.from, true),
		                             .to = renamed(&delta->renamed, edge.to, true)};

		assert_int_equal(edge_in(after, moved.from, moved.to) == NULL,
		                 lists(&delta->removed, &edge));
		assert_false(lists(&delta->added, &moved));
	}
	for (size_t i = 0; i < delta->added.count; i++)
		assert_non_null(edge_in(after, delta->added.items[i].from, delta->added.items[i].to));
	self->checked += delta->renamed.count;
	gb_graph_free(before);
	gb_graph_free(after);
	return GB_OK;
}

static void check_log_replay(world *self)
{
	const gb_log_options options = {
	    .range.tip = self->tip, .first_parent = true, .stops_early = self->seed % 2 == 0};

	assert_ok(gb_log_walk(self->timeline, &options, replay_entry, self, &err), &err);
}

static void a_first_parent_entry_turns_the_old_graph_into_the_new(void **state)
{
	(void)state;
	in_every_world(check_log_replay);
}

static void assert_replay_is_at(const gb_forward_walk *replay, gb_graph *expected)
{
	size_t files = 0;

	assert_int_equal(replay->edge_count, expected->edges.count);
	for (uint32_t node = 0; node < gb_graph_size(expected); node++) {
		const uint32_t own = gb_timeline_find(replay->timeline, gb_graph_name(expected, node));
		const bool external = gb_graph_has_flag(expected, node, GB_NODE_EXTERNAL);

		assert_int_equal(replay->dependants[own].count,
		                 expected->in_start[node + 1] - expected->in_start[node]);
		assert_int_equal(replay->files[own] == NULL, external);
		files += !external;
	}
	assert_int_equal(replay->file_count, files);
	gb_graph_free(expected);
}

static void check_replay(world *self)
{
	gb_commit *base = self->seed % 2 == 0 ? self->commits.items[self->commits.count / 2] : NULL;
	gb_forward_walk replay;

	assert_ok(gb_forward_walk_start(&replay, self->timeline,
	                                (gb_range){.base = base, .tip = self->tip}, &err),
	          &err);
	do {
		assert_replay_is_at(&replay, fresh_graph(self, replay.commit));
		self->checked++;
	} while (gb_forward_walk_next(&replay) == 1);
	assert_ptr_equal(replay.commit, self->tip);
	gb_forward_walk_release(&replay);
}

static void a_replay_holds_the_present_graph(void **state)
{
	(void)state;
	in_every_world(check_replay);
}

/* A commit against one of its parents, from whole graphs. */
typedef struct side {
	gb_comparison files;
	gb_graph *old_directories;
	gb_graph *new_directories;
	gb_graph_diff directories;
} side;

static void compare_side(side *out, const world *self, gb_commit *commit, uint32_t number)
{
	gb_directory_renames moved = {0};

	assert_ok(gb_compare(&out->files, self->plain, parent_of(commit, number), commit,
	                     GB_COMPARE_HISTORY, &err),
	          &err);
	assert_ok(gb_rollup(&out->old_directories, out->files.old_graph, 0), &err);
	assert_ok(gb_rollup(&out->new_directories, out->files.new_graph, 0), &err);
	assert_ok(gb_comparison_directories(&moved, &out->files, (gb_grouping){0}, &err), &err);
	assert_ok(gb_graph_diff_make(&out->directories, out->old_directories, out->new_directories,
	                             &moved.list),
	          &err);
	gb_directory_renames_release(&moved);
}

static void release_side(side *self)
{
	gb_graph_diff_release(&self->directories);
	gb_graph_free(self->old_directories);
	gb_graph_free(self->new_directories);
	gb_comparison_release(&self->files);
}

typedef struct logged {
	world *world;
	gb_log_options options;
	size_t next; /* the first commit that has not been checked */
	gb_commits commits;
} logged;

static const gb_delta *delta_of(const side *compared, bool directories)
{
	return directories ? &compared->directories.delta : &compared->files.diff.delta;
}

static bool is_in_cycle(const gb_graph *graph, const gb_dependency *edge)
{
	gb_components components;
	bool result;

	assert_ok(gb_components_find(&components, graph, (gb_edge_filter){0}), &err);
	result = gb_edge_is_in_cycle(&components, edge_in(graph, edge->from, edge->to));
	gb_components_release(&components);
	return result;
}

static void assert_cycles_marked(const gb_log_entry *entry, const gb_graph *graph, bool made)
{
	const gb_dependencies *edges = made ? &entry->delta.added : &entry->delta.removed;
	bool expected = false;
	bool marked = false;

	for (size_t i = 0; i < edges->count; i++)
		expected = expected || is_in_cycle(graph, &edges->items[i]);
	for (size_t i = 0; i < entry->cycles.count; i++) {
		const gb_strings *nodes = &entry->cycles.items[i].nodes;

		if (entry->cycles.items[i].made != made)
			continue;
		marked = true;
		for (size_t k = 0; k < nodes->count; k++)
			assert_non_null(edge_in(graph, nodes->items[k], nodes->items[(k + 1) % nodes->count]));
	}
	assert_int_equal(expected, marked);
}

/* Which of its changes are a merge's own is a question of credit: the agreement test has it. */
static void assert_same_edges(const gb_dependencies *expected, const gb_dependencies *actual,
                              bool only_own)
{
	assert_true(only_own || expected->count == actual->count);
	for (size_t i = 0; i < actual->count; i++)
		assert_true(lists(expected, &actual->items[i]));
}

static void check_entry(const logged *log, const gb_log_entry *entry)
{
	const bool only_own = !log->options.first_parent && entry->commit->parent_count > 1;
	const bool directories = log->options.directories;
	side first = {0};
	const gb_delta *expected = delta_of(&first, directories);

	compare_side(&first, log->world, entry->commit, 0);
	assert_same_edges(&expected->added, &entry->delta.added, only_own);
	assert_same_edges(&expected->removed, &entry->delta.removed, only_own);
	assert_true(only_own || expected->renamed.count == entry->delta.renamed.count);
	assert_cycles_marked(entry, directories ? first.new_directories : first.files.new_graph, true);
	assert_cycles_marked(entry, directories ? first.old_directories : first.files.old_graph, false);
	log->world->checked += entry->cycles.count;
	release_side(&first);
}

static void check_silence_before(logged *log, const gb_commit *commit)
{
	while (log->next < log->commits.count && log->commits.items[log->next] != commit)
		check_entry(log, &(gb_log_entry){.commit = log->commits.items[log->next++]});
}

static int check_next_entry(void *context, const gb_log_entry *entry, gb_error *unused)
{
	logged *log = context;

	(void)unused;
	check_silence_before(log, entry->commit);
	assert_true(log->next++ < log->commits.count);
	check_entry(log, entry);
	return GB_OK;
}

static void check_logs(world *self)
{
	for (unsigned kind = 0; kind < 4; kind++) {
		logged log = {.world = self,
		              .options = {.range.tip = self->tip,
		                          .first_parent = (kind & 1) != 0,
		                          .directories = (kind & 2) != 0,
		                          .mark_cycles = true,
		                          .stops_early = self->seed % 2 == 0}};

		assert_ok(gb_range_commits(&log.commits, self->repo, log.options.range,
		                           log.options.first_parent, &err),
		          &err);
		assert_ok(gb_log_walk(self->timeline, &log.options, check_next_entry, &log, &err), &err);
		check_silence_before(&log, NULL);
		GB_RELEASE(&log.commits);
	}
}

static void the_log_has_the_differences_and_marks_cycles(void **state)
{
	(void)state;
	in_every_world(check_logs);
}

static bool step_to_parent(gb_dependency *edge, gb_table *names, world *self, uint32_t number)
{
	gb_comparison step;
	bool found;

	assert_ok(gb_compare(&step, self->plain, edge->commit->parents[number], edge->commit,
	                     GB_COMPARE_HISTORY, &err),
	          &err);
	found = !lists(&step.diff.delta.added, edge);
	self->met_reuse |= step.identity.files.reused_count > 0;
	if (found) {
		edge->from = gb_table_intern(names, renamed(&step.diff.delta.renamed, edge->from, false));
		edge->to = gb_table_intern(names, renamed(&step.diff.delta.renamed, edge->to, false));
		edge->commit = step.old_commit;
	}
	gb_comparison_release(&step);
	return found;
}

static gb_commit *plain_origin(world *self, gb_dependency edge)
{
	gb_table names = {0};
	uint32_t number = 0;

	while (number < edge.commit->parent_count)
		number = step_to_parent(&edge, &names, self, number) ? 0 : number + 1;
	gb_table_release(&names);
	return edge.commit;
}

static void check_origins(world *self)
{
	for (size_t i = 0; i < self->commits.count; i += 10) {
		gb_commit *tip = self->commits.items[i];
		gb_graph *graph = fresh_graph(self, tip);
		gb_dependencies edges = {0};

		assert_ok(gb_credit_graph(&edges, graph, self->timeline, tip, NULL, &err), &err);
		for (size_t k = 0; k < edges.count; k++) {
			gb_dependency edge = edges.items[k];

			edge.commit = tip;
			self->met_reuse = false;
			edge.commit = plain_origin(self, edge);
			assert_true(self->met_reuse || edge.commit == edges.items[k].commit);
			self->checked += !self->met_reuse;
		}
		GB_RELEASE(&edges);
		gb_graph_free(graph);
	}
}

static void origins_follow_the_first_parent_that_has_the_edge(void **state)
{
	(void)state;
	in_every_world(check_origins);
}

static void assert_credited(world *self, const gb_dependencies *edges, bool added)
{
	gb_delta delta = {0};

	for (size_t i = 0; i < edges->count; i++, self->checked++) {
		assert_non_null(edges->items[i].commit);
		assert_ok(gb_commit_delta(&delta, self->timeline, edges->items[i].commit, &err), &err);
		/* A merge can drop what only its branch had. */
		assert_true((added ? delta.added.count : delta.removed.count) + delta.renamed.count > 0 ||
		            (!added && edges->items[i].commit->parent_count > 1));
	}
	gb_delta_release(&delta);
}

static void check_credits(world *self)
{
	gb_commit *old = self->tip;

	for (int distance = 0; distance < 8 && old->parent_count > 0; distance++) {
		gb_comparison both;
		gb_delta *delta = &both.diff.delta;

		old = old->parents[0];
		assert_ok(gb_compare(&both, self->timeline, old, self->tip, GB_COMPARE_HISTORY, &err),
		          &err);
		assert_ok(gb_credit_delta(delta, self->timeline, gb_comparison_range(&both), NULL, &err),
		          &err);
		assert_credited(self, &delta->added, true);
		assert_credited(self, &delta->removed, false);
		gb_comparison_release(&both);
	}
}

static void every_difference_from_an_ancestor_has_a_commit(void **state)
{
	(void)state;
	in_every_world(check_credits);
}

static int make_worlds(void **state)
{
	char path[32];

	GB_TRY(test_enter_scratch(state));
	for (unsigned seed = 1; seed <= SEED_COUNT; seed++) {
		snprintf(path, sizeof path, "r%u", seed);
		test_make_include_history(path, seed, COMMIT_COUNT);
	}
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(every_commit_has_the_graph_of_a_fresh_scan),
	    cmocka_unit_test(a_first_parent_entry_turns_the_old_graph_into_the_new),
	    cmocka_unit_test(a_replay_holds_the_present_graph),
	    cmocka_unit_test(the_log_has_the_differences_and_marks_cycles),
	    cmocka_unit_test(origins_follow_the_first_parent_that_has_the_edge),
	    cmocka_unit_test(every_difference_from_an_ancestor_has_a_commit)};

	return cmocka_run_group_tests(tests, make_worlds, test_leave_scratch);
}
