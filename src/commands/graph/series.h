/*
 * One graph over a range: the revisions that changed it, newest first. A single file or directory
 * is followed through its renames, whichever of its names is given.
 */
#ifndef GB_COMMANDS_GRAPH_SERIES_H
#define GB_COMMANDS_GRAPH_SERIES_H

#include "git/revision.h"
#include "graph/subgraph.h"
#include "history/timeline.h"

/* A revision at which the series stops. */
typedef struct gb_station {
	gb_commit *commit; /* NULL for the time before the first commit */
	const char *tag;   /* or NULL */
} gb_station;

/* Lasts for the visitor's call. */
typedef struct gb_series_step {
	gb_station station;
	const gb_graph *files; /* all of the revision */
	const gb_subgraph *after;
	/* NULL in the last call, which gives the graph at the start of the range. */
	const gb_subgraph *before;
	gb_range ends; /* the commits of `before` and `after` */
	const gb_graph_diff *diff;
	/* The part of the difference that the project had. The rest only came into view, or left it. */
	const gb_delta *causes;
	const gb_delta *project; /* all that changed among the files */
} gb_series_step;

/* What a visitor returns to end the walk. */
enum {
	GB_SERIES_STOP = 2
};

typedef struct gb_series_query {
	gb_range range;
	/*
	 * Or NULL. In place of the range: first parents, newest first, of which the last is the start
	 * and may be NULL. The start then gets no call, and the stations have no tags.
	 */
	const gb_commits *line;
	bool by_tags;
	bool without_causes; /* they are left empty */
	const gb_query *query;
	int (*visit)(void *context, const gb_series_step *step, gb_error *err);
	void *context;
} gb_series_query;

int gb_series_walk(gb_timeline *timeline, const gb_series_query *series, gb_error *err);

#endif
