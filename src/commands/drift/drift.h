/*
 * What grew over a range, along first parents, and which commits did it. A file's *reach* is the
 * number of other repository files that it includes, directly or not; its *sources* are the
 * translation units that reach it. docs/drift.md defines the rest.
 */
#ifndef GB_COMMANDS_DRIFT_DRIFT_H
#define GB_COMMANDS_DRIFT_DRIFT_H

#include "commands/drift/tracker.h"
#include "graph/dominators.h"
#include "graph/pattern.h"
#include "history/releases.h"
#include "history/timeline.h"

typedef struct gb_drift_point {
	gb_commit *commit; /* described */
	gb_drift_totals totals;
	const gb_release *release; /* or NULL; releases that share a commit have a point each */
} gb_drift_point;

typedef struct gb_reach_change {
	const char *file; /* its name afterwards */
	uint32_t before;
	uint32_t after;
	uint32_t sources; /* afterwards, and only those that the change concerns */
} gb_reach_change;

static inline int64_t gb_reach_growth(const gb_reach_change *change)
{
	return (int64_t)change->after - change->before;
}

static inline int64_t gb_reach_cost(const gb_reach_change *change)
{
	return gb_reach_growth(change) * change->sources;
}

typedef enum gb_jump_cause {
	GB_INCLUDE_ADDED,
	GB_INCLUDE_REMOVED,
	GB_INCLUDE_KEPT /* what it leads to changed in the same commit */
} gb_jump_cause;

/* A commit changed the edges of a file that was there before and after it, or those that a unit
 * takes. */
typedef struct gb_jump {
	gb_commit *commit;
	size_t position; /* of the commit on the line */
	gb_reach_change reach;
	/* Through which most of the files came or went. In a merge it names the commit of a branch. */
	gb_dependency include;
	gb_jump_cause change;
} gb_jump;

typedef struct gb_drifted_header {
	gb_reach_change reach;
	gb_commit *since; /* the start of the range, or the commit that added the file */
} gb_drifted_header;

typedef struct gb_costly_edge {
	gb_dependency edge; /* with its origin */
	gb_edge_cost cost;
} gb_costly_edge;

typedef struct gb_drift_cycle {
	gb_strings files;     /* that all reach each other, by name */
	gb_dependencies loop; /* the oldest among them, with origins; its first edge closed it */
} gb_drift_cycle;

/* Borrows names from the timeline. */
typedef struct gb_drift {
	gb_commits line; /* oldest first, starting with the commit that the range starts from, if any */
	size_t steps;    /* how many of these lie in the range */
	gb_commit *tip;
	gb_releases releases;
	GB_ARRAY(gb_drift_point)
	trend;                   /* both ends, releases, and commits with a jump or a new total */
	GB_ARRAY(gb_jump) jumps; /* by cost, highest first */

	/* At the end of the range. */
	gb_graph *graph;
	GB_ARRAY(gb_drifted_header) headers; /* whose reach changed; by growth, highest first */
	GB_ARRAY(gb_costly_edge) costly;     /* the edges that cost anything, costliest first */
	GB_ARRAY(gb_drift_cycle) cycles;     /* largest first */
	gb_strings unread;                   /* files whose includes are unknown */
} gb_drift;

/*
 * Only files that `paths` selects, under their last name or an earlier one, are counted and listed.
 * Release `out` also after a failure.
 */
int gb_drift_measure(gb_drift *out, gb_timeline *timeline, gb_range range, const gb_pathspec *paths,
                     gb_error *err);
void gb_drift_release(gb_drift *drift);

/* Whether any point of the trend counts a file. */
bool gb_drift_has_files(const gb_drift *drift);

/* The commit that the range starts from; NULL if it starts with a root. */
static inline gb_commit *gb_drift_base(const gb_drift *drift)
{
	return drift->steps < drift->line.count ? drift->line.items[0] : NULL;
}

/* As JSON has it: "added", "removed" or "kept". */
const char *gb_jump_cause_name(gb_jump_cause change);

#endif
