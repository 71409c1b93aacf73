/* The branches and releases that a page offers. */
#ifndef GB_SERVE_ROUTES_LISTED_REFS_H
#define GB_SERVE_ROUTES_LISTED_REFS_H

#include "history/releases.h"
#include "output/writer.h"

typedef struct gb_listed_refs {
	gb_tags branches; /* oldest first */
	gb_tags tags;     /* one for each release, in their order */
	gb_releases releases;
} gb_listed_refs;

/* Release `out` also after a failure. */
int gb_listed_refs_read(gb_listed_refs *out, gb_repo *repo, gb_error *err);
void gb_listed_refs_release(gb_listed_refs *refs);

/* A ref's name, and the other names that it has as a release. */
void gb_write_ref_names(const gb_writer *writer, const gb_listed_refs *refs, const gb_tag *ref);

#endif
