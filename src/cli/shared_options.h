/* Options that several commands take. Each array is one of a command's `options` lists. */
#ifndef GB_CLI_SHARED_OPTIONS_H
#define GB_CLI_SHARED_OPTIONS_H

#include "cause/provenance.h"
#include "cli/command.h"
#include "session/doxygen_setup.h"

/* -I, -D, --exclude, --compile-commands, --doxyfile and --toolchain. */
extern const cli_option cli_source_options[];

/* Hands them to the session, if the command takes them. */
int cli_read_source_options(cli_invocation *call, gb_error *err);

/* --doxygen-version and --doxygen-dir. */
extern const cli_option cli_doxygen_options[];

/* Reads those two and --doxyfile. */
int cli_read_doxygen_request(gb_doxygen_request *out, cli_invocation *call, gb_error *err);

/* --since and --until. */
extern const cli_option cli_date_options[];

/* Gives 0 for one that is not given. */
int cli_read_dates(int64_t *since, int64_t *until, cli_invocation *call, gb_error *err);
/* Cuts a range that is followed along first parents to those dates. */
int cli_narrow_to_dates(gb_range *range, cli_invocation *call, gb_error *err);

/* --kind, --depth, --to and --all, of `diff` and `log`. */
extern const cli_option cli_change_options[];

/* Appends the patterns of --to as they are spelled, and refuses a malformed one. */
int cli_read_targets(gb_strings *out, cli_invocation *call, gb_error *err);
/* Reads --kind and --depth. */
int cli_read_kind(bool *directories, uint32_t *depth, cli_invocation *call, gb_error *err);

/* --sources-repo, --sources and --doxyfile, of a command that has all three. */
#define CLI_SOURCES_REPO_OPTION                                                                    \
	{                                                                                              \
		"sources-repo", 0, "DIR", "the sources are in this other repository", NULL                 \
	}
int cli_read_cause_options(gb_cause_options *out, cli_invocation *call, gb_error *err);

#endif
