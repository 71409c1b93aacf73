/* `graph` for a range: one picture for each revision that changed the graph. */
#ifndef GB_CLI_GRAPH_RANGE_H
#define GB_CLI_GRAPH_RANGE_H

#include "cli/graph_query.h"
#include "git/revision.h"

int cli_graph_range(cli_invocation *call, cli_graph_request *request, gb_range range,
                    gb_error *err);

#endif
