/* Asking the git program, in a way that writes nothing, fetches nothing and starts nothing else. */
#include "git/internal.h"

/* Before 2.35, git takes "false" for the name of a file monitor. */
static const char *const options[] = {"--no-pager", "-c", "core.fsmonitor=", "-c",
                                      "core.hooksPath=/dev/null"};

static const char *const changes[] = {
    "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en",
    "GIT_CONFIG",          "GIT_COMMON_DIR",      "GIT_WORK_TREE"};

/* They belong to the repository that GIT_DIR or the current folder names. */
static const char *const locations[] = {"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                        "GIT_QUARANTINE_PATH",  "GIT_INDEX_FILE",
                                        "GIT_GRAFT_FILE",       "GIT_SHALLOW_FILE"};

static int append(gb_strings *out, const char *const *strings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		GB_TRY(GB_PUSH(out, strings[i]));
	return GB_OK;
}

int gb_git_ask(gb_process *process, const gb_repo *repo, const char *const *arguments,
               gb_error *err)
{
	const char *const start[] = {"git", "--git-dir",
	                             repo != NULL ? git_repository_path(repo->git) : "/dev/null"};
	gb_strings words = {0};
	gb_strings variables = {0};
	size_t count = 1;
	int rc;

	while (arguments[count] != NULL)
		count++;
	GB_STEP(append(&words, start, GB_COUNT_OF(start)));
	/* A listing of the configuration would show them, and it starts nothing anyway. */
	GB_STEP(append(&words, options, strcmp(*arguments, "config") != 0 ? GB_COUNT_OF(options) : 1));
	GB_STEP(append(&words, arguments, count + 1));
	GB_STEP(append(&variables, changes, GB_COUNT_OF(changes)));
	if (repo == NULL || !repo->from_environment)
		GB_STEP(append(&variables, locations, GB_COUNT_OF(locations)));
	for (const char *const *own = process->environment; own != NULL && *own != NULL; own++)
		GB_STEP(GB_PUSH(&variables, *own));
	GB_STEP(GB_PUSH(&variables, NULL));
	process->arguments = words.items;
	process->environment = variables.items;
	rc = gb_process_run(process, err);
	process->arguments = process->environment = NULL;
done:
	GB_RELEASE(&words);
	GB_RELEASE(&variables);
	return rc;
}

const char *gb_git_complaint(gb_process *process, const char *kind)
{
	char *line = process->errors.data != NULL ? strstr(process->errors.data, kind) : NULL;

	if (line == NULL)
		return NULL;
	line[strcspn(line, "\n")] = '\0';
	return line + strlen(kind);
}
