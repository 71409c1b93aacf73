/* Which files a directory of a subgraph stands for, also at commits where it had another name. */
#ifndef GB_HISTORY_DIRECTORY_TRAIL_H
#define GB_HISTORY_DIRECTORY_TRAIL_H

#include "graph/subgraph.h"
#include "history/timeline.h"
#include "util/buf.h"

typedef struct gb_directory_trail {
	const char *now;  /* its name in the subgraph */
	const char *then; /* its name at the commit in question */
} gb_directory_trail;

/* Set `subgraph` and `timeline`, and start the rest at zero. */
typedef struct gb_directory_tracker {
	const gb_subgraph *subgraph;
	gb_timeline *timeline;
	gb_buf scratch; /* once this has failed, no answer holds */
	gb_table names;
} gb_directory_tracker;

/* What all paths below the directory start with: "" for the top level, else its name. */
const char *gb_trail_prefix(gb_directory_trail trail);

/* Whether `file`, as named at the commit in question, counts for this node of the subgraph. */
bool gb_trail_holds(gb_directory_tracker *tracker, gb_directory_trail trail, const char *file);

/*
 * Takes `then` from a listed commit to a visited parent of it. The directory counts as renamed by
 * the rule of gb_directories_diff(). The name lives as long as the tracker.
 */
int gb_trail_follow(gb_directory_trail *trail, gb_directory_tracker *tracker, gb_commit *commit,
                    uint32_t parent_number, gb_error *err);

void gb_directory_tracker_release(gb_directory_tracker *tracker);

#endif
