/*
 * The order in which the timeline's working state goes through commits. First parents make a
 * forest:
 *
 *   R1 - a - b - c - M      R1 a b x y (back to b) c M, then a jump to R2, and z
 *             \
 *              x - y        R2 - z
 *
 * Each tree is walked depth first with its largest branch last, so the trunk is never undone.
 */
#ifndef GB_HISTORY_TIMELINE_VISIT_ORDER_H
#define GB_HISTORY_TIMELINE_VISIT_ORDER_H

#include "history/timeline.h"

typedef struct gb_stop {
	gb_commit *commit;
	uint32_t parent; /* the stop of its first parent; GB_NONE if it is reached by a jump */
	bool listed;     /* else it is only somebody's parent */
} gb_stop;

typedef GB_ARRAY(gb_stop) gb_visit_order;

/* Leaves out what the timeline already knows. The arguments are those of gb_timeline_visit(). */
int gb_visit_order_plan(gb_visit_order *out, gb_timeline *timeline, gb_commit *const *commits,
                        size_t count, bool first_parent, gb_error *err);

#endif
