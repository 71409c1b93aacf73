/*
 * A live graph that is moved about in a random history must equal, at every commit, a fresh one
 * that shares no walks.
 */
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

enum {
	HEADERS = 24
};

/* Nearly always of a lower header, so that cycles are few. Only -I finds those in v/ and w/. */
static void write_layered_include(gb_buf *out, uint64_t *seed, uint32_t below)
{
	static const char *const others[] = {"<stdio.h>", "<stdio.h>", "\"made.h\"", "<low.h>", "NAME"};
	const uint32_t kind = test_random(seed, 40);

	if (kind < 5 || below == 0)
		gb_buf_printf(out, "#include %s\n", PICK(seed, others));
	else
		gb_buf_printf(out, "#%s <h%u.h>\n", kind == 5 ? "import" : "include",
		              test_random(seed, kind == 6 ? HEADERS : below));
}

/* Each M comes to be both set and tested at some time, as may a guard. */
static void write_layered_line(gb_buf *out, uint64_t *seed, uint32_t below)
{
	static const char *const tests[] = {"#ifdef A",
	                                    "#ifdef A",
	                                    "#if B > 1",
	                                    "#ifndef B",
	                                    "#ifdef UNSET",
	                                    "#ifdef EINTR",
	                                    "#if __has_include(<zlib.h>)",
	                                    "#if __has_include(\"low.h\")"};
	const uint32_t kind = test_random(seed, 60);

	if (kind < 4) {
		gb_buf_printf(out, "#%s M%u\n", kind == 0 ? "undef" : "define", test_random(seed, 12));
		return;
	}
	if (kind == 4)
		gb_buf_printf(out, "#ifdef G%u\n", test_random(seed, HEADERS));
	else if (kind < 8)
		gb_buf_printf(out, kind == 5 ? "#if defined M%u\n" : "#ifdef M%u\n", test_random(seed, 12));
	else if (kind < 24)
		gb_buf_printf(out, "%s\n", PICK(seed, tests));
	write_layered_include(out, seed, below);
	gb_buf_puts(out, kind < 24 ? "#endif\n" : "");
}

/* Guarded headers in layers, most of which can share their walks. */
static void write_layered(gb_buf *out, uint64_t *seed)
{
	static const char *const low[] = {"v/low.h", "w/low.h"};
	const uint32_t kind = test_random(seed, 30);
	const uint32_t number = test_random(seed, HEADERS);
	const uint32_t guard = test_random(seed, 20);
	const bool is_unit = kind >= 24;

	gb_buf_puts(out, kind == 0 ? "D " : "M 100644 inline ");
	if (kind == 1)
		gb_buf_printf(out, "%s\n", PICK(seed, low));
	else
		gb_buf_printf(out, is_unit ? "u%u.c\n" : "inc/h%u.h\n", is_unit ? number % 8 : number);
	if (kind == 0)
		return;
	gb_buf_puts(out, "data <<END\n");
	if (!is_unit && guard < 10)
		gb_buf_printf(out, "#ifndef G%u\n#define G%u\n", number + (guard == 0),
		              number + (guard == 0));
	else if (!is_unit && guard < 19)
		gb_buf_puts(out, "#pragma once\n");
	for (uint32_t count = test_random(seed, is_unit ? 7 : 4); count > 0; count--)
		write_layered_line(out, seed, is_unit ? HEADERS : kind == 1 ? 2 : number);
	gb_buf_puts(out, !is_unit && guard < 10 ? "#endif\nEND\n" : "END\n");
}

static int make_layers(void **state)
{
	if (test_enter_scratch(state) != 0)
		return -1;
	test_make_line_of_commits(COMMITS, write_layered);
	return 0;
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
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		const gb_node *file = &graph->nodes.items[node];

		gb_buf_printf(out, "%s %u %u\n", file->name, file->flags, file->size);
		for (uint32_t i = 0; file->skips != NULL && i < file->skips->count; i++)
			gb_buf_printf(out, "skips %u %u\n", file->skips->items[i].from,
			              file->skips->items[i].to);
	}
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
	for (uint32_t i = 0; described.skips != NULL && i < described.skips->count; i++)
		sum = (sum * 31 + described.skips->items[i].from) * 31 + described.skips->items[i].to;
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

static void assert_fresh(gb_live_graph *live, gb_repo *repo, const gb_source_options *plain,
                         gb_scan_cache *cache, const gb_commit *commit)
{
	gb_buf expected = {0};
	gb_buf actual = {0};
	digests known = {0};
	gb_live_graph *fresh;

	assert_ok(gb_live_graph_open(&fresh, repo, plain, cache, NULL), NULL);
	move(fresh, &known, NULL, commit);
	describe(&expected, fresh);
	describe(&actual, live);
	assert_string_equal(gb_buf_text(&expected), gb_buf_text(&actual));
	gb_live_graph_free(fresh);
	GB_RELEASE(&known);
	gb_buf_release(&expected);
	gb_buf_release(&actual);
}

/* A new live graph takes over after every `span` moves. */
static void wander_in_spans(gb_source_options *options, uint32_t span)
{
	gb_repo *repo = test_open_repo(".", 2);
	const gb_commit *present = NULL;
	gb_commits commits = {0};
	gb_range range;
	gb_sources *sources;
	gb_source_options plain;
	gb_scan_cache *cache;
	gb_live_graph *live = NULL;
	uint64_t seed = 2;
	digests known = {0};
	gb_error err;

	assert_ok(GB_PUSH(&options->excludes, "skip"), NULL);
	assert_ok(gb_sources_new(&sources, repo, options), NULL);
	plain = *gb_sources_options(sources);
	plain.shares_no_walks = true;
	assert_ok(gb_scan_cache_new(&cache, repo, &plain), NULL);
	assert_ok(gb_range_resolve(&range, repo, "main", &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, true, &err), &err);
	for (uint32_t i = 0; i < MOVES && commits.count == COMMITS; i++) {
		const gb_commit *next =
		    commits.items[i < COMMITS ? COMMITS - 1 - i : test_random(&seed, COMMITS)];

		if (i % span == 0) {
			gb_live_graph_free(live);
			assert_ok(gb_live_graph_new(&live, sources), NULL);
			known.count = 0;
			present = NULL;
		}
		move(live, &known, present, next);
		assert_fresh(live, repo, &plain, cache, next);
		present = next;
	}
	assert_true(known.count > 0);
	GB_RELEASE(&known);
	GB_RELEASE(&commits);
	gb_live_graph_free(live);
	gb_scan_cache_free(cache);
	gb_sources_free(sources);
	gb_repo_free(repo);
}

static void wander(gb_source_options *options)
{
	wander_in_spans(options, MOVES);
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

static void wander_with_database(const char *json, uint32_t span)
{
	gb_source_options options = {0};
	gb_table paths = {0};
	gb_error err;

	assert_non_null(gb_table_intern(&paths, "m.c"));
	assert_ok(gb_database_parse(&options.database, json, strlen(json), &paths, &err), &err);
	gb_table_release(&paths);
	wander_in_spans(&options, span);
}

static void follows_with_a_database(void **state)
{
	(void)state;
	wander_with_database(
	    "[{\"directory\": \"/r\", \"file\": \"m.c\", \"command\": \"cc -Ia -DA -include q.h\"},"
	    " {\"directory\": \"/r\", \"file\": \"m.c\", \"command\": \"cc -Ib -DB\"},"
	    " {\"directory\": \"/r/b\", \"file\": \"n.cpp\", \"command\": \"cc -iquote x "
	    "-I../include\"}]",
	    MOVES);
}

/* Each command is a file and its flags. */
static void write_database(gb_buf *out, const char *const (*commands)[2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		gb_buf_printf(out, "%c{\"directory\": \"/r\", \"file\": \"%s\", \"command\": \"cc %s\"}",
		              i == 0 ? '[' : ',', commands[i][0], commands[i][1]);
	gb_buf_putc(out, ']');
}

/* An answer is shared by such commands, and which of them asks first differs from move to move. */
static void follows_with_search_paths_that_begin_alike(void **state)
{
	static const char *const commands[][2] = {
	    {"m.c", "-I. -Ia"},           {"n.cpp", "-I. -Ib -Ia"}, {"a/m.c", "-I. -Ib -Iinclude"},
	    {"a/n.cpp", "-iquote . -Ib"}, {"b/m.c", "-Ia/x -I."},   {"b/x/m.c", "-I."}};
	gb_buf json = {0};

	(void)state;
	write_database(&json, commands, GB_COUNT_OF(commands));
	wander_with_database(gb_buf_text(&json), MOVES);
	gb_buf_release(&json);
}

/* A live graph shares less and less as it learns of macros, so the short spans test most. */
static const uint32_t spans[] = {7, 40, MOVES};

static void shares_walks_with_a_database(void **state)
{
	static const char *const commands[][2] = {{"m.c", "-Iinc"},
	                                          {"u0.c", "-Iinc -Iv -DA"},
	                                          {"u1.c", "-Iinc -Iw -DA"},
	                                          {"u2.c", "-Iinc -Iv -DA"},
	                                          {"u3.c", "-Iinc -Iv -DB=2 -DNAME='<h0.h>'"},
	                                          {"u3.c", "-Iinc -Iw -DA"},
	                                          {"u4.c", "-Iinc -DB=M1 -DG3"},
	                                          {"u5.c", "-Iinc -Iw -DA -include h9.h"}};
	gb_buf json = {0};

	(void)state;
	write_database(&json, commands, GB_COUNT_OF(commands));
	for (size_t i = 0; i < GB_COUNT_OF(spans); i++)
		wander_with_database(gb_buf_text(&json), spans[i]);
	gb_buf_release(&json);
}

static void shares_walks_with_definitions(void **state)
{
	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(spans); i++) {
		gb_source_options options = {0};

		assert_ok(GB_PUSH(&options.defines, "B=2"), NULL);
		assert_ok(GB_PUSH(&options.include_path, "inc"), NULL);
		wander_in_spans(&options, spans[i]);
	}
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
	const struct CMUnitTest of_layers[] = {cmocka_unit_test(shares_walks_with_a_database),
	                                       cmocka_unit_test(shares_walks_with_definitions)};
	int failed = cmocka_run_group_tests(tests, make_history, test_leave_scratch);

	failed += cmocka_run_group_tests(of_layers, make_layers, test_leave_scratch);
	return failed + cmocka_run_group_tests(of_namesakes, make_namesakes, test_leave_scratch);
}
