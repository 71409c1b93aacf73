#include "source/preprocess/macros.h"

int gb_macros_symbol(uint32_t *out, gb_macros *macros, const char *text)
{
	GB_TRY(gb_table_add(out, &macros->names, text, gb_identifier_size(text)));
	return *out < macros->symbols.count ? GB_OK : GB_PUSH(&macros->symbols, (gb_macro){0});
}

void gb_macros_start_run(gb_macros *macros)
{
	macros->run++;
}

void gb_macros_set(gb_macros *macros, uint32_t symbol, const char *definition, bool unsure)
{
	gb_macro *macro = &macros->symbols.items[symbol];

	if (macro->run == macros->run && macro->definition == definition && macro->unsure == unsure)
		return;
	*macro = (gb_macro){.definition = definition, .run = macros->run, .unsure = unsure};
	macros->changes++;
}

bool gb_macros_mentioned(const gb_macros *macros, uint32_t symbol)
{
	return symbol != GB_NONE && macros->symbols.items[symbol].run == macros->run;
}

gb_truth gb_macros_defined(const gb_macros *macros, uint32_t symbol)
{
	const gb_macro *macro;

	if (!gb_macros_mentioned(macros, symbol))
		return GB_FALSE;
	macro = &macros->symbols.items[symbol];
	return macro->unsure ? GB_UNSURE : gb_truth_of(macro->definition != NULL);
}

void gb_macros_release(gb_macros *macros)
{
	gb_table_release(&macros->names);
	GB_RELEASE(&macros->symbols);
}

const char *gb_macro_from_option(gb_arena *arena, const char *option)
{
	const char *equals = strchr(option, '=');
	int name_size;

	if (equals == NULL)
		return gb_arena_printf(arena, "%s 1", option);
	name_size = (int)(equals - option) - (equals > option && equals[-1] == ':');
	return gb_arena_printf(arena, "%.*s %s", name_size, option, equals + 1);
}
