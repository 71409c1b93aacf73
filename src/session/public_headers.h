/* Which headers are public: the one reading of --public, sources.public and their defaults. */
#ifndef GB_SESSION_PUBLIC_HEADERS_H
#define GB_SESSION_PUBLIC_HEADERS_H

#include "git/commit.h"
#include "graph/pattern.h"

typedef enum gb_visibility {
	GB_VISIBILITY_PRIVATE,  /* users do not get it; also whatever is outside the repository */
	GB_VISIBILITY_INTERNAL, /* it comes with the public headers, but is not for users to include */
	GB_VISIBILITY_PUBLIC
} gb_visibility;

/* Set `patterns`, and start the rest at {0}. One may serve many commits. */
typedef struct gb_public_headers {
	gb_pathspec patterns; /* owned; if empty, include/ where that has a header, else all */
	gb_id_map blobs;      /* those read: 1 for `IWYU pragma: private`, else 0 */
} gb_public_headers;

/* Gives one for each node of the commit's graph, which the caller frees. Only headers are public.
 */
int gb_visibilities_find(gb_visibility **out, gb_public_headers *headers, gb_repo *repo,
                         const gb_commit *commit, const gb_graph *graph, gb_error *err);
void gb_public_headers_release(gb_public_headers *headers);

/* Whether it is "internal", "detail" or the like, in any case. */
bool gb_is_internal_word(const char *word, size_t size);

/* Whether the plain pattern matches a header of the graph. */
bool gb_pattern_matches_a_header(const char *pattern, const gb_graph *graph);

#endif
