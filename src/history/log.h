/* The commits that changed dependencies, newest first. */
#ifndef GB_HISTORY_LOG_H
#define GB_HISTORY_LOG_H

#include "git/revision.h"
#include "graph/pattern.h"
#include "history/timeline.h"

/* {0} with a range is the whole log. */
typedef struct gb_log_options {
	gb_range range;
	bool first_parent; /* a merge then has all that it brought, not only what no parent had */
	bool directories;  /* edges between directories that came or went, instead of files' */
	uint32_t depth;    /* of those directories, as for gb_rollup() */
	bool mark_cycles;
	bool stops_early;   /* the visitor may stop soon, so history is read a little at a time */
	gb_pathspec paths;  /* keeps the edges that leave these files, under older names too */
	gb_strings targets; /* patterns: keeps the edges into these, and no renames */
	gb_strings authors; /* regular expressions, of which one must match "Name <email>" */
	int64_t since;      /* the oldest commit time wanted, or 0 */
	int64_t until;      /* the newest, or 0 */
	uint32_t limit;     /* the most entries, or 0 */
	/*
	 * With `first_parent`, or 0: the branches of only so many merges are read. The timeline then
	 * serves no other question.
	 */
	uint32_t followed_merges;
} gb_log_options;

/* Each file includes the next, and the last includes the first. Borrows its names. */
typedef struct gb_log_cycle {
	gb_strings nodes;
	bool
	    made; /* by the edge from the first to the second being added; else broken by its removal */
	gb_commit *commit; /* that is credited with that edge */
} gb_log_cycle;

/* The entry of a shallow boundary has no edges: what that commit changed is unknown. */
typedef struct gb_log_entry {
	gb_commit *commit;
	gb_delta delta;
	GB_ARRAY(gb_log_cycle) cycles;
	bool branches_unread; /* so its edges name the merge, and its renames are guessed */
} gb_log_entry;

/* GB_OK goes on, a positive value stops. `entry` lasts for the call, its edges' names longer. */
typedef int (*gb_log_visitor)(void *context, const gb_log_entry *entry, gb_error *err);

/* The visitor may ask the timeline about the entry's commit and its parents. */
int gb_log_walk(gb_timeline *timeline, const gb_log_options *options, gb_log_visitor visit,
                void *context, gb_error *err);

#endif
