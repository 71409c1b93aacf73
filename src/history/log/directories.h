/* The directory graphs of the timeline's commits, built only as far as a question needs. */
#ifndef GB_HISTORY_LOG_DIRECTORIES_H
#define GB_HISTORY_LOG_DIRECTORIES_H

#include "history/timeline.h"

/*
 * Replaces `out` with the directory edges and the directories that a commit changed against its
 * first parent. `depth` is as for gb_rollup(). The names are the timeline's.
 */
int gb_directory_delta(gb_delta *out, const gb_timeline *timeline, gb_commit *commit,
                       uint32_t depth);

/* The part of a commit's gb_rollup() that the targets of some of its edges reach. */
int gb_directories_behind(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit,
                          uint32_t depth, const gb_dependencies *edges);

/* Whether a commit has a file that the directory stands for. */
bool gb_directory_exists(const gb_timeline *timeline, const gb_commit *commit, uint32_t depth,
                         const char *name);

#endif
