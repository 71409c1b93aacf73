#include "util/date.h"

#include "util/array.h"

#include <stdio.h>
#include <time.h>

#define END_OF_YEAR_9999 INT64_C(253402128000)

gb_date_text gb_date_format(gb_date date, gb_date_style style)
{
	static const char *const colons[] = {"", ":"};
	const int64_t seconds = GB_MIN(GB_MAX(date.seconds, 0), END_OF_YEAR_9999);
	const time_t local = (time_t)(seconds + (int64_t)date.offset_minutes * 60);
	const int minutes = abs(date.offset_minutes);
	gb_date_text out = {{0}};
	struct tm parts = {0};
	size_t used = 0;

	gmtime_r(&local, &parts);
	if (style == GB_DATE_DAY)
		strftime(out.text, sizeof out.text, "%Y-%m-%d", &parts);
	else if (style == GB_DATE_GITILES)
		used = strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M:%S ", &parts);
	else if (style == GB_DATE_ISO)
		used = strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", &parts);
	if (style != GB_DATE_DAY)
		snprintf(out.text + used, sizeof out.text - used, "%c%02d%s%02d",
		         date.offset_minutes < 0 ? '-' : '+', minutes / 60, colons[style == GB_DATE_ISO],
		         minutes % 60);
	return out;
}
