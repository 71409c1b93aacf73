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

#endif
