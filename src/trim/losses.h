/* Takes one include out of the project, and gives every file back what it needs. */
#ifndef GB_TRIM_LOSSES_H
#define GB_TRIM_LOSSES_H

#include "trim/needs.h"

enum {
	GB_MOST_ADDITIONS = 100000
};

/* Set the first four, and start the rest at zero. One serves many removals in turn. */
typedef struct gb_losses {
	const gb_symbols *symbols;
	gb_trim_project *project;
	gb_needs *needs;
	bool weighs_doubtful; /* else a doubt ends the search */

	gb_removal *removal;
	bool is_used;
	uint32_t from;
	uint32_t to;
	gb_trim_edge removed;
	gb_node_set affected; /* the files that read less of it, or later */
	gb_node_set queued;
	gb_ids queue;
	gb_reading firm;
	gb_reading other;
	gb_node_set lost;  /* what the removed include brought, and may no longer come in time */
	gb_ids safe_after; /* by lost file: the line from which on it comes anyway, or GB_NONE */
	gb_ids pending;
	gb_node_set firmly_brought;
} gb_losses;

/*
 * Changes the project, and fills the additions of `out` and its doubt, unless it has one. Returns 1
 * or, if the file turns out to use the include, 0.
 */
int gb_losses_remove(gb_losses *self, gb_removal *out, uint32_t from, uint32_t to);
/* Puts the project back as it was before the last removal. */
void gb_losses_undo(gb_losses *self);
void gb_losses_release(gb_losses *self);

#endif
