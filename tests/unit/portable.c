#include "util/portable.h"
#include "support/harness.h"
#include "util/array.h"

static void numbers_in_names_compare_by_value(void **state)
{
	static const char *const ascending[] = {"",          "000",  "00",    "01", "010",  "09",
	                                        "0",         "1",    "9",     "10", "v1.2", "v1.2-rc2",
	                                        "v1.2-rc10", "v1.9", "v1.10", "w"};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(ascending); i++)
		for (size_t j = 0; j < GB_COUNT_OF(ascending); j++)
			assert_int_equal(GB_COMPARE(gb_compare_numbered(ascending[i], ascending[j]), 0),
			                 GB_COMPARE(i, j));
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_in_names_compare_by_value)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
