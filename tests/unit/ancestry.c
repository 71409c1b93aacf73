/* Ranges, merge bases and tree diffs against real git, on seeded random histories. */
#include "support/harness.h"

#include "git/pack_order.h"
#include "git/revision.h"
#include "git/tree_changes.h"

enum {
	COMMITS = 60,
	HISTORIES = 4,
	QUESTIONS = 12
};

static void add_commit(gb_buf *stream, uint32_t number, uint64_t *seed, bool skewed)
{
	static const char *const names[] = {"a", "a.b", "a-b", "a0", "b"};
	const uint32_t parents = number == 1 ? 0 : 1 + test_random(seed, 6) / 2 % 3;

	gb_buf_printf(stream, "commit refs/heads/c%u\nmark :%u\n", number, number);
	gb_buf_printf(stream, "committer Cy <cy@example.org> %u +0000\ndata 0\n",
	              1000000 + (skewed ? test_random(seed, 1000) : number));
	for (uint32_t i = 0, parent = number; i < parents && parent > 1; i++) {
		parent -= 1 + test_random(seed, GB_MIN(parent - 1, 4));
		gb_buf_printf(stream, "%s :%u\n", i == 0 ? "from" : "merge", parent);
	}
	/* Each name is by turns a file and a folder, which sort differently. */
	for (int change = 0; change < 3; change++) {
		gb_buf_printf(stream, "M 644 inline %s", names[test_random(seed, 5)]);
		while (test_random(seed, 2) == 0)
			gb_buf_printf(stream, "/%s", names[test_random(seed, 5)]);
		if (test_random(seed, 4) == 0)
			gb_buf_printf(stream, "/1/2/3/4/5/6/%s/8/9", names[test_random(seed, 5)]);
		gb_buf_printf(stream, "\ndata 3\n%03u\n", number);
	}
}

static gb_repo *make_history(uint64_t *seed, bool skewed)
{
	gb_buf stream = {0};

	for (uint32_t number = 1; number <= COMMITS; number++)
		add_commit(&stream, number, seed, skewed);
	test_write_file("stream", stream.data, stream.size);
	test_run(NULL, "rm -rf r && git init -q --bare r && git -C r fast-import --quiet <stream");
	gb_buf_release(&stream);
	return test_open_repo("r", 2);
}

static void check_range(gb_repo *repo, const char *spelling, bool first_parent, bool skewed)
{
	gb_buf expected = {0};
	gb_commits commits = {0};
	gb_range range;
	gb_error err;

	assert_ok(gb_range_resolve(&range, repo, spelling, &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, first_parent, &err), &err);
	/* Subtracting whole lists keeps git's own guesses about clocks out of the answer. */
	test_run(&expected,
	         "git -C r rev-list %s >base; git -C r rev-list --date-order %s %s | { grep -vxFf base "
	         "|| true; }",
	         gb_oid_hex(&range.base->id).text, first_parent ? "--first-parent" : "",
	         gb_oid_hex(&range.tip->id).text);
	assert_int_equal(commits.count * (GB_OID_HEX_SIZE + 1), expected.size);
	for (size_t i = 0; i < commits.count; i++) {
		const char *found = strstr(gb_buf_text(&expected), gb_oid_hex(&commits.items[i]->id).text);

		assert_non_null(found);
		assert_true(skewed || found == expected.data + i * (GB_OID_HEX_SIZE + 1));
		for (size_t earlier = 0; earlier < i && commits.items[i]->parent_count > 0; earlier++)
			assert_ptr_not_equal(commits.items[earlier], commits.items[i]->parents[0]);
	}
	GB_RELEASE(&commits);
	gb_buf_release(&expected);
}

static void check_listing(gb_repo *repo, const char *spelling, bool first_parent, bool lazy)
{
	gb_buf expected = {0};
	gb_buf actual = {0};
	gb_range_iterator iterator;
	gb_commit *commit;
	gb_range range;
	gb_error err;

	test_run(&expected, "git -C r rev-list --date-order %s '%s' -- 2>/dev/null || echo refused",
	         first_parent ? "--first-parent" : "", spelling);
	if (gb_range_parse(&range, repo, spelling, &err) == GB_OK) {
		assert_ok(gb_range_iterator_start(&iterator, repo, range, first_parent, lazy, &err), &err);
		while (gb_range_iterator_next(&commit, &iterator, &err) == GB_OK && commit != NULL)
			gb_buf_printf(&actual, "%s\n", gb_oid_hex(&commit->id).text);
		gb_range_iterator_release(&iterator);
	} else {
		gb_buf_puts(&actual, "refused\n");
	}
	assert_string_equal(gb_buf_text(&actual), gb_buf_text(&expected));
	gb_buf_release(&actual);
	gb_buf_release(&expected);
}

static void every_spelling_lists_what_rev_list_does(void **state)
{
	static const char *const endings[] = {"",    "^!",  "^@",   "^-",  "^-1", "^-2",
	                                      "^-3", "^-0", "^2^!", "^!^", "..",  "..."};
	gb_buf spelling = {0};

	(void)state;
	for (uint64_t history = 0, seed = 7; history < HISTORIES; history++) {
		gb_repo *repo = make_history(&seed, false);

		for (uint32_t question = 0; question < QUESTIONS * GB_COUNT_OF(endings); question++) {
			const char *ending = endings[question % GB_COUNT_OF(endings)];
			/* The first round asks about the root. */
			const uint32_t commit =
			    question < GB_COUNT_OF(endings) ? 0 : test_random(&seed, COMMITS);

			gb_buf_truncate(&spelling, 0);
			gb_buf_printf(&spelling, "c%u%s", 1 + commit, ending);
			if (ending[0] == '.')
				gb_buf_printf(&spelling, "c%u", 1 + test_random(&seed, COMMITS));
			check_listing(repo, spelling.data, test_random(&seed, 3) == 0, history % 2 == 0);
		}
		gb_repo_free(repo);
	}
	gb_buf_release(&spelling);
}

static int list_change(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	(void)err;
	gb_buf_printf(context, "%c\t%s\n",
	              before->kind == GB_ENTRY_ABSENT  ? 'A'
	              : after->kind == GB_ENTRY_ABSENT ? 'D'
	                                               : 'M',
	              path);
	return GB_OK;
}

static void check_base_and_diff(gb_repo *repo, const char *spelling)
{
	gb_buf expected = {0};
	gb_buf actual = {0};
	const gb_tree_visitor visitor = {.visit = list_change, .context = &actual};
	gb_commit *base;
	gb_range range;
	gb_error err;

	assert_ok(gb_range_resolve(&range, repo, spelling, &err), &err);
	assert_ok(gb_merge_base(&base, repo, range.base, range.tip, &err), &err);
	test_run(&expected, "git -C r merge-base --all %s %s", gb_oid_hex(&range.base->id).text,
	         gb_oid_hex(&range.tip->id).text);
	assert_non_null(strstr(gb_buf_text(&expected), gb_oid_hex(&base->id).text));
	assert_ok(gb_branch_start(&base, repo, range.base, range.tip, &err), &err);
	assert_non_null(strstr(gb_buf_text(&expected), gb_oid_hex(&base->id).text));

	assert_ok(
	    gb_tree_diff(gb_repo_reader(repo, 0), &range.base->tree, &range.tip->tree, &visitor, &err),
	    &err);
	test_run(&expected, "git -C r diff --no-renames --name-status %s", spelling);
	assert_string_equal(gb_buf_text(&actual), gb_buf_text(&expected));
	gb_buf_release(&actual);
	gb_buf_release(&expected);
}

static void many_pairs_differ_as_each_does(void **state)
{
	uint64_t seed = 7;
	gb_repo *repo = make_history(&seed, false);
	gb_tree_pair pairs[300] = {{0}};
	gb_tree_changes changes = {0};
	gb_commits commits = {0};
	gb_buf expected = {0};
	gb_buf actual = {0};
	gb_range range;
	gb_error err;

	(void)state;
	assert_ok(gb_range_resolve(&range, repo, "c60", &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, false, &err), &err);
	for (size_t i = 1; i < GB_COUNT_OF(pairs); i++)
		pairs[i] = (gb_tree_pair){
		    pairs[i - 1].after, &commits.items[test_random(&seed, (uint32_t)commits.count)]->tree};
	assert_ok(gb_tree_changes_find(&changes, repo, pairs, GB_COUNT_OF(pairs), &err), &err);
	for (size_t pair = 0; pair < GB_COUNT_OF(pairs); pair++) {
		assert_ok(gb_tree_diff(gb_repo_reader(repo, 0), pairs[pair].before, pairs[pair].after,
		                       &(gb_tree_visitor){.visit = list_change, .context = &expected},
		                       &err),
		          &err);
		for (size_t i = 0; i < gb_tree_change_count(&changes, pair); i++) {
			const gb_tree_change *change = gb_tree_change_at(&changes, pair, i);

			list_change(&actual, gb_table_key(&changes.paths, change->path), &change->before,
			            &change->after, &err);
		}
		assert_int_equal(actual.size, expected.size);
	}
	assert_non_null(strstr(gb_buf_text(&expected), "/8/9"));
	assert_string_equal(gb_buf_text(&actual), gb_buf_text(&expected));
	gb_tree_changes_release(&changes);
	GB_RELEASE(&commits);
	gb_buf_release(&expected);
	gb_buf_release(&actual);
	gb_repo_free(repo);
}

static void objects_are_ranked_from_the_back_of_their_pack(void **state)
{
	uint64_t seed = 7;
	gb_repo *repo = make_history(&seed, false);
	gb_buf ids = {0};
	uint64_t last = 0;
	gb_oid id;

	(void)state;
	test_run(&ids, "cat r/objects/pack/*.idx | git -C r show-index | sort -rn | cut -d' ' -f2");
	assert_true(ids.size > (size_t)COMMITS * GB_OID_HEX_SIZE);
	for (size_t at = 0; at < ids.size; at += GB_OID_HEX_SIZE + 1) {
		assert_true(gb_oid_parse(&id, ids.data + at));
		assert_true(gb_object_rank(repo, &id) > last);
		last = gb_object_rank(repo, &id);
	}
	assert_int_equal(gb_object_rank(repo, &(gb_oid){{1}}), 0);
	gb_buf_release(&ids);
	gb_repo_free(repo);
}

static void commits_read_ahead_are_as_git_has_them(void **state)
{
	uint64_t seed = 7;
	gb_buf stream = {0};
	gb_buf expected = {0};
	gb_buf actual = {0};
	gb_commits commits = {0};
	gb_oids packed = {0};
	gb_repo *repo;
	gb_range range;
	gb_error err;

	(void)state;
	for (uint32_t number = 1; number <= 400; number++)
		add_commit(&stream, number, &seed, false);
	test_write_file("stream", stream.data, stream.size);
	test_run(NULL, "git init -q --bare r && git -C r fast-import --quiet <stream && "
	               "git -C r repack -adfq --window=0 && "
	               "git -C r replace --graft c400~70 c400~73 c400~75");
	repo = test_open_repo("r", 2);
	assert_int_equal(gb_pack_list_commits(&packed, repo, 0, 1 << 20), GB_OK);
	assert_int_equal(packed.count, 400);
	assert_ok(gb_range_resolve(&range, repo, "c400", &err), &err);
	assert_ok(gb_range_commits(&commits, repo, range, false, &err), &err);
	assert_true(commits.count > 128);
	for (size_t i = 0; i < commits.count; i++) {
		const gb_commit *commit = commits.items[i];

		gb_buf_printf(&actual, "%s %s %lld", gb_oid_hex(&commit->id).text,
		              gb_oid_hex(&commit->tree).text, (long long)commit->time);
		for (uint32_t k = 0; k < commit->parent_count; k++)
			gb_buf_printf(&actual, " %s", gb_oid_hex(&commit->parents[k]->id).text);
		gb_buf_putc(&actual, '\n');
	}
	test_run(&expected,
	         "git -C r log --date-order --format='%%H %%T %%ct %%P' c400 | sed 's/ $//'");
	assert_string_equal(gb_buf_text(&actual), gb_buf_text(&expected));
	GB_RELEASE(&commits);
	GB_RELEASE(&packed);
	gb_buf_release(&stream);
	gb_buf_release(&expected);
	gb_buf_release(&actual);
	gb_repo_free(repo);
}

static void answers_equal_gits(void **state)
{
	gb_buf spelling = {0};

	(void)state;
	for (uint64_t history = 0, seed = 1; history < HISTORIES; history++) {
		const bool skewed = history % 2 == 1;
		gb_repo *repo = make_history(&seed, skewed);

		for (int question = 0; question < QUESTIONS; question++) {
			const uint32_t base = 2 + test_random(&seed, COMMITS - 1);

			gb_buf_truncate(&spelling, 0);
			gb_buf_printf(&spelling, "c%u~1..c%u", base, 1 + test_random(&seed, COMMITS));
			check_range(repo, spelling.data, question % 3 == 0, skewed);
			check_base_and_diff(repo, spelling.data);
		}
		gb_repo_free(repo);
	}
	gb_buf_release(&spelling);
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(answers_equal_gits),
	                                   scratch_test(commits_read_ahead_are_as_git_has_them),
	                                   scratch_test(many_pairs_differ_as_each_does),
	                                   scratch_test(objects_are_ranked_from_the_back_of_their_pack),
	                                   scratch_test(every_spelling_lists_what_rev_list_does)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
