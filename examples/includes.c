/*
 * includes REPOSITORY OLD NEW FILE: what FILE includes at NEW and who wrote each #include, how the
 * dependencies changed since OLD, and which commit added most weight.
 *
 *   cc includes.c $(pkg-config --cflags --libs graphblame)
 */
#include <graphblame/graphblame.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int print_includes(gb_repository *repository, const char *revision, const char *file,
                          gb_error *err)
{
	gb_attribution *blame = NULL;
	gb_snapshot *graph = NULL;
	int rc = gb_repository_graph(&graph, repository, revision, err);

	if (rc == GB_OK)
		rc = gb_repository_blame(&blame, repository, revision, file, err);
	for (size_t i = 0; rc == GB_OK && i < gb_snapshot_edge_count(graph); i++) {
		const gb_dependency *edge = gb_snapshot_edge(graph, i);

		if (strcmp(gb_dependency_from(edge), file) == 0)
			printf("%s, written by %s\n", gb_dependency_to(edge),
			       gb_commit_author(gb_attribution_commit(blame, 0, gb_dependency_line(edge))));
	}
	gb_attribution_free(blame);
	gb_snapshot_free(graph);
	return rc;
}

static void print_counts(const char *title, const gb_changes *changes)
{
	printf("%s: %zu added, %zu removed, %zu renamed\n", title, gb_changes_added_count(changes),
	       gb_changes_removed_count(changes), gb_changes_renamed_count(changes));
}

static bool print_commit(void *context, const gb_commit *commit, const gb_changes *changes)
{
	(void)context;
	print_counts(gb_commit_subject(commit), changes);
	return true;
}

static int print_changes(gb_repository *repository, const char *from, const char *to,
                         const char *range, gb_error *err)
{
	gb_changes *changes;
	const int rc = gb_repository_diff(&changes, repository, from, to, err);

	if (rc != GB_OK)
		return rc;
	print_counts(range, changes);
	gb_changes_free(changes);
	return gb_repository_log(repository, range, false, print_commit, NULL, err);
}

/* Says since when `file` has reached `header`, if it does. */
static int print_reach(gb_repository *repository, const char *revision, const char *file,
                       const char *header, gb_error *err)
{
	gb_explanation *why;
	const int rc = gb_repository_why(&why, repository, revision, file, header, 1, err);

	if (rc == GB_OK && gb_explanation_since(why) != NULL)
		printf("%s reaches %s since: %s\n", file, header,
		       gb_commit_subject(gb_explanation_since(why)));
	gb_explanation_free(why);
	return rc;
}

static int print_heaviest(gb_repository *repository, const char *range, const char *revision,
                          const char *file, gb_error *err)
{
	gb_weight_steps *steps;
	int rc = gb_repository_drift(&steps, repository, range, err);

	if (rc == GB_OK && gb_weight_steps_change(steps, 0) > 0) {
		const gb_dependency *cause = gb_weight_steps_include(steps, 0);

		printf("%s added most: %" PRId64 " bytes\n",
		       gb_commit_subject(gb_weight_steps_commit(steps, 0)),
		       gb_weight_steps_change(steps, 0));
		if (cause != NULL)
			rc = print_reach(repository, revision, file, gb_dependency_to(cause), err);
	}
	gb_weight_steps_free(steps);
	return rc;
}

int main(int argc, char **argv)
{
	gb_repository *repository = NULL;
	gb_error err = {"usage: includes REPOSITORY OLD NEW FILE"};
	char range[512];
	const bool succeeded = argc == 5 &&
	                       snprintf(range, sizeof range, "%s..%s", argv[2], argv[3]) > 0 &&
	                       gb_repository_open(&repository, argv[1], NULL, &err) == GB_OK &&
	                       print_includes(repository, argv[3], argv[4], &err) == GB_OK &&
	                       print_changes(repository, argv[2], argv[3], range, &err) == GB_OK &&
	                       print_heaviest(repository, range, argv[3], argv[4], &err) == GB_OK;

	if (!succeeded)
		fprintf(stderr, "%s\n", err.message);
	gb_repository_free(repository);
	return succeeded ? 0 : 2;
}
