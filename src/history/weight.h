/* The weight of two revisions, and the include behind the difference. */
#ifndef GB_HISTORY_WEIGHT_H
#define GB_HISTORY_WEIGHT_H

#include "graph/weigher.h"
#include "history/compare.h"

/*
 * The sources must have been opened for weighing. The include has its line and flags, and no
 * commit. Release `out` also after a failure.
 */
int gb_weight_change_between(gb_weight_change *out, const gb_comparison *comparison);

/* Credits the include of a change from the base of the range to its tip. */
int gb_weight_change_credit(gb_weight_change *change, gb_timeline *timeline, gb_range range,
                            gb_error *err);

#endif
