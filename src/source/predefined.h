/*
 * The compiler's own macros, as far as a command makes them known. A value may be only a lower
 * bound (GB_OR_MORE). macro_kinds.h speaks for the names that are not set here.
 */
#ifndef GB_SOURCE_PREDEFINED_H
#define GB_SOURCE_PREDEFINED_H

#include "source/flags.h"
#include "source/preprocess/macros.h"

/* GB_FLAG_DEFINE with the text of a #define, GB_FLAG_UNDEFINE or GB_FLAG_MAY_DEFINE, in order. */
typedef struct gb_predefined {
	gb_flags flags;
	gb_table *texts; /* borrowed; holds their values */
} gb_predefined;

/* What a command says about the language. {0} says nothing. */
typedef struct gb_dialect {
	const char *standard; /* the value of -std, or NULL */
	bool is_known;        /* there is a command */
	bool microsoft;
	bool defaults_to_cxx14;
	bool old_cplusplus; /* cl without /Zc:__cplusplus */
	bool early_cxx23;   /* the compiler is older than that standard */
	bool extended;      /* a switch adds a feature of a later standard */
	bool exceptions;
	bool rtti;

	/* What the command says outright, for use with a toolchain profile. Equal texts are one. */
	bool is_tuned;              /* it has an -m switch */
	const char *named_platform; /* a list of the macros of its compiler, system and processor */
	const char *switched;       /* a list of those that its switches set */
	size_t predefined_count;    /* of all the macros that gb_predefine_command() gave */
} gb_dialect;

/*
 * Appends the macros of the compiler, system, processor and switches. `directory` is where the
 * command ran, and `program` is the compiler with its links followed; both have forward slashes.
 */
int gb_predefine_command(gb_predefined *out, gb_dialect *dialect, const gb_command_line *command,
                         const char *directory, const char *program);
/* The same where there is no command, but only the user's definitions. */
int gb_predefine_from_definitions(gb_predefined *out, const gb_flags *definitions);
/* In a list `;` parts the items. "A 2" defines A, "A" defines it as 1, "!A" says that it is absent,
 * and "?A" that it may be defined. */
int gb_predefine_list(gb_predefined *out, const char *macros);

#endif
