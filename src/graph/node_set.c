#include "graph/node_set.h"

int gb_node_set_reserve(gb_node_set *set, size_t count)
{
	GB_TRY(GB_RESIZE(&set->nodes, count));
	GB_TRY(GB_RESIZE(&set->previous, count));
	return GB_RESIZE(&set->has, count);
}

void gb_node_set_clear(gb_node_set *set)
{
	for (uint32_t i = 0; i < set->count; i++)
		set->has.items[set->nodes.items[i]] = false;
	set->count = 0;
}

void gb_node_set_release(gb_node_set *set)
{
	GB_RELEASE(&set->nodes);
	GB_RELEASE(&set->previous);
	GB_RELEASE(&set->has);
	set->count = 0;
}
