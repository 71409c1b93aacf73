/* Revisions and paths on the command line, told apart as git does. */
#ifndef GB_CLI_ARGUMENTS_H
#define GB_CLI_ARGUMENTS_H

#include "cli/command.h"
#include "util/pathspec.h"

typedef struct cli_arguments {
	const char *revisions[2]; /* as spelled, ranges too; NULL if left out */
	size_t revision_count;
	gb_pathspec paths; /* from the repository's root; `:!x` goes to `exclude` */
} cli_arguments;

/*
 * What stands before `--` are revisions, `most_revisions` at most. Without `--`, the leading
 * arguments that resolve are. The caller releases `paths`.
 */
int cli_split_arguments(cli_arguments *out, cli_invocation *call, size_t most_revisions,
                        gb_error *err);

/*
 * Turns a path as the user gave it (from the current folder, absolute, or `:/` from the root)
 * into a repository path, which lives as long as the invocation.
 */
int cli_repository_path(const char **out, cli_invocation *call, const char *given, gb_error *err);

/*
 * Like cli_values() for an option that names repository paths or patterns: the command line's are
 * seen from the current folder, the config's from the root.
 */
int cli_path_values(gb_strings *out, cli_invocation *call, const char *name, gb_error *err);

#endif
