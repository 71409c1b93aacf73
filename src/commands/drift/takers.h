/*
 * A header has the edges that any unit takes, so a change of its reach may concern only some of its
 * sources: those that take an edge into the gained files, or took one into the lost.
 */
#ifndef GB_COMMANDS_DRIFT_TAKERS_H
#define GB_COMMANDS_DRIFT_TAKERS_H

#include "commands/drift/tracker.h"

typedef struct gb_changed_header {
	uint32_t node;
	const gb_commit *since; /* what it is compared with; NULL for the parent of the step */
	uint32_t *sources;
} gb_changed_header;

typedef GB_ARRAY(gb_changed_header) gb_changed_headers;

/* Lowers each header's `sources` to the units concerned. Uses the tracker's scratch sets. */
int gb_count_takers(const gb_changed_headers *headers, gb_tracker *tracker);

#endif
