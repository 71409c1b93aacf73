/* Which Doxygen wrote the committed documentation. */
#ifndef GB_DOXYGEN_COMMITTED_VERSION_H
#define GB_DOXYGEN_COMMITTED_VERSION_H

#include "doxygen/listing.h"
#include "doxygen/site.h"
#include "doxygen/version.h"
#include "git/commit.h"

/* Whether the name is that of an include, included-by or directory graph. */
bool gb_is_dependency_graph_path(const char *path);

/* Both leave *out alone if the output does not say. The second takes the newest of any site. */
int gb_site_version(gb_doxygen_version *out, gb_site *site, gb_error *err);
int gb_committed_version(gb_doxygen_version *out, gb_repo *repo, const gb_commit *commit,
                         const gb_listing *listing, gb_error *err);

#endif
