/* The help, written from the commands' own data. */
#ifndef GB_CLI_HELP_H
#define GB_CLI_HELP_H

#include "cli/command.h"

#define CLI_TAGLINE "blame for dependency graphs"
#define CLI_GLOBAL_USAGE "[-C DIR] [--no-pager] COMMAND ..."
#define CLI_INTRODUCTION                                                                           \
	"Revisions, ranges and paths are spelled as in git, and REV is HEAD when left out. -C DIR "    \
	"runs as if started in DIR. Defaults for options can stand in .graphblame at the "             \
	"repository's root. The exit status is 0 when done, 1 for findings (check, verify, "           \
	"--exit-code) and 2 for any error."

/* "-o, --output FILE" */
void cli_put_option_spelling(gb_buf *out, const cli_option *option);

int cli_find_command(const cli_command **out, const cli_invocation *call, const char *name,
                     gb_error *err);

void cli_write_overview(const cli_invocation *call);
int cli_write_command_help(cli_invocation *call, const cli_command *command);

#endif
