/* What the text and the Markdown of `diff` say alike. */
#ifndef GB_OUTPUT_HISTORY_DIFF_PARTS_H
#define GB_OUTPUT_HISTORY_DIFF_PARTS_H

#include "output/history/diff.h"
#include "output/history/digest.h"

#define GB_DIFF_DIVERGED_NOTE                                                                      \
	"An edge with no commit differs because of commits that only the old revision has."

/* "3 dependencies added, 1 removed, 2 files renamed" */
void gb_diff_put_totals(gb_buf *out, const gb_difference *difference);
bool gb_diff_is_digested(const gb_diff_view *view);
int gb_diff_groups(gb_groups *out, const gb_difference *difference);

#endif
