/* The options of every command that reads sources. */
#ifndef GB_CLI_SOURCE_OPTIONS_H
#define GB_CLI_SOURCE_OPTIONS_H

#include "cli/arguments.h"
#include "cli/command.h"
#include "history/timeline.h"
#include "session/doxygen_setup.h"
#include "source/sources.h"

/* -I, -D, --exclude, --compile-commands and --doxyfile: one of a command's `options` lists. */
extern const cli_option cli_source_options[];

/*
 * The sources as those options and .graphblame describe them; the caller frees them. `commit` is
 * the newest revision that the command looks at: a Doxyfile is read from it, and paths are checked
 * against it.
 */
int cli_open_sources(gb_sources **out, cli_invocation *call, gb_commit *commit, gb_error *err);

/* The same short of --doxyfile, for a command that adds to the options. The caller releases them.
 */
int cli_read_source_options(gb_source_options *out, cli_invocation *call, gb_commit *commit,
                            gb_error *err);

/* Entries for a list of options. */
#define CLI_DOXYGEN_VERSION_OPTION                                                                 \
	{                                                                                              \
		"doxygen-version", 0, "VERSION", "follow this Doxygen's rules, names and look",            \
		    GB_KEY_DOXYGEN_VERSION                                                                 \
	}
#define CLI_DOXYGEN_DIR_OPTION                                                                     \
	{                                                                                              \
		"doxygen-dir", 0, "DIR", "the folder that Doxygen is run in, if the guess is wrong",       \
		    GB_KEY_DOXYGEN_DIRECTORY                                                               \
	}

/* Reads those two and --doxyfile. */
int cli_read_doxygen_request(gb_doxygen_request *out, cli_invocation *call, gb_error *err);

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
