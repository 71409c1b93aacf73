#include "trim/pasting.h"

#include <string.h>

static int split_declared(gb_pasting *self, const gb_symbols *symbols, uint32_t file)
{
	const gb_names *names = symbols->project->files[file].names;

	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const char *name = names->declarations[i].name;
		const uint32_t symbol = gb_is_top_level(names, &names->declarations[i])
		                            ? gb_symbol_named_by(symbols, file, i)
		                            : GB_NONE;

		if (symbol != GB_NONE)
			GB_TRY(
			    gb_splits_add(&self->declared, symbols, name, (gb_pasted_name){file, i, symbol}));
	}
	return GB_OK;
}

static int split_standard(gb_pasting *self, const gb_symbols *symbols)
{
	const gb_table *spellings = &symbols->project->standard.spellings;

	for (uint32_t i = 0; i < gb_table_count(spellings); i++)
		if (strchr(gb_table_key(spellings, i), ':') == NULL)
			GB_TRY(gb_splits_add(&self->standard, symbols, gb_table_key(spellings, i),
			                     (gb_pasted_name){0, i, i}));
	return GB_OK;
}

int gb_pasting_start(gb_pasting *self, const gb_symbols *symbols, const gb_node_set *read)
{
	if (self->places.count == 0) {
		GB_TRY(GB_RESIZE(&self->places, gb_graph_size(symbols->project->graph)));
		GB_TRY(split_standard(self, symbols));
	}
	for (uint32_t i = 1; i < read->count; i++) {
		if (self->places.items[read->nodes.items[i]] == 0)
			GB_TRY(split_declared(self, symbols, read->nodes.items[i]));
		self->places.items[read->nodes.items[i]] = i;
	}
	self->read = read;
	gb_splits_restart(&self->declared);
	return GB_OK;
}

static int compare_names(const void *left, const void *right)
{
	const gb_pasted_name *a = left;
	const gb_pasted_name *b = right;

	return a->file != b->file ? GB_COMPARE(a->file, b->file) : GB_COMPARE(a->index, b->index);
}

static int list_in_order(gb_pasting *self, gb_splits *splits)
{
	const gb_pasted_name *names = splits->found.items;

	GB_SORT(&splits->found, compare_names);
	self->found.count = 0;
	for (size_t i = 0; i < splits->found.count; i++)
		if (i == 0 || compare_names(&names[i - 1], &names[i]) != 0)
			GB_TRY(GB_PUSH(&self->found, names[i].id));
	return GB_OK;
}

int gb_pasting_find(gb_pasting *self, const gb_node_set *words)
{
	gb_splits *splits = &self->declared;
	size_t kept = 0;

	GB_TRY(gb_splits_find(splits, words, self->read));
	for (size_t i = 0; i < splits->found.count; i++) {
		const gb_pasted_name one = splits->found.items[i];

		if (one.file != self->read->nodes.items[0])
			splits->found.items[kept++] =
			    (gb_pasted_name){self->places.items[one.file], one.index, one.id};
	}
	splits->found.count = kept;
	return list_in_order(self, splits);
}

int gb_pasting_find_standard(gb_pasting *self, const gb_node_set *words)
{
	gb_splits_restart(&self->standard);
	GB_TRY(gb_splits_find(&self->standard, words, NULL));
	return list_in_order(self, &self->standard);
}

void gb_pasting_release(gb_pasting *self)
{
	GB_RELEASE(&self->found);
	gb_splits_release(&self->declared);
	gb_splits_release(&self->standard);
	GB_RELEASE(&self->places);
}
