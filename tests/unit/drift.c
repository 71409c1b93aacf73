/* drift keeps its figures up to date step by step; here each is worked out afresh at each commit.
 */
#include "commands/drift/drift.h"

#include "graph/cycles.h"
#include "history/weight.h"
#include "source/sources.h"
#include "source/toolchain.h"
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
	return number % 6 == 0 ? "c" : number % 3 == 0 ? "cc" : "h";
}

static void put_file(project *self, uint32_t number)
{
	static const char *const conditions[] = {
	    "1", "1", "defined __cplusplus", "defined _WIN32", "defined OWN", "1"};
	static const char *const outside[] = {"stdio.h", "stdlib.h", "vector", "map", "zlib.h"};
	const file *item = &self->files[number];

	gb_buf_printf(&self->stream, "M 100644 inline d%u/f%u.%s\ndata <<END\n", item->folder, number,
	              extension_of(number));
	gb_buf_puts(&self->stream, number % 12 == 0 || number % 12 == 3 ? "#pragma once\n#define OWN\n"
	                                                                : "#pragma once\n");
	for (uint32_t i = 0; i < item->include_count; i++)
		gb_buf_printf(&self->stream, "#if %s\n#include \"f%u.%s\"\n#endif\n",
		              conditions[(number + item->includes[i]) % GB_COUNT_OF(conditions)],
		              item->includes[i], extension_of(item->includes[i]));
	if (item->include_count > 0)
		gb_buf_printf(&self->stream, "#include <%s>\n",
		              outside[item->includes[0] % GB_COUNT_OF(outside)]);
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
	gb_weights weights;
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
	assert_int_equal(gb_weigh(&out.weights, out.graph, gb_sources_outside(sources)), GB_OK);
	return out;
}

static void release(fresh *state)
{
	gb_graph_free(state->graph);
	free(state->reach);
	free(state->sources);
	gb_weights_release(&state->weights);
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

static const gb_weight_change *find_step(const gb_drift *drift, size_t position)
{
	for (size_t i = 0; i < drift->steps.count; i++) {
		if (drift->steps.items[i].position == position)
			return &drift->steps.items[i].change;
	}
	return NULL;
}

static int64_t growth_of_existing(const gb_comparison *comparison, const fresh *before,
                                  const fresh *after)
{
	int64_t growth = 0;

	for (uint32_t node = 0; node < gb_graph_size(after->graph); node++) {
		const uint32_t old = comparison->diff.old_of_new[node];

		if (old != GB_NONE && gb_graph_has_flag(after->graph, node, GB_NODE_UNIT) &&
		    gb_graph_has_flag(before->graph, old, GB_NODE_UNIT))
			growth += (int64_t)(after->weights.of_node[node] - before->weights.of_node[old]);
	}
	return growth;
}

/* A comparison of the two commits must tell the same story. */
static void check_weight(const gb_drift *drift, size_t position, gb_timeline *timeline,
                         const fresh *before, const fresh *after)
{
	const gb_weight_change *step = find_step(drift, position);
	gb_weight_change change;
	gb_comparison comparison;
	gb_error err;

	assert_int_equal(step != NULL, before->weights.total != after->weights.total);
	if (step == NULL)
		return;
	assert_ok(gb_compare(&comparison, timeline, drift->line.items[position - 1],
	                     drift->line.items[position], GB_COMPARE_HISTORY, &err),
	          &err);
	assert_int_equal(gb_weight_change_between(&change, &comparison), GB_OK);
	assert_int_equal(step->before, before->weights.total);
	assert_int_equal(change.before, step->before);
	assert_int_equal(change.after, step->after);
	assert_int_equal(step->existing, growth_of_existing(&comparison, before, after));
	assert_int_equal(change.existing, step->existing);
	assert_int_equal(change.explained, step->explained);
	assert_int_equal(change.include.from != NULL, step->include.from != NULL);
	if (step->include.from != NULL)
		assert_int_equal(gb_compare_dependencies(&change.include, &step->include), 0);
	gb_weight_change_release(&change);
	gb_comparison_release(&comparison);
}

static uint64_t weight_behind(const fresh *state, const gb_outside_weights *outside,
                              const char *name)
{
	uint64_t weight = 0;

	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++) {
		gb_graph *graph;
		gb_reach reach;

		assert_int_equal(gb_weight_graph(&graph, state->graph, outside, language), GB_OK);
		assert_int_equal(gb_reach_init(&reach, graph), GB_OK);
		for (uint32_t unit = 0; unit < gb_graph_size(graph); unit++) {
			if (!gb_graph_has_flag(graph, unit, GB_NODE_UNIT))
				continue;
			gb_reach_run_own(&reach, unit);
			if (gb_reach_has(&reach, gb_graph_find(graph, name)))
				weight +=
				    state->weights.of_node[gb_graph_find(state->graph, gb_graph_name(graph, unit))];
		}
		gb_reach_release(&reach);
		gb_graph_free(graph);
	}
	return weight;
}

/* Follows the header with the highest rebuild cost back through its changes. */
static void check_rebuild(const gb_drift *drift, gb_timeline *timeline, gb_sources *sources)
{
	gb_rebuild expected = {.file = drift->rebuilds.items[0].file};

	for (size_t position = drift->line.count - 1; position > 0 && expected.file != NULL;
	     position--) {
		const gb_commit *commit = drift->line.items[position];
		const char *earlier = gb_timeline_counterpart(timeline, commit, expected.file, false);
		fresh state;

		if (earlier != NULL &&
		    !gb_oid_equal(
		        &gb_timeline_version(timeline, commit, gb_timeline_find(timeline, expected.file))
		             ->blob,
		        &gb_timeline_version(timeline, commit->parents[0],
		                             gb_timeline_find(timeline, earlier))
		             ->blob)) {
			state = measure(sources, commit);
			expected.changes++;
			expected.weight += weight_behind(&state, gb_sources_outside(sources), expected.file);
			release(&state);
		}
		expected.file = earlier;
	}
	assert_int_equal(drift->rebuilds.items[0].changes, expected.changes);
	assert_int_equal(drift->rebuilds.items[0].weight, expected.weight);
}

static void check_units(const gb_drift *drift, const fresh *state)
{
	assert_int_equal(drift->units.count, state->weights.units);
	for (size_t i = 0; i < drift->units.count; i++)
		assert_int_equal(
		    drift->units.items[i].weight,
		    state->weights.of_node[gb_graph_find(state->graph, drift->units.items[i].file)]);
	assert_int_equal(drift->unweighed.count, state->weights.unweighed.count);
}

static void check_steps(const gb_drift *drift, gb_timeline *timeline, gb_sources *sources)
{
	/* Where units skip edges, a jump's sources are only those that it concerns. */
	const bool has_plain_jumps = !gb_source_options_evaluate(gb_sources_options(sources));
	const gb_drift_point *point = drift->trend.items;
	fresh before = measure(sources, gb_drift_base(drift));
	gb_delta delta = {0};
	size_t jumps = 0;

	for (size_t position = drift->line.count - drift->length; position < drift->line.count;
	     position++) {
		gb_commit *commit = drift->line.items[position];
		fresh after = measure(sources, commit);

		point += position > 0 && point[1].commit == commit;
		assert_memory_equal(&point->totals, &after.totals, sizeof after.totals);
		assert_int_equal(point->weight, after.weights.total);
		assert_int_equal(gb_timeline_delta(&delta, timeline, commit), GB_OK);
		if (has_plain_jumps)
			jumps += check_jumps(drift, position, &before, &after, &delta.renamed);
		if (position > 0)
			check_weight(drift, position, timeline, &before, &after);
		release(&before);
		before = after;
	}
	assert_true(drift->jumps.count > 0 && drift->steps.count > 0);
	assert_true(!has_plain_jumps || drift->jumps.count == jumps);
	assert_int_equal(drift->cycles.count, before.totals.cycles);
	check_units(drift, &before);
	check_rebuild(drift, timeline, sources);
	gb_delta_release(&delta);
	release(&before);
}

static gb_sources *open_sources(gb_repo *repo, bool evaluates)
{
	gb_source_options options = {.weighs = true, .toolchain = calloc(1, sizeof(gb_toolchain))};
	gb_sources *sources;
	gb_error err;

	assert_ok(gb_toolchain_built_in(options.toolchain, &err), &err);
	if (evaluates)
		assert_int_equal(GB_PUSH(&options.defines, "ANY"), GB_OK);
	assert_int_equal(gb_sources_new(&sources, repo, &options), GB_OK);
	return sources;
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
		sources[0] = open_sources(repo, seed > 12);
		sources[1] = open_sources(repo, seed > 12);
		assert_int_equal(gb_timeline_new(&timeline, sources[0]), GB_OK);
		assert_ok(gb_drift_measure(
		              &drift, timeline, range, &(gb_pathspec){0},
		              (gb_drift_wanted){.sections = GB_DRIFT_EVERYTHING, .top = SIZE_MAX}, &err),
		          &err);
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
