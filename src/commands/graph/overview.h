/* For a project too large to list: its directories, and the files that matter most. */
#ifndef GB_COMMANDS_GRAPH_OVERVIEW_H
#define GB_COMMANDS_GRAPH_OVERVIEW_H

#include "graph/subgraph.h"
#include "output/writer.h"

int gb_write_graph_overview(const gb_writer *writer, const gb_subgraph *subgraph);

#endif
