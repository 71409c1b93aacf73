/*
 * Which file is which. A file is followed commit by commit, through the branches of a merge, and a
 * name that is used again is another file.
 */
#ifndef GB_HISTORY_IDENTITY_H
#define GB_HISTORY_IDENTITY_H

#include "history/timeline.h"

/* gb_timeline_visit(), after which the changes of a merge follow files through its branches too. */
int gb_history_read(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                    bool first_parent, gb_error *err);

/* Two visited commits, and which file of the one is which file of the other. */
typedef struct gb_identity {
	gb_commit *old_commit;
	gb_commit *new_commit;
	gb_file_map files; /* lives as long as the timeline */
} gb_identity;

/* Reads the commits that only one of the two reaches. They should share history. */
int gb_identity_between(gb_identity *out, gb_timeline *timeline, gb_commit *old_commit,
                        gb_commit *new_commit, gb_error *err);

/* The same for two commits that a search meets; one of a subtree is joined without that reading. */
int gb_identity_across(gb_identity *out, gb_timeline *timeline, gb_commit *old_commit,
                       gb_commit *new_commit, gb_error *err);

/*
 * Gives the node that a file of a visited commit has in one of its parents, or GB_NONE. It reads
 * nothing if the parent has the same content under the same name.
 */
int gb_identity_in_parent(uint32_t *node, gb_timeline *timeline, gb_commit *commit,
                          uint32_t parent_number, gb_error *err);

/* Takes *commit, which brought a file of this name, into its branches, to the one that named it. */
int gb_identity_named_by(gb_commit **commit, gb_timeline *timeline, uint32_t node, gb_error *err);

#endif
