/* A project that is moved about in a random history must equal a fresh one at every commit. */
#include "support/harness.h"

#include "git/revision.h"
#include "source/database.h"
#include "source/live_graph.h"
#include "util/text.h"

#include <stdio.h>

enum {
	COMMITS = 300,
	MOVES = 500
};

#define PICK(seed, list) ((list)[test_random((seed), GB_COUNT_OF(list))])

static const char *const folders[] = {"", "a/", "b/", "a/x/", "b/x/", "include/", "skip/"};
static const char *const names[] = {"m.c", "n.cpp", "p.h", "q.h", "P.h", "t.inc", "u.txt", "v"};
static const char *const prefixes[] = {"", "", "", "x/", "../", "a/", "l/", "../b/", "x\\"};

static void write_source(gb_buf *out, uint64_t *seed)
{
	static const char *const openers[] = {"#ifdef A",
	                                      "#if B",
	                                      "#if !defined(A) && C(1)",
	                                      "#if __has_include(\"q.h\")",
	                                      "#if D",
	                                      "#define P(x) E##x\n#if P(1)",
	                                      "#ifndef G\n#define G"};
	static const char *const others[] = {"#define A",
	                                     "#define B 1",
	                                     "#undef A",
	                                     "int x;",
	                                     "",
	                                     "#include N",
	                                     "#define N \"p.h\"",
	                                     "#pragma once",
	                                     "#define D F",
	                                     "#define F 1",
	                                     "#define E1 1",
	                                     "#define UNTESTED",
	                                     "#ifdef B\n#define E1 0\n#endif"};

	for (uint32_t count = test_random(seed, 6); count > 0; count--) {
		const uint32_t form = test_random(seed, 4);

		if (form == 0)
			gb_buf_printf(out, "%s\n", PICK(seed, openers));
		if (form == 1) {
			gb_buf_printf(out, "%s\n", PICK(seed, others));
			continue;
		}
		gb_buf_printf(out, "#include %c%s", form == 2 ? '<' : '"', PICK(seed, prefixes));
		gb_buf_printf(out, "%s%c\n%s", PICK(seed, names), form == 2 ? '>' : '"',
		              form == 0 ? "#endif\n" : "");
	}
}

static void write_change(gb_buf *out, uint64_t *seed)
{
	static const char *const targets[] = {"p.h", "../a/q.h", "x", "../b", "a", "../u.txt", "/etc"};
	const uint32_t kind = test_random(seed, 40);
	const char *folder = PICK(seed, folders);
	const char *name = kind < 2 || kind == 39 ? "l" : PICK(seed, names);

	if (kind == 0) {
		gb_buf_printf(out, "M 160000 %040d %s%s\n", 1, folder, name);
	} else if (kind < 4) {
		const char *target = PICK(seed, targets);

		gb_buf_printf(out, "M 120000 inline %s%s\ndata %zu\n%s\n", folder, name, strlen(target),
		              target);
	} else if (kind < 24) {
		gb_buf_printf(out, "M 100644 inline %s%s\ndata <<END\n", folder, name);
		write_source(out, seed);
		gb_buf_puts(out, "END\n");
	} else {
		gb_buf_printf(out, "D %s%s\n", folder, name);
	}
}

static int make_history(void **state)
{
	uint64_t seed = 1;
	gb_buf stream = {0};

	if (test_enter_scratch(state) != 0)
		return -1;
	for (unsigned i = 0; i < COMMITS; i++) {
		gb_buf_printf(&stream,
		              "commit refs/heads/main\ncommitter C <c@example.org> %u +0000\ndata 0\n",
		              i + 1);
		for (uint32_t count = 1 + test_random(&seed, 3); count > 0; count--)
			write_change(&stream, &seed);
	}
	test_write_file("stream", stream.data, stream.size);
	test_run(NULL, "git init -q --bare -b main . && git fast-import --quiet <stream");
	gb_buf_release(&stream);
	return 0;
}

static void describe(gb_buf *out, gb_live_graph *project)
{
	gb_unresolved_list unresolved = {0};
	gb_graph *graph;

	gb_buf_truncate(out, 0);
	assert_ok(gb_live_graph_graph(&graph, project), NULL);
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		gb_buf_printf(out, "%s %u %u\n", gb_graph_name(graph, node), graph->nodes.items[node].flags,
		              graph->nodes.items[node].size);
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		gb_buf_printf(out, "%s:%u %s %s %u\n", gb_graph_name(graph, edge->from), edge->line,
		              gb_graph_name(graph, edge->to), edge->spelling, edge->flags);
	}
	assert_ok(gb_live_graph_unresolved(&unresolved, project), NULL);
	for (size_t i = 0; i < unresolved.includes.count; i++)
		gb_buf_printf(out, "? %s:%u %zu\n", unresolved.includes.items[i].file,
		              unresolved.includes.items[i].line,
		              unresolved.includes.items[i].candidate_count);
	gb_unresolved_list_release(&unresolved);
	gb_graph_free(graph);
}

/* A sum over edges that does not depend on their order. */
static uint64_t digest(const gb_edge *edges, size_t count)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t seed = (uint64_t)edges[i].from << 32 | edges[i].to;

		sum += test_random(&seed, UINT32_MAX);
	}
	return sum;
}

static void move(gb_live_graph *project, uint64_t *sum, const gb_commit *from, const gb_commit *to)
{
	const gb_live_graph_update *delta;
	uint64_t actual = 0;
	gb_error err;

	assert_ok(gb_live_graph_put_diff(project, from != NULL ? &from->tree : NULL, &to->tree, &err),
	          &err);
	assert_ok(gb_live_graph_settle(&delta, project, &err), &err);
	*sum += digest(delta->added.items, delta->added.count) -
	        digest(delta->removed.items, delta->removed.count);
	for (uint32_t node = 0; node < gb_live_graph_size(project); node++) {
		const gb_edge *edges;
		const size_t count = gb_live_graph_edges_of(&edges, project, node);

		actual += digest(edges, count);
	}
	assert_int_equal(*sum, actual);
}

static void assert_fresh(gb_live_graph *project, gb_sources *sources, const gb_commit *commit)
{
	gb_buf expected = {0};
	gb_buf actual = {0};
	gb_live_graph *fresh;

	assert_ok(gb_live_graph_new(&fresh, sources), NULL);
	move(fresh, &(uint64_t){0}, NULL, commit);
	describe(&expected, fresh);
	describe(&actual, project);
	assert_string_equal(gb_buf_text(&expected), gb_buf_text(&actual));
	gb_live_graph_free(fresh);
	gb_buf_release(&expected);
	gb_buf_release(&actual);
}

static void wander(gb_source_options *options)
{
	gb_repo *repo = test_open_repo(".", 2);
	const gb_commit *present = NULL;
	gb_commits commits = {0};
	gb_range range;
	gb_sources *sources;
	gb_live_graph *project;
	uint64_t seed = 2;
	uint64_t sum = 0;
	gb_error err;

	assert_ok(GB_PUSH(&options->excludes, "skip"), NULL);
	assert_ok(gb_sources_new(&sources, repo, options), NULL);
	assert_ok(gb_live_graph_new(&project, sources), NULL);
	assert_ok(gb_range_resolve(&range, repo, "main", &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, true, &err), &err);
	for (uint32_t i = 0; i < MOVES && commits.count == COMMITS; i++) {
		const gb_commit *next =
		    commits.items[i < COMMITS ? COMMITS - 1 - i : test_random(&seed, COMMITS)];

		move(project, &sum, present, next);
		assert_fresh(project, sources, next);
		present = next;
	}
	assert_true(sum != 0);
	GB_RELEASE(&commits);
	gb_live_graph_free(project);
	gb_sources_free(sources);
	gb_repo_free(repo);
}

static void follows_with_every_branch(void **state)
{
	gb_source_options options = {0};

	(void)state;
	assert_ok(GB_PUSH(&options.include_path, "include"), NULL);
	wander(&options);
}

static void follows_with_definitions(void **state)
{
	gb_source_options options = {0};

	(void)state;
	assert_ok(GB_PUSH(&options.defines, "B=0"), NULL);
	wander(&options);
}

static void follows_with_a_database(void **state)
{
	static const char json[] =
	    "[{\"directory\": \"/r\", \"file\": \"m.c\", \"command\": \"cc -Ia -DA -include q.h\"},"
	    " {\"directory\": \"/r\", \"file\": \"m.c\", \"command\": \"cc -Ib -DB\"},"
	    " {\"directory\": \"/r/b\", \"file\": \"n.cpp\", \"command\": \"cc -iquote x "
	    "-I../include\"}]";
	gb_source_options options = {0};
	gb_table paths = {0};
	gb_error err;

	(void)state;
	assert_non_null(gb_table_intern(&paths, "m.c"));
	assert_ok(gb_database_parse(&options.database, json, strlen(json), &paths, &err), &err);
	gb_table_release(&paths);
	wander(&options);
}

static bool is_input(const void *context, const char *path)
{
	(void)context;
	return !gb_starts_with(path, "b/x/") && !gb_ends_with(path, ".txt");
}

static void follows_in_doxygens_dialect(void **state)
{
	gb_source_options options = {
	    .doxygen = {.is_input = is_input, .version = 11800, .expands_macros = true}};

	(void)state;
	assert_ok(GB_PUSH(&options.include_path, "include"), NULL);
	wander(&options);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(follows_with_every_branch), cmocka_unit_test(follows_with_definitions),
	    cmocka_unit_test(follows_with_a_database), cmocka_unit_test(follows_in_doxygens_dialect)};

	return cmocka_run_group_tests(tests, make_history, test_leave_scratch);
}
