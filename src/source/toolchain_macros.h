/* A toolchain profile's macros, as a run of the preprocessor starts with them. */
#ifndef GB_SOURCE_TOOLCHAIN_MACROS_H
#define GB_SOURCE_TOOLCHAIN_MACROS_H

#include "source/predefined.h"
#include "source/toolchain.h"

typedef struct gb_run_language {
	gb_language language;
	bool is_open;              /* a header that may be C or C++ */
	const gb_dialect *dialect; /* {0} if there is no command */
} gb_run_language;

/*
 * Appends all the predefined macros, and returns the GB_MARK_ flags of the marks that are absent if
 * they are not among them. Returns 0 and appends nothing if the profile lacks the language, or the
 * command is for another toolchain.
 */
int gb_predefine_profile(gb_predefined *out, const gb_toolchain *toolchain, gb_run_language run);

#endif
