/* Where the tags of a repository stand along one line of first parents. */
#ifndef GB_HISTORY_MILESTONES_H
#define GB_HISTORY_MILESTONES_H

#include "git/revision.h"

typedef enum gb_placement {
	GB_PLACED_EXACTLY, /* the tag's commit is on the line */
	GB_PLACED_AT_FORK, /* at the newest commit of the line that the tag contains */
	GB_PLACED_BY_DATE  /* the tag shares no history with the line */
} gb_placement;

typedef struct gb_milestone {
	gb_tag tag;
	size_t position; /* on the line */
	gb_placement placement;
} gb_milestone;

typedef GB_ARRAY(gb_milestone) gb_milestones;

/*
 * Fills an empty `out` in the order of `line`, which is oldest first, with one release a position
 * at most. Dates are used only if the line starts at a root, and for tags that look like the same
 * project: releases exported to a history of their own, or left behind by a rewrite.
 */
int gb_milestones_place(gb_milestones *out, gb_repo *repo, const gb_commits *line, gb_error *err);

/* As JSON has it: "exact", "fork" or "date". */
const char *gb_placement_name(gb_placement placement);

#endif
