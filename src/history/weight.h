/* The weight of two revisions, and the include behind the difference. */
#ifndef GB_HISTORY_WEIGHT_H
#define GB_HISTORY_WEIGHT_H

#include "graph/reach.h"
#include "graph/weigher.h"
#include "history/compare.h"

/*
 * The sources must have been opened for weighing. The include has its line and flags, and no
 * commit. Release `out` also after a failure.
 */
int gb_weight_change_between(gb_weight_change *out, const gb_comparison *comparison);

/* One file of a comparison, to be weighed by itself. It can be set anew for each of many. */
typedef struct gb_weighed_file {
	uint32_t node[2];         /* by gb_side */
	const gb_reach *reach[2]; /* what it reaches, and whatever it reaches on the other side */
	int64_t lead_of_c;
	gb_ids slots[2]; /* scratch; the caller releases them */
} gb_weighed_file;

/* The same for that file, at the cost of its reach. */
int gb_file_weight_change(gb_weight_change *out, const gb_comparison *comparison,
                          gb_weighed_file *file);

/* Credits the include of a change from the base of the range to its tip. */
int gb_weight_change_credit(gb_weight_change *change, gb_timeline *timeline, gb_range range,
                            gb_error *err);

#endif
