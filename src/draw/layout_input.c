#include "draw/layout_input.h"

int gb_layout_add_node(uint32_t *index, gb_layout_input *picture, gb_layout_node node)
{
	*index = (uint32_t)picture->nodes.count;
	if (node.number == 0)
		node.number = *index + 1;
	return GB_PUSH(&picture->nodes, node);
}

int gb_layout_add_edge(gb_layout_input *picture, uint32_t tail, uint32_t head, const gb_edge *edge)
{
	gb_layout_edge arrow = {.tail = tail, .head = head, .edge = edge};

	if (edge->count > 0)
		GB_TRY(GB_ALLOCATED(arrow.count = gb_arena_printf(&picture->strings, "%u", edge->count)));
	return GB_PUSH(&picture->edges, arrow);
}

void gb_layout_release(gb_layout_input *picture)
{
	GB_RELEASE(&picture->nodes);
	GB_RELEASE(&picture->edges);
	GB_RELEASE(&picture->clusters);
	GB_RELEASE(&picture->legend);
	gb_arena_release(&picture->strings);
	*picture = (gb_layout_input){0};
}
