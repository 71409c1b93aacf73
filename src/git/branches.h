/* Which branch a project is developed on, and which leads on from a commit. */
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

/* Commits do not know their children, so what comes after one is sought in the refs. */
typedef struct gb_onward_refs {
	gb_commit *commit;
	/* HEAD, the default branches, and then the branches and the tags, newest first. */
	gb_tags refs;
	size_t first_tag;
	size_t next;
} gb_onward_refs;

/* The caller may take tags out of the list, and releases it, also after a failure. */
int gb_onward_refs_start(gb_onward_refs *out, gb_commit *commit, gb_error *err);
/* The next of them that goes beyond the commit, or NULL. None goes beyond HEAD. */
int gb_onward_refs_next(gb_commit **tip, gb_onward_refs *onward, gb_error *err);

#endif
