/* Files that are not in a commit yet. */
#ifndef GB_GIT_WORKTREE_H
#define GB_GIT_WORKTREE_H

#include "git/commit.h"

typedef enum gb_pending {
	GB_PENDING_STAGED,  /* what `git commit` would record */
	GB_PENDING_WORKTREE /* the files on disk that git tracks or does not ignore */
} gb_pending;

/*
 * Builds a tree of the pending files, in memory only, and gives a commit for it whose parent is
 * HEAD (if there is one) and whose id gb_commit_is_pending() knows. Every reader then reads it like
 * any other commit. Only files for which `wanted` is true are read from disk; the rest stay as in
 * the index. What git takes for unchanged is so here, and the rest is as `git add` would store it
 * or one of git/unknown.h. Without git on the PATH, this and the next give GB_EUNSUPPORTED.
 */
int gb_pending_commit(gb_commit **out, gb_repo *repo, gb_pending which,
                      bool (*wanted)(void *context, const char *path), void *context,
                      gb_error *err);

/*
 * Appends the wanted paths whose content on disk or in the index differs from HEAD: edited,
 * deleted, or new and not ignored. There are none in a bare repository or a clone without a
 * checkout. The strings live as long as the repository.
 */
int gb_worktree_edits(gb_strings *out, gb_repo *repo,
                      bool (*wanted)(void *context, const char *path), void *context,
                      gb_error *err);

/* Results credit nothing to such a commit. */
bool gb_commit_is_pending(const gb_repo *repo, const gb_commit *commit);

#endif
