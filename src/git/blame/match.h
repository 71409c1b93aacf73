/* Which lines of a file were there before a change. Lines count from 0. */
#ifndef GB_GIT_BLAME_MATCH_H
#define GB_GIT_BLAME_MATCH_H

#include "git/repo.h"

/* Lines of the new text from `line` on are those of the old text from `old_line` on. */
typedef struct gb_match {
	uint32_t line;
	uint32_t old_line;
	uint32_t count;
} gb_match;

typedef GB_ARRAY(gb_match) gb_matches; /* ascending by `line` */

typedef struct gb_text_pair {
	const gb_object *old_text;
	const gb_object *new_text;
	bool ignore_whitespace;
} gb_text_pair;

/*
 * Appends the lines that git's diff leaves alone. Between two matches lies one change: the first
 * starts at line 0 of both texts, if need be with a count of 0, and the last runs past their ends.
 */
int gb_match_unchanged(gb_matches *out, const gb_text_pair *texts, gb_error *err);

/*
 * Appends, for the changed lines between the `unchanged` ones, the old line that each most
 * resembles, if any does. A line that is not wanted may get none.
 */
int gb_match_alike(gb_matches *out, const gb_text_pair *texts, const gb_matches *unchanged,
                   bool (*is_wanted)(const void *context, uint32_t line), const void *context);

#endif
