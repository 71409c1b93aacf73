/* Which keys .graphblame may have. [rule] and [exception] sections are left to the rules. */
#ifndef GB_CLI_CONFIG_KEYS_H
#define GB_CLI_CONFIG_KEYS_H

#include "cli/command.h"

/*
 * Fails on a value that its option does not allow. A key that no command knows is a warning or,
 * for a command with `strict_config`, an error.
 */
int cli_check_config(const cli_invocation *call, gb_error *err);

#endif
