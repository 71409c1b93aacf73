#include "trim/splits.h"

#include "source/preprocess/token.h"

typedef struct gb_split {
	uint32_t other; /* the shorter part; GB_NONE for a number or a built-in type */
	uint32_t file;
	uint32_t name;
} split;

/* False if no file has such a word. */
static bool find_part(uint32_t *out, const gb_symbols *symbols, const char *text, size_t size)
{
	static const char *const types[] = {"int", "char", "long", "short", "float", "double", "void"};

	for (; size > 0 && gb_is_digit(*text); size--)
		text++;
	*out = gb_table_find(&symbols->names, text, size);
	if (*out != GB_NONE && symbols->symbols.items[*out].is_mentioned)
		return true;
	*out = GB_NONE;
	for (size_t i = 0; i < GB_COUNT_OF(types); i++)
		if (strlen(types[i]) == size && memcmp(types[i], text, size) == 0)
			return true;
	return size == 0;
}

static uint32_t size_of(const gb_symbols *symbols, uint32_t part)
{
	return part != GB_NONE ? 1 + symbols->names.entries.items[part].size : 0;
}

/* Of the name that was added last. */
static int add_split(gb_splits *self, const gb_symbols *symbols, uint32_t start, uint32_t end)
{
	const uint32_t name = (uint32_t)self->names.count - 1;
	const bool by_start = size_of(symbols, start) > size_of(symbols, end);
	const uint32_t key = by_start ? start : end;

	if (key == GB_NONE)
		return GB_OK;
	if (key >= self->list_of_symbol.count)
		GB_TRY(GB_RESIZE(&self->list_of_symbol, symbols->symbols.count));
	if (self->list_of_symbol.items[key] == 0) {
		GB_TRY(GB_PUSH(&self->lists, (gb_split_list){0}));
		self->list_of_symbol.items[key] = (uint32_t)self->lists.count;
	}
	return GB_PUSH(&self->lists.items[self->list_of_symbol.items[key] - 1],
	               (split){by_start ? end : start, self->names.items[name].file, name});
}

int gb_splits_add(gb_splits *self, const gb_symbols *symbols, const char *text, gb_pasted_name name)
{
	const size_t size = strlen(text);

	GB_TRY(GB_PUSH(&self->names, name));
	self->starts.count = 0;
	for (size_t at = 1; at < size; at++) {
		gb_table_prefetch(&symbols->names, text, at);
		gb_table_prefetch(&symbols->names, text + at, size - at);
	}
	for (size_t at = 1; at < size; at++) {
		uint32_t part;

		if (find_part(&part, symbols, text, at))
			GB_TRY(GB_PUSH(&self->starts, part));
		if (self->starts.count > 0 && find_part(&part, symbols, text + at, size - at))
			for (size_t i = 0; i < self->starts.count; i++)
				GB_TRY(add_split(self, symbols, self->starts.items[i], part));
	}
	return GB_OK;
}

void gb_splits_restart(gb_splits *self)
{
	self->waiting.count = 0;
	self->searched = 0;
}

int gb_splits_find(gb_splits *self, const gb_node_set *words, const gb_node_set *files)
{
	size_t kept = 0;

	for (; self->searched < words->count; self->searched++) {
		const uint32_t word = words->nodes.items[self->searched];
		gb_split_list list = {0};

		if (word < self->list_of_symbol.count && self->list_of_symbol.items[word] > 0)
			list = self->lists.items[self->list_of_symbol.items[word] - 1];
		GB_TRY(GB_RESERVE(&self->waiting, self->waiting.count + list.count));
		for (size_t i = 0; i < list.count; i++)
			if (files == NULL || files->has.items[list.items[i].file])
				self->waiting.items[self->waiting.count++] = list.items[i];
	}
	self->found.count = 0;
	for (size_t i = 0; i < self->waiting.count; i++) {
		const split one = self->waiting.items[i];

		if (one.other == GB_NONE || words->has.items[one.other])
			GB_TRY(GB_PUSH(&self->found, self->names.items[one.name]));
		else
			self->waiting.items[kept++] = one;
	}
	self->waiting.count = kept;
	return GB_OK;
}

void gb_splits_release(gb_splits *self)
{
	for (size_t i = 0; i < self->lists.count; i++)
		GB_RELEASE(&self->lists.items[i]);
	GB_RELEASE(&self->found);
	GB_RELEASE(&self->names);
	GB_RELEASE(&self->list_of_symbol);
	GB_RELEASE(&self->lists);
	GB_RELEASE(&self->starts);
	GB_RELEASE(&self->waiting);
}
