/* Follows the weight along the tracker's steps, and what each header's changes had recompiled. */
#ifndef GB_COMMANDS_DRIFT_WEIGHTS_H
#define GB_COMMANDS_DRIFT_WEIGHTS_H

#include "commands/drift/tracker.h"
#include "graph/weigher.h"

typedef struct gb_rebuild {
	const char *file;
	uint32_t changes;
	uint64_t weight; /* of the units that read it, added up over its changes */
} gb_rebuild;

/* Start one at {0}. */
typedef struct gb_weight_walk {
	const gb_tracker *tracker;
	gb_weigher *weigher;
	bool weighs_headers;  /* the paths select no unit, so each selected file is weighed by itself */
	bool counts_rebuilds; /* set it after the start */
	gb_ids slots;         /* by node; GB_NONE if it has none now */
	GB_ARRAY(gb_rebuild) rebuilds; /* by slot; without names */
	gb_ids scratch;
	GB_ARRAY(uint64_t) rebuilt;
} gb_weight_walk;

/* Call before the tracker's first step. `tip` is the graph after its last. */
int gb_weight_walk_start(gb_weight_walk *out, const gb_tracker *tracker, const gb_graph *tip,
                         const gb_pathspec *paths);
/* Call after each of its steps. Without `out`, nothing is explained and no change is counted. */
int gb_weight_walk_step(gb_weight_change *out, gb_weight_walk *self);
void gb_weight_walk_release(gb_weight_walk *self);

/* Whether the node's weight is part of the total. */
bool gb_weight_walk_counts(const gb_weight_walk *self, uint32_t node);

#endif
