/* What the text and the Markdown of `diff` say alike. */
#ifndef GB_COMMANDS_DIFF_PARTS_H
#define GB_COMMANDS_DIFF_PARTS_H

#include "commands/diff/output.h"
#include "output/changes/digest.h"

/* A sentence on the edges that have no commit, or NULL. */
const char *gb_diff_gap_note(const gb_diff_result *difference);

/* "3 dependencies added, 1 removed, 2 files renamed" */
void gb_diff_put_totals(gb_buf *out, const gb_diff_result *difference);
bool gb_diff_is_digested(const gb_diff_view *view);
int gb_diff_groups(gb_groups *out, const gb_diff_result *difference);

#endif
