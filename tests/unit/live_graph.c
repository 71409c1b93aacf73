/* A live that is moved about in a random history must equal a fresh one at every commit. */
#include "support/harness.h"
#include "support/random_includes.h"

#include "git/revision.h"
#include "source/database.h"
#include "source/sources.h"
#include "util/text.h"

#include <stdio.h>

enum {
	COMMITS = 300,
	MOVES = 500
};

#define PICK(seed, list) ((list)[test_random((seed), GB_COUNT_OF(list))])

static const char *const folders[] = {"",
                                      "a/",
                                      "b/",
                                      "a/x/",
                                      "b/x/",
                                      "include/",
                                      "skip/",
                                      "a/inc/",
                                      "deps/z/",
                                      "tests/",
                                      "arch/a/include/",
                                      "a/x/y/z/w/"};
static const char *const names[] = {"m.c",   "n.cpp", "p.h",    "q.h",    "P.h",   "t.inc",
                                    "u.txt", "v",     "q.h.in", "p.in.h", "conf.h"};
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
	static const char *const links[] = {"l", "l", "l", "Inc"};
	const char *name = kind < 2 || kind == 39 ? PICK(seed, links) : PICK(seed, names);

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

/* Components with headers of four names, which few of their sources have in a searched folder. */
static void write_namesake(gb_buf *out, uint64_t *seed)
{
	static const char *const parents[] = {"", "g/", "g/", "h/", "arch/", "g/c0/src/"};
	static const char *const children[] = {"",     "hdr/",    "hdr/",   "hdr/", "hdr/x/",
	                                       "src/", "common/", "tests/", "port/"};
	static const char *const rare[] = {"", "g/", "g/src/", "src/", "h/c1/inc/", "b/x/", "deps/z/"};
	const uint32_t kind = test_random(seed, 20);

	gb_buf_puts(out, kind % 4 == 3 ? "D " : "M 100644 inline ");
	if (kind == 0 || kind == 3) {
		gb_buf_puts(out, PICK(seed, rare));
	} else {
		gb_buf_puts(out, PICK(seed, parents));
		gb_buf_printf(out, "c%u/", test_random(seed, 3));
		gb_buf_puts(out, kind < 12 ? PICK(seed, children) : "main/");
	}
	if (kind < 12)
		gb_buf_printf(out, "%c_conf.h\n", 'a' + test_random(seed, 4));
	else
		gb_buf_puts(out, "m.c\n");
	if (kind % 4 == 3)
		return;
	gb_buf_puts(out, "data <<END\n");
	for (int name = 'a'; name < 'e' && kind >= 12; name++)
		gb_buf_printf(out, "#include \"%c_conf.h\"\n", name);
	gb_buf_puts(out, "END\n");
}

static int make_namesakes(void **state)
{
	if (test_enter_scratch(state) != 0)
		return -1;
	test_make_line_of_commits(COMMITS, write_namesake);
	return 0;
}

static int make_history(void **state)
{
	if (test_enter_scratch(state) != 0)
		return -1;
	test_make_line_of_commits(COMMITS, write_change);
	return 0;
}

static void describe(gb_buf *out, gb_live_graph *live)
{
	gb_unresolved_list unresolved = {0};
	gb_graph *graph;

	gb_buf_truncate(out, 0);
	assert_ok(gb_live_graph_graph(&graph, live), NULL);
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		gb_buf_printf(out, "%s %u %u\n", gb_graph_name(graph, node), graph->nodes.items[node].flags,
		              graph->nodes.items[node].size);
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		gb_buf_printf(out, "%s:%u %s %s %u\n", gb_graph_name(graph, edge->from), edge->line,
		              gb_graph_name(graph, edge->to), edge->spelling, edge->flags);
	}
	assert_ok(gb_live_graph_unresolved(&unresolved, live), NULL);
	for (size_t i = 0; i < unresolved.includes.count; i++)
		gb_buf_printf(out, "? %s:%u %zu\n", unresolved.includes.items[i].file,
		              unresolved.includes.items[i].line,
		              unresolved.includes.items[i].candidate_count);
	gb_unresolved_list_release(&unresolved);
	gb_graph_free(graph);
}

/* Of all that an update must report a change of. */
static uint64_t digest(const gb_live_graph *live, uint32_t node)
{
	const gb_node described = gb_live_graph_node(live, node);
	const gb_edge *edges;
	const size_t count = gb_live_graph_edges_of(&edges, live, node);
	uint64_t sum = described.size * UINT64_C(31) + (described.flags & ~(uint32_t)GB_NODE_EXTERNAL);

	for (size_t i = 0; i < count; i++)
		sum = ((sum * 31 + edges[i].to + 1) * 31 + edges[i].line) * 31 + edges[i].flags;
	return sum;
}

typedef GB_ARRAY(uint64_t) digests; /* by node */

/* Only the files that the update lists may differ from what is `known`. */
static void move(gb_live_graph *live, digests *known, const gb_commit *from, const gb_commit *to)
{
	const gb_live_graph_update *update;
	gb_error err;

	assert_ok(gb_live_graph_put_diff(live, from != NULL ? &from->tree : NULL, &to->tree, &err),
	          &err);
	assert_ok(gb_live_graph_refresh(&update, live, &err), &err);
	assert_ok(GB_RESIZE(known, gb_live_graph_size(live)), NULL);
	for (size_t i = 0; i < update->files.count; i++)
		known->items[update->files.items[i]] = digest(live, update->files.items[i]);
	for (uint32_t node = 0; node < known->count; node++)
		assert_int_equal(known->items[node], digest(live, node));
}

static void assert_fresh(gb_live_graph *live, gb_sources *sources, const gb_commit *commit)
{
	gb_buf expected = {0};
	gb_buf actual = {0};
	digests known = {0};
	gb_live_graph *fresh;

	assert_ok(gb_live_graph_new(&fresh, sources), NULL);
	move(fresh, &known, NULL, commit);
	describe(&expected, fresh);
	describe(&actual, live);
	assert_string_equal(gb_buf_text(&expected), gb_buf_text(&actual));
	gb_live_graph_free(fresh);
	GB_RELEASE(&known);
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
	gb_live_graph *live;
	uint64_t seed = 2;
	digests known = {0};
	gb_error err;

	assert_ok(GB_PUSH(&options->excludes, "skip"), NULL);
	assert_ok(gb_sources_new(&sources, repo, options), NULL);
	assert_ok(gb_live_graph_new(&live, sources), NULL);
	assert_ok(gb_range_resolve(&range, repo, "main", &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, true, &err), &err);
	for (uint32_t i = 0; i < MOVES && commits.count == COMMITS; i++) {
		const gb_commit *next =
		    commits.items[i < COMMITS ? COMMITS - 1 - i : test_random(&seed, COMMITS)];

		move(live, &known, present, next);
		assert_fresh(live, sources, next);
		present = next;
	}
	assert_true(known.count > 0);
	GB_RELEASE(&known);
	GB_RELEASE(&commits);
	gb_live_graph_free(live);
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

static void follows_without_search_folders(void **state)
{
	(void)state;
	wander(&(gb_source_options){0});
}

static void follows_with_a_link_on_the_search_path(void **state)
{
	gb_source_options options = {0};

	(void)state;
	assert_ok(GB_PUSH(&options.include_path, "a/l/x"), NULL);
	assert_ok(GB_PUSH(&options.include_path, "b/x"), NULL);
	wander(&options);
}

static void follows_with_definitions(void **state)
{
	gb_source_options options = {0};

	(void)state;
	assert_ok(GB_PUSH(&options.defines, "B=0"), NULL);
	wander(&options);
}

static void wander_with_database(const char *json)
{
	gb_source_options options = {0};
	gb_table paths = {0};
	gb_error err;

	assert_non_null(gb_table_intern(&paths, "m.c"));
	assert_ok(gb_database_parse(&options.database, json, strlen(json), &paths, &err), &err);
	gb_table_release(&paths);
	wander(&options);
}

static void follows_with_a_database(void **state)
{
	(void)state;
	wander_with_database(
	    "[{\"directory\": \"/r\", \"file\": \"m.c\", \"command\": \"cc -Ia -DA -include q.h\"},"
	    " {\"directory\": \"/r\", \"file\": \"m.c\", \"command\": \"cc -Ib -DB\"},"
	    " {\"directory\": \"/r/b\", \"file\": \"n.cpp\", \"command\": \"cc -iquote x "
	    "-I../include\"}]");
}

/* An answer is shared by such commands, and which of them asks first differs from move to move. */
static void follows_with_search_paths_that_begin_alike(void **state)
{
	static const char *const commands[][2] = {
	    {"m.c", "-I. -Ia"},           {"n.cpp", "-I. -Ib -Ia"}, {"a/m.c", "-I. -Ib -Iinclude"},
	    {"a/n.cpp", "-iquote . -Ib"}, {"b/m.c", "-Ia/x -I."},   {"b/x/m.c", "-I."}};
	gb_buf json = {0};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(commands); i++)
		gb_buf_printf(&json, "%c{\"directory\": \"/r\", \"file\": \"%s\", \"command\": \"cc %s\"}",
		              i == 0 ? '[' : ',', commands[i][0], commands[i][1]);
	gb_buf_putc(&json, ']');
	wander_with_database(gb_buf_text(&json));
	gb_buf_release(&json);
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
	const struct CMUnitTest tests[] = {cmocka_unit_test(follows_with_every_branch),
	                                   cmocka_unit_test(follows_without_search_folders),
	                                   cmocka_unit_test(follows_with_a_link_on_the_search_path),
	                                   cmocka_unit_test(follows_with_definitions),
	                                   cmocka_unit_test(follows_with_a_database),
	                                   cmocka_unit_test(follows_with_search_paths_that_begin_alike),
	                                   cmocka_unit_test(follows_in_doxygens_dialect)};

	const struct CMUnitTest of_namesakes[] = {
	    cmocka_unit_test(follows_with_a_link_on_the_search_path)};
	const int failed = cmocka_run_group_tests(tests, make_history, test_leave_scratch);

	return failed + cmocka_run_group_tests(of_namesakes, make_namesakes, test_leave_scratch);
}
