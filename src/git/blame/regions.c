#include "git/blame.h"

static int compare_line_with_region(const void *key, const void *item)
{
	const uint32_t line = *(const uint32_t *)key;
	const gb_blame_region *region = item;

	return line < region->start ? -1 : line - region->start >= region->count;
}

const gb_blame_region *gb_blame_region_at(const gb_blame_regions *regions, uint32_t line)
{
	if (regions->count == 0)
		return NULL;
	return bsearch(&line, regions->items, regions->count, sizeof *regions->items,
	               compare_line_with_region);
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
