/* Every time that an include came or went in one history, to credit edges known from elsewhere. */
#ifndef GB_CAUSE_EDGE_EVENTS_H
#define GB_CAUSE_EDGE_EVENTS_H

#include "git/commit.h"
#include "graph/graph.h"

typedef struct gb_edge_events gb_edge_events;

/* Reads all that `tip` reaches, in graphblame's own dialect: Doxygen's is ten times as slow. */
int gb_edge_events_read(gb_edge_events **out, gb_repo *repo, gb_commit *tip, gb_error *err);
void gb_edge_events_free(gb_edge_events *events);

/* Whether the history has ever had a file or an external header of this name. */
bool gb_edge_events_know(const gb_edge_events *events, const char *name);

/*
 * The edge as it was added or removed, with its line and commit: the last such event up to `time`,
 * else the first after it, else NULL. A file may be given by any name that it has had.
 */
const gb_dependency *gb_edge_events_find(const gb_edge_events *events, const char *from,
                                         const char *to, bool removed, int64_t time);

/* The commit that gave a file this name, chosen likewise; or NULL. */
gb_commit *gb_edge_events_find_move(const gb_edge_events *events, const char *path, int64_t time);

#endif
