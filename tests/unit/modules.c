/* In random histories of modules, embeds and bare headers, a moved graph must equal a fresh one. */
#include "support/harness.h"
#include "support/random_includes.h"

#include "git/revision.h"
#include "source/sources.h"

enum {
	COMMITS = 300,
	MOVES = 600
};

#define PICK(seed, list) ((list)[test_random((seed), GB_COUNT_OF(list))])

static void write_change(gb_buf *out, uint64_t *seed)
{
	static const char *const folders[] = {"", "a/", "b/", "a/include/"};
	static const char *const names[] = {"m.cppm", "n.ixx", "u.cpp", "c.c",
	                                    "h.h",    "t.txt", "d.inc", "Core"};
	static const char *const modules[] = {"m", "m", "n.o", "m:p", "n.o:p", ":p"};
	static const char *const keywords[] = {"export module", "module", "import", "export import"};
	static const char *const verbs[] = {"#include", "#embed", "#embed", "import"};
	static const char *const others[] = {"int x;",    "module;",      "#ifdef A",
	                                     "#define A", "#pragma once", "$ANSIBLE_VAULT;"};
	const bool deletes = test_random(seed, 3) == 0;

	gb_buf_printf(out, "%s %s", deletes ? "D" : "M 100644 inline", PICK(seed, folders));
	gb_buf_printf(out, "%s\n", PICK(seed, names));
	if (deletes)
		return;
	gb_buf_puts(out, "data <<END\n");
	for (uint32_t count = test_random(seed, 5); count > 0; count--) {
		const uint32_t form = test_random(seed, 5);

		if (form == 0) {
			gb_buf_printf(out, "%s\n", PICK(seed, others));
		} else if (form < 3) {
			gb_buf_puts(out, PICK(seed, keywords));
			gb_buf_printf(out, " %s;\n", PICK(seed, modules));
		} else {
			gb_buf_puts(out, PICK(seed, verbs));
			gb_buf_printf(out, " \"%s\";\n", PICK(seed, names));
		}
	}
	gb_buf_puts(out, "END\n");
}

static int make_history(void **state)
{
	if (test_enter_scratch(state) != 0)
		return -1;
	test_make_line_of_commits(COMMITS, write_change);
	return 0;
}

/* Returns the flags that any edge has. */
static uint32_t describe(gb_buf *out, gb_sources *sources, const gb_commit *commit)
{
	gb_unresolved_list unresolved = {0};
	uint32_t flags = 0;
	gb_graph *graph;
	gb_error err;

	gb_buf_truncate(out, 0);
	assert_ok(gb_sources_graph(&graph, sources, commit, &err), &err);
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		gb_buf_printf(out, "%s %u %u\n", gb_graph_name(graph, node), graph->nodes.items[node].flags,
		              graph->nodes.items[node].size);
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		gb_buf_printf(out, "%s:%u %s %s %u\n", gb_graph_name(graph, edge->from), edge->line,
		              gb_graph_name(graph, edge->to), edge->spelling, edge->flags);
		flags |= edge->flags;
	}
	assert_ok(gb_sources_unresolved(&unresolved, sources, commit, &err), &err);
	for (size_t i = 0; i < unresolved.includes.count; i++)
		gb_buf_printf(out, "? %s:%u %zu\n", unresolved.includes.items[i].file,
		              unresolved.includes.items[i].line,
		              unresolved.includes.items[i].candidate_count);
	gb_unresolved_list_release(&unresolved);
	gb_graph_free(graph);
	return flags;
}

static gb_sources *open_sources(gb_repo *repo, const char *definition)
{
	gb_source_options options = {0};
	gb_sources *sources;

	if (definition != NULL)
		assert_ok(GB_PUSH(&options.defines, definition), NULL);
	assert_ok(gb_sources_new(&sources, repo, &options), NULL);
	return sources;
}

static void wander(const char *definition)
{
	const uint32_t wanted = GB_EDGE_IMPORT | GB_EDGE_EMBED | GB_EDGE_GUESSED;
	gb_repo *repo = test_open_repo(".", 1);
	gb_sources *moved = open_sources(repo, definition);
	gb_commits commits = {0};
	gb_buf expected = {0};
	gb_buf actual = {0};
	uint32_t seen = 0;
	uint64_t seed = 2;
	gb_range range;
	gb_error err;

	assert_ok(gb_range_resolve(&range, repo, "main", &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, true, &err), &err);
	for (uint32_t i = 0; i < MOVES && commits.count == COMMITS; i++) {
		const gb_commit *commit =
		    commits.items[i < COMMITS ? COMMITS - 1 - i : test_random(&seed, COMMITS)];
		gb_sources *fresh = open_sources(repo, definition);

		seen |= describe(&expected, fresh, commit);
		describe(&actual, moved, commit);
		assert_string_equal(gb_buf_text(&expected), gb_buf_text(&actual));
		gb_sources_free(fresh);
	}
	assert_int_equal(wanted, seen & wanted);
	gb_buf_release(&expected);
	gb_buf_release(&actual);
	GB_RELEASE(&commits);
	gb_sources_free(moved);
	gb_repo_free(repo);
}

static void follows_with_every_branch(void **state)
{
	(void)state;
	wander(NULL);
}

static void follows_with_definitions(void **state)
{
	(void)state;
	wander("B");
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(follows_with_every_branch),
	                                   cmocka_unit_test(follows_with_definitions)};

	return cmocka_run_group_tests(tests, make_history, test_leave_scratch);
}
