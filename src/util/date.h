/* Dates: printing them in the zone they were recorded in, and reading them as people type them. */
#ifndef GB_UTIL_DATE_H
#define GB_UTIL_DATE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct gb_date {
	int64_t seconds;        /* since 1970, UTC */
	int32_t offset_minutes; /* east of UTC */
} gb_date;

typedef enum gb_date_style {
	GB_DATE_DAY,     /* 2019-11-28 */
	GB_DATE_GITILES, /* 2019-11-28 16:53:35 +0000 */
	GB_DATE_ISO,     /* 2019-11-28T16:53:35+00:00 */
	GB_DATE_ZONE     /* +0000 */
} gb_date_style;

typedef struct gb_date_text {
	char text[64];
} gb_date_text;

gb_date_text gb_date_format(gb_date date, gb_date_style style);

/*
 * Reads 2024, 2024-05, 2024-05-01, 2024-05-01 12:30[:45] [+0200], ISO 8601, "May 1 2024",
 * @SECONDS, "3 weeks ago", 3.weeks, "yesterday" or "now" as seconds since 1970. A time with no zone
 * is local. A year, month or day stands for its first second or, with `at_end`, for its last.
 */
bool gb_date_parse(int64_t *out, const char *text, int64_t now, bool at_end);

#endif
