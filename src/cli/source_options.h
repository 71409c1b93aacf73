/* The options of every command that reads sources. */
#ifndef GB_CLI_SOURCE_OPTIONS_H
#define GB_CLI_SOURCE_OPTIONS_H

#include "cli/command.h"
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

#endif
