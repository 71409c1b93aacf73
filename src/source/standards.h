/* The macros of a language and its standard. */
#ifndef GB_SOURCE_STANDARDS_H
#define GB_SOURCE_STANDARDS_H

#include "source/predefined.h"

/* Whether a -std, which may be NULL, is for this language. A file may borrow another's command. */
bool gb_standard_suits(const char *standard, bool is_c);
int gb_predefine_language(gb_predefined *out, gb_language language, const gb_dialect *dialect);

#endif
