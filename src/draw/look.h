/* The colours and shapes that a look gives to each role and mark. */
#ifndef GB_DRAW_LOOK_H
#define GB_DRAW_LOOK_H

#include "draw/layout_input.h"

/* Values of Graphviz attributes; NULL leaves the default. */
typedef struct gb_paint {
	const char *shape; /* of a box, or of an arrowhead */
	const char *style;
	const char *line;
	const char *fill;
	const char *text;
	bool small; /* only as large as its label */
} gb_paint;

bool gb_role_is_file(gb_role role);

gb_paint gb_node_paint(gb_look look, const gb_layout_node *node);
gb_paint gb_cluster_paint(gb_look look, gb_role role);
gb_paint gb_edge_paint(gb_look look, const gb_layout_edge *edge);
/* What stands before the entry's text, in character references; or NULL. */
const char *gb_legend_sample(const gb_legend_entry *entry);

#endif
