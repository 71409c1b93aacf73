/* Where the links of a command's output lead. */
#ifndef GB_CLI_FORGE_H
#define GB_CLI_FORGE_H

#include "cli/command.h"

/* Sets call->writer.links from [links] in .graphblame, or else from the remote's URL. */
int cli_load_links(cli_invocation *call, gb_error *err);

#endif
