#include "draw/picture.h"

int gb_picture_add_node(uint32_t *index, gb_picture *picture, gb_picture_node node)
{
	*index = (uint32_t)picture->nodes.count;
	if (node.number == 0)
		node.number = *index + 1;
	return GB_PUSH(&picture->nodes, node);
}

void gb_picture_release(gb_picture *picture)
{
	GB_RELEASE(&picture->nodes);
	GB_RELEASE(&picture->edges);
	GB_RELEASE(&picture->clusters);
	GB_RELEASE(&picture->legend);
	gb_arena_release(&picture->strings);
	*picture = (gb_picture){0};
}
