/* A toolchain profile's macros, as a run of the preprocessor starts with them. */
#ifndef GB_SOURCE_TOOLCHAIN_MACROS_H
#define GB_SOURCE_TOOLCHAIN_MACROS_H

#include "source/predefined.h"
#include "source/toolchain.h"

/* How much of a profile holds for a run. */
typedef enum gb_profile_fit {
	GB_PROFILE_UNFIT,  /* it lacks the language, or the command is for another toolchain */
	GB_PROFILE_VARIED, /* the command has flags whose macros are not all known */
	GB_PROFILE_EXACT
} gb_profile_fit;

typedef struct gb_run_language {
	gb_language language;
	bool is_open;              /* a header that may be C or C++ */
	const gb_dialect *dialect; /* {0} if there is no command */
} gb_run_language;

/* Appends all the predefined macros and returns the fit; appends nothing for GB_PROFILE_UNFIT. */
int gb_predefine_profile(gb_predefined *out, const gb_toolchain *toolchain, gb_run_language run);

#endif
