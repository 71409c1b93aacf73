/* The macros of one run of the preprocessor, and their expansion. Start a table at {0}. */
#ifndef GB_SOURCE_PREPROCESS_MACROS_H
#define GB_SOURCE_PREPROCESS_MACROS_H

#include "source/preprocess/token.h"
#include "util/table.h"

typedef enum gb_truth {
	GB_FALSE,
	GB_UNSURE,
	GB_TRUE
} gb_truth;

static inline gb_truth gb_truth_of(bool fact)
{
	return fact ? GB_TRUE : GB_FALSE;
}

static inline gb_truth gb_truth_not(gb_truth a)
{
	return (gb_truth)(GB_TRUE - a);
}

static inline gb_truth gb_truth_and(gb_truth a, gb_truth b)
{
	return GB_MIN(a, b);
}

static inline gb_truth gb_truth_or(gb_truth a, gb_truth b)
{
	return GB_MAX(a, b);
}

typedef struct gb_macro {
	const char *definition; /* borrowed: what follows the name; NULL if it is not defined */
	uint64_t run;           /* the rest holds only during that run */
	bool unsure;            /* set or removed in a branch that may or may not be taken */
	bool expanding;
	bool reviewed;  /* scratch, while an unsure branch ends */
	bool consulted; /* in any run */
	bool omitted;   /* by some program */
	uint8_t kind;   /* free for the table's user; starts at 0 */
} gb_macro;

/* What a macro was at some moment of this run. */
typedef struct gb_saved_macro {
	uint32_t symbol;
	gb_macro macro;
} gb_saved_macro;

/* A symbol is the number of a name, and stays the same from run to run. */
typedef struct gb_macros {
	gb_table names;
	GB_ARRAY(gb_macro) symbols;
	uint64_t run;
	uint64_t misses; /* grows whenever an omitted macro turns out to matter */
	GB_ARRAY(gb_saved_macro) pushed;
	GB_ARRAY(gb_saved_macro) doubted; /* before each change in the open unsure branches */
	size_t doubts;                    /* how many of those are open */
	bool hopeful;                     /* an unsure macro expands to its latest definition */
	bool cut_short;                   /* an expansion met a limit; the user clears it */
	bool all_matter;
	bool lists_consulted;
	gb_ids consulted; /* if so, each symbol that was asked for; the user empties it */
	bool failed;      /* out of memory in a function that returns no code */
} gb_macros;

/* The symbol of the name that `text` starts with. */
int gb_macros_symbol(uint32_t *out, gb_macros *macros, const char *text);
/* The symbol of a name whose meaning is asked for, and which matters from now on; or GB_NONE. */
uint32_t gb_macros_consult(gb_macros *macros, const char *name, size_t size);
bool gb_macros_matters(const gb_macros *macros, uint32_t symbol);
/* Whether a program may leave out its definitions. If so, it is noted as omitted. */
bool gb_macros_omit(gb_macros *macros, uint32_t symbol);
/* Call when a miss spoils an attempt, counted from 1. After too many, every macro matters. */
void gb_macros_count_attempt(gb_macros *macros, unsigned attempt);
/* Forgets every definition. */
void gb_macros_start_run(gb_macros *macros);
/* `definition` is "(a, b) body", " body" or "", or NULL to remove the macro. */
void gb_macros_set(gb_macros *macros, uint32_t symbol, const char *definition, bool unsure);
/* Makes a macro an include guard that stays defined when an unsure branch ends. */
void gb_macros_set_guard(gb_macros *macros, uint32_t symbol, const char *definition);
/* #pragma push_macro and pop_macro. */
void gb_macros_push(gb_macros *macros, uint32_t symbol);
void gb_macros_pop(gb_macros *macros, uint32_t symbol);
/*
 * Around a branch that may or may not be taken. What it sets holds within it, and is unsure after
 * it. The first returns the mark for the second.
 */
size_t gb_macros_start_doubt(gb_macros *macros);
void gb_macros_end_doubt(gb_macros *macros, size_t mark);
/* Whether this run has defined or removed it. Both accept GB_NONE. */
bool gb_macros_mentioned(const gb_macros *macros, uint32_t symbol);
gb_truth gb_macros_defined(const gb_macros *macros, uint32_t symbol);
void gb_macros_release(gb_macros *macros);

/* Turns the argument of -D into the text of a #define. NULL when out of memory. */
const char *gb_macro_from_option(gb_arena *arena, const char *option);

/*
 * Appends the tokens of `text` with its macros replaced; pasted ones live in `arena`. The operands
 * of `defined` and `__has_include` stay. GB_EINVALID for a malformed call, and GB_ELIMIT for an
 * expansion that runs away.
 */
int gb_macros_expand(gb_tokens *out, gb_macros *macros, const char *text, gb_arena *arena);

#endif
