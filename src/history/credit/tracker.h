/* Whether an edge, between files or between directories, is in another commit too. */
#ifndef GB_HISTORY_CREDIT_TRACKER_H
#define GB_HISTORY_CREDIT_TRACKER_H

#include "history/credit.h"
#include "history/directories.h"

typedef struct gb_tracked_end {
	uint32_t node;
	const gb_version *lost; /* its last version, while the file is not there */
	uint32_t directory;     /* for an edge between directories; else GB_NONE */
} gb_tracked_end;

/* An edge as it stands in some commit. The nodes of a directory edge are an include behind it. */
typedef struct gb_tracked_edge {
	uint32_t index; /* in the list */
	gb_presence presence;
	gb_tracked_end from;
	gb_tracked_end to;
} gb_tracked_edge;

typedef struct gb_edge_tracker {
	gb_timeline *timeline;
	const gb_edge_list *edges;
	gb_credit_options options;
	gb_identity moved_between;
	gb_directory_renames moved; /* the directories that did */
	gb_buf scratch;
	gb_ids read; /* what `holds` gave when it was last asked */
} gb_edge_tracker;

/* Takes every edge's commit away. `options` may be NULL. */
gb_edge_tracker gb_track_open(gb_timeline *timeline, const gb_edge_list *edges,
                              const gb_credit_options *options);
void gb_track_close(gb_edge_tracker *tracker);

/* Looks for an edge of the list by its names in a visited commit. */
int gb_track_start(gb_tracked_edge *out, gb_edge_tracker *tracker, uint32_t index,
                   const gb_commit *commit, gb_error *err);
/* The same for an edge between files that is known to have these names there. */
int gb_track_resume(gb_tracked_edge *out, gb_edge_tracker *tracker, uint32_t index,
                    const gb_dependency *names, const gb_commit *commit, gb_error *err);

/* Takes the edge from one commit of `step` to the other. */
int gb_track_across(gb_tracked_edge *edge, gb_edge_tracker *tracker, const gb_identity *step,
                    bool forward, gb_error *err);

/*
 * Takes the edge from `commit` to a visited ancestor. The commits between them are not read if its
 * files are unchanged or, with `trusts_names`, if the ancestor has it between alike namesakes. With
 * that, unlike ones count too, unless they have other names in `commit`.
 */
int gb_track_back(gb_tracked_edge *edge, gb_edge_tracker *tracker, gb_commit *commit,
                  gb_commit *ancestor, bool trusts_names, gb_error *err);

/* Sets the commit of the edge in the list. A commit that is not made yet counts as none. */
void gb_track_credit(const gb_edge_tracker *tracker, uint32_t index, gb_commit *commit);

#endif
