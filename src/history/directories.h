/* Directories over time: which is which, and what a commit changed between them. */
#ifndef GB_HISTORY_DIRECTORIES_H
#define GB_HISTORY_DIRECTORIES_H

#include "history/identity.h"
#include "history/moves.h"

/* Whether a visited commit has a file that the directory stands for. */
bool gb_directory_exists(const gb_timeline *timeline, const gb_commit *commit, gb_grouping grouping,
                         const char *name);

/* Fills an empty `out` with the directories that moved, followed commit by commit as files are. */
int gb_directories_moved(gb_directory_renames *out, gb_timeline *timeline,
                         const gb_identity *identity, gb_grouping grouping, gb_error *err);

/*
 * Replaces `out` with the directory edges and the directories that a commit changed against its
 * first parent. `depth` is as for gb_rollup(). The names are the timeline's.
 */
int gb_directory_delta(gb_delta *out, gb_timeline *timeline, gb_commit *commit, uint32_t depth,
                       gb_error *err);

/* The part of a commit's gb_rollup() that the targets of some of its edges reach. */
int gb_directories_behind(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit,
                          uint32_t depth, const gb_dependencies *edges);

#endif
