#include "graph/walk.h"

int gb_walk_enter(gb_walk *walk, uint32_t node)
{
	return GB_PUSH(&walk->stack, (gb_walk_frame){.node = node});
}

const gb_edge *gb_walk_next(gb_walk *walk)
{
	for (; walk->stack.count > 0; walk->stack.count--) {
		gb_walk_frame *top = &walk->stack.items[walk->stack.count - 1];

		if (top->next_edge < gb_visible_degree(walk->view, top->node))
			return gb_visible_edge(walk->view, top->node, top->next_edge++);
	}
	return NULL;
}

void gb_walk_release(gb_walk *walk)
{
	GB_RELEASE(&walk->stack);
}
