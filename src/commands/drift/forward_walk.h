/* Stepping through a range along first parents, oldest first, with the present graph at hand. */
#ifndef GB_COMMANDS_DRIFT_FORWARD_WALK_H
#define GB_COMMANDS_DRIFT_FORWARD_WALK_H

#include "git/revision.h"
#include "history/timeline.h"

typedef struct gb_forward_walk {
	gb_timeline *timeline;
	gb_commits commits; /* the steps, oldest first */
	size_t position;    /* how many are done */

	/*
	 * The commit that the graph below belongs to. Before the first step that is the first step's
	 * parent, a shallow boundary (which is never a step), or NULL with the empty graph.
	 */
	gb_commit *commit;

	/* The graph, indexed by the timeline's nodes. All nodes of the range are there from the start.
	 */
	uint32_t node_count;
	const gb_version **files; /* NULL for an external node and for a file that is absent now */
	gb_ids *dependants;       /* the files with an edge to the node, in no order */
	size_t file_count;
	size_t edge_count;

	/* What the last step changed. */
	const gb_file_change *changes;
	size_t change_count;

} gb_forward_walk;

/* Makes steps of a range's first parents, newest first. Gives the commit before them, as above. */
gb_commit *gb_steps_put_in_order(gb_commits *commits, gb_range range);

/* Does all the reading. Release `out` also after a failure. */
int gb_forward_walk_start(gb_forward_walk *out, gb_timeline *timeline, gb_range range,
                          gb_error *err);
/* 1 after a step, 0 at the end, or GB_ENOMEM. */
int gb_forward_walk_next(gb_forward_walk *walk);
void gb_forward_walk_release(gb_forward_walk *walk);

#endif
