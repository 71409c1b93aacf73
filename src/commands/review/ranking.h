/* Which rows of a long review deserve the room. */
#ifndef GB_COMMANDS_REVIEW_RANKING_H
#define GB_COMMANDS_REVIEW_RANKING_H

#include "commands/review/outline.h"

/* By how much a directory edge's count rose; negative if it fell. */
int64_t gb_review_growth(const gb_review_change *change);

/* A directory's count takes in its subdirectories', so it may only repeat what theirs say. */
bool gb_review_is_sum_of_others(const gb_review *review, size_t index);

/* Leaves the `most` weightiest rows, in the order that they had. */
int gb_review_keep_weightiest(gb_review_section *section, size_t most);

#endif
