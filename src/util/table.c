#include "util/table.h"

#include <string.h>
#include <xxhash.h>

/* With the hash at hand, a probe that misses touches neither entry nor key. */
typedef struct gb_table_slot {
	uint32_t hash;
	uint32_t id; /* GB_NONE when free */
} table_slot;

static table_slot *slot_for(const gb_table *table, const void *key, size_t size, uint32_t hash)
{
	const size_t mask = table->slot_count - 1;

	for (size_t at = hash & mask;; at = (at + 1) & mask) {
		table_slot *slot = &table->slots[at];
		const gb_table_entry *entry;

		if (slot->id == GB_NONE)
			return slot;
		entry = &table->entries.items[slot->id];
		if (slot->hash == hash && entry->size == size &&
		    (size == 0 || memcmp(entry->key, key, size) == 0))
			return slot;
	}
}

static int double_slots(gb_table *table)
{
	const size_t slot_count = GB_MAX(table->slot_count * 2, 16);
	table_slot *slots = malloc(slot_count * sizeof *slots);

	GB_TRY(GB_ALLOCATED(slots));
	/* Pages from calloc() would fault twice: when a probe reads them, and when it writes. */
	memset(slots, 0xFF, slot_count * sizeof *slots);
	for (size_t i = 0; i < table->slot_count; i++) {
		size_t at = table->slots[i].hash & (slot_count - 1);

		if (table->slots[i].id == GB_NONE)
			continue;
		while (slots[at].id != GB_NONE)
			at = (at + 1) & (slot_count - 1);
		slots[at] = table->slots[i];
	}
	free(table->slots);
	table->slots = slots;
	table->slot_count = slot_count;
	return GB_OK;
}

int gb_table_add(uint32_t *id, gb_table *table, const void *key, size_t size)
{
	const uint32_t hash = (uint32_t)XXH3_64bits(key, size);
	gb_table_entry entry = {.size = (uint32_t)size};
	table_slot *slot;

	if (size >= UINT32_MAX || table->entries.count >= UINT32_MAX / 2)
		return GB_ENOMEM;
	if (table->entries.count * 2 >= table->slot_count)
		GB_TRY(double_slots(table));
	slot = slot_for(table, key, size, hash);
	if (slot->id != GB_NONE) {
		*id = slot->id;
		return 0;
	}
	GB_TRY(GB_ALLOCATED(entry.key = gb_arena_copy(&table->keys, key, size)));
	GB_TRY(GB_PUSH(&table->entries, entry));
	*id = gb_table_count(table) - 1;
	*slot = (table_slot){hash, *id};
	return 1;
}

int gb_table_add_string(uint32_t *id, gb_table *table, const char *key)
{
	return gb_table_add(id, table, key, strlen(key));
}

uint32_t gb_table_find(const gb_table *table, const void *key, size_t size)
{
	if (table->slot_count == 0)
		return GB_NONE;
	return slot_for(table, key, size, (uint32_t)XXH3_64bits(key, size))->id;
}

void gb_table_prefetch(const gb_table *table, const void *key, size_t size)
{
	if (table->slot_count > 0)
		__builtin_prefetch(&table->slots[XXH3_64bits(key, size) & (table->slot_count - 1)]);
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
