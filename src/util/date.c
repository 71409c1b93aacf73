#include "util/date.h"

#include "util/array.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define DIGITS "0123456789"
#define MONTHS                                                                                     \
	"january february march april may june july august september october november december"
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

/* What the words of a date have said so far; -1 for what they have not. */
typedef struct reading {
	int number; /* waits for the word that says what it counts */
	int year, month, day;
	int hour, minute, second;
	int weekday;
	int64_t seconds_back;
	int64_t months_back;
	int offset; /* seconds east of UTC */
	bool zoned;
	bool relative;
	bool today;
	bool named_hour; /* noon alone is the last one, which may be yesterday's */
} reading;

typedef struct word {
	const char *text;
	size_t size;
} word;

/* Whether it is the start of `name`, and at least `least` letters of it or all. */
static bool starts(word self, const char *name, size_t least)
{
	return self.size >= GB_MIN(least, strlen(name)) && strncasecmp(self.text, name, self.size) == 0;
}

static bool is(word self, const char *name)
{
	return starts(self, name, SIZE_MAX);
}

/* Its place in a list of names between spaces, or -1. */
static int position(word self, const char *names, size_t least)
{
	for (int i = 0; *names != '\0'; i++) {
		const size_t size = strcspn(names, " ");

		if (self.size >= GB_MIN(least, size) && strncasecmp(self.text, names, self.size) == 0)
			return i;
		names += size + (names[size] == ' ');
	}
	return -1;
}

static bool set_once(int *field, int value, int least, int most)
{
	const bool was_free = *field < 0;

	*field = value;
	return was_free && value >= least && value <= most;
}

static bool set_year(reading *self, int year)
{
	return set_once(&self->year,
	                year + (year < 38                 ? 2000
	                        : year > 69 && year < 100 ? 1900
	                                                  : 0),
	                1900, 9999);
}

static bool set_day(reading *self, int month, int day)
{
	return set_once(&self->month, month, 1, 12) && set_once(&self->day, day, 1, 31);
}

static bool set_time(reading *self, int hour, int minute, int second)
{
	return set_once(&self->hour, hour, 0, 24) && set_once(&self->minute, minute, 0, 59) &&
	       set_once(&self->second, second, 0, 60);
}

static int take_number(reading *self)
{
	const int number = self->number;

	self->number = -1;
	return number;
}

/* A number that no word claimed is the day, or else the year. */
static bool place_number(reading *self)
{
	const int number = take_number(self);

	return number < 0 || (self->day < 0 && number < 32
	                          ? set_once(&self->day, number, 1, 31)
	                          : (number > 99 || self->month > 0) && set_year(self, number));
}

/* Up to three numbers with one separator between them. Returns how many, or 0 if one is too large.
 */
static int read_numbers(int numbers[3], const char **at, const char *separators)
{
	char separator = '\0';

	for (int count = 1;; count++, (*at)++) {
		char *end;
		const long number = strtol(*at, &end, 10);

		*at = end;
		if (number > MOST_UNITS)
			return 0;
		numbers[count - 1] = (int)number;
		if (count == 1 && strchr(separators, *end) != NULL)
			separator = *end;
		if (count == 3 || *end == '\0' || *end != separator || !isdigit((unsigned char)end[1]))
			return count;
	}
}

static void skip_fraction(const char **at)
{
	if ((**at == '.' || **at == ',') && isdigit((unsigned char)(*at)[1]))
		*at += 1 + strspn(*at + 1, DIGITS);
}

static bool read_digits(reading *self, const char **at)
{
	const size_t digits = strspn(*at, DIGITS);
	const char separator = (*at)[digits];
	int n[3] = {0};
	const int count = read_numbers(n, at, self->month < 0 ? ":-/." : ":");
	const bool day_first = separator == '.' ? n[1] <= 12 : n[0] > 12;

	if (count == 0 || !place_number(self))
		return false;
	if (count == 1 && digits == 6 && self->day > 0) {
		skip_fraction(at);
		return set_time(self, n[0] / 10000, n[0] / 100 % 100, n[0] % 100);
	}
	if (count == 1 && digits == 8 && n[0] >= 19700101 && n[0] < 21000000)
		return set_year(self, n[0] / 10000) && set_day(self, n[0] / 100 % 100, n[0] % 100);
	if (count == 1) {
		self->number = n[0];
		return true;
	}
	if (separator == ':') {
		if (count == 3)
			skip_fraction(at);
		return set_time(self, n[0], n[1], n[2]);
	}
	if (n[0] > 31)
		return set_year(self, n[0]) &&
		       (count == 2 ? set_once(&self->month, n[1], 1, 12) : set_day(self, n[1], n[2]));
	/* As in git: month/day/year, but day.month.year. */
	return set_day(self, n[day_first], n[!day_first]) && (count == 2 || set_year(self, n[2]));
}

/* +02, +0200 or +02:00. */
static bool read_offset(reading *self, const char **at)
{
	const int sign = *(*at)++ == '-' ? -1 : 1;
	const size_t digits = strspn(*at, DIGITS);
	int n[3] = {0};
	const int count = read_numbers(n, at, ":");
	const int hours = digits > 2 ? n[0] / 100 : n[0];
	const int minutes = digits > 2 ? n[0] % 100 : n[1];

	if (count == 0 || hours > 23 || minutes > 59)
		return false;
	self->zoned = true;
	self->offset = sign * (hours * HOUR + minutes * MINUTE);
	return true;
}

static bool read_zone_name(reading *self, word name)
{
	static const struct {
		const char *names;
		int hours;
	} zones[] = {{"z ut utc gmt wet", 0},
	             {"bst cet met", 1},
	             {"cest mest eet", 2},
	             {"eest", 3},
	             {"jst", 9},
	             {"nzst", 12},
	             {"nzdt", 13},
	             {"adt", -3},
	             {"ast edt", -4},
	             {"est cdt", -5},
	             {"cst mdt", -6},
	             {"mst pdt", -7},
	             {"pst", -8},
	             {"hst", -10}};

	for (size_t i = 0; i < GB_COUNT_OF(zones); i++) {
		if (position(name, zones[i].names, SIZE_MAX) >= 0) {
			self->offset = self->zoned ? self->offset : zones[i].hours * HOUR;
			self->zoned = true;
			return true;
		}
	}
	return false;
}

static bool go_back(reading *self, int64_t seconds, int64_t months)
{
	self->relative = true;
	self->seconds_back += seconds;
	self->months_back += months;
	return self->seconds_back <= (int64_t)MOST_UNITS * 7 * DAY &&
	       self->months_back <= (int64_t)MOST_UNITS * 12;
}

static bool read_half_day(reading *self, bool afternoon)
{
	if (self->hour < 0 && !set_time(self, take_number(self), 0, 0))
		return false;
	self->hour = self->hour % 12 + (afternoon ? 12 : 0);
	return true;
}

/* The words that count nothing. */
static bool read_plain_word(reading *self, word name)
{
	static const int named_hours[] = {0, 12, 17};
	int found;

	if ((found = position(name, MONTHS, 3)) >= 0)
		return set_once(&self->month, found + 1, 1, 12);
	if ((found = position(name, "midnight noon tea", SIZE_MAX)) >= 0) {
		self->named_hour = true;
		return set_time(self, named_hours[found], 0, 0);
	}
	if ((found = position(name, "last a an", SIZE_MAX)) >= 0 ||
	    (found = position(name, "one two three four five six seven eight nine ten", SIZE_MAX)) >=
	        0) {
		self->number = position(name, "a an", SIZE_MAX) >= 0 ? 1 : found + 1;
		return true;
	}
	self->today |= is(name, "today");
	if (position(name, "now today yesterday", SIZE_MAX) >= 0)
		return go_back(self, is(name, "yesterday") ? DAY : 0, 0);
	return position(name, "ago at t of and st nd rd th", SIZE_MAX) >= 0 ||
	       read_zone_name(self, name);
}

static bool read_word(reading *self, word name)
{
	static const struct {
		const char *name;
		int64_t seconds;
		int64_t months;
	} units[] = {{"seconds", 1, 0}, {"minutes", MINUTE, 0}, {"hours", HOUR, 0},
	             {"days", DAY, 0},  {"weeks", 7L * DAY, 0}, {"months", 0, 1},
	             {"years", 0, 12}};
	const int weekday =
	    position(name, "sundays mondays tuesdays wednesdays thursdays fridays saturdays", 3);

	for (size_t i = 0; i < GB_COUNT_OF(units); i++) {
		if (starts(name, units[i].name, strlen(units[i].name) - 1)) {
			const int count = take_number(self);

			return count >= 0 && go_back(self, count * units[i].seconds, count * units[i].months);
		}
	}
	if (weekday >= 0) {
		const int count = take_number(self);

		return set_once(&self->weekday, weekday, 0, 6) &&
		       (count <= 1 || go_back(self, (int64_t)(count - 1) * 7 * DAY, 0));
	}
	if (is(name, "am") || is(name, "pm"))
		return read_half_day(self, is(name, "pm"));
	return place_number(self) && read_plain_word(self, name);
}

/* Unlike git, which skips what it does not know and so takes a slip of the pen for "now". */
static bool read_text(reading *self, const char *text)
{
	for (const char *at = text; *at != '\0';) {
		const word name = {at, strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")};
		bool understood;

		if (name.size > 0) {
			understood = read_word(self, name);
			at += name.size;
		} else if (isdigit((unsigned char)*at)) {
			understood = read_digits(self, &at);
		} else if (at > text && strchr("+-", *at) != NULL && isdigit((unsigned char)at[1]) &&
		           (self->hour >= 0 || at[-1] == ' ')) {
			understood = read_offset(self, &at);
		} else {
			understood = strchr(at > text ? " \t.,_-/()" : " \t", *at) != NULL;
			at++;
		}
		if (!understood)
			return false;
	}
	return place_number(self);
}

static struct tm parts_of(const reading *self, int64_t seconds)
{
	const time_t moment = (time_t)(seconds + self->offset);
	struct tm parts = {0};

	if (self->zoned)
		gmtime_r(&moment, &parts);
	else
		localtime_r(&moment, &parts);
	return parts;
}

static int64_t seconds_of(const reading *self, struct tm parts)
{
	if (self->hour >= 0) {
		parts.tm_hour = self->hour;
		parts.tm_min = self->minute;
		parts.tm_sec = self->second;
	}
	parts.tm_isdst = -1;
	return self->zoned ? timegm(&parts) - self->offset : mktime(&parts);
}

/* Without a year, it is the last month of that name. */
static int64_t on_calendar(const reading *self, int64_t now, bool at_end)
{
	const struct tm present = parts_of(self, now);
	struct tm parts = {.tm_mon = GB_MAX(self->month, 1) - 1, .tm_mday = GB_MAX(self->day, 1)};

	parts.tm_year =
	    self->year >= 0 ? self->year - 1900 : present.tm_year - (parts.tm_mon > present.tm_mon);
	at_end = at_end && self->hour < 0;
	if (at_end)
		(*(self->day > 0 ? &parts.tm_mday : self->month > 0 ? &parts.tm_mon : &parts.tm_year))++;
	return seconds_of(self, parts) - at_end;
}

static int64_t before_now(const reading *self, int64_t now, bool at_end)
{
	int64_t moment = now - self->seconds_back;
	struct tm parts = parts_of(self, moment);

	if (self->weekday >= 0)
		moment -= (int64_t)((parts.tm_wday - self->weekday + 6) % 7 + 1) * DAY;
	else if (self->named_hour && !self->relative && parts.tm_hour < self->hour)
		moment -= DAY;
	if (self->months_back == 0 && self->hour < 0 && !self->today)
		return moment;
	parts = parts_of(self, moment);
	parts.tm_mon -= (int)self->months_back;
	if (!self->today || self->hour >= 0)
		return seconds_of(self, parts);
	parts.tm_hour = parts.tm_min = parts.tm_sec = 0;
	parts.tm_mday += at_end;
	return seconds_of(self, parts) - at_end;
}

/* As in git, a number too large for a date counts seconds, and a zone after it changes nothing. */
static bool read_seconds(int64_t *out, const char *text)
{
	const char *digits = text + (text[0] == '@');
	const size_t size = strspn(digits, DIGITS);
	const char *rest = digits + size;

	if (size == 0 || size > 18 || (digits == text && size < 9))
		return false;
	*out = strtoll(digits, NULL, 10);
	if (rest[0] == ' ' && (rest[1] == '+' || rest[1] == '-') && strspn(rest + 2, DIGITS) == 4)
		rest += strlen(" +0000");
	return *rest == '\0';
}

bool gb_date_parse(int64_t *out, const char *text, int64_t now, bool at_end)
{
	reading self = {.number = -1,
	                .year = -1,
	                .month = -1,
	                .day = -1,
	                .hour = -1,
	                .minute = -1,
	                .second = -1,
	                .weekday = -1};

	if (read_seconds(out, strcmp(text, "never") == 0 ? "@0" : text))
		return true;
	if (!read_text(&self, text) || (self.day > 0 && self.month < 0))
		return false;
	if (self.year >= 0 || self.month > 0) {
		*out = on_calendar(&self, now, at_end);
		return !self.relative;
	}
	*out = before_now(&self, now, at_end);
	return self.relative || self.weekday >= 0 || self.hour >= 0;
}
