/* Reading a command's words. Unlike getopt_long it takes no abbreviations, which a new option could
 * break. */
#ifndef GB_CLI_PARSE_H
#define GB_CLI_PARSE_H

#include "cli/command.h"

/* Fills in `accepted`, `given`, `arguments` and `separator` from NULL-terminated `words`. */
int cli_parse(cli_invocation *call, char **words, gb_error *err);

#endif
