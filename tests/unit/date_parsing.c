#include "util/date.h"

#include "support/harness.h"

#include <time.h>

enum {
	DAY = 86400,
	MAY_FIRST = 1714521600, /* 2024, UTC */
	ZONE = 2 * 3600
};

static int64_t parsed(const char *text, bool at_end)
{
	int64_t seconds = 0;

	assert_true(gb_date_parse(&seconds, text, MAY_FIRST, at_end));
	return seconds;
}

static void dates_are_local_unless_they_have_a_zone(void **state)
{
	static const char *const days[] = {"2024-05-01", "2024/05/01", "May 1 2024",
	                                   "1 May 2024", "2024-05",    "2024-05-01 00:00"};
	static const char *const zoned[] = {"2024-05-01T00:00:00Z", "2024-05-01T05:30:00+05:30",
	                                    "2024-04-30 16:00:00 -0800", "@1714521600", "1714521600"};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(days); i++)
		assert_int_equal(parsed(days[i], false), MAY_FIRST - ZONE);
	for (size_t i = 0; i < GB_COUNT_OF(zoned); i++)
		assert_int_equal(parsed(zoned[i], true), MAY_FIRST);
}

static void a_period_may_stand_for_its_end(void **state)
{
	(void)state;
	assert_int_equal(parsed("2024-04-30", true), MAY_FIRST - ZONE - 1);
	assert_int_equal(parsed("2024-04", true), MAY_FIRST - ZONE - 1);
	assert_int_equal(parsed("2023", true), parsed("2024", false) - 1);
}

static void relative_times_count_back_from_now(void **state)
{
	(void)state;
	assert_int_equal(parsed("yesterday", false), MAY_FIRST - DAY);
	assert_int_equal(parsed("2 weeks ago", false), MAY_FIRST - 14 * DAY);
	assert_int_equal(parsed("2.weeks", false), MAY_FIRST - 14 * DAY);
	assert_int_equal(parsed("1 month ago", false), MAY_FIRST - 30 * DAY);
	assert_int_equal(parsed("1.year.ago", false), MAY_FIRST - 366 * DAY);
}

static void words_name_days_and_hours(void **state)
{
	(void)state;
	assert_int_equal(parsed("today", false), MAY_FIRST - ZONE);
	assert_int_equal(parsed("Today", true), MAY_FIRST - ZONE + DAY - 1);
	assert_int_equal(parsed("noon", false), parsed("2024-04-30 12:00", false));
	assert_int_equal(parsed("yesterday noon", true), parsed("2024-04-30 12:00", false));
	assert_int_equal(parsed("last wednesday", false), MAY_FIRST - 7 * DAY);
	assert_int_equal(parsed("a week ago", false), MAY_FIRST - 7 * DAY);
	assert_int_equal(parsed("Dec 6", false), parsed("2023-12-06", false));
}

static void other_text_is_refused(void **state)
{
	static const char *const texts[] = {"",      "soon",         "2024-13-01",   "2024-05-01x",
	                                    "12",    "3 weeks on",   "-1 weeks ago", "@",
	                                    "last",  "last weak",    "ago",          "week",
	                                    "25:00", "May 1 June 2", "next week"};
	int64_t seconds;

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(texts); i++)
		assert_false(gb_date_parse(&seconds, texts[i], MAY_FIRST, false));
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(dates_are_local_unless_they_have_a_zone),
	                                   cmocka_unit_test(a_period_may_stand_for_its_end),
	                                   cmocka_unit_test(relative_times_count_back_from_now),
	                                   cmocka_unit_test(words_name_days_and_hours),
	                                   cmocka_unit_test(other_text_is_refused)};

	setenv("TZ", "EET-2", 1);
	tzset();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
