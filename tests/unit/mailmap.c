/* Names and addresses come out as from `git check-mailmap`. */
#include "support/harness.h"

#include "git/internal.h"

#include <string.h>

static void assert_like_git(const char *folder)
{
	static const char *const people[][2] = {
	    {"ann", "ANN@Example.org"}, {"Bo", "bo@old"},   {"Cy", "cy@old"},   {"OLD dee", "shared@x"},
	    {"Eve", "shared@x"},        {"Fay", "fay@x"},   {"Gus", "gus@x"},   {"Hal", "hal@x"},
	    {"Ida", "ida@x"},           {"Nobody", "no@x"}, {"Without one", ""}};
	gb_repo *repo = test_open_repo(folder, 1);
	gb_buf expected = {0};
	gb_buf actual = {0};
	gb_mailmap *map;
	gb_error err;

	assert_ok(gb_mailmap_load(&map, repo, &err), &err);
	for (size_t i = 0; i < GB_COUNT_OF(people); i++) {
		const char *name = people[i][0];
		const char *email = people[i][1];

		gb_buf_truncate(&expected, 0);
		test_run(&expected, "git -C %s check-mailmap '%s <%s>'", folder, name, email);
		assert_int_equal(gb_mailmap_resolve(&name, &email, map), GB_OK);
		gb_buf_truncate(&actual, 0);
		gb_buf_printf(&actual, "%s <%s>\n", name, email);
		assert_string_equal(gb_buf_text(&actual), gb_buf_text(&expected));
	}
	gb_mailmap_free(map);
	gb_repo_free(repo);
	gb_buf_release(&expected);
	gb_buf_release(&actual);
}

static void every_form_and_source(void **state)
{
	const char *text = "# Gus Comment <gus@x>\n"
	                   "Ann Proper <ann@example.org>\r\n"
	                   "<bo@new> <bo@old>\n"
	                   "Bo Proper <bo@old>\n"
	                   "  Cy Proper   <cy@new>  <CY@old> # moved\n"
	                   "Dee Proper <dee@new> Old Dee <shared@x>\n"
	                   "Fay Proper <fay@x> what follows is no address\n"
	                   "Hal Unfinished <hal@x\n"
	                   "Found <found@x> <>\n"
	                   "Ida Committed <ida@x>";

	(void)state;
	test_write_file("work/.mailmap", text, strlen(text));
	test_run(NULL, "cd work && git init -q --template= . && git add . && git -c user.name=A "
	               "-c user.email=a@x commit -qm Add && git clone -q --bare . ../bare && "
	               "echo 'Ida Configured <ida@x>' >more && git config mailmap.file more");
	assert_like_git("work");
	assert_like_git("bare");
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(every_form_and_source)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
