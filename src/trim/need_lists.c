#include "trim/need_lists.h"

#include <stddef.h>
#include <string.h>

int gb_need_lists_start(gb_need_lists *self, gb_file_needs *out, uint32_t file, size_t file_count)
{
	self->out = out;
	self->file = file;
	self->met.count = self->open.count = self->earlier.count = 0;
	gb_id_map_release(&self->standard);
	gb_table_release(&self->open_keys);
	return GB_RESIZE(&self->last_met, file_count);
}

static uint32_t last_of(const gb_need_lists *self, uint32_t provider)
{
	const uint32_t last = self->last_met.items[provider];

	return last < self->met.count && self->met.items[last].provider == provider ? last : GB_NONE;
}

/* Only for a standard name does it matter which header the need comes from. */
static uint32_t find_met(const gb_need_lists *self, const gb_need *need)
{
	uint32_t at = last_of(self, need->provider);

	for (; at != GB_NONE; at = self->earlier.items[at]) {
		const gb_need *known = &self->met.items[at];

		if (known->kind == need->kind && known->standard == need->standard &&
		    known->flags == need->flags &&
		    (known->origin == need->origin ||
		     (need->standard == GB_NONE && known->origin != self->file &&
		      need->origin != self->file)))
			break;
	}
	return at;
}

/* `at` is its place in the list, or past the end if it is new. */
static int keep(gb_need_list *list, uint32_t at, const gb_need *need)
{
	if (at >= list->count)
		return GB_PUSH(list, *need);
	if (need->line < list->items[at].line)
		list->items[at] = *need;
	return GB_OK;
}

int gb_need_lists_add_met(gb_need_lists *self, gb_need need)
{
	const bool has_provider = need.provider != GB_NONE;
	const char *key = (const char *)&need;
	const uint32_t next = (uint32_t)self->met.count;
	uint32_t at;

	need.symbol = GB_NONE;
	at = has_provider ? find_met(self, &need)
	                  : gb_id_map_get(&self->standard, key, offsetof(gb_need, line));
	if (at == GB_NONE) {
		GB_TRY(GB_PUSH(&self->earlier, has_provider ? last_of(self, need.provider) : GB_NONE));
		if (has_provider)
			self->last_met.items[need.provider] = next;
		else
			GB_TRY(gb_id_map_put(&self->standard, key, offsetof(gb_need, line), next));
	}
	return keep(&self->met, at, &need);
}

int gb_need_lists_add_open(gb_need_lists *self, gb_need need)
{
	gb_need key;
	uint32_t at;

	need.provider = GB_NONE;
	key = need;
	if (need.symbol != GB_NONE)
		key.origin = need.origin == self->file;
	GB_TRY(gb_table_add(&at, &self->open_keys, &key, offsetof(gb_need, line)));
	return keep(&self->open, at, &need);
}

bool gb_need_lists_has_name_of(const gb_need_lists *self, uint32_t provider)
{
	return find_met(self, &(gb_need){.kind = GB_NEED_NAMED,
	                                 .provider = provider,
	                                 .standard = GB_NONE,
	                                 .origin = self->file}) != GB_NONE;
}

static int compare_needs(const void *left, const void *right)
{
	const gb_need *a = left;
	const gb_need *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(b->symbol, a->symbol);
	order = order != 0 ? order : GB_COMPARE(a->line, b->line);
	return order != 0 ? order : memcmp(a, b, offsetof(gb_need, line));
}

/* There are millions in a large project, so the copy has no room to spare. */
static int copy_list(gb_need_list *out, const gb_need_list *list)
{
	GB_RELEASE(out);
	if (list->count == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(out->items = malloc(list->count * sizeof *list->items)));
	memcpy(out->items, list->items, list->count * sizeof *list->items);
	out->count = out->capacity = list->count;
	return GB_OK;
}

int gb_need_lists_finish(gb_need_lists *self, const gb_components *components)
{
	gb_need *met = self->met.items;

	/* The field is free here, and serves the order. */
	for (size_t i = 0; i < self->met.count; i++)
		met[i].symbol = met[i].provider != GB_NONE ? components->of_node[met[i].provider] : 0;
	GB_SORT(&self->met, compare_needs);
	GB_TRY(GB_RESIZE(&self->out->numbers, self->open.count));
	for (size_t i = 0; i < self->open.count; i++)
		GB_TRY(gb_table_add(&self->out->numbers.items[i], &self->numbers, &self->open.items[i],
		                    offsetof(gb_need, line)));
	GB_TRY(copy_list(&self->out->met, &self->met));
	return copy_list(&self->out->open, &self->open);
}

void gb_need_lists_release(gb_need_lists *self)
{
	gb_table_release(&self->numbers);
	GB_RELEASE(&self->met);
	GB_RELEASE(&self->open);
	GB_RELEASE(&self->last_met);
	GB_RELEASE(&self->earlier);
	gb_id_map_release(&self->standard);
	gb_table_release(&self->open_keys);
}
