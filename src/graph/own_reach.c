#include "graph/own_reach.h"

bool gb_own_reach_has(const gb_ids *reach, uint32_t node)
{
	size_t at;

	GB_BISECT(at, reach->count, reach->items[at] < node);
	return at < reach->count && reach->items[at] == node;
}

uint64_t gb_own_reach_mask(const gb_ids *reach, const uint32_t *nodes, uint64_t possible)
{
	uint64_t mask = 0;

	for (; possible != 0; possible &= possible - 1) {
		if (gb_own_reach_has(reach, nodes[__builtin_ctzll(possible)]))
			mask |= possible & -possible;
	}
	return mask;
}

int gb_own_reach_update(gb_ids *reach, gb_ids *lost, gb_ids *gained, gb_node_set *found)
{
	size_t kept = 0;

	lost->count = gained->count = 0;
	for (size_t i = 0; i < reach->count; i++) {
		const uint32_t node = reach->items[i];

		if (found->has.items[node])
			reach->items[kept++] = node;
		else
			GB_TRY(GB_PUSH(lost, node));
		found->has.items[node] = false;
	}
	for (uint32_t i = 0; kept + gained->count < found->count; i++) {
		if (found->has.items[found->nodes.items[i]])
			GB_TRY(GB_PUSH(gained, found->nodes.items[i]));
	}
	GB_SORT(gained, gb_compare_ids);
	GB_TRY(GB_RESIZE(reach, found->count));
	for (size_t left = gained->count; left > 0;) {
		const size_t place = kept + left - 1;

		if (kept > 0 && reach->items[kept - 1] > gained->items[left - 1])
			reach->items[place] = reach->items[--kept];
		else
			reach->items[place] = gained->items[--left];
	}
	return GB_OK;
}
