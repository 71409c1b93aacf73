#include "source/standard_names.h"

#include "support/harness.h"
#include "util/process.h"

#include <stdio.h>
#include <string.h>

static gb_standard_names table;

static const gb_standard_name *name_of(const char *mention, bool has_more_arguments)
{
	const uint32_t id = gb_standard_name_find(&table, mention, has_more_arguments);

	return id == GB_NONE ? NULL : &table.names.items[id];
}

static const char *first_header(const char *mention, bool has_more_arguments)
{
	const gb_standard_name *name = name_of(mention, has_more_arguments);

	return name == NULL ? "" : gb_table_key(&table.header_names, name->headers.items[0]);
}

static bool has(const gb_ids *ids, uint32_t id)
{
	for (size_t i = 0; i < ids->count; i++)
		if (ids->items[i] == id)
			return true;
	return false;
}

static uint32_t header(const char *spelling)
{
	return gb_table_find_string(&table.header_names, spelling);
}

static void a_name_goes_with_its_standard_header(void **state)
{
	static const char *const expected[][2] = {{"std::swap", "<utility>"},
	                                          {"std::move", "<utility>"},
	                                          {"std::remove", "<cstdio>"},
	                                          {"size_t", "<stddef.h>"},
	                                          {"::std::size_t", "<cstddef>"},
	                                          {"NULL", "<stddef.h>"},
	                                          {"std::begin", "<iterator>"},
	                                          {"std::get", "<tuple>"},
	                                          {"std::hash", "<functional>"},
	                                          {"std::string::npos", "<string>"},
	                                          {"std::chrono", "<chrono>"},
	                                          {"std::chrono::year::min", "<chrono>"},
	                                          {"std::ranges::sort", "<algorithm>"},
	                                          {"std::pmr::map", "<map>"},
	                                          {"std::ranges::unheard_of", ""},
	                                          {"std::unheard_of", ""},
	                                          {"time::now", ""},
	                                          {"std::", ""},
	                                          {"timeval", "<sys/time.h>"},
	                                          {"off_t", "<sys/types.h>"},
	                                          {"_SC_PAGESIZE", "<unistd.h>"},
	                                          {"PATH_MAX", "<limits.h>"},
	                                          {"{}", "<initializer_list>"},
	                                          {"__cpp_lib_span", "<version>"},
	                                          {"PRIxFAST16", "<inttypes.h>"}};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(expected); i++)
		assert_string_equal(first_header(expected[i][0], false), expected[i][1]);
	assert_string_equal(first_header("std::move", true), "<algorithm>");
	assert_string_equal(first_header("std::remove", true), "<algorithm>");
	assert_true(has(&name_of("printf", false)->headers, header("<cstdio>")));
	assert_false(has(&name_of("std::printf", false)->headers, header("<stdio.h>")));
	assert_int_equal(name_of("std::abs", false)->flags, GB_STANDARD_OVERLOADED);
	assert_int_equal(name_of("std::ostream", false)->flags, GB_STANDARD_FORWARDED);
	assert_int_equal(name_of("strtok_r", false)->flags, GB_STANDARD_EXTENSION);
	assert_int_equal(name_of("size_t", false)->flags, 0);
}

static void headers_know_their_twins_and_what_they_promise(void **state)
{
	const gb_standard_header *stream = &table.headers.items[header("<iostream>")];
	gb_strings known = {0};

	(void)state;
	assert_true(has(&stream->includes, header("<iosfwd>")));
	assert_false(has(&stream->includes, header("<string>")));
	assert_int_equal(table.headers.items[header("<cstdint>")].twin, header("<stdint.h>"));
	assert_int_equal(table.headers.items[header("<complex>")].twin, GB_NONE);
	assert_int_equal(gb_well_known_names(&known, &table, header("<cstring>")), GB_OK);
	assert_string_equal(known.items[0], "std::memcpy");
	GB_RELEASE(&known);
	for (size_t i = 0; i < table.headers.count; i++)
		assert_in_range(table.headers.items[i].year, 1989, 2024);
}

/* The name's spelling if this header must give it to any compiler that the tests run with. */
static const char *promised(uint32_t id, uint32_t in)
{
	const gb_standard_name *name = &table.names.items[id];

	if ((name->flags & GB_STANDARD_RECENT) != 0 || !has(&name->headers, in))
		return NULL;
	return gb_table_key(&table.spellings, id);
}

static void compile(gb_process *process, const char *const *arguments, const gb_buf *source)
{
	gb_error err;

	*process =
	    (gb_process){.arguments = arguments, .input = source->data, .input_size = source->size};
	assert_ok(gb_process_run(process, &err), &err);
}

/* C cannot ask whether a name is declared, but it refuses to declare one again. */
static void gcc_finds_each_name_of_c_and_posix(void **state)
{
	static const char *const gcc[] = {"gcc",
	                                  "-xc",
	                                  "-std=gnu2x",
	                                  "-D_GNU_SOURCE",
	                                  "-w",
	                                  "-fsyntax-only",
	                                  "-fno-diagnostics-show-caret",
	                                  "-",
	                                  NULL};
	size_t missing = 0;

	(void)state;
	for (uint32_t in = 0; in < table.headers.count; in++) {
		const char *spelling = gb_table_key(&table.header_names, in);
		gb_buf source = {0};
		gb_process process;

		if (table.headers.items[in].origin == GB_HEADER_OF_CXX ||
		    table.headers.items[in].year == 2023)
			continue;
		gb_buf_printf(&source, "#include %s\n", spelling);
		for (uint32_t id = 0; id < table.names.count; id++) {
			const char *name = promised(id, in);

			if (name != NULL)
				gb_buf_printf(
				    &source, "#line 1 \"?%s\"\n#ifdef %s\n#error\n#else\nenum %s { %s };\n#endif\n",
				    name, name, name, name);
		}
		compile(&process, gcc, &source);
		for (uint32_t id = 0; id < table.names.count; id++) {
			const char *name = promised(id, in);
			char place[200];

			if (name == NULL)
				continue;
			(void)snprintf(place, sizeof place, "?%s:", name);
			if (process.errors.size == 0 || strstr(process.errors.data, place) == NULL) {
				print_message("%s lacks %s\n", spelling, name);
				missing++;
			}
		}
		gb_process_release(&process);
		gb_buf_release(&source);
	}
	assert_int_equal(missing, 0);
}

static void use_names(gb_buf *source, uint32_t in)
{
	const char *spelling = gb_table_key(&table.header_names, in);

	gb_buf_printf(source, "#if __has_include(%s)\n#include %s\nnamespace n%u {\n", spelling,
	              spelling, in);
	for (uint32_t id = 0; id < table.names.count; id++) {
		const char *name = promised(id, in);
		const bool is_namespace = (table.names.items[id].flags & GB_STANDARD_NAMESPACE) != 0;

		if (name != NULL && strncmp(name, "std::", 5) == 0)
			gb_buf_printf(source, "namespace n%u { using %s%.*s; }\n", id,
			              is_namespace ? "namespace " : "", (int)strcspn(name, ","), name);
	}
	gb_buf_printf(source, "}\n#endif\n");
}

/* The headers share one unit, lightest first. STANDARD_NAMES_APART=1 takes a minute to part them.
 */
static void gxx_finds_each_name_of_cxx(void **state)
{
	static const char *const gxx[] = {
	    "g++", "-xc++", "-std=gnu++23", "-w", "-fsyntax-only", "-fno-diagnostics-show-caret",
	    "-",   NULL};
	const bool is_apart = getenv("STANDARD_NAMES_APART") != NULL;
	gb_buf source = {0};
	size_t failed = 0;

	(void)state;
	for (uint32_t in = 0; in < table.headers.count; in++) {
		gb_process process;

		if (table.headers.items[in].origin == GB_HEADER_OF_CXX)
			use_names(&source, in);
		if (source.size == 0 || (!is_apart && in + 1 < table.headers.count))
			continue;
		compile(&process, gxx, &source);
		if (process.status != 0) {
			(void)printf("up to %s:\n%s", gb_table_key(&table.header_names, in),
			             process.errors.data);
			failed++;
		}
		gb_process_release(&process);
		gb_buf_release(&source);
	}
	assert_int_equal(failed, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(a_name_goes_with_its_standard_header),
	    cmocka_unit_test(headers_know_their_twins_and_what_they_promise),
	    cmocka_unit_test(gcc_finds_each_name_of_c_and_posix),
	    cmocka_unit_test(gxx_finds_each_name_of_cxx),
	};
	const int failed =
	    gb_standard_names_load(&table) < 0 || cmocka_run_group_tests(tests, NULL, NULL) != 0;

	gb_standard_names_release(&table);
	return failed;
}
