/* The includes that lead to no certain file, as `graph` shows them. */
#ifndef GB_COMMANDS_GRAPH_UNRESOLVED_H
#define GB_COMMANDS_GRAPH_UNRESOLVED_H

#include "graph/subgraph.h"
#include "output/doubts.h"
#include "output/writer.h"
#include "source/live_graph/live_graph.h"

/* Drops those that do not concern the subgraph. */
void gb_unresolved_keep(gb_unresolved_list *list, const gb_subgraph *subgraph);
/* Counts those of the kept ones that make an edge of `shown`, or might. */
int gb_unresolved_count_doubts(gb_doubts *doubts, const gb_unresolved_list *list,
                               const gb_subgraph *shown);
/* A long list of candidates is cut, unless `full`. */
void gb_write_unresolved_text(const gb_writer *writer, const gb_unresolved_list *list, bool full);

#endif
