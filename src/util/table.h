/*
 * The hash table: it interns keys (strings, object ids, structs without padding) and numbers them
 * 0, 1, 2... in order of arrival. To map keys to values, keep the values in an array indexed by
 * that number. Start one at {0}. Stored keys never move and are NUL-terminated.
 * Many threads may read a table that none is adding to.
 */
#ifndef GB_UTIL_TABLE_H
#define GB_UTIL_TABLE_H

#include "util/arena.h"
#include "util/array.h"

typedef struct gb_table_entry {
	const char *key;
	uint32_t size;
} gb_table_entry;

typedef struct gb_table {
	GB_ARRAY(gb_table_entry) entries;
	struct gb_table_slot *slots;
	size_t slot_count;
	gb_arena keys;
} gb_table;

/* Sets *id. Returns 1 if the key is new, 0 if it was there, or GB_ENOMEM. */
int gb_table_add(uint32_t *id, gb_table *table, const void *key, size_t size);
int gb_table_add_string(uint32_t *id, gb_table *table, const char *key);

/* The id, or GB_NONE. */
uint32_t gb_table_find(const gb_table *table, const void *key, size_t size);
uint32_t gb_table_find_string(const gb_table *table, const char *key);
/* Before several searches in a large table: their waits for memory then overlap. */
void gb_table_prefetch(const gb_table *table, const void *key, size_t size);

/* The table's own copy of `text`, or NULL when out of memory. */
const char *gb_table_intern(gb_table *table, const char *text);

static inline const char *gb_table_key(const gb_table *table, uint32_t id)
{
	return table->entries.items[id].key;
}

static inline uint32_t gb_table_count(const gb_table *table)
{
	return (uint32_t)table->entries.count;
}

void gb_table_release(gb_table *table);

/* A table of strings with a number for each. Start one at {0}. */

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
