/* The files of another project's history, which a subtree merge brings in under other names. */
#ifndef GB_HISTORY_SUBTREES_H
#define GB_HISTORY_SUBTREES_H

#include "history/timeline.h"

/* Returns 1 and pairs their files if one visited commit is of a subtree and the other of its host.
 */
int gb_subtree_map(gb_file_map *out, gb_timeline *timeline, gb_commit *old_commit,
                   gb_commit *new_commit, gb_error *err);

#endif
