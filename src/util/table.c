#include "util/table.h"

#include <string.h>
#include <xxhash.h>

static uint32_t *slot_for(const gb_table *table, const void *key, size_t size, uint32_t hash)
{
	const size_t mask = table->slot_count - 1;

	for (size_t at = hash & mask;; at = (at + 1) & mask) {
		const gb_table_entry *entry;

		if (table->slots[at] == 0)
			return &table->slots[at];
		entry = &table->entries.items[table->slots[at] - 1];
		if (entry->hash == hash && entry->size == size &&
		    (size == 0 || memcmp(entry->key, key, size) == 0))
			return &table->slots[at];
	}
}

static int double_slots(gb_table *table)
{
	const size_t slot_count = GB_MAX(table->slot_count * 2, 16);
	uint32_t *slots = calloc(slot_count, sizeof *slots);

	GB_TRY(GB_ALLOCATED(slots));
	for (uint32_t id = 0; id < gb_table_count(table); id++) {
		size_t at = table->entries.items[id].hash & (slot_count - 1);

		while (slots[at] != 0)
			at = (at + 1) & (slot_count - 1);
		slots[at] = id + 1;
	}
	free(table->slots);
	table->slots = slots;
	table->slot_count = slot_count;
	return GB_OK;
}

int gb_table_add(uint32_t *id, gb_table *table, const void *key, size_t size)
{
	gb_table_entry entry = {.size = (uint32_t)size, .hash = (uint32_t)XXH3_64bits(key, size)};
	uint32_t *slot;

	if (size >= UINT32_MAX || table->entries.count >= UINT32_MAX / 2)
		return GB_ENOMEM;
	if (table->entries.count * 2 >= table->slot_count)
		GB_TRY(double_slots(table));
	slot = slot_for(table, key, size, entry.hash);
	if (*slot != 0) {
		*id = *slot - 1;
		return 0;
	}
	GB_TRY(GB_ALLOCATED(entry.key = gb_arena_copy(&table->keys, key, size)));
	GB_TRY(GB_PUSH(&table->entries, entry));
	*slot = gb_table_count(table);
	*id = *slot - 1;
	return 1;
}

int gb_table_add_string(uint32_t *id, gb_table *table, const char *key)
{
	return gb_table_add(id, table, key, strlen(key));
}

uint32_t gb_table_find(const gb_table *table, const void *key, size_t size)
{
	const uint32_t *slot;

	if (table->slot_count == 0)
		return GB_NONE;
	slot = slot_for(table, key, size, (uint32_t)XXH3_64bits(key, size));
	return *slot != 0 ? *slot - 1 : GB_NONE;
}

uint32_t gb_table_find_string(const gb_table *table, const char *key)
{
	return gb_table_find(table, key, strlen(key));
}

const char *gb_table_intern(gb_table *table, const char *text)
{
	uint32_t id;

	return gb_table_add_string(&id, table, text) < 0 ? NULL : gb_table_key(table, id);
}

void gb_table_release(gb_table *table)
{
	GB_RELEASE(&table->entries);
	free(table->slots);
	gb_arena_release(&table->keys);
	*table = (gb_table){0};
}
