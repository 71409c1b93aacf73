/*
 * A walk learns of a commit only from its child, so it reads on one core. But git packs commits
 * side by side. Once a walk has asked for many in one stretch of the largest pack, the rest of that
 * stretch is read on every core. They are kept apart from the repository's commits until they are
 * asked for, so that those get the same numbers for any --jobs and any layout of the pack.
 */
#ifndef GB_GIT_COMMITS_AHEAD_H
#define GB_GIT_COMMITS_AHEAD_H

#include "git/commit.h"

/* As gb_commit_load(), for a walk along all parents. */
int gb_commit_load_among_many(gb_commit *commit, gb_repo *repo, gb_error *err);

#endif
