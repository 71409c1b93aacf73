/* Every time that an edge came or went in one history, to credit edges known from elsewhere. */
#ifndef GB_CAUSE_EDGE_EVENTS_H
#define GB_CAUSE_EDGE_EVENTS_H

#include "cause/query.h"
#include "history/timeline.h"

typedef struct gb_edge_events gb_edge_events;

/* Reads all that `tip` reaches. Borrows the timeline, which may be one of classes. */
int gb_edge_events_read(gb_edge_events **out, gb_timeline *timeline, gb_commit *tip, gb_error *err);
void gb_edge_events_free(gb_edge_events *events);

/* Whether the history has ever had a file or an external header of this name. */
bool gb_edge_events_know(const gb_edge_events *events, const char *name);

/*
 * Gives the include as it was added or removed, with its line and commit: the last such event up to
 * `time`, else the first after it, else {0}. A file may be given by any name that it has had.
 */
int gb_edge_events_find(gb_cause *out, gb_edge_events *events, const gb_cause *wanted, int64_t time,
                        gb_error *err);

/* Gives the commit that moved a file to this name, chosen likewise; or NULL. */
int gb_edge_events_find_move(gb_commit **out, gb_edge_events *events, const char *path,
                             int64_t time, gb_error *err);

#endif
