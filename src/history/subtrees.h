/* The files of another project's history, which a subtree merge brings in under other names. */
#ifndef GB_HISTORY_SUBTREES_H
#define GB_HISTORY_SUBTREES_H

#include "history/timeline.h"

/* Returns 1 if one visited commit is of a subtree, and the other of a host with a long history. */
int gb_subtree_and_host(const gb_timeline *timeline, gb_commit *a, gb_commit *b, gb_error *err);

/* The same, and then it pairs their files. */
int gb_subtree_map(gb_file_map *out, gb_timeline *timeline, gb_commit *old_commit,
                   gb_commit *new_commit, gb_error *err);

#endif
