#include "source/preprocess/macros.h"

enum {
	MOST_ATTEMPTS = 32
};

static int intern(uint32_t *out, gb_macros *macros, const char *name, size_t size)
{
	GB_TRY(GB_RESERVE(&macros->symbols, macros->symbols.count + 1));
	GB_TRY(gb_table_add(out, &macros->names, name, size));
	return *out < macros->symbols.count ? GB_OK : GB_PUSH(&macros->symbols, (gb_macro){0});
}

int gb_macros_symbol(uint32_t *out, gb_macros *macros, const char *text)
{
	return intern(out, macros, text, gb_identifier_size(text));
}

uint32_t gb_macros_consult(gb_macros *macros, const char *name, size_t size)
{
	uint32_t symbol;

	if (intern(&symbol, macros, name, size) < 0) {
		macros->failed = true;
		return GB_NONE;
	}
	macros->misses += macros->symbols.items[symbol].omitted && !gb_macros_matters(macros, symbol);
	macros->symbols.items[symbol].consulted = true;
	return symbol;
}

bool gb_macros_matters(const gb_macros *macros, uint32_t symbol)
{
	return macros->all_matter || macros->symbols.items[symbol].consulted;
}

bool gb_macros_omit(gb_macros *macros, uint32_t symbol)
{
	if (gb_macros_matters(macros, symbol))
		return false;
	macros->symbols.items[symbol].omitted = true;
	return true;
}

void gb_macros_count_attempt(gb_macros *macros, unsigned attempt)
{
	if (attempt == MOST_ATTEMPTS) {
		macros->all_matter = true;
		macros->misses++;
	}
}

void gb_macros_start_run(gb_macros *macros)
{
	macros->run++;
}

void gb_macros_set(gb_macros *macros, uint32_t symbol, const char *definition, bool unsure)
{
	gb_macro *macro = &macros->symbols.items[symbol];

	macro->definition = definition;
	macro->run = macros->run;
	macro->unsure = unsure;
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
