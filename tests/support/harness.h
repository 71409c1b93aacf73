/* What the C tests share: cmocka, scratch folders, real commands and seeded randomness. */
#ifndef GB_TESTS_HARNESS_H
#define GB_TESTS_HARNESS_H

#include "git/repo.h"
#include "util/buf.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

/* Stops the test with the message of `err` if `call` fails. */
#define assert_ok(call, err) test_require_ok((call), (err), #call)
void test_require_ok(int rc, const gb_error *err, const char *call);

/* cmocka's set-up and tear-down: an empty current folder, and git without the user's settings. */
int test_enter_scratch(void **state);
int test_leave_scratch(void **state);
#define scratch_test(function)                                                                     \
	cmocka_unit_test_setup_teardown(function, test_enter_scratch, test_leave_scratch)

/* Runs a shell command, which must succeed, and puts what it printed in `out` unless that is NULL.
 */
void test_run(gb_buf *out, const char *format, ...) GB_PRINTF(2, 3);
/* Makes folders as needed. */
void test_write_file(const char *path, const void *bytes, size_t size);
gb_repo *test_open_repo(const char *path, unsigned jobs);

/* A number below `bound`; the same sequence for the same first `*seed`. */
uint32_t test_random(uint64_t *seed, uint32_t bound);

#endif
