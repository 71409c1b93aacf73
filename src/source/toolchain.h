/* A toolchain profile: what each outside header weighs, and the macros that the compiler defines.
 */
#ifndef GB_SOURCE_TOOLCHAIN_H
#define GB_SOURCE_TOOLCHAIN_H

#include "graph/weight.h"

typedef struct gb_toolchain {
	const char *name; /* for people, such as "GCC 12.2.0, x86_64-linux-gnu, C17 and C++17" */
	bool is_built_in;
	gb_outside_weights outside;
	gb_strings macros[GB_WEIGHED_LANGUAGES]; /* each as the text of a #define, from the name on */
	gb_arena strings;
} gb_toolchain;

/* GCC on Linux. Release `out` also after a failure. */
int gb_toolchain_built_in(gb_toolchain *out, gb_error *err);
void gb_toolchain_release(gb_toolchain *toolchain);

#endif
