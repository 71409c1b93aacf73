#include "trim/splits.h"

#include "source/preprocess/token.h"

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

static int add_splits(gb_splits *out, const gb_symbols *symbols, const char *name)
{
	const size_t size = strlen(name);
	gb_ids starts = {0};
	int rc = GB_OK;

	for (size_t at = 1; at < size && rc == GB_OK; at++) {
		uint32_t part;

		if (find_part(&part, symbols, name, at))
			GB_STEP(GB_PUSH(&starts, part));
		if (starts.count > 0 && find_part(&part, symbols, name + at, size - at))
			for (size_t i = 0; i < starts.count; i++)
				if (part != GB_NONE || starts.items[i] != GB_NONE)
					GB_STEP(GB_PUSH(&out->list, (gb_split){starts.items[i], part, name}));
	}
done:
	GB_RELEASE(&starts);
	return rc;
}

int gb_splits_find(gb_splits *out, const gb_symbols *symbols, uint32_t file)
{
	const gb_trim_project *project = symbols->project;
	const gb_names *names =
	    file < gb_graph_size(project->graph) ? project->files[file].names : NULL;

	if (out->is_known)
		return GB_OK;
	out->is_known = true;
	for (uint32_t i = 0; names != NULL && i < names->declaration_count; i++)
		if (gb_is_top_level(names, &names->declarations[i]))
			GB_TRY(add_splits(out, symbols, names->declarations[i].name));
	for (uint32_t i = 0; names == NULL && i < gb_table_count(&project->standard.spellings); i++)
		if (strchr(gb_table_key(&project->standard.spellings, i), ':') == NULL)
			GB_TRY(add_splits(out, symbols, gb_table_key(&project->standard.spellings, i)));
	return GB_OK;
}
