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
 * Reads git's spellings as seconds since 1970: 2024-05-01 12:30 +0200, ISO 8601, RFC 2822, 2024-05,
 * "May 1", @SECONDS, "3 weeks ago", "last friday", "yesterday noon". A time with no zone is local.
 * A year, a month, a day or "today" stands for its first second or, with `at_end`, for its last.
 */
bool gb_date_parse(int64_t *out, const char *text, int64_t now, bool at_end);

#endif
