/* What `diff` and `log` take alike. */
#ifndef GB_CLI_CHANGE_OPTIONS_H
#define GB_CLI_CHANGE_OPTIONS_H

#include "cli/arguments.h"
#include "history/timeline.h"
#include "source/sources.h"

/* --kind, --depth, --to and --all: one of a command's `options` lists. */
extern const cli_option cli_change_options[];

typedef struct cli_changes {
	cli_arguments arguments;
	gb_strings targets;
	bool directories;
	uint32_t depth;
	gb_sources *sources; /* both NULL until opened */
	gb_timeline *timeline;
} cli_changes;

/* Release `out` also after a failure. */
int cli_changes_read(cli_changes *out, cli_invocation *call, size_t most_revisions, gb_error *err);
/* `newest` is as for cli_open_sources(). */
int cli_changes_open(cli_changes *changes, cli_invocation *call, gb_commit *newest, gb_error *err);
void cli_changes_release(cli_changes *changes);

/*
 * Refuses a path that matches no file of either commit, which may be NULL, and none that the
 * timeline has met: a slip of the hand must not read as "nothing changed".
 */
int cli_changes_check_paths(const cli_changes *changes, const gb_commit *old_commit,
                            const gb_commit *new_commit, gb_error *err);

#endif
