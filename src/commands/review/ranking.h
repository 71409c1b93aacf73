/* The changes of a review in sections, and which rows of a long one deserve the room. */
#ifndef GB_COMMANDS_REVIEW_RANKING_H
#define GB_COMMANDS_REVIEW_RANKING_H

#include "commands/review/output.h"

enum {
	GB_REVIEW_SECTIONS = GB_RELATIONS + 2, /* the counts and the unseen includes have their own */
	GB_REVIEW_SHORT_LIST = 10
};

typedef struct gb_review_section {
	const char *title;
	bool of_counts;
	/* How many were added or rose, and were removed or fell; those without a row too. */
	size_t up;
	size_t down;
	GB_ARRAY(const gb_review_change *) rows;
} gb_review_section;

/* Fills GB_REVIEW_SECTIONS zeroed sections. Release their rows also after a failure. */
int gb_review_sections_make(gb_review_section *out, const gb_review *review,
                            const gb_review_view *view);
/* Moves the `most` weightiest rows to the front. Both they and the rest keep their order. */
int gb_review_section_lead(gb_review_section *section, size_t most);

#endif
