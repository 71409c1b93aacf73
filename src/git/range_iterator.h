/*
 * The commits of a range in the order of gb_range_commits(), one at a time. A lazy feed reads
 * only a margin beyond what it gives, so it keeps children before parents unless a wrong clock
 * puts them further apart than that.
 */
#ifndef GB_GIT_RANGE_ITERATOR_H
#define GB_GIT_RANGE_ITERATOR_H

#include "git/queue.h"
#include "git/revision.h"

typedef struct gb_range_iterator_mark {
	uint32_t children; /* that are explored but not given yet */
	bool met;
	bool explored;
	bool ready;
} gb_range_iterator_mark;

typedef struct gb_range_iterator {
	gb_repo *repo;
	bool first_parent;
	size_t given;
	gb_commits all; /* unless it is lazy */

	GB_ARRAY(gb_range_iterator_mark) marks; /* by commit index */
	gb_commit_queue met;
	gb_commit_queue ready;
	size_t explored;
} gb_range_iterator;

/* Release `out` also after a failure. */
int gb_range_iterator_start(gb_range_iterator *out, gb_repo *repo, gb_range range,
                            bool first_parent, bool lazy, gb_error *err);
/* The same for the commits that only one end of the range reaches, as in git's A...B. */
int gb_range_iterator_start_symmetric(gb_range_iterator *out, gb_repo *repo, gb_range range,
                                      bool first_parent, gb_error *err);
/* NULL at the end. */
int gb_range_iterator_next(gb_commit **out, gb_range_iterator *feed, gb_error *err);
void gb_range_iterator_release(gb_range_iterator *feed);

#endif
