/* A moment with the zone it was recorded in. */
#ifndef GB_UTIL_DATE_H
#define GB_UTIL_DATE_H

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

#endif
