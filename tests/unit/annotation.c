/* Taking the annotations out of a copy gives the original, byte for byte. */
#include "support/harness.h"

#include "doxygen/annotation.h"
#include "util/file.h"

#include <glob.h>
#include <string.h>

static void assert_strips_to(const char *expected, const char *text)
{
	size_t size = strlen(text);
	gb_buf storage = {0};

	assert_int_equal(gb_annotation_strip(&text, &size, &storage), GB_OK);
	assert_string_equal(text, expected);
	gb_buf_release(&storage);
}

static void assert_restored(const char *copy_path)
{
	gb_buf original = {0};
	gb_buf copy = {0};
	gb_error err;

	assert_ok(gb_file_read(&copy, copy_path, &err), &err);
	assert_ok(gb_file_read(&original, copy_path + strlen("out/"), &err), &err);
	assert_non_null(strstr(gb_buf_text(&copy), "data-blame-revision"));
	assert_strips_to(gb_buf_text(&original), gb_buf_text(&copy));
	gb_buf_release(&original);
	gb_buf_release(&copy);
}

static void every_sample_is_restored(void **state)
{
	glob_t copies;

	(void)state;
	test_run(
	    NULL,
	    "git init -q --template= . && cp -r \"$GRAPHBLAME_SOURCE_DIR\"/tests/data/doxygen/1* . "
	    "&& echo 'digraph { subgraph cluster_x { a } a -> b [label=c] }' | dot -Tsvg "
	    ">1.9.4/v1/plain.svg && git add . && git -c user.name=A -c user.email=a@example.org "
	    "commit -qm Add && \"$GRAPHBLAME\" annotate --color-by age -o out */v1");
	assert_int_equal(glob("out/*/v1/*.[ms][av][pg]", 0, NULL, &copies), 0);
	assert_true(copies.gl_pathc > 100);
	for (size_t i = 0; i < copies.gl_pathc; i++)
		assert_restored(copies.gl_pathv[i]);
	globfree(&copies);
}

static void a_later_format_is_taken_out_too(void **state)
{
	(void)state;
	assert_strips_to(
	    "<g fill='red'\n><p/></g>",
	    "<g data-blame-was-fill='red' data-blame=\"9\"\nfill=\"blue\" new=\">\">"
	    "<a data-blame-added=\"wrapper\"><p/><b data-blame-added=\"element\"><b/><b>x</b>"
	    "</b></a></g>");
}

static void text_that_only_mentions_the_mark_stays(void **state)
{
	const char *text =
	    "<g t=' data-blame=\"1\"'><!-- <g data-blame=\"1\"> --> data-blame=\"1\"</g>";

	(void)state;
	assert_strips_to(text, text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(every_sample_is_restored),
	                                   cmocka_unit_test(a_later_format_is_taken_out_too),
	                                   cmocka_unit_test(text_that_only_mentions_the_mark_stays)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
