/* The public API, through the shared library and its headers alone. */
#include "support/harness.h"

#include <graphblame/graphblame.h>
#include <string.h>

static gb_repository *open_project(void)
{
	gb_repository *repository;
	gb_error err;

	test_run(
	    NULL,
	    "git init -q . && printf '#include <a>\\n#if X\\n#include \"b.h\"\\n#endif\\n' >old.c && "
	    "echo '#include <skipped>' >skipped.c && printf 'x\\0y' >b.h && "
	    "printf '[sources]\\nexclude = skipped.c\\n' >.graphblame && git add -A && "
	    "git commit -q -m First --date='@1700000000 +0100' && git mv old.c new.c && "
	    "git commit -q -m Move && sed -i '1i #include <c>' new.c && "
	    "git commit -q -a -m Second --author='Bo <bo@example.org>'");
	assert_ok(gb_repository_open(&repository, ".", NULL, &err), &err);
	gb_repository_set_jobs(repository, 2);
	return repository;
}

static void failures_have_a_code_and_a_message(void **state)
{
	gb_repository *repository;
	gb_attribution *blame;
	gb_error err;

	(void)state;
	assert_int_equal(gb_repository_open(&repository, "absent", NULL, &err), GB_ENOTFOUND);
	assert_null(repository);
	repository = open_project();
	assert_int_equal(gb_repository_blame(&blame, repository, NULL, "old.c", &err), GB_ENOTFOUND);
	assert_null(blame);
	assert_non_null(strstr(err.message, "old.c"));
	gb_repository_free(repository);
}

static void blame_gives_each_lines_commit_and_origin(void **state)
{
	gb_repository *repository = open_project();
	char id[GB_COMMIT_ID_SIZE];
	gb_buf first_id = {0};
	const gb_commit *first;
	gb_attribution *blame;
	gb_error err;

	(void)state;
	assert_ok(gb_repository_blame(&blame, repository, NULL, "new.c", &err), &err);
	assert_int_equal(gb_attribution_file_count(blame), 1);
	assert_string_equal(gb_attribution_path(blame, 0), "new.c");
	assert_int_equal(gb_attribution_line_count(blame, 0), 5);
	assert_string_equal(gb_commit_email(gb_attribution_commit(blame, 0, 1)), "bo@example.org");
	assert_string_equal(gb_attribution_origin_path(blame, 0, 4), "old.c");
	assert_int_equal(gb_attribution_origin_line(blame, 0, 4), 3);
	assert_null(gb_attribution_commit(blame, 0, 6));
	first = gb_attribution_commit(blame, 0, 2);
	test_run(&first_id, "git rev-parse HEAD~2 | tr -d '\\n'");
	assert_string_equal(gb_commit_id(id, first), first_id.data);
	assert_int_equal(gb_commit_time(first), 1700000000);
	assert_false(gb_commit_is_boundary(first));
	gb_buf_release(&first_id);
	gb_attribution_free(blame);
	gb_repository_free(repository);
}

static void keep_warning(void *context, const char *message)
{
	gb_buf_puts(context, message);
}

static void a_graph_follows_the_config_and_marks_what_is_unknown(void **state)
{
	gb_repository *repository = open_project();
	gb_buf warnings = {0};
	gb_snapshot *graph;
	gb_error err;

	(void)state;
	gb_repository_on_warning(repository, keep_warning, &warnings);
	assert_ok(gb_repository_graph(&graph, repository, "HEAD~2", &err), &err);
	assert_int_equal(gb_snapshot_node_count(graph), 3);
	assert_true(gb_snapshot_node_is_external(graph, 0));
	assert_string_equal(gb_snapshot_node_name(graph, 1), "b.h");
	assert_true(gb_snapshot_node_is_unknown(graph, 1));
	assert_non_null(strstr(gb_buf_text(&warnings), "b.h"));
	assert_int_equal(gb_snapshot_edge_count(graph), 2);
	assert_int_equal(gb_dependency_line(gb_snapshot_edge(graph, 1)), 3);
	assert_true(gb_dependency_is_conditional(gb_snapshot_edge(graph, 1)));
	assert_false(gb_dependency_is_guessed(gb_snapshot_edge(graph, 1)));
	assert_string_equal(gb_dependency_relation(gb_snapshot_edge(graph, 1)), "include");
	assert_null(gb_snapshot_edge(graph, 2));
	gb_buf_release(&warnings);
	gb_snapshot_free(graph);
	gb_repository_free(repository);
}

static bool stop_at_a_rename(void *context, const gb_commit *commit, const gb_changes *changes)
{
	gb_buf_printf(context, "%s;", gb_commit_subject(commit));
	return gb_changes_renamed_count(changes) == 0;
}

static void diff_credits_edges_and_the_log_stops_when_asked(void **state)
{
	gb_repository *repository = open_project();
	gb_buf subjects = {0};
	gb_changes *changes;
	gb_error err;

	(void)state;
	assert_ok(gb_repository_diff(&changes, repository, "HEAD~2", NULL, &err), &err);
	assert_int_equal(gb_changes_added_count(changes), 1);
	assert_string_equal(gb_dependency_to(gb_changes_added(changes, 0)), "<c>");
	assert_string_equal(gb_commit_author(gb_dependency_commit(gb_changes_added(changes, 0))), "Bo");
	assert_null(gb_changes_removed(changes, 0));
	assert_string_equal(gb_changes_renamed_from(changes, 0), "old.c");
	assert_string_equal(gb_changes_renamed_to(changes, 0), "new.c");
	assert_ok(gb_repository_log(repository, NULL, false, stop_at_a_rename, &subjects, &err), &err);
	assert_string_equal(subjects.data, "Second;Move;");
	gb_buf_release(&subjects);
	gb_changes_free(changes);
	gb_repository_free(repository);
}

static void the_given_path_is_opened_whatever_the_environment_names(void **state)
{
	gb_repository *repository;
	gb_snapshot *graph;
	gb_error err;
	int rc;

	(void)state;
	gb_repository_free(open_project());
	test_run(NULL, "git init -q other");
	setenv("GIT_DIR", "other/.git", 1);
	setenv("GIT_WORK_TREE", "other", 1);
	rc = gb_repository_open(&repository, ".", NULL, &err);
	unsetenv("GIT_DIR");
	unsetenv("GIT_WORK_TREE");
	assert_ok(rc, &err);
	assert_ok(gb_repository_graph(&graph, repository, NULL, &err), &err);
	/* With the other working tree, skipped.c would not be excluded. */
	assert_int_equal(gb_snapshot_edge_count(graph), 3);
	gb_snapshot_free(graph);
	gb_repository_free(repository);
}

static bool list_subject(void *context, const gb_commit *commit, const gb_changes *changes)
{
	(void)changes;
	gb_buf_printf(context, "%s\n", gb_commit_subject(commit));
	return true;
}

static void the_log_reads_ranges_as_git_does(void **state)
{
	static const char *const ranges[] = {"HEAD^!",       "HEAD^@",     "HEAD^-", "HEAD^-2",
	                                     "HEAD^...side", "side..HEAD", "HEAD"};
	gb_repository *repository;
	gb_buf expected = {0};
	gb_buf actual = {0};
	gb_error err;

	(void)state;
	test_run(NULL, "add() { echo \"#include <$1>\" >$1.c && git add -A && "
	               "GIT_COMMITTER_DATE=\"@170000000$1 +0000\" git commit -q -m $1; }; "
	               "git init -q -b main . && add 1 && git switch -qc side && add 2 && add 3 && "
	               "git switch -q main && add 4 && git merge -q --no-commit side 2>&1 && add 5");
	assert_ok(gb_repository_open(&repository, ".", NULL, &err), &err);
	for (size_t i = 0; i < GB_COUNT_OF(ranges); i++) {
		gb_buf_truncate(&actual, 0);
		test_run(&expected, "git log --date-order --format=%%s '%s'", ranges[i]);
		assert_ok(gb_repository_log(repository, ranges[i], false, list_subject, &actual, &err),
		          &err);
		assert_string_equal(gb_buf_text(&actual), gb_buf_text(&expected));
	}
	gb_buf_release(&expected);
	gb_buf_release(&actual);
	gb_repository_free(repository);
}

static void each_revision_has_its_doxyfile_and_results_outlast_later_calls(void **state)
{
	gb_repository *repository;
	gb_changes *changes;
	gb_snapshot *graph;
	gb_error err;

	(void)state;
	test_run(NULL,
	         "git init -q . && printf '[sources]\\ndoxyfile = Doxyfile\\n' >.graphblame && "
	         "printf '#if X\\n#include <x>\\n#endif\\n' >a.c && echo 'PREDEFINED = Y' >Doxyfile && "
	         "git add -A && git commit -q -m First && echo 'PREDEFINED = X' >Doxyfile && "
	         "echo '#include <b>' >>a.c && git commit -q -a -m Second");
	assert_ok(gb_repository_open(&repository, ".", NULL, &err), &err);
	assert_ok(gb_repository_diff(&changes, repository, "HEAD~", NULL, &err), &err);
	assert_ok(gb_repository_graph(&graph, repository, "HEAD~", &err), &err);
	assert_int_equal(gb_snapshot_edge_count(graph), 0);
	gb_snapshot_free(graph);
	assert_int_equal(gb_repository_graph(&graph, repository, "absent", &err), GB_ENOTFOUND);
	assert_ok(gb_repository_graph(&graph, repository, NULL, &err), &err);
	assert_int_equal(gb_snapshot_edge_count(graph), 2);
	assert_string_equal(gb_dependency_to(gb_changes_added(changes, 0)), "<b>");
	gb_snapshot_free(graph);
	gb_changes_free(changes);
	gb_repository_free(repository);
}

static void a_guessed_edge_says_so(void **state)
{
	gb_repository *repository;
	gb_snapshot *graph;
	gb_error err;

	(void)state;
	test_run(NULL,
	         "git init -q . && mkdir -p app lib aaa/old && touch lib/conf.h aaa/old/conf.h && "
	         "echo '#include \"conf.h\"' >app/a.c && git add -A && git commit -q -m First");
	assert_ok(gb_repository_open(&repository, ".", NULL, &err), &err);
	assert_ok(gb_repository_graph(&graph, repository, NULL, &err), &err);
	assert_string_equal(gb_dependency_to(gb_snapshot_edge(graph, 0)), "lib/conf.h");
	assert_true(gb_dependency_is_guessed(gb_snapshot_edge(graph, 0)));
	gb_snapshot_free(graph);
	gb_repository_free(repository);
}

static void why_describes_its_commits_and_refuses_what_it_cannot_answer(void **state)
{
	gb_repository *repository = open_project();
	char header[] = "<c>";
	gb_explanation *why;
	gb_error err;

	(void)state;
	assert_int_equal(gb_repository_why(&why, repository, NULL, "old.c", "<c>", 1, &err),
	                 GB_ENOTFOUND);
	assert_null(why);
	assert_int_equal(gb_repository_why(&why, repository, NULL, "new.c", "<c>", 0, &err),
	                 GB_EINVALID);
	assert_ok(gb_repository_why(&why, repository, NULL, "new.c", header, 1, &err), &err);
	header[1] = 'x';
	assert_string_equal(gb_explanation_to(why), "<c>");
	/* The unreadable b.h may have led there before. */
	assert_null(gb_explanation_since(why));
	assert_string_equal(
	    gb_commit_author(gb_dependency_commit(gb_explanation_route_edge(why, 0, 0))), "Bo");
	assert_null(gb_explanation_route_edge(why, 0, 1));
	assert_null(gb_explanation_route_edge(why, 1, 0));
	assert_null(gb_explanation_cut(why, 1));
	gb_explanation_free(why);
	assert_ok(gb_repository_why(&why, repository, NULL, "new.c", "<a>", 1, &err), &err);
	assert_string_equal(gb_commit_subject(gb_explanation_since(why)), "First");
	gb_explanation_free(why);
	assert_ok(gb_repository_why(&why, repository, "HEAD~", "new.c", "<c>", 1, &err), &err);
	assert_int_equal(gb_explanation_route_count(why), 0);
	assert_null(gb_explanation_since(why));
	assert_int_equal(gb_explanation_unfollowed_count(why), 1);
	gb_explanation_free(why);
	gb_repository_free(repository);
}

static void weights_come_between_other_calls_and_outlast_a_failure(void **state)
{
	gb_repository *repository = open_project();
	gb_weighing *weighing;
	gb_weight_steps *steps;
	gb_weight_steps *none;
	gb_changes *changes;
	gb_error err;

	(void)state;
	test_run(NULL, "echo 'int four;' >c.h && echo '#include \"c.h\"' >>new.c && git add -A && "
	               "git commit -q -m Third");
	assert_ok(gb_repository_diff(&changes, repository, "HEAD~", NULL, &err), &err);
	assert_ok(gb_repository_weigh(&weighing, repository, NULL, &err), &err);
	assert_ok(gb_repository_drift(&steps, repository, NULL, &err), &err);
	assert_int_equal(gb_repository_drift(&none, repository, "absent", &err), GB_ENOTFOUND);
	assert_null(none);
	assert_int_equal(gb_weighing_node_weight(weighing, 3), strlen("intfour;"));
	assert_int_equal(gb_weighing_node_weight(weighing, 4), gb_weighing_total(weighing));
	assert_int_equal(gb_weighing_node_weight(weighing, 5), 0);
	/* <a>, <c>, b.h, c.h and new.c */
	for (size_t node = 0; node < 6; node++) {
		assert_int_equal(gb_weighing_node_is_weighed(weighing, node), node == 3 || node == 4);
		assert_int_equal(gb_weighing_node_is_unit(weighing, node), node == 4);
	}
	assert_int_equal(gb_weighing_edge_weight(weighing, 4), 0);
	assert_null(gb_weighing_unweighed(weighing, 2));
	assert_string_equal(gb_commit_subject(gb_weight_steps_commit(steps, 0)), "Third");
	assert_string_equal(gb_dependency_to(gb_weight_steps_include(steps, 0)), "c.h");
	assert_null(gb_weight_steps_commit(steps, 1));
	assert_null(gb_weight_steps_include(steps, 1));
	assert_string_equal(gb_dependency_to(gb_changes_added(changes, 0)), "c.h");
	gb_changes_free(changes);
	gb_weight_steps_free(steps);
	gb_weighing_free(weighing);
	gb_repository_free(repository);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    scratch_test(failures_have_a_code_and_a_message),
	    scratch_test(blame_gives_each_lines_commit_and_origin),
	    scratch_test(a_graph_follows_the_config_and_marks_what_is_unknown),
	    scratch_test(a_guessed_edge_says_so),
	    scratch_test(diff_credits_edges_and_the_log_stops_when_asked),
	    scratch_test(the_given_path_is_opened_whatever_the_environment_names),
	    scratch_test(the_log_reads_ranges_as_git_does),
	    scratch_test(why_describes_its_commits_and_refuses_what_it_cannot_answer),
	    scratch_test(weights_come_between_other_calls_and_outlast_a_failure),
	    scratch_test(each_revision_has_its_doxyfile_and_results_outlast_later_calls)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
