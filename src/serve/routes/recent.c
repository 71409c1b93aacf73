#include "serve/routes/recent.h"

#include <string.h>

static void *take_entry(gb_recent *recent, size_t index)
{
	gb_recent_entry *entry = &recent->entries.items[index];
	void *value = entry->value;

	recent->size -= entry->size;
	gb_buf_release(&entry->key);
	memmove(entry, entry + 1, (--recent->entries.count - index) * sizeof *entry);
	return value;
}

void *gb_recent_take(gb_recent *recent, const gb_buf *key)
{
	for (size_t i = recent->entries.count; !key->failed && i-- > 0;) {
		const gb_buf *known = &recent->entries.items[i].key;

		if (known->size == key->size && memcmp(known->data, key->data, key->size) == 0)
			return take_entry(recent, i);
	}
	return NULL;
}

int gb_recent_put(gb_recent *recent, const gb_recent_kind *kind, const gb_buf *key, void *value,
                  size_t size)
{
	gb_recent_entry entry = {.value = value, .size = key->size + size};

	while (recent->entries.count > 0 && (recent->size + entry.size > kind->most_bytes ||
	                                     recent->entries.count >= kind->most_values))
		kind->free_value(take_entry(recent, 0));
	gb_buf_add(&entry.key, key->data, key->size);
	if (key->failed || entry.key.failed || GB_PUSH(&recent->entries, entry) < 0) {
		gb_buf_release(&entry.key);
		kind->free_value(value);
		return GB_ENOMEM;
	}
	recent->size += entry.size;
	return GB_OK;
}

void gb_recent_release(gb_recent *recent, const gb_recent_kind *kind)
{
	while (recent->entries.count > 0)
		kind->free_value(take_entry(recent, recent->entries.count - 1));
	GB_RELEASE(&recent->entries);
}
