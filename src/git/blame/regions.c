#include "git/blame.h"

const gb_blame_region *gb_blame_newest_region(const gb_blame_regions *regions, uint32_t first,
                                              uint32_t last)
{
	const gb_blame_region *newest = NULL;
	size_t low = 0;

	for (size_t high = regions->count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (regions->items[middle].start + regions->items[middle].count <= first)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < regions->count && regions->items[low].start <= last; low++) {
		if (newest == NULL || regions->items[low].source.commit->time > newest->source.commit->time)
			newest = &regions->items[low];
	}
	return newest;
}

static int compare_regions(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_blame_region *)a)->start, ((const gb_blame_region *)b)->start);
}

static bool continues(const gb_blame_region *first, const gb_blame_region *second)
{
	return first->source.commit == second->source.commit &&
	       first->source.path == second->source.path && first->flags == second->flags &&
	       first->start + first->count == second->start &&
	       first->line + first->count == second->line;
}

void gb_blame_regions_join(gb_blame_regions *regions)
{
	size_t kept = 0;

	GB_SORT(regions, compare_regions);
	for (size_t i = 0; i < regions->count; i++) {
		if (kept > 0 && continues(&regions->items[kept - 1], &regions->items[i]))
			regions->items[kept - 1].count += regions->items[i].count;
		else
			regions->items[kept++] = regions->items[i];
	}
	regions->count = kept;
}
