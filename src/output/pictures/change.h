/* Pictures of a change, with additions and removals in one layout. */
#ifndef GB_OUTPUT_PICTURES_CHANGE_H
#define GB_OUTPUT_PICTURES_CHANGE_H

#include "draw/layout_input.h"
#include "graph/overlay.h"
#include "output/writer.h"

typedef struct gb_change_picture {
	const char *title;
	const gb_graph *old_graph;
	const gb_graph *new_graph;
	const gb_graph_diff *diff; /* its lists may be filtered, and their edges credited */
	uint32_t max_nodes;        /* 0 for the default */
} gb_change_picture;

/* An SVG of just the changed edges, their ends, and the edges that stay between those. */
int gb_write_change_picture(const gb_writer *writer, const gb_change_picture *request,
                            gb_error *err);

/*
 * Gives marks, tooltips and a legend to a picture that was made from `overlay`, which is the
 * change's overlay or a part of it.
 */
int gb_layout_mark_change(gb_layout_input *picture, const gb_graph *overlay,
                          const gb_graph_pair *change, const gb_writer *writer, gb_error *err);

#endif
