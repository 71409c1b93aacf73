/* A depth-first walk along the edges of a view, with a stack of its own. Start one at {view}. */
#ifndef GB_GRAPH_WALK_H
#define GB_GRAPH_WALK_H

#include "graph/visible.h"

typedef struct gb_walk_frame {
	uint32_t node;
	uint32_t next_edge;
} gb_walk_frame;

typedef struct gb_walk {
	const gb_visible_part *view;
	GB_ARRAY(gb_walk_frame) stack;
} gb_walk;

/* The node's edges come next, shown or not. */
int gb_walk_enter(gb_walk *walk, uint32_t node);
/* NULL at the end. After it, the size of the stack is the depth of the edge's child. */
const gb_edge *gb_walk_next(gb_walk *walk);
void gb_walk_release(gb_walk *walk);

#endif
