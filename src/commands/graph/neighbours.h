/* The commit before or after a revision that changed one graph, along first parents. */
#ifndef GB_COMMANDS_GRAPH_NEIGHBOURS_H
#define GB_COMMANDS_GRAPH_NEIGHBOURS_H

#include "commands/graph/series.h"

typedef struct gb_neighbour {
	gb_commit *commit;   /* NULL if there is none */
	const char *subject; /* what the query's path is called there; NULL if it has none */
	gb_arena *strings;   /* set by the caller; it gets the subject */
} gb_neighbour;

/* Both read only a little more history than lies between the two commits. */
int gb_find_previous_change(gb_neighbour *out, gb_timeline *timeline, gb_commit *commit,
                            const gb_query *query, gb_error *err);
/* Towards HEAD if that contains the commit; else towards a branch that does, or else a tag. */
int gb_find_next_change(gb_neighbour *out, gb_timeline *timeline, gb_commit *commit,
                        const gb_query *query, gb_error *err);

#endif
