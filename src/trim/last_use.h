/* Since when a file has named nothing of a header that it includes. */
#ifndef GB_TRIM_LAST_USE_H
#define GB_TRIM_LAST_USE_H

#include "history/credit.h"
#include "trim/removal.h"

/*
 * Credits includes that are unused at the tip of the range to the commit that left them so: the one
 * that took away the last use or, if there was none, added the include. With a base, that must lie
 * in the range.
 */
int gb_credit_last_uses(const gb_edge_list *edges, gb_timeline *timeline, gb_range range,
                        gb_error *err);

/* Sets the origin and `unused_since` of removals at `tip`. Either may be `tip` if it is pending. */
int gb_credit_unused(gb_removal *removals, size_t count, gb_timeline *timeline, gb_commit *tip,
                     gb_error *err);

#endif
