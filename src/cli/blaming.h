/* What `blame` and `annotate` share: their arguments, and the way from those to an attribution. */
#ifndef GB_CLI_BLAMING_H
#define GB_CLI_BLAMING_H

#include "cli/command.h"
#include "commands/blame/authorship.h"

/* git's options for blame, and those that say where to look for causes. */
extern const cli_option cli_blame_options[];
extern const cli_option cli_blame_cause_options[];

/* Reads the files that [REV] [--] PATH... name. Release `out` also after a failure. */
int cli_open_blame(gb_authorship *out, cli_invocation *call, gb_error *err);

/* Meanings come with their causes. */
typedef enum cli_blame_depth {
	CLI_BLAME_LINES,
	CLI_BLAME_MEANINGS,
	CLI_BLAME_BOTH
} cli_blame_depth;

int cli_blame(gb_authorship *blame, cli_blame_depth depth, cli_invocation *call, gb_error *err);

#endif
