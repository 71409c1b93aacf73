/*
 * The commits through which files are traced back (history/identity.h). Most have one parent and
 * leave most files where they are, so they are laid out in lines, along which a trace jumps from
 * one arrival of its name to the next.
 */
#ifndef GB_HISTORY_MARKED_RANGE_H
#define GB_HISTORY_MARKED_RANGE_H

#include "history/internal.h"

/* Start one at {0}. A timeline holds the marks of one range at a time. */
typedef struct gb_marked_range {
	uint32_t
	    mark; /* on the records of its commits, and the tracks of the names that came or went */
	gb_commits commits;              /* by place: in a line, each is the child of the next */
	gb_ids line_ends;                /* by place: the last of its line */
	GB_ARRAY(gb_node_pair) arrivals; /* of a name at a place, sorted */
	gb_ids vacated; /* the names that its commits with one parent deleted or moved */
} gb_marked_range;

/* For listed commits. The lines are longest if children come before their parents. */
int gb_marked_range_set(gb_marked_range *range, gb_timeline *timeline, gb_commit *const *commits,
                        size_t count);
void gb_marked_range_release(gb_marked_range *range);

/* Goes from a commit of the range to an ancestor in it, past commits that did not bring the name.
 */
gb_commit *gb_marked_range_skip(const gb_marked_range *range, const gb_timeline *timeline,
                                const gb_commit *commit, uint32_t node);

#endif
