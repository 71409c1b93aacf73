/* The releases of a history, from its tags. */
#ifndef GB_HISTORY_RELEASES_H
#define GB_HISTORY_RELEASES_H

#include "git/revision.h"

typedef struct gb_release {
	gb_tag tag;      /* with no name for a tip that has no tag */
	gb_tag previous; /* the newest tag before it in its history; {0} if there is none */
} gb_release;

typedef GB_ARRAY(gb_release) gb_releases;

/*
 * Appends the tip and the tagged commits of the range, children first. The base stands in for a
 * tag without a name. Only tags that match the glob `pattern` count, unless it is NULL.
 */
int gb_releases_list(gb_releases *out, gb_repo *repo, gb_range range, const char *pattern,
                     gb_error *err);

#endif
