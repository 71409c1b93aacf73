/* What `drift` finds. A file's *reach* is the number of other repository files that it includes,
 * directly or not; its *sources* are the translation units that reach it. */
#ifndef GB_COMMANDS_DRIFT_RESULT_H
#define GB_COMMANDS_DRIFT_RESULT_H

#include "commands/drift/weights.h"
#include "graph/dominators.h"
#include "graph/pattern.h"
#include "history/releases.h"
#include "history/timeline.h"
#include "trim/removal.h"

typedef struct gb_drift_point {
	gb_commit *commit; /* described */
	gb_drift_totals totals;
	uint64_t weight;
	uint32_t weighed;          /* the files whose weights that is the sum of */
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

/* In the order of how much there is to do. */
typedef enum gb_cure_verdict {
	GB_CURE_UNKNOWN, /* it was not judged */
	GB_CURE_USED,
	GB_CURE_LEFT_ALONE,
	GB_CURE_REMOVE
} gb_cure_verdict;

typedef struct gb_cure {
	gb_cure_verdict verdict;
	gb_removal removal; /* its saving or its doubt; the additions are only counted */
	size_t additions;
} gb_cure;

typedef struct gb_costly_edge {
	gb_dependency edge; /* with its origin */
	gb_edge_cost cost;  /* in bytes of the repository */
	gb_edge_cost weight;
	/* Includes that each lead only to the next make a chain, which a reader sees as one entry. */
	size_t next; /* its place in the list, or SIZE_MAX */
	bool continues_chain;
	gb_commit *since; /* of an entry: the origin in its chain that landed last; or NULL */
	gb_cure cure;
} gb_costly_edge;

/* Whether a reader is shown it as an entry of its own. */
static inline bool gb_costly_edge_is_entry(const gb_costly_edge *costly)
{
	return costly->weight.bytes > 0 && !costly->continues_chain;
}

/* A commit that changed the weight. */
typedef struct gb_step {
	gb_commit *commit;
	size_t position;         /* on the line */
	gb_weight_change change; /* in a merge, its include names the commit of a branch */
} gb_step;

typedef struct gb_unit_weight {
	const char *file;
	uint64_t weight;
} gb_unit_weight;

typedef struct gb_drift_cycle {
	gb_strings files;     /* that all reach each other, by name */
	gb_dependencies loop; /* the oldest among them, with origins; its first edge closed it */
} gb_drift_cycle;

/* Borrows names from the timeline. */
typedef struct gb_drift {
	gb_commits line; /* oldest first, starting with the commit that the range starts from, if any */
	size_t length;   /* how many of these lie in the range */
	gb_commit *tip;
	bool stops_at_base; /* older origins were not searched for, and older cycles are left out */
	gb_releases releases;
	GB_ARRAY(gb_drift_point)
	trend;                   /* both ends, releases, and commits with a jump or a new total */
	GB_ARRAY(gb_jump) jumps; /* by cost, highest first */
	GB_ARRAY(gb_step) steps; /* the largest rise first, and the largest saving last */
	/* The point that the verdict compares the last with: a year before, or else the first. */
	size_t baseline;
	bool is_last_year;
	bool weighs_headers; /* as in a gb_weight_walk */
	const char *toolchain;

	/* At the end of the range. */
	gb_graph *graph;
	GB_ARRAY(gb_drifted_header) headers; /* whose reach changed; by growth, highest first */
	GB_ARRAY(gb_costly_edge) costly;     /* the edges that cost anything, heaviest first */
	GB_ARRAY(gb_unit_weight) units;      /* heaviest first */
	GB_ARRAY(gb_rebuild) rebuilds;       /* likewise */
	gb_strings unweighed;
	GB_ARRAY(gb_drift_cycle) cycles; /* largest first */
	gb_strings unread;               /* files whose includes are unknown */
	gb_arena strings;
} gb_drift;

enum {
	GB_DRIFT_TREND = 1U << 0,
	GB_DRIFT_JUMPS = 1U << 1,
	GB_DRIFT_HEADERS = 1U << 2,
	GB_DRIFT_EDGES = 1U << 3,
	GB_DRIFT_CYCLES = 1U << 4,
	GB_DRIFT_STEPS = 1U << 5,
	GB_DRIFT_REBUILDS = 1U << 6,
	GB_DRIFT_UNITS = 1U << 7,
	GB_DRIFT_OF_THE_END = GB_DRIFT_EDGES | GB_DRIFT_CYCLES | GB_DRIFT_UNITS,
	GB_DRIFT_OF_REACH = GB_DRIFT_TREND | GB_DRIFT_JUMPS | GB_DRIFT_HEADERS,
	GB_DRIFT_EVERYTHING = (1U << 8) - 1
};

enum {
	GB_DRIFT_BRIEF_ENTRIES = 3 /* of the lesser lists */
};

typedef struct gb_drift_wanted {
	unsigned sections;
	size_t top; /* only so many at the ends of a list are credited, and shown in the text */
	/* For one screen of text, which reads no history before the range. */
	bool is_brief;
	bool has_verdict;
} gb_drift_wanted;

#endif
