#include "source/toolchain.h"

#include "source/macro_kinds.h"
#include "source/preprocess/lexer.h"
#include "source/preprocess/token.h"
#include "support/harness.h"
#include "util/file.h"

#include <string.h>

static const gb_ids *parts_of(const gb_outside_headers *headers, const char *name)
{
	const uint32_t header = gb_table_find_string(&headers->names, name);

	assert_int_not_equal(header, GB_NONE);
	return &headers->brings.items[header];
}

/* The sample stands for the profiles that people have committed: never change it. */
static void version_1_loads_into_parts(void **state)
{
	const char *root = getenv("GRAPHBLAME_SOURCE_DIR");
	const gb_outside_headers *cxx;
	gb_toolchain toolchain;
	gb_buf path = {0};
	gb_buf bytes = {0};
	gb_error err;

	(void)state;
	gb_buf_printf(&path, "%s/tests/data/toolchain-1.json", root != NULL ? root : ".");
	assert_ok(gb_file_read(&bytes, path.data, &err), &err);
	assert_ok(gb_toolchain_parse(&toolchain, bytes.data, bytes.size, &err), &err);
	cxx = &toolchain.outside.as[GB_WEIGHED_AS_CXX];
	assert_int_equal(cxx->sizes.count, 3);
	assert_memory_equal(cxx->sizes.items, ((uint32_t[]){1300, 20004, 50000}), 3 * sizeof(uint32_t));
	assert_int_equal(parts_of(cxx, "string")->count, 2);
	assert_memory_equal(parts_of(cxx, "string")->items, ((uint32_t[]){0, 1}), 2 * sizeof(uint32_t));
	assert_int_equal(parts_of(cxx, "vector")->count, 2);
	assert_memory_equal(parts_of(cxx, "vector")->items, ((uint32_t[]){0, 2}), 2 * sizeof(uint32_t));
	assert_int_equal(parts_of(&toolchain.outside.as[GB_WEIGHED_AS_C], "stdbool.h")->count, 0);
	assert_string_equal(gb_toolchain_macro(&toolchain, GB_WEIGHED_AS_C, "__INT64_C"), "(c) c ## L");
	assert_null(gb_toolchain_macro(&toolchain, GB_WEIGHED_AS_C, "__INT64"));
	assert_false(toolchain.is_built_in);
	gb_toolchain_release(&toolchain);
	gb_buf_release(&bytes);
	gb_buf_release(&path);
}

static void assert_marks(gb_macros *macros, const char *names, bool expected)
{
	for (char name[64]; gb_list_next(name, &names, " ");)
		if (gb_macro_is_platform_mark(name, macros) != expected)
			fail_msg("%s is misjudged", name);
}

static void marks_of_other_platforms_are_absent(void **state)
{
	gb_toolchain toolchain;
	gb_macros macros = {0};
	gb_error err;

	(void)state;
	assert_ok(gb_toolchain_built_in(&toolchain, &err), &err);
	gb_macros_start_run(&macros);
	for (size_t i = 0; i < toolchain.macros[GB_WEIGHED_AS_C].count; i++) {
		const char *text = toolchain.macros[GB_WEIGHED_AS_C].items[i];
		uint32_t symbol;

		assert_int_equal(gb_macros_symbol(&symbol, &macros, text), GB_OK);
		gb_macros_set(&macros, symbol, text + gb_identifier_size(text), false);
	}
	assert_marks(
	    &macros,
	    "_WIN32 WIN32 _WIN64 __APPLE__ TARGET_OS_IPHONE _MSC_VER __clang__ __clang_major__ "
	    "__aarch64__ __ARM_NEON __AVX2__ __cplusplus __cpp_concepts __MINGW64__ _OPENMP",
	    true);
	assert_marks(&macros,
	             "HAVE_X __KERNEL__ __ASSEMBLY__ _DEBUG _UNICODE NDEBUG _WIN32_COMPAT_H __GLIBC__ "
	             "_POSIX_VERSION _GNU_SOURCE PATH_MAX __has_include",
	             false);
	gb_macros_release(&macros);
	gb_toolchain_release(&toolchain);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(version_1_loads_into_parts),
	                                   cmocka_unit_test(marks_of_other_platforms_are_absent)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
