/* Which branch a project is developed on. */
#ifndef GB_GIT_BRANCHES_H
#define GB_GIT_BRANCHES_H

#include "git/revision.h"

/*
 * Appends the branches that may be the default one, likeliest first: the remote's HEAD, a bare
 * repository's HEAD, those with the usual names, and the one that is checked out. Of a local branch
 * and its namesake on `origin`, the remote's is given unless the local one contains it.
 */
int gb_default_branches(gb_tags *out, gb_repo *repo, gb_error *err);

int gb_is_ancestor(bool *out, gb_repo *repo, gb_commit *ancestor, gb_commit *descendant,
                   gb_error *err);

#endif
