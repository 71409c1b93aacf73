/* Where added files came from, as `git blame` decides it: each alone, so several may share a
 * source. */
#ifndef GB_GIT_BLAME_RENAMES_H
#define GB_GIT_BLAME_RENAMES_H

#include "git/blame/suspect.h"
#include "git/commit.h"

typedef struct gb_rename_query {
	gb_suspect *added;  /* its text may get read */
	gb_suspect *source; /* gets a path and an entry if there is a source */
} gb_rename_query;

typedef GB_ARRAY(gb_rename_query) gb_rename_queries;

/* Looks among the files that `commit` deletes from `parent`. Their paths are interned in `paths`.
 */
int gb_blame_find_renames(const gb_rename_queries *queries, gb_repo *repo, const gb_commit *parent,
                          const gb_commit *commit, gb_table *paths, gb_error *err);

#endif
