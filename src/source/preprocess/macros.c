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
	macros->failed |= macros->lists_consulted && GB_PUSH(&macros->consulted, symbol) < 0;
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
	macros->pushed.count = macros->doubted.count = macros->doubts = macros->consulted.count = 0;
}

static bool means_the_same(const gb_macro *a, const gb_macro *b)
{
	if (a->run != b->run || a->unsure != b->unsure)
		return false;
	return a->definition == b->definition || (a->definition != NULL && b->definition != NULL &&
	                                          strcmp(a->definition, b->definition) == 0);
}

static void assign(gb_macros *macros, uint32_t symbol, const gb_macro *meaning, bool doubted)
{
	gb_macro *macro = &macros->symbols.items[symbol];

	if (means_the_same(macro, meaning))
		return;
	if (doubted)
		macros->failed |= GB_PUSH(&macros->doubted, (gb_saved_macro){symbol, *macro}) < 0;
	macro->definition = meaning->definition;
	macro->run = meaning->run;
	macro->unsure = meaning->unsure;
}

void gb_macros_set(gb_macros *macros, uint32_t symbol, const char *definition, bool unsure)
{
	assign(macros, symbol,
	       &(gb_macro){.definition = definition, .run = macros->run, .unsure = unsure},
	       macros->doubts > 0);
}

void gb_macros_set_guard(gb_macros *macros, uint32_t symbol, const char *definition)
{
	assign(macros, symbol, &(gb_macro){.definition = definition, .run = macros->run}, false);
}

void gb_macros_push(gb_macros *macros, uint32_t symbol)
{
	macros->failed |=
	    GB_PUSH(&macros->pushed, (gb_saved_macro){symbol, macros->symbols.items[symbol]}) < 0;
}

void gb_macros_pop(gb_macros *macros, uint32_t symbol)
{
	for (size_t i = macros->pushed.count; i-- > 0;) {
		gb_saved_macro *saved = &macros->pushed.items[i];

		if (saved->symbol == symbol) {
			assign(macros, symbol, &saved->macro, macros->doubts > 0);
			memmove(saved, saved + 1, (--macros->pushed.count - i) * sizeof *saved);
			return;
		}
	}
}

size_t gb_macros_start_doubt(gb_macros *macros)
{
	macros->doubts++;
	return macros->doubted.count;
}

/* The branches around this one need not know of its changes, which are unsure already. */
void gb_macros_end_doubt(gb_macros *macros, size_t mark)
{
	for (size_t i = mark; i < macros->doubted.count; i++) {
		const gb_macro *before = &macros->doubted.items[i].macro;
		gb_macro *macro = &macros->symbols.items[macros->doubted.items[i].symbol];
		const bool is_settled = macro->reviewed || macro->unsure || means_the_same(macro, before);

		macro->reviewed = true;
		if (is_settled)
			continue;

		macro->unsure = macro->definition != NULL || before->run == macros->run;
		macro->run = macro->unsure ? macros->run : before->run;
	}
	for (size_t i = mark; i < macros->doubted.count; i++)
		macros->symbols.items[macros->doubted.items[i].symbol].reviewed = false;
	macros->doubted.count = mark;
	macros->doubts--;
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
	GB_RELEASE(&macros->pushed);
	GB_RELEASE(&macros->doubted);
	GB_RELEASE(&macros->consulted);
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
