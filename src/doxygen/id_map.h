/* A table of strings with a number for each. Start one at {0}. */
#ifndef GB_DOXYGEN_ID_MAP_H
#define GB_DOXYGEN_ID_MAP_H

#include "util/table.h"

typedef struct gb_id_map {
	gb_table keys;
	gb_ids values;
} gb_id_map;

/* The first number given for a key stays. */
static inline int gb_id_map_put(gb_id_map *index, const char *key, size_t size, uint32_t value)
{
	uint32_t id;

	GB_TRY(GB_RESERVE(&index->values, index->values.count + 1));
	GB_TRY(gb_table_add(&id, &index->keys, key, size));
	return id == index->values.count ? GB_PUSH(&index->values, value) : GB_OK;
}

/* The number, or GB_NONE. */
static inline uint32_t gb_id_map_get(const gb_id_map *index, const char *key, size_t size)
{
	const uint32_t id = gb_table_find(&index->keys, key, size);

	return id < index->values.count ? index->values.items[id] : GB_NONE;
}

static inline void gb_id_map_release(gb_id_map *index)
{
	gb_table_release(&index->keys);
	GB_RELEASE(&index->values);
}

#endif
