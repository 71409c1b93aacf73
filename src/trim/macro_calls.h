/* What macros, which are not expanded, may hide of a header's declarations. */
#ifndef GB_TRIM_MACRO_CALLS_H
#define GB_TRIM_MACRO_CALLS_H

#include "trim/symbols.h"

/* A name that shows that the file may declare or change what no one can see; or NULL. */
const char *gb_find_hiding_macro(const gb_symbols *self, uint32_t file);
/* Has the file provide the namespaces that it opens through a macro. */
int gb_index_macro_namespaces(gb_symbols *self, uint32_t file);
/* Makes `LIB_STD::swap` a standard name if the macro or alias LIB_STD may stand for std. */
int gb_index_std_aliases(gb_symbols *self);

#endif
