/* Points in time as people type them. */
#ifndef GB_UTIL_DATE_PARSING_H
#define GB_UTIL_DATE_PARSING_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Reads 2024, 2024-05, 2024-05-01, 2024-05-01 12:30[:45] [+0200], ISO 8601, "May 1 2024",
 * @SECONDS, "3 weeks ago", 3.weeks, "yesterday" or "now" as seconds since 1970. A time with no zone
 * is local. A year, month or day stands for its first second or, with `at_end`, for its last.
 */
bool gb_date_parse(int64_t *out, const char *text, int64_t now, bool at_end);

#endif
