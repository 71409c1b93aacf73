/* The edges of a graph's page as a table, each with its line and its origin. */
#ifndef GB_COMMANDS_GRAPH_EDGE_TABLE_H
#define GB_COMMANDS_GRAPH_EDGE_TABLE_H

#include "commands/graph/address.h"
#include "commands/graph/output.h"
#include "history/timeline.h"

/* The origins of the result. The row of the one with index N has the id edge-N. */
int gb_write_edge_table(const gb_writer *writer, const gb_graph_result *result,
                        const gb_graph_address *here, gb_error *err);
/* The includes behind the directory edge that the address names. */
int gb_write_includes_behind(const gb_writer *writer, const gb_graph_result *result,
                             const gb_graph_address *here, gb_timeline *timeline, gb_error *err);

#endif
