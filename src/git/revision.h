/* Revisions and ranges as git spells them. Commits are given loaded. */
#ifndef GB_GIT_REVISION_H
#define GB_GIT_REVISION_H

#include "git/range_iterator.h"

/* GB_ENOTFOUND if `spelling` names nothing. */
int gb_revision_resolve(gb_commit **out, gb_repo *repo, const char *spelling, gb_error *err);

/* Whether the range was spelled as a single revision. */
static inline bool gb_range_is_revision(gb_range range)
{
	return range.kind == GB_RANGE_SINCE && range.base == NULL;
}

/* Reads any spelling of gb_range_kind as `git rev-list` does. An empty side of the dots is HEAD. */
int gb_range_parse(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err);

/*
 * Makes the range lead from one commit to another, as `git diff` reads it: A...B starts at the
 * merge base. Fails where there are no such two, as for the parents of a merge.
 */
int gb_range_find_ends(gb_range *range, gb_repo *repo, const char *spelling, gb_error *err);

/* Both steps in one. */
int gb_range_resolve(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err);

typedef struct gb_tag {
	const char *name; /* lives as long as the repository */
	gb_commit *commit;
} gb_tag;

typedef GB_ARRAY(gb_tag) gb_tags;

/* Adds the tags of commits, and sorts `out`: oldest commit first, then in version order. */
int gb_tags_list(gb_tags *out, gb_repo *repo, gb_error *err);
/* The same for local and remote-tracking branches. */
int gb_branches_list(gb_tags *out, gb_repo *repo, gb_error *err);

/* A number that changes when HEAD or any ref does. */
int gb_refs_digest(uint64_t *out, gb_repo *repo, gb_error *err);

#endif
