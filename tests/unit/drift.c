/* drift keeps its figures up to date step by step; here each is worked out afresh at each commit.
 */
#include "commands/drift/drift.h"

#include "graph/cycles.h"
#include "source/sources.h"
#include "support/harness.h"

enum {
	COMMITS = 60,
	MOST_FILES = 200,
	MOST_INCLUDES = 4
};

typedef struct file {
	bool exists;
	uint32_t folder;
	uint32_t includes[MOST_INCLUDES];
	uint32_t include_count;
	uint32_t padding;
} file;

typedef struct project {
	uint64_t seed;
	uint32_t size;
	file files[MOST_FILES];
	gb_buf stream; /* for git fast-import */
} project;

/* Some translation units are included too. */
static const char *extension_of(uint32_t number)
{
	return number % 3 == 0 ? "c" : "h";
}

static void put_file(project *self, uint32_t number)
{
	const file *item = &self->files[number];

	gb_buf_printf(&self->stream, "M 100644 inline d%u/f%u.%s\ndata <<END\n", item->folder, number,
	              extension_of(number));
	for (uint32_t i = 0; i < item->include_count; i++)
		gb_buf_printf(&self->stream, "#include \"f%u.%s\"\n", item->includes[i],
		              extension_of(item->includes[i]));
	for (uint32_t i = 0; i < 12 + item->padding; i++)
		gb_buf_printf(&self->stream, "int name_%u_%u;\n", number, i);
	gb_buf_puts(&self->stream, "END\n");
}

static void change_file(project *self, uint32_t number)
{
	file *item = &self->files[number];
	const uint32_t action = test_random(&self->seed, 10);

	if (item->exists && action < 2)
		gb_buf_printf(&self->stream, "D d%u/f%u.%s\n", item->folder, number, extension_of(number));
	item->exists = action != 0;
	item->folder += action == 1;
	item->padding += action == 2;
	if (action > 2) {
		item->include_count = test_random(&self->seed, MOST_INCLUDES);
		item->includes[test_random(&self->seed, MOST_INCLUDES - 1)] =
		    test_random(&self->seed, self->size);
	}
	if (item->exists)
		put_file(self, number);
}

static void make_history(uint64_t seed, uint32_t size)
{
	project self = {.seed = seed, .size = size};

	for (uint32_t number = 0; number < size; number++) {
		for (uint32_t i = 0; i < MOST_INCLUDES; i++)
			self.files[number].includes[i] = test_random(&self.seed, size);
	}
	for (unsigned commit = 0; commit < COMMITS; commit++) {
		const uint32_t changes = commit % 25 == 0 ? size : 1 + test_random(&self.seed, 5);

		gb_buf_printf(&self.stream,
		              "commit refs/heads/main\ncommitter A <a@example.org> %u +0000\ndata 0\n",
		              commit);
		for (uint32_t i = 0; i < changes; i++)
			change_file(&self, test_random(&self.seed, size));
	}
	test_write_file("stream", self.stream.data, self.stream.size);
	test_run(NULL, "rm -rf repo && git init -q --bare -b main repo && git -C repo fast-import "
	               "--quiet <stream");
	gb_buf_release(&self.stream);
}

typedef struct fresh {
	gb_graph *graph;
	uint64_t *reach;
	uint64_t *sources;
	gb_drift_totals totals;
} fresh;

static fresh measure(gb_sources *sources, const gb_commit *commit)
{
	gb_components components;
	fresh out = {0};
	gb_error err;

	assert_ok(gb_sources_graph(&out.graph, sources, commit, &err), &err);
	assert_int_equal(gb_reach_measure(&out.reach, out.graph, GB_MEASURE_FILES), GB_OK);
	assert_int_equal(gb_reach_measure(&out.sources, out.graph, GB_MEASURE_UNITS), GB_OK);
	assert_int_equal(gb_components_find(&components, out.graph, (gb_edge_filter){0}), GB_OK);
	out.totals =
	    (gb_drift_totals){.edges = out.graph->edges.count, .cycles = components.cycles.count};
	for (uint32_t node = 0; node < gb_graph_size(out.graph); node++) {
		out.totals.files += !gb_graph_has_flag(out.graph, node, GB_NODE_EXTERNAL);
		out.totals.units += gb_graph_has_flag(out.graph, node, GB_NODE_UNIT);
		out.totals.bytes += out.sources[node] * out.graph->nodes.items[node].size;
	}
	gb_components_release(&components);
	return out;
}

static void release(fresh *state)
{
	gb_graph_free(state->graph);
	free(state->reach);
	free(state->sources);
}

static bool leaves(const gb_dependencies *edges, const char *name)
{
	for (size_t i = 0; i < edges->count; i++) {
		if (strcmp(edges->items[i].from, name) == 0)
			return true;
	}
	return false;
}

static const gb_jump *find_jump(const gb_drift *drift, size_t position, const char *name)
{
	for (size_t i = 0; i < drift->jumps.count; i++) {
		if (drift->jumps.items[i].position == position &&
		    strcmp(drift->jumps.items[i].reach.file, name) == 0)
			return &drift->jumps.items[i];
	}
	return NULL;
}

/* Returns how many jumps the step must have. */
static size_t check_jumps(const gb_drift *drift, size_t position, const fresh *before,
                          const fresh *after, const gb_renames *renames)
{
	gb_graph_diff diff = {0};
	size_t count = 0;

	assert_int_equal(gb_graph_diff_make(&diff, before->graph, after->graph, renames), GB_OK);
	for (uint32_t node = 0; node < gb_graph_size(after->graph); node++) {
		const char *name = gb_graph_name(after->graph, node);
		const uint32_t old = diff.old_of_new[node];
		const gb_jump *jump = find_jump(drift, position, name);

		assert_int_equal(jump != NULL,
		                 old != GB_NONE &&
		                     (leaves(&diff.delta.added, name) ||
		                      leaves(&diff.delta.removed, gb_graph_name(before->graph, old))));
		if (jump == NULL)
			continue;
		assert_int_equal(jump->reach.before, before->reach[old]);
		assert_int_equal(jump->reach.after, after->reach[node]);
		assert_int_equal(jump->reach.sources, after->sources[node]);
		count++;
	}
	gb_graph_diff_release(&diff);
	return count;
}

static void check_steps(const gb_drift *drift, gb_timeline *timeline, gb_sources *sources)
{
	const gb_drift_point *point = drift->trend.items;
	fresh before = measure(sources, gb_drift_base(drift));
	gb_delta delta = {0};
	size_t jumps = 0;

	for (size_t position = drift->line.count - drift->steps; position < drift->line.count;
	     position++) {
		gb_commit *commit = drift->line.items[position];
		fresh after = measure(sources, commit);

		point += position > 0 && point[1].commit == commit;
		assert_memory_equal(&point->totals, &after.totals, sizeof after.totals);
		assert_int_equal(gb_timeline_delta(&delta, timeline, commit), GB_OK);
		jumps += check_jumps(drift, position, &before, &after, &delta.renamed);
		release(&before);
		before = after;
	}
	assert_true(jumps > 0);
	assert_int_equal(drift->jumps.count, jumps);
	assert_int_equal(drift->cycles.count, before.totals.cycles);
	gb_delta_release(&delta);
	release(&before);
}

static void each_step_equals_a_fresh_measurement(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= 18; seed++) {
		gb_sources *sources[2];
		gb_timeline *timeline;
		gb_drift drift;
		gb_range range;
		gb_repo *repo;
		gb_error err;

		make_history(seed, seed % 3 == 0 ? MOST_FILES : 8 + (uint32_t)seed * 2);
		repo = test_open_repo("repo", 1);
		assert_ok(gb_range_resolve(&range, repo, seed % 2 == 0 ? "main" : "main~45..main", &err),
		          &err);
		assert_int_equal(gb_sources_new(&sources[0], repo, NULL), GB_OK);
		assert_int_equal(gb_sources_new(&sources[1], repo, NULL), GB_OK);
		assert_int_equal(gb_timeline_new(&timeline, sources[0]), GB_OK);
		assert_ok(gb_drift_measure(&drift, timeline, range, &(gb_pathspec){0}, &err), &err);
		check_steps(&drift, timeline, sources[1]);
		gb_drift_release(&drift);
		gb_timeline_free(timeline);
		gb_sources_free(sources[0]);
		gb_sources_free(sources[1]);
		gb_repo_free(repo);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(each_step_equals_a_fresh_measurement)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
