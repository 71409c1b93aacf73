/* Ranges of commits, and merge bases. All commits are given loaded. */
#ifndef GB_GIT_RANGE_ITERATOR_H
#define GB_GIT_RANGE_ITERATOR_H

#include "git/commit.h"

typedef enum gb_range_kind {
	GB_RANGE_SINCE,     /* what `tip` reaches and `base` does not: REV, A..B and REV^-N */
	GB_RANGE_SYMMETRIC, /* what only one of the two reaches: A...B */
	GB_RANGE_ALONE,     /* only `tip`, and `base` is its first parent: REV^! */
	GB_RANGE_PARENTS    /* what the parents of `tip` reach: REV^@ */
} gb_range_kind;

typedef struct gb_range {
	gb_commit *base; /* NULL: from the beginning */
	gb_commit *tip;
	gb_range_kind kind;
} gb_range;

/* Replaces `out` by the best common ancestors: those that no other common one descends from. */
int gb_merge_bases(gb_commits *out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err);

/* The newest best common ancestor. GB_ENOTFOUND, with the cure for a shallow clone, if none. */
int gb_merge_base(gb_commit **out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err);

/*
 * The same, but like a range it trusts the clocks once `branch` is explored. So the trunk is not
 * read to its root for a branch with a history of its own, as a subtree has.
 */
int gb_branch_start(gb_commit **out, gb_repo *repo, gb_commit *trunk, gb_commit *branch,
                    gb_error *err);

/*
 * Appends the range's commits: children before parents whatever their clocks say, otherwise newest
 * first.
 */
int gb_range_commits(gb_commits *out, gb_repo *repo, gb_range range, bool first_parent,
                     gb_error *err);

/*
 * Cuts a range to the stretch of its first parents from the newest commit until `until` back to the
 * oldest since `since`, by committer date; 0 is no limit. GB_ENOTFOUND if all are newer than
 * `until`.
 */
int gb_line_within_dates(gb_range *range, gb_repo *repo, int64_t since, int64_t until,
                         gb_error *err);

typedef struct gb_range_mark {
	unsigned children : 29; /* that are explored but not given yet */
	unsigned met : 1;
	unsigned explored : 1;
	unsigned ready : 1;
} gb_range_mark;

typedef GB_ARRAY(uint8_t) gb_reach_marks; /* by commit index */

/* The same commits in the same order, one at a time. */
typedef struct gb_range_iterator {
	gb_repo *repo;
	gb_range_kind kind;
	bool first_parent;
	gb_reach_marks reach;          /* which ends reach a commit; empty without a base */
	GB_ARRAY(gb_range_mark) marks; /* by commit index */
	gb_commit_queue met;
	gb_commit_queue ready;
	size_t look_ahead;
	size_t explored;
	size_t given;
} gb_range_iterator;

/*
 * A `lazy` iterator reads only a little more than it gives. It keeps children before parents unless
 * a wrong clock puts them a thousand commits apart. Release `out` also after a failure.
 */
int gb_range_iterator_start(gb_range_iterator *out, gb_repo *repo, gb_range range,
                            bool first_parent, bool lazy, gb_error *err);
/* Gives NULL at the end. */
int gb_range_iterator_next(gb_commit **out, gb_range_iterator *iterator, gb_error *err);
void gb_range_iterator_release(gb_range_iterator *iterator);

#endif
