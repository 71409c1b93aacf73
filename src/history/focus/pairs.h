/* Renames on a focused timeline, whose files need not be in the graph. */
#ifndef GB_HISTORY_FOCUS_PAIRS_H
#define GB_HISTORY_FOCUS_PAIRS_H

#include "history/internal.h"

/* gb_pairing_solve() for the files of either kind of timeline, on every core. */
int gb_timeline_solve(gb_pairing *pairing, const gb_timeline *timeline, const gb_commit *old_commit,
                      const gb_commit *new_commit, gb_error *err);

/* A file whose earlier name is in doubt is in doubt too. For either kind of timeline. */
void gb_focus_pass_doubt(const gb_timeline *timeline, uint32_t earlier, uint32_t later);

/* Returns 1 for a source that is in doubt, else 0. For either kind of timeline. */
int gb_focus_doubts_source(const gb_timeline *timeline, uint32_t node, const gb_version *version);

/*
 * If a file in doubt has a partner, the new files that have none are in doubt: it may be theirs.
 * `is_one_kept` tells of such a file outside the pairing, whose partner is its namesake.
 */
void gb_focus_spread_doubt(const gb_timeline *timeline, const gb_pairing *pairing,
                           const gb_candidates *born, bool is_one_kept);

/* Finds the renames of those listed commits that have one parent, unless they are known. */
int gb_focus_pair_commits(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                          gb_error *err);

#endif
