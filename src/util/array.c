#include "util/array.h"

#include <string.h>

int gb_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
	const size_t wanted = GB_MAX(needed, *capacity + *capacity / 2 + 4);
	void *items;

	if (wanted > SIZE_MAX / item_size)
		return GB_ENOMEM;
	memcpy(&items, items_address, sizeof items);
	GB_TRY(GB_ALLOCATED(items = realloc(items, wanted * item_size)));
	memcpy(items_address, &items, sizeof items);
	*capacity = wanted;
	return GB_OK;
}

int gb_array_resize(void *items_address, size_t *count, size_t *capacity, size_t new_count,
                    size_t item_size)
{
	char *items;

	if (new_count > *capacity)
		GB_TRY(gb_array_grow(items_address, capacity, new_count, item_size));
	memcpy(&items, items_address, sizeof items);
	if (new_count > *count)
		memset(items + *count * item_size, 0, (new_count - *count) * item_size);
	*count = new_count;
	return GB_OK;
}

void *gb_calloc(size_t count, size_t item_size)
{
	return calloc(GB_MAX(count, 1), item_size);
}

void gb_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}

int gb_compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int gb_compare_ids(const void *a, const void *b)
{
	return GB_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

int gb_sort_by_key(gb_ids *order, gb_ids *starts, const gb_ids *keys, size_t key_count)
{
	gb_ids sorted = {0};

	starts->count = 0;
	GB_TRY(GB_RESIZE(starts, key_count + 2));
	GB_TRY(GB_RESIZE(&sorted, order->count));
	for (size_t i = 0; i < keys->count; i++)
		starts->items[keys->items[i] + 2]++;
	for (size_t key = 2; key < starts->count; key++)
		starts->items[key] += starts->items[key - 1];
	for (size_t i = 0; i < order->count; i++)
		sorted.items[starts->items[keys->items[order->items[i]] + 1]++] = order->items[i];
	GB_RELEASE(order);
	*order = sorted;
	return GB_OK;
}

/* By bytes, from the lowest, between the two halves of the array. */
int gb_sort_ids(gb_ids *ids)
{
	const size_t count = ids->count;
	uint32_t bits = 0;

	if (count < 16) {
		GB_SORT(ids, gb_compare_ids);
		return GB_OK;
	}
	GB_TRY(GB_RESERVE(ids, 2 * count));
	for (size_t i = 0; i < count; i++)
		bits |= ids->items[i];
	for (unsigned shift = 0; shift < 32 && bits >> shift != 0; shift += 8) {
		const uint32_t *from = memcpy(ids->items + count, ids->items, count * sizeof *from);
		size_t starts[257] = {0};

		for (size_t i = 0; i < count; i++)
			starts[(from[i] >> shift & 0xFF) + 1]++;
		for (size_t byte = 1; byte < 256; byte++)
			starts[byte] += starts[byte - 1];
		for (size_t i = 0; i < count; i++)
			ids->items[starts[from[i] >> shift & 0xFF]++] = from[i];
	}
	return GB_OK;
}
