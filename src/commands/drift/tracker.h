/*
 * Keeps drift's totals true from one commit to the next at the cost of the change. During a step
 * two graphs are at hand, the parent's and the commit's, both indexed by the timeline's nodes.
 */
#ifndef GB_COMMANDS_DRIFT_TRACKER_H
#define GB_COMMANDS_DRIFT_TRACKER_H

#include "commands/drift/forward_walk.h"
#include "graph/pattern.h"
#include "graph/reach_totals.h"

typedef struct gb_drift_totals {
	uint64_t files;
	uint64_t units;
	uint64_t edges;
	uint64_t cycles;
	uint64_t bytes; /* that the translation units pull in, summed */
} gb_drift_totals;

static inline bool gb_version_is_unit(const gb_version *file)
{
	return file != NULL && (file->flags & GB_NODE_UNIT) != 0;
}

/* Makes the set the file and all that it reaches among `files`; empty if there is no such file. */
static inline void gb_node_set_reach(gb_node_set *set, const gb_version *const *files,
                                     uint32_t node, const gb_skips *skips)
{
	gb_node_set_clear(set);
	if (files[node] != NULL)
		gb_node_set_add(set, node);
	gb_node_set_spread(set, (gb_graph_at){.files = files, .skips = skips});
}

typedef struct gb_tracked_file {
	bool selected; /* by the paths asked for */
	bool in_cycle;
	bool counts_cycle; /* set on one selected file of each cycle */
	uint32_t first_reach;
	uint32_t first_node;
	gb_commit *first_commit;
	/* The same file's node on the other side of the step: itself, unless it came, went or moved. */
	uint32_t new_node;
	uint32_t old_node;
} gb_tracked_file;

typedef struct gb_tracker {
	gb_forward_walk walk;         /* its `files` are the commit's graph */
	const gb_version **old_files; /* the parent's */
	gb_tracked_file *tracked;
	gb_drift_totals totals;
	bool keeps_reach; /* else there are no bytes, sources and first reaches */
	gb_reach_totals reaches;
	bool has_skips; /* some unit has had them */
	/* For each file that comes or moves in a later step, the last first: whether it is selected. */
	GB_ARRAY(bool) arrivals;
	/* Of the step. */
	gb_node_set rewired; /* files that came, went, or differ in their arcs */
	gb_node_set tangled; /* files whose cycle must be found again */
	/* Scratch. */
	gb_node_set before;
	gb_node_set after;
	gb_node_set other;
	gb_ids targets;
} gb_tracker;

/* The units that reach the node now. */
static inline uint32_t gb_tracker_sources(const gb_tracker *tracker, uint32_t node)
{
	return tracker->reaches.sources[GB_NEW].items[node];
}

/* Stands before the first step. Release `out` also after a failure. */
int gb_tracker_start(gb_tracker *out, gb_timeline *timeline, gb_range range,
                     const gb_pathspec *paths, bool keeps_reach, gb_error *err);
/* 1 after a step, 0 at the end, or a negative code. */
int gb_tracker_next(gb_tracker *tracker);
void gb_tracker_release(gb_tracker *tracker);

#endif
