/*
 * Who declares what. A *symbol* is one identifier: scopes are not resolved, so a mention of `a::B`
 * goes with every `a` and every `B`. That errs on the side of keeping includes.
 */
#ifndef GB_TRIM_SYMBOLS_H
#define GB_TRIM_SYMBOLS_H

#include "trim/declarations.h"
#include "trim/project.h"
#include "trim/removal.h"

typedef enum gb_provision_role {
	GB_PROVIDES_NAME,    /* at the scope of a namespace */
	GB_PROVIDES_FORWARD, /* a namespace, or a type that it does not define: any one file will do */
	GB_PROVIDES_MEMBER,
	GB_PROVIDES_OPERATOR /* an operator, a specialization or a member's body, for another file's
	                        type */
} gb_provision_role;

typedef struct gb_provision {
	uint32_t file;
	uint32_t declaration;
	uint8_t role;  /* a gb_provision_role */
	bool is_macro; /* as the declaration says, which is slow to reach */
} gb_provision;

typedef struct gb_symbol {
	GB_ARRAY(gb_provision) provisions; /* of the files that something includes */
	bool is_type;
	bool is_class; /* or an enum */
	bool is_namespace;
	bool is_in_std;
	bool is_value; /* a variable or an enumerator */
	bool is_macro;
	bool is_switch; /* some file defines it as nothing, 0 or 1 */
	bool is_code;   /* something other than a macro has this name */
	bool is_mentioned;
} gb_symbol;

/* A name with its qualifiers. */
typedef struct gb_phrase {
	uint32_t first; /* among `parts` */
	uint32_t count;
	/* Its standard name, or GB_NONE; by whether it has more arguments. */
	uint32_t standard[2];
	uint32_t standard_if_used[2]; /* the same with std:: before it */
	bool is_in_std;
	int8_t is_built_in; /* 1 or -1; 0 until it is asked */
} gb_phrase;

/* What reading a file does, beside declaring names. */
typedef struct gb_file_traits {
	uint32_t first_declaration; /* with it, each declaration of the project has a number */
	uint32_t *mentions;         /* the phrase of each */
	uint32_t *declared;         /* by declaration; see gb_symbol_named_by() */
	gb_trim_doubt effect;
	const char *effect_name; /* or NULL */
	const char
	    *loose_switch; /* a macro that only an outside header can be meant to test; or NULL */
	bool configures;   /* the standard headers that follow may differ by it */
	bool uses_std;     /* using namespace std */
	bool is_cxx;
	bool may_be_computed; /* a macro stands for its name, and some include is computed */
} gb_file_traits;

typedef struct gb_symbols {
	const gb_trim_project *project;
	gb_table names;
	GB_ARRAY(gb_symbol) symbols; /* numbered by `names` */
	gb_table spellings;
	GB_ARRAY(gb_phrase) phrases; /* numbered by `spellings` */
	gb_ids parts;                /* symbols */
	gb_file_traits *files;
	uint32_t declaration_count;
	gb_ids first_phrase; /* by declaration: among the next, from 1; 0 until it is asked */
	gb_ids phrase_lists;
	gb_buf text;
	gb_arena arena;
} gb_symbols;

/* Borrows the project. Release `out` also after a failure. */
int gb_symbols_index(gb_symbols *out, const gb_trim_project *project);
void gb_symbols_release(gb_symbols *symbols);

/* Finds or adds the symbol. */
int gb_symbols_add(uint32_t *out, gb_symbols *self, const char *text, size_t size);
int gb_symbols_provide(gb_symbols *self, uint32_t symbol, uint32_t file, uint32_t declaration,
                       gb_provision_role role);

/* Reads the next name in a type or the like, and moves past it. Returns 0 at the end. */
int gb_symbols_next_phrase(uint32_t *out, gb_symbols *symbols, const char **text);

/*
 * The phrases of a declaration's type, then of its signature, then of its parameters. Each of the
 * three lists ends in GB_NONE. They last until the next call.
 */
int gb_symbols_phrases_of(const uint32_t **out, gb_symbols *symbols, gb_provision place);

/* The symbol that is spelled like a declaration's whole name, or GB_NONE. */
uint32_t gb_symbol_named_by(const gb_symbols *symbols, uint32_t file, uint32_t declaration);

static inline const gb_declaration *gb_provided(const gb_symbols *symbols, gb_provision provision)
{
	return &symbols->project->files[provision.file].names->declarations[provision.declaration];
}

static inline uint32_t gb_number_of_provided(const gb_symbols *symbols, gb_provision provision)
{
	return symbols->files[provision.file].first_declaration + provision.declaration;
}

static inline const uint32_t *gb_phrase_parts(const gb_symbols *symbols, const gb_phrase *phrase)
{
	return &symbols->parts.items[phrase->first];
}

/* Whether a file of the project is a header like any other, if perhaps without a guard. */
bool gb_stands_alone(const gb_symbols *symbols, uint32_t file);

/* A keyword, or a name that the compiler gives. */
bool gb_is_built_in_word(const char *word);

#endif
