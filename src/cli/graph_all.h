/* `graph --all`. */
#ifndef GB_CLI_GRAPH_ALL_H
#define GB_CLI_GRAPH_ALL_H

#include "cli/command.h"

extern const cli_option cli_graph_all_options[];

int cli_graph_all(cli_invocation *call, gb_error *err);

#endif
