/* A toolchain profile: what each outside header weighs, and the macros that the compiler defines.
 */
#ifndef GB_SOURCE_TOOLCHAIN_H
#define GB_SOURCE_TOOLCHAIN_H

#include "graph/weight.h"

/* The key that marks a stored profile. Its value is the version of the format. */
#define GB_TOOLCHAIN_KEY "graphblame_toolchain"

enum {
	GB_TOOLCHAIN_VERSION = 1
};

/* A language that the compiler lacks has no standard, macros or headers. */
typedef struct gb_toolchain {
	const char *name; /* for people, such as "GCC 12.2.0, x86_64-linux-gnu, C17 and C++17" */
	bool is_built_in;
	gb_outside_weights outside;
	const char *standards[GB_WEIGHED_LANGUAGES]; /* as -std spells it */
	gb_strings macros[GB_WEIGHED_LANGUAGES]; /* each as the text of a #define, from the name on */
	gb_arena strings;
} gb_toolchain;

/* "c" or "c++": its key in a stored profile, and its name for the compiler's -x. */
const char *gb_toolchain_language(gb_weighed_as language);

/* GCC on Linux. Release `out` also after a failure. */
int gb_toolchain_built_in(gb_toolchain *out, gb_error *err);
/* Reads a stored profile. Likewise. */
int gb_toolchain_parse(gb_toolchain *out, const char *bytes, size_t size, gb_error *err);
void gb_toolchain_release(gb_toolchain *toolchain);

/* What follows the name in the macro's #define, or NULL. `name` may go on with other text. */
const char *gb_toolchain_macro(const gb_toolchain *toolchain, gb_weighed_as language,
                               const char *name);

#endif
