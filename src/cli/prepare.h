/* What happens between parsing and running: the repository, the config, the format and colour. */
#ifndef GB_CLI_PREPARE_H
#define GB_CLI_PREPARE_H

#include "cli/command.h"

int cli_prepare(cli_invocation *call, gb_error *err);

/* An unknown key is a warning, unless the command is strict. [rule] sections are left to `check`.
 */
int cli_check_config(cli_invocation *call, gb_error *err);

#endif
