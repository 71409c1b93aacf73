#include "support/harness.h"

#include "util/process.h"
#include "util/runtime.h"

#include <stdlib.h>
#include <string.h>

#define SHELL(script) ((const char *const[]){"sh", "-c", script, NULL})

static int echo_much(void *input, size_t index, unsigned worker, gb_error *err)
{
	const gb_buf *text = input;
	gb_process process = {.arguments = index % 2 ? SHELL("cat") : SHELL("cat >&2"),
	                      .input = text->data,
	                      .input_size = text->size};
	const int rc = gb_process_run(&process, err);
	const size_t size = index % 2 ? process.output.size : process.errors.size;

	(void)worker;
	gb_process_release(&process);
	return rc == GB_OK && size != text->size ? GB_FAIL(err, GB_EIO, "got %zu bytes", size) : rc;
}

static void large_input_is_echoed_or_left_unread(void **state)
{
	gb_process process = {.arguments = SHELL("exit 3")};
	gb_buf text = {0};
	gb_error err;

	(void)state;
	gb_buf_repeat(&text, 'x', 1 << 21);
	assert_ok(gb_parallel_for(8, 1, 4, echo_much, &text, &err), &err);
	process.input = text.data;
	process.input_size = text.size;
	assert_ok(gb_process_run(&process, &err), &err);
	assert_int_equal(process.status, 3);
	gb_process_release(&process);
	gb_buf_release(&text);
}

static void the_environment_is_changed_and_signals_are_told(void **state)
{
	gb_process process = {.arguments = SHELL("echo ${A-none} $AB $C; kill -KILL $$"),
	                      .environment = (const char *const[]){"A", "C=1", "C=2", NULL}};
	gb_error err;

	(void)state;
	setenv("A", "a", 1);
	setenv("AB", "kept", 1);
	setenv("C", "c", 1);
	assert_ok(gb_process_run(&process, &err), &err);
	assert_string_equal(process.output.data, "none kept 2\n");
	assert_int_equal(process.status, 128 + 9);
	gb_process_release(&process);
}

static void the_current_folder_is_never_searched(void **state)
{
	gb_process process = {.arguments = (const char *const[]){"local-program", NULL}};
	gb_buf path = {0};
	gb_error err;

	(void)state;
	test_run(NULL, "echo '#!/bin/sh' >local-program && chmod +x local-program");
	gb_buf_printf(&path, ":.:%s:", getenv("PATH"));
	setenv("PATH", path.data, 1);
	assert_int_equal(gb_process_run(&process, &err), GB_ENOTFOUND);
	process.arguments = (const char *const[]){"./local-program", NULL};
	assert_ok(gb_process_run(&process, &err), &err);
	gb_process_release(&process);
	gb_buf_release(&path);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(large_input_is_echoed_or_left_unread),
	    cmocka_unit_test(the_environment_is_changed_and_signals_are_told),
	    scratch_test(the_current_folder_is_never_searched)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
