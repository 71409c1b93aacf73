/* `graph` for one revision. */
#ifndef GB_CLI_GRAPH_ONE_H
#define GB_CLI_GRAPH_ONE_H

#include "cli/graph_query.h"

int cli_graph_one(cli_invocation *call, cli_graph_request *request, gb_commit *commit,
                  gb_error *err);

#endif
