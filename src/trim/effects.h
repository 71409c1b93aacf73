/* What reading a header does beside declaring names, and which types its operators are for. */
#ifndef GB_TRIM_EFFECTS_H
#define GB_TRIM_EFFECTS_H

#include "trim/symbols.h"

/* Completes an index: sets each included file's traits, and adds the provisions of operators. */
int gb_effects_find(gb_symbols *self);

#endif
