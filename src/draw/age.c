#include "draw/age.h"

#include "util/array.h"

#include <stdio.h>

enum {
	SECONDS_PER_DAY = 24 * 60 * 60
};

/* In the date's own zone, as it is printed. */
static int64_t day_of(gb_date date)
{
	const int64_t rest = date.seconds % SECONDS_PER_DAY + (int64_t)date.offset_minutes * 60;

	return date.seconds / SECONDS_PER_DAY + rest / SECONDS_PER_DAY - (rest % SECONDS_PER_DAY < 0);
}

static int compare_days(const void *a, const void *b)
{
	return GB_COMPARE(day_of(*(const gb_date *)a), day_of(*(const gb_date *)b));
}

static void name_band(gb_age_band *band, gb_date first, gb_date last)
{
	band->last_day = day_of(last);
	if (day_of(first) == day_of(last))
		snprintf(band->text, sizeof band->text, "%s", gb_date_format(first, GB_DATE_DAY).text);
	else
		snprintf(band->text, sizeof band->text, "%.32s to %.32s",
		         gb_date_format(first, GB_DATE_DAY).text, gb_date_format(last, GB_DATE_DAY).text);
}

void gb_age_scale_make(gb_age_scale *out, gb_date *dates, size_t count)
{
	static const char *const colors[GB_MAX_AGE_BANDS] = {"#1f3a93", "#2a9fd0", "#4c9a2a", "#e69500",
	                                                     "#d1242f"};
	size_t days = 0;

	gb_sort(dates, count, sizeof *dates, compare_days);
	for (size_t i = 0; i < count; i++) {
		if (days == 0 || day_of(dates[days - 1]) != day_of(dates[i]))
			dates[days++] = dates[i];
	}
	out->count = GB_MIN(days, (size_t)GB_MAX_AGE_BANDS);
	for (size_t i = 0; i < out->count; i++) {
		out->bands[i].color = colors[i > 0 ? i * (GB_MAX_AGE_BANDS - 1) / (out->count - 1) : 0];
		name_band(&out->bands[i], dates[i * days / out->count],
		          dates[(i + 1) * days / out->count - 1]);
	}
}

const char *gb_age_color(const gb_age_scale *scale, gb_date date)
{
	for (size_t i = 0; i < scale->count; i++) {
		if (day_of(date) <= scale->bands[i].last_day)
			return scale->bands[i].color;
	}
	return GB_UNKNOWN_AGE_COLOR;
}
