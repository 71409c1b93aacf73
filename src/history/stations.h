/* The revisions at which a walk over a range stops: each first parent, or each release. */
#ifndef GB_HISTORY_STATIONS_H
#define GB_HISTORY_STATIONS_H

#include "git/revision.h"

typedef struct gb_station {
	gb_commit *commit; /* NULL for the time before the first commit */
	const char *tag;   /* or NULL */
} gb_station;

typedef GB_ARRAY(gb_station) gb_stations;

/*
 * Fills an empty `out`, newest first. The last is where the range starts from, which may be a
 * shallow boundary. With `tags_only`, those between the two ends are the tags along first parents
 * or, if there are none, all tags of the range.
 */
int gb_stations_list(gb_stations *out, gb_repo *repo, gb_range range, bool tags_only,
                     gb_error *err);

#endif
