/* Colours by age: the days that occur, divided into a few bands from blue (old) to red (new). */
#ifndef GB_DRAW_AGE_H
#define GB_DRAW_AGE_H

#include "util/date.h"

#include <stddef.h>

enum {
	GB_MAX_AGE_BANDS = 5
};

/* For what has no date, or only a latest possible one. */
#define GB_UNKNOWN_AGE_COLOR "#8c959f"

typedef struct gb_age_band {
	const char *color;
	int64_t last_day;
	char text[2 * sizeof(gb_date_text)]; /* "2018-03-09 to 2019-11-28", or one day */
} gb_age_band;

typedef struct gb_age_scale {
	gb_age_band bands[GB_MAX_AGE_BANDS]; /* oldest first */
	size_t count;
} gb_age_scale;

/* Each band gets about as many different days. Sorts `dates`, and overwrites those that repeat. */
void gb_age_scale_make(gb_age_scale *out, gb_date *dates, size_t count);
const char *gb_age_color(const gb_age_scale *scale, gb_date date);

#endif
