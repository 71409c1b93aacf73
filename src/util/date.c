#include "util/date.h"

#include "util/array.h"
#include "util/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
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

enum {
	MINUTE = 60,
	HOUR = 60 * MINUTE,
	DAY = 24 * HOUR,
	MOST_UNITS = 100000000
};

typedef enum precision {
	TO_THE_YEAR,
	TO_THE_MONTH,
	TO_THE_DAY,
	TO_THE_SECOND
} precision;

static int64_t months_before(int64_t now, long months)
{
	const time_t moment = (time_t)now;
	struct tm parts = {0};

	localtime_r(&moment, &parts);
	parts.tm_mon -= (int)months;
	parts.tm_isdst = -1;
	return mktime(&parts);
}

static bool parse_relative(int64_t *out, const char *text, int64_t now)
{
	static const struct {
		const char *name;
		long seconds;
		long months;
	} units[] = {{"second", 1, 0},      {"minute", MINUTE, 0}, {"hour", HOUR, 0}, {"day", DAY, 0},
	             {"week", 7L * DAY, 0}, {"month", 0, 1},       {"year", 0, 12}};
	char *unit;
	const long count = strtol(text, &unit, 10);

	if (!isdigit((unsigned char)text[0]) || count > MOST_UNITS)
		return false;
	unit += strspn(unit, " .");
	for (size_t i = 0; i < GB_COUNT_OF(units); i++) {
		const char *rest =
		    gb_starts_with(unit, units[i].name) ? unit + strlen(units[i].name) : NULL;

		if (rest == NULL)
			continue;
		rest += *rest == 's';
		rest += strspn(rest, " .");
		*out = units[i].months > 0 ? months_before(now, count * units[i].months)
		                           : now - (int64_t)count * units[i].seconds;
		return *rest == '\0' || strcmp(rest, "ago") == 0;
	}
	return false;
}

static int64_t seconds_of(struct tm parts, precision step, bool zoned, bool at_end)
{
	const long offset = parts.tm_gmtoff;

	at_end = at_end && step != TO_THE_SECOND;
	parts.tm_year += at_end && step == TO_THE_YEAR;
	parts.tm_mon += at_end && step == TO_THE_MONTH;
	parts.tm_mday += at_end && step == TO_THE_DAY;
	parts.tm_isdst = -1;
	return (zoned ? timegm(&parts) - offset : mktime(&parts)) - at_end;
}

static bool parse_absolute(int64_t *out, const char *text, bool at_end)
{
	static const struct {
		const char *format;
		precision step;
	} forms[] = {{"%Y-%m-%dT%H:%M:%S", TO_THE_SECOND},
	             {"%Y-%m-%d %H:%M:%S", TO_THE_SECOND},
	             {"%Y-%m-%dT%H:%M", TO_THE_SECOND},
	             {"%Y-%m-%d %H:%M", TO_THE_SECOND},
	             {"%a %b %d %H:%M:%S %Y", TO_THE_SECOND},
	             {"%a, %d %b %Y %H:%M:%S", TO_THE_SECOND},
	             {"%Y-%m-%d", TO_THE_DAY},
	             {"%Y/%m/%d", TO_THE_DAY},
	             {"%Y.%m.%d", TO_THE_DAY},
	             {"%b %d, %Y", TO_THE_DAY},
	             {"%b %d %Y", TO_THE_DAY},
	             {"%d %b %Y", TO_THE_DAY},
	             {"%Y-%m", TO_THE_MONTH},
	             {"%b %Y", TO_THE_MONTH},
	             {"%Y", TO_THE_YEAR}};

	for (size_t i = 0; i < GB_COUNT_OF(forms); i++) {
		struct tm parts = {.tm_mday = 1};
		const char *rest = strptime(text, forms[i].format, &parts);
		const bool zoned = rest != NULL && *rest != '\0' && forms[i].step == TO_THE_SECOND;

		if (zoned)
			rest = strptime(rest, " %z", &parts);
		if (rest != NULL && *rest == '\0' && parts.tm_year >= 0) {
			*out = seconds_of(parts, forms[i].step, zoned, at_end);
			return true;
		}
	}
	return false;
}

bool gb_date_parse(int64_t *out, const char *text, int64_t now, bool at_end)
{
	uint64_t seconds;

	if (strcmp(text, "now") == 0 || strcmp(text, "yesterday") == 0) {
		*out = text[0] == 'y' ? now - DAY : now;
		return true;
	}
	/* As in git, a number too large for a date counts seconds. */
	if (gb_parse_count(&seconds, text + (text[0] == '@')) && seconds <= INT64_MAX &&
	    (text[0] == '@' || seconds >= MOST_UNITS)) {
		*out = (int64_t)seconds;
		return true;
	}
	return parse_relative(out, text, now) || parse_absolute(out, text, at_end);
}
