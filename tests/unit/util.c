#include "support/harness.h"

#include "graph/pattern.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"
#include "util/runtime.h"
#include "util/text.h"

#include <string.h>

static void text_stays_text_in_each_context(void **state)
{
	static const struct {
		gb_escape_context context;
		const char *input;
		const char *expected;
	} cases[] = {
	    {GB_ESCAPE_TERMINAL, "a\033[2J\tö\xC2\x9B\xFF", "a\\x1b[2J\\x09ö\\u009b\\xff"},
	    {GB_ESCAPE_TERMINAL_LINE, "a\tb\r", "a\tb\\x0d"},
	    {GB_ESCAPE_XML, "<a b=\"c\" d='&'>\x01",
	     "&lt;a b=&quot;c&quot; d=&#39;&amp;&#39;&gt;\\x01"},
	    {GB_ESCAPE_MARKDOWN, "[a](b) *c* _d_e|<i>", "\\[a\\](b) \\*c\\* \\_d_e\\|&lt;i&gt;"},
	    {GB_ESCAPE_MARKDOWN, "@all http://x", "@&#8203;all http:&#8203;//x"},
	    {GB_ESCAPE_URL_PATH, "a b/c++/ö^!", "a%20b/c++/%C3%B6%5E%21"}};
	gb_buf out = {0};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(cases); i++) {
		gb_buf_truncate(&out, 0);
		gb_escape(&out, cases[i].context, cases[i].input, strlen(cases[i].input));
		assert_string_equal(out.data, cases[i].expected);
	}
	gb_buf_truncate(&out, 0);
	gb_put_markdown_code(&out, "a``b");
	assert_string_equal(out.data, "``` a``b ```");
	gb_buf_release(&out);
}

static void utf16_is_decoded_and_encoded_again(void **state)
{
	static const char original[] = {'\xFF', '\xFE', 'a', 0, '\xF6', 0};
	const char *text = original;
	size_t size = sizeof original;
	gb_buf storage = {0};
	gb_buf again = {0};

	(void)state;
	assert_ok(gb_text_decode(&text, &size, &storage), NULL);
	assert_string_equal(text, "aö");
	gb_text_encode_like(&again, text, size, original, sizeof original);
	assert_int_equal(again.size, sizeof original);
	assert_memory_equal(again.data, original, sizeof original);
	gb_buf_release(&storage);
	gb_buf_release(&again);
}

static void width_is_counted_in_columns(void **state)
{
	gb_buf out = {0};

	(void)state;
	assert_int_equal(gb_text_width("Zoe\xCC\x88"), 3);
	assert_int_equal(gb_text_width("\xE5\xB1\xB1\xE7\x94\xB0"), 4);
	assert_int_equal(gb_text_width("a\xFF\xE5\xB1"), 4);
	gb_put_wrapped(&out, 6, "\033[1mab\033[0m cde \xE5\xB1\xB1\xE7\x94\xB0 fg", 0);
	assert_string_equal(gb_buf_text(&out), "\033[1mab\033[0m cde\n\xE5\xB1\xB1\xE7\x94\xB0\nfg\n");
	gb_buf_release(&out);
}

static void paths_and_patterns_go_by_whole_components(void **state)
{
	gb_buf path = {0};

	(void)state;
	assert_true(gb_path_join(&path, "a/b", 3, ".././c//d/"));
	assert_string_equal(path.data, "a/c/d");
	assert_false(gb_path_join(&path, "a", 1, "../../c"));
	assert_true(gb_pattern_matches("src", "src/a.h"));
	assert_false(gb_pattern_matches("src", "src2/a.h"));
	assert_true(gb_pattern_matches("*/test/*", "a/b/test/c/d.h"));
	assert_true(gb_pattern_matches("a[1].h", "a[1].h"));
	assert_false(gb_pattern_matches("*.h", "a.hpp"));
	gb_buf_release(&path);
}

static void no_name_or_link_leads_out_of_a_folder(void **state)
{
	static const char *const refused[] = {"../x", "a/../../x", "/x", "link/x", ""};
	gb_buf listing = {0};
	gb_folder folder;
	gb_error err;

	(void)state;
	test_run(NULL, "mkdir out other && echo kept >other/f && ln -s ../other out/link && ln -s "
	               "../other/f out/f");
	assert_ok(gb_folder_open(&folder, "out", &err), &err);
	for (size_t i = 0; i < GB_COUNT_OF(refused); i++)
		assert_true(gb_folder_write(&folder, refused[i], "new", 3, &err) < 0);
	assert_ok(gb_folder_write(&folder, "f", "new", 3, &err), &err);
	test_run(&listing, "find . -type f | sort && cat other/f out/f");
	assert_string_equal(listing.data, "./other/f\n./out/f\nkept\nnew");
	gb_folder_close(&folder);
	gb_buf_release(&listing);
}

static int fail_from_700(void *context, size_t index, unsigned worker, gb_error *err)
{
	(void)worker;
	((uint8_t *)context)[index]++;
	return index >= 700 ? GB_FAIL(err, GB_EINVALID, "%zu", index) : GB_OK;
}

static void the_parallel_loop_reports_the_first_failure(void **state)
{
	(void)state;
	for (unsigned jobs = 1; jobs <= 8; jobs++) {
		uint8_t visits[1000] = {0};
		gb_error err;

		assert_int_equal(gb_parallel_for(sizeof visits, 3, jobs, fail_from_700, visits, &err),
		                 GB_EINVALID);
		assert_string_equal(err.message, "700");
		for (size_t i = 0; i <= 700; i++)
			assert_int_equal(visits[i], 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(text_stays_text_in_each_context),
	    cmocka_unit_test(utf16_is_decoded_and_encoded_again),
	    cmocka_unit_test(width_is_counted_in_columns),
	    cmocka_unit_test(paths_and_patterns_go_by_whole_components),
	    scratch_test(no_name_or_link_leads_out_of_a_folder),
	    cmocka_unit_test(the_parallel_loop_reports_the_first_failure)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
