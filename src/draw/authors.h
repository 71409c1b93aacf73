/*
 * Colours by author. One scale serves all pictures that are seen together, so that an author has
 * the same colour in each. Those with the most shapes get a colour of their own.
 */
#ifndef GB_DRAW_AUTHORS_H
#define GB_DRAW_AUTHORS_H

#include "util/table.h"

enum {
	GB_AUTHOR_COLORS = 11
};

/* For everyone without a colour of their own. */
#define GB_OTHER_AUTHORS_COLOR "#8c959f"

/* Start one at {0}, count every shape, then rank. */
typedef struct gb_author_scale {
	gb_table names;
	gb_ids shapes;                        /* of each name */
	const char *ranked[GB_AUTHOR_COLORS]; /* most shapes first, then by name */
	size_t count;
} gb_author_scale;

int gb_author_scale_count(gb_author_scale *scale, const char *name);
void gb_author_scale_rank(gb_author_scale *scale);
const char *gb_author_color(const gb_author_scale *scale, const char *name);
void gb_author_scale_release(gb_author_scale *scale);

#endif
