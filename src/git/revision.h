/* Revisions and ranges as git spells them, and the commits in them. All are given loaded. */
#ifndef GB_GIT_REVISION_H
#define GB_GIT_REVISION_H

#include "git/commit.h"

/* GB_ENOTFOUND if `spelling` names nothing. */
int gb_revision_resolve(gb_commit **out, gb_repo *repo, const char *spelling, gb_error *err);

typedef struct gb_range {
	gb_commit *base; /* NULL: from the beginning. For A...B, the merge base. */
	gb_commit *tip;
} gb_range;

/* Reads REV, A..B, A...B, REV^! or REV^-; an empty side is HEAD. */
int gb_range_resolve(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err);

/* The newest best common ancestor. GB_ENOTFOUND, with the cure for a shallow clone, if none. */
int gb_merge_base(gb_commit **out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err);

/*
 * Appends the commits that `tip` reaches and `base` does not: children before parents whatever
 * their clocks say, otherwise newest first.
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
