/*
 * Prints what the C API credits in the current repository, a line of JSON for each answer.
 * The generator's names need no escaping.
 *
 *   agreement_api diff OLD NEW
 *   agreement_api log RANGE all|first-parent
 *   agreement_api why FROM TO
 *   agreement_api weights REV RANGE
 */
#include <graphblame/graphblame.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_commit(const char *key, const gb_commit *commit)
{
	char id[GB_COMMIT_ID_SIZE];

	if (commit != NULL)
		printf("\"%s\": \"%s\"", key, gb_commit_id(id, commit));
	else
		printf("\"%s\": null", key);
}

static void print_edge(size_t index, const char *from, const char *to, const gb_commit *commit)
{
	printf("%s{\"from\": \"%s\", \"to\": \"%s\", ", index > 0 ? ", " : "", from, to);
	print_commit("commit", commit);
	printf("}");
}

static void print_dependency(size_t index, const gb_dependency *edge)
{
	print_edge(index, gb_dependency_from(edge), gb_dependency_to(edge), gb_dependency_commit(edge));
}

static bool print_changes(void *context, const gb_commit *commit, const gb_changes *changes)
{
	(void)context;
	printf("{\"added\": [");
	for (size_t i = 0; i < gb_changes_added_count(changes); i++)
		print_dependency(i, gb_changes_added(changes, i));
	printf("], \"removed\": [");
	for (size_t i = 0; i < gb_changes_removed_count(changes); i++)
		print_dependency(i, gb_changes_removed(changes, i));
	printf("], \"renamed\": [");
	for (size_t i = 0; i < gb_changes_renamed_count(changes); i++)
		print_edge(i, gb_changes_renamed_from(changes, i), gb_changes_renamed_to(changes, i), NULL);
	printf("], ");
	print_commit("commit", commit);
	printf("}\n");
	return true;
}

static int print_diff(gb_repository *repository, const char *from, const char *to, gb_error *err)
{
	gb_changes *changes;
	const int rc = gb_repository_diff(&changes, repository, from, to, err);

	if (rc == GB_OK)
		print_changes(NULL, NULL, changes);
	gb_changes_free(changes);
	return rc;
}

static int print_log(gb_repository *repository, const char *range, const char *walk, gb_error *err)
{
	return gb_repository_log(repository, range, strcmp(walk, "first-parent") == 0, print_changes,
	                         NULL, err);
}

static int print_why(gb_repository *repository, const char *from, const char *to, gb_error *err)
{
	gb_explanation *why;
	const int rc = gb_repository_why(&why, repository, NULL, from, to, 3, err);

	if (rc != GB_OK)
		return rc;
	printf("{\"from\": \"%s\", \"to\": \"%s\", \"routes\": [", gb_explanation_from(why),
	       gb_explanation_to(why));
	for (size_t route = 0; route < gb_explanation_route_count(why); route++) {
		printf("%s[", route > 0 ? ", " : "");
		for (size_t i = 0; i < gb_explanation_route_length(why, route); i++)
			print_dependency(i, gb_explanation_route_edge(why, route, i));
		printf("]");
	}
	printf("], \"cut\": [");
	for (size_t i = 0; i < gb_explanation_cut_count(why); i++)
		print_dependency(i, gb_explanation_cut(why, i));
	printf("], \"more_routes\": %s, \"unfollowed\": %zu, ",
	       gb_explanation_has_more_routes(why) ? "true" : "false",
	       gb_explanation_unfollowed_count(why));
	print_commit("since", gb_explanation_since(why));
	printf(", ");
	print_commit("completed_by", gb_explanation_completed_by(why));
	printf("}\n");
	gb_explanation_free(why);
	return GB_OK;
}

static void print_weighing(const gb_weighing *weighing)
{
	const gb_snapshot *graph = gb_weighing_graph(weighing);

	printf("\"total\": %" PRIu64 ", \"toolchain\": \"%s\", \"units\": [",
	       gb_weighing_total(weighing), gb_weighing_toolchain(weighing));
	for (size_t node = 0, units = 0; node < gb_snapshot_node_count(graph); node++) {
		if (gb_weighing_node_is_unit(weighing, node))
			printf("%s{\"file\": \"%s\", \"weight\": %" PRIu64 "}", units++ > 0 ? ", " : "",
			       gb_snapshot_node_name(graph, node), gb_weighing_node_weight(weighing, node));
	}
	printf("], \"edges\": [");
	for (size_t i = 0; i < gb_snapshot_edge_count(graph); i++)
		printf("%s{\"from\": \"%s\", \"to\": \"%s\", \"weight\": %" PRIu64 "}", i > 0 ? ", " : "",
		       gb_dependency_from(gb_snapshot_edge(graph, i)),
		       gb_dependency_to(gb_snapshot_edge(graph, i)), gb_weighing_edge_weight(weighing, i));
	printf("], \"unweighed\": [");
	for (size_t i = 0; i < gb_weighing_unweighed_count(weighing); i++)
		printf("%s\"%s\"", i > 0 ? ", " : "", gb_weighing_unweighed(weighing, i));
	printf("]");
}

static void print_step(const gb_weight_steps *steps, size_t i)
{
	printf("%s{\"weight\": %" PRId64 ", \"total\": %" PRIu64 ", \"existing\": %" PRId64 ", ",
	       i > 0 ? ", " : "", gb_weight_steps_change(steps, i), gb_weight_steps_total(steps, i),
	       gb_weight_steps_existing(steps, i));
	if (gb_weight_steps_edited(steps, i) != NULL)
		printf("\"edited\": \"%s\", ", gb_weight_steps_edited(steps, i));
	if (gb_weight_steps_include(steps, i) != NULL) {
		printf("\"include\": ");
		print_dependency(0, gb_weight_steps_include(steps, i));
		printf(", ");
	}
	print_commit("commit", gb_weight_steps_commit(steps, i));
	printf("}");
}

static int print_weights(gb_repository *repository, const char *revision, const char *range,
                         gb_error *err)
{
	gb_weight_steps *steps = NULL;
	gb_weighing *weighing;
	int rc = gb_repository_weigh(&weighing, repository, revision, err);

	if (rc == GB_OK)
		rc = gb_repository_drift(&steps, repository, range, err);
	if (rc == GB_OK) {
		printf("{");
		print_weighing(weighing);
		printf(", \"steps\": [");
		for (size_t i = 0; i < gb_weight_steps_count(steps); i++)
			print_step(steps, i);
		printf("]}\n");
	}
	gb_weight_steps_free(steps);
	gb_weighing_free(weighing);
	return rc;
}

static const struct {
	const char *name;
	int (*print)(gb_repository *repository, const char *first, const char *second, gb_error *err);
} questions[] = {
    {"diff", print_diff}, {"log", print_log}, {"why", print_why}, {"weights", print_weights}};

int main(int argc, char **argv)
{
	gb_repository *repository = NULL;
	gb_error err = {"usage: agreement_api diff|log|why|weights FIRST SECOND"};
	int rc = GB_EINVALID;

	for (size_t i = 0; argc == 4 && i < sizeof questions / sizeof *questions; i++) {
		if (strcmp(argv[1], questions[i].name) == 0 &&
		    gb_repository_open(&repository, ".", NULL, &err) == GB_OK)
			rc = questions[i].print(repository, argv[2], argv[3], &err);
	}
	if (rc != GB_OK)
		fprintf(stderr, "%s\n", err.message);
	gb_repository_free(repository);
	return rc == GB_OK ? 0 : 2;
}
