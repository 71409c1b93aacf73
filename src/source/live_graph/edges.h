/* The edges of a live graph's files, made from their includes. */
#ifndef GB_SOURCE_LIVE_GRAPH_EDGES_H
#define GB_SOURCE_LIVE_GRAPH_EDGES_H

#include "source/live_graph/walks.h"

/* Set the first two, and start the rest at zero. */
typedef struct gb_edge_maker {
	gb_live_files *live;
	const gb_walker *walker; /* NULL unless conditions are evaluated */
	gb_ids included_only;    /* all that are in the graph, and maybe more */
	bool included_only_changed;
	gb_counted_includes includes;
	gb_edges new_edges;
} gb_edge_maker;

/* Remakes the edges of the dirty files, and finds which included-only files are still reached. */
int gb_edge_maker_run(gb_edge_maker *self, gb_error *err);

/* Sets `includes` to those of a loaded file. */
int gb_edge_maker_list_includes(gb_edge_maker *self, uint32_t node);
void gb_edge_maker_release(gb_edge_maker *self);

#endif
