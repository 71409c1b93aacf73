/* Revisions and paths on the command line, told apart as git does. */
#ifndef GB_CLI_ARGUMENTS_H
#define GB_CLI_ARGUMENTS_H

#include "cli/command.h"
#include "session/paths.h"

/*
 * Sets the invocation's revisions, as the command takes them, and its paths. What stands before
 * `--` are revisions. Without `--`, the leading arguments that resolve are.
 */
int cli_read_arguments(cli_invocation *call, gb_error *err);
/*
 * If the sources are read as classes, that leaves the paths to this, which makes qualified names of
 * them and of the `targets`, unless those are NULL. See gb_session_class().
 */
int cli_read_classes(cli_invocation *call, gb_strings *targets, gb_timeline *timeline,
                     gb_range range, bool searches_history, gb_error *err);
/* The same for a command whose arguments are all revisions. */
int cli_read_revisions(cli_invocation *call, gb_error *err);
/* Refuses the revision if --worktree is given. */
int cli_refuse_beside_worktree(const cli_invocation *call, const char *revision, gb_error *err);
/* Refuses a range. */
int cli_require_single(const cli_revision *revision, gb_error *err);

/* The commit that an option names, or NULL. */
int cli_revision_value(gb_commit **out, cli_invocation *call, const char *name, gb_error *err);
/* The repository path that an option names, or NULL. */
int cli_path_value(const char **out, cli_invocation *call, const char *name, gb_error *err);
/* Appends patterns. The command line's start at the current folder, the config's at the root. */
int cli_pattern_values(gb_pathspec *out, cli_invocation *call, const char *name, gb_error *err);

#endif
