/* What the name of a macro says about who may define it: a compiler, a system header or nobody. */
#ifndef GB_SOURCE_MACRO_KINDS_H
#define GB_SOURCE_MACRO_KINDS_H

#include "source/preprocess/macros.h"

/* The kind of a name, above 0, for the next two functions. It is slow, so keep the answer. */
uint8_t gb_macro_kind(const char *name);
/* Whether a macro of that kind, which this run has not set, may be defined all the same. */
bool gb_macro_may_be_predefined(uint8_t kind, gb_macros *macros, bool after_outside_header);

/* The marks, which only a compiler defines, by what may turn one on. */
enum {
	GB_MARK_PLAIN = 1U << 0,     /* nothing, or a flag whose macros are known: _WIN32, _OPENMP */
	GB_MARK_PROCESSOR = 1U << 1, /* an -m flag: __AVX2__ */
	GB_MARK_LANGUAGE = 1U << 2   /* a standard: __cpp_concepts */
};

/* One of those, or 0. */
unsigned gb_macro_mark(uint8_t kind);
/*
 * Given a toolchain profile's macros in `macros`: whether a name that is not among them is surely
 * undefined, because only a compiler defines it, or only another system's or language's headers.
 * A project's switch, or what this system's headers may define, is not. It is slow too.
 */
bool gb_macro_is_platform_mark(const char *name, gb_macros *macros);

/* Copies the next item of a list, and moves past it. */
bool gb_list_next(char out[static 64], const char **list, const char *separator);
/* Whether the text fits one of these shell patterns, which spaces part. */
bool gb_list_fits(const char *patterns, const char *text);

typedef struct gb_list_rule {
	const char *patterns;
	const char *macros;
} gb_list_rule;

/* The macros of the first rule whose patterns the text fits. The last must fit all. */
const char *gb_list_choose(const gb_list_rule *rules, const char *text);

#endif
