/*
 * The sources in graphblame's own dialect, which serves any Doxyfile and is ten times as fast as
 * Doxygen's. Each part is made when it is needed.
 */
#ifndef GB_CAUSE_PLAIN_HISTORY_H
#define GB_CAUSE_PLAIN_HISTORY_H

#include "cause/edge_events.h"
#include "git/range_iterator.h"
#include "source/sources.h"

typedef struct gb_plain_history {
	gb_sources *sources;
	gb_timeline *timeline;
	gb_edge_events *events;
	gb_commit *events_tip;
	gb_ids name_keys;
} gb_plain_history;

/* Start one at {0}, and set `repo`. */
typedef struct gb_plain_histories {
	gb_repo *repo;
	gb_repo *twin; /* or NULL: it then holds the commits of `classes`, which is so free to use
	                  another thread */
	gb_plain_history includes;
	gb_plain_history classes;           /* with an edge for a member of any type */
	GB_ARRAY(gb_plain_history) spoiled; /* by a failure; answers may still borrow from them */
} gb_plain_histories;

void gb_plain_histories_release(gb_plain_histories *all);

/* `history` is one of the two. The first gives it its timeline, and the second its events too. */
int gb_plain_history_open(gb_plain_history *history, const gb_plain_histories *all);
int gb_plain_history_read_events(gb_plain_history *history, const gb_plain_histories *all,
                                 gb_commit *tip, gb_error *err);

/* The first turns a span's commits into those of `classes`; the second turns one, or NULL, back. */
int gb_plain_to_classes(gb_source_span *span, const gb_plain_histories *all, gb_error *err);
int gb_plain_from_classes(gb_commit **commit, const gb_plain_histories *all, gb_error *err);

/* Puts one of the two aside after a failure, so that it starts anew. */
int gb_plain_history_spoil(gb_plain_history *history, gb_plain_histories *all);

/* As gb_source_renames(). The histories may be used again after a failure. */
int gb_plain_renames(gb_renames *out, gb_arena *paths, gb_plain_histories *all, gb_range ends,
                     bool directories, gb_error *err);

#endif
