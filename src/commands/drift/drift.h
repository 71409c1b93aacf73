/* What made the build heavier over a range, along first parents. docs/weight.md has the terms. */
#ifndef GB_COMMANDS_DRIFT_DRIFT_H
#define GB_COMMANDS_DRIFT_DRIFT_H

#include "commands/drift/result.h"
#include "output/doubts.h"

/*
 * The timeline's sources must have been opened for weighing. Only files that `paths` selects, under
 * their last name or an earlier one, are counted and listed. Release `out` also after a failure.
 */
int gb_drift_measure(gb_drift *out, gb_timeline *timeline, gb_range range, const gb_pathspec *paths,
                     gb_drift_wanted wanted, gb_error *err);
void gb_drift_release(gb_drift *drift);

/* Whether any point of the trend counts a file. */
bool gb_drift_has_files(const gb_drift *drift);

/* The commit that the range starts from; NULL if it starts with a root. */
static inline gb_commit *gb_drift_base(const gb_drift *drift)
{
	return drift->length < drift->line.count ? drift->line.items[0] : NULL;
}

/* As JSON has it: "added", "removed" or "kept". */
const char *gb_jump_cause_name(gb_jump_cause change);

/* Notes what the figures rest on: all that the selected files reach at the tip, and the changes. */
int gb_drift_note_doubts(gb_doubts *doubts, const gb_drift *drift, const gb_pathspec *paths);

#endif
