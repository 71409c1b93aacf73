/*
 * Prints what the C API credits in the current repository, a line of JSON for each set of changes.
 * The generator's names need no escaping.
 *
 *   agreement_api diff OLD NEW
 *   agreement_api log RANGE all|first-parent
 */
#include <graphblame/graphblame.h>

#include <stdio.h>
#include <string.h>

static void print_commit(const gb_commit *commit)
{
	char id[GB_COMMIT_ID_SIZE];

	if (commit != NULL)
		printf("\"commit\": \"%s\"", gb_commit_id(id, commit));
	else
		printf("\"commit\": null");
}

static void print_edge(size_t index, const char *from, const char *to, const gb_commit *commit)
{
	printf("%s{\"from\": \"%s\", \"to\": \"%s\", ", index > 0 ? ", " : "", from, to);
	print_commit(commit);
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
	print_commit(commit);
	printf("}\n");
	return true;
}

int main(int argc, char **argv)
{
	gb_repository *repository = NULL;
	gb_changes *changes = NULL;
	gb_error err;
	int rc;

	if (argc != 4) {
		fputs("usage: agreement_api diff OLD NEW | log RANGE all|first-parent\n", stderr);
		return 2;
	}
	rc = gb_repository_open(&repository, ".", NULL, &err);
	if (rc == GB_OK && strcmp(argv[1], "diff") == 0)
		rc = gb_repository_diff(&changes, repository, argv[2], argv[3], &err);
	else if (rc == GB_OK)
		rc = gb_repository_log(repository, argv[2], strcmp(argv[3], "first-parent") == 0,
		                       print_changes, NULL, &err);
	if (changes != NULL)
		print_changes(NULL, NULL, changes);
	if (rc != GB_OK)
		fprintf(stderr, "%s\n", err.message);
	gb_changes_free(changes);
	gb_repository_free(repository);
	return rc == GB_OK ? 0 : 2;
}
