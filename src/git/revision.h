/* Revisions and ranges as git spells them, and the commits in them. All are given loaded. */
#ifndef GB_GIT_REVISION_H
#define GB_GIT_REVISION_H

#include "git/commit.h"

/* GB_ENOTFOUND if `spelling` names nothing. */
int gb_revision_resolve(gb_commit **out, gb_repo *repo, const char *spelling, gb_error *err);

typedef enum gb_range_kind {
	GB_RANGE_SINCE,     /* what `tip` reaches and `base` does not: REV, A..B and REV^-N */
	GB_RANGE_SYMMETRIC, /* what only one of the two reaches: A...B */
	GB_RANGE_ALONE,     /* only `tip`, and `base` is its first parent: REV^! */
	GB_RANGE_PARENTS    /* what the parents of `tip` reach: REV^@ */
} gb_range_kind;

/* Callers write {base, tip} for a range of the first kind. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

typedef struct gb_range {
	gb_commit *base; /* NULL: from the beginning */
	gb_commit *tip;
	gb_range_kind kind;
} gb_range;

/* Whether the range was spelled as a single revision. */
static inline bool gb_range_is_revision(gb_range range)
{
	return range.kind == GB_RANGE_SINCE && range.base == NULL;
}

/* Reads any of those spellings as `git rev-list` does. An empty side of the dots is HEAD. */
int gb_range_parse(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err);

/*
 * Makes the range lead from one commit to another, as `git diff` reads it: A...B starts at the
 * merge base. Fails where there are no such two, as for the parents of a merge.
 */
int gb_range_find_ends(gb_range *range, gb_repo *repo, const char *spelling, gb_error *err);

/* Both steps in one. */
int gb_range_resolve(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err);

/* The newest best common ancestor. GB_ENOTFOUND, with the cure for a shallow clone, if none. */
int gb_merge_base(gb_commit **out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err);

/*
 * Appends the range's commits: children before parents whatever their clocks say, otherwise newest
 * first.
 */
int gb_range_commits(gb_commits *out, gb_repo *repo, gb_range range, bool first_parent,
                     gb_error *err);

typedef struct gb_tag {
	const char *name; /* lives as long as the repository */
	gb_commit *commit;
} gb_tag;

typedef GB_ARRAY(gb_tag) gb_tags;

/* Appends the tags of commits, oldest commit first, then in version order. */
int gb_tags_list(gb_tags *out, gb_repo *repo, gb_error *err);

#endif
