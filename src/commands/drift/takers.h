/*
 * A header has the edges that any unit takes, so a change of its reach may concern only some of its
 * sources: those that take an edge into the gained files, or took one into the lost.
 */
#ifndef GB_COMMANDS_DRIFT_TAKERS_H
#define GB_COMMANDS_DRIFT_TAKERS_H

#include "commands/drift/result.h"

typedef struct gb_changed_header {
	uint32_t node;
	const gb_commit *since; /* what it is compared with; NULL for the parent of the step */
	uint32_t *sources;
} gb_changed_header;

typedef GB_ARRAY(gb_changed_header) gb_changed_headers;

/* Passes over a unit, whose reach is its own already. */
int gb_note_changed_header(gb_changed_headers *headers, const gb_tracker *tracker,
                           gb_reach_change *reach, const gb_commit *since);
/* Lowers each header's `sources` to the units concerned. Uses the tracker's scratch sets. */
int gb_count_takers(const gb_changed_headers *headers, gb_tracker *tracker);

#endif
