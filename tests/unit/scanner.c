/* The scanner, with gcc as the oracle for which includes a text has. */
#include "support/harness.h"

#include "source/preprocess/scan.h"

#include <stdio.h>
#include <string.h>

typedef struct text {
	const char *bytes;
	size_t size;
} text;

#define TEXT(literal)                                                                              \
	{                                                                                              \
		literal, sizeof(literal) - 1                                                               \
	}

static const text cases[] = {
    TEXT("#include \"a\"\n# include <b>\n\t#\tinclude\"c\"\n#include<d>"),
    TEXT("// #include \"no\"\n/* #include \"no\"\n#include \"no\" */\n#include \"a\" // x\n"),
    TEXT("/* a */ # /* b */ include /* c\n */ \"a\" /* d\n#include \"no\"\n */\n"),
    TEXT("/* a\n */ #include \"a\"\nint x; /* a\n */ #include \"no\"\n"),
    TEXT("/*/\n#include \"no\"\n*/\n/**/#include \"a\"\n/***/#include \"b\"\n"),
    TEXT("// a \\\n#include \"no\"\n#include \"a\"\n// b \\ \n#include \"no\"\n"),
    TEXT("#inc\\\nlude \\\n \"a\\\nb\"\n\\\n#include \"c\"\nx \\\n#include \"no\"\n"),
    TEXT("/\\\n* a\n#include \"no\"\n*\\\n/\n#include \"a\"\n/\\\n/ b /*\n#include \"b\"\n"),
    TEXT("char *s = \"/*\";\n#include \"a\"\nchar *t = \"\\\"/*\\\\\";\n#include \"b\"\n"),
    TEXT("char *s = \"a\\\n#include \\\"no\\\"\";\n#include \"a\"\n"),
    TEXT("char c = '\"'; /*\n#include \"no\"\n*/ char d = '\\''; /*\n#include \"no\"\n*/\n"),
    TEXT("auto s = R\"(\n#include \"no\"\n)\";\n#include \"a\"\n"),
    TEXT("auto s = u8R\"x(\n)\"\n#include \"no\"\n)x\";\n#include \"a\"\n"),
    TEXT("auto s = LR\"(\\)\";\n#include \"a\"\nauto t = BAR\"(\";\n#include \"b\"\n"),
    TEXT("int n = 1'000; /*\n#include \"no\"\n*/ int m = 0xf'ff'ff; /*\n#include \"no\"\n*/\n"),
    TEXT("double d = 1.e1'0; /*\n#include \"no\"\n*/ auto c = u8'\"'; /*\n#include \"no\"\n*/\n"),
    TEXT("#if 0\nit isn't /* so\n#endif\n#include \"a\"\n"),
    TEXT("#define A \"/*\" \\\n#include \"no\"\n#include \"a\"\n#define B /*\n#include "
         "\"no\"\n*/\n"),
    TEXT("#include <a//b>\n#include \"c/*d\"\n#include \"e\"\n"),
    TEXT("#include \"a\"\r\n// x \\\r\n#include \"no\"\r\n#include \"b\"\r\n"),
    TEXT("#include \"a\"\r// x\r#include \"b\"\r"),
    TEXT("\xEF\xBB\xBF#include \"a\"\n// \xE9\xFF\n\f#include \"b\"\n"),
    TEXT("// \0\n#include \"a\"\n\0#include \"b\"\n"),
    TEXT("%:include \"a\"\n  %: include \"b\"\nint x = 1 %\n2;\n"),
    TEXT("#import \"a\"\n#include_next <b>\n#pragma include \"no\"\n"),
    TEXT("#if 0\n#include \"no\"\n#if 1\n#include \"no\"\n#else\n#include \"no\"\n#endif\n#else\n"
         "#include \"a\"\n#endif\n"),
    TEXT("#if 1\n#include \"a\"\n#elif X\n#include \"no\"\n#else\n#include \"no\"\n#endif\n"),
    TEXT("#if (0) /* x */\n#include \"no\"\n#elif 0 && X\n#include \"no\"\n#elif false\n"
         "#include \"no\"\n#elif !0\n#include \"a\"\n#endif\n"),
    TEXT("#if 0\n/*\n#endif\n*/\n#include \"no\"\n#endif\n#include \"a\"\n"),
    TEXT("")};

static const char *const fragments[] = {"\n",
                                        "\n",
                                        "\r\n",
                                        " ",
                                        "\\\n",
                                        "/* a */",
                                        "/* a\n#include \"c@@@\"\n*/",
                                        "// b",
                                        "x",
                                        "1'0 ",
                                        "'\"'",
                                        "'\\''",
                                        "\"/*\"",
                                        "\"\\\\\"",
                                        "\"//\"",
                                        " / ",
                                        "a % b ",
                                        "/\\\n* c */",
                                        " R\"(\")\" ",
                                        "/**\\\n/"};

/* One line, as `gcc -MM` lists them. With `details`, each has its line and a ? if conditional. */
static void describe(gb_buf *out, const char *bytes, size_t size, bool details)
{
	gb_scanner scanner = {0};
	const gb_scan *scan;
	gb_error err;

	assert_ok(gb_scan_bytes(&scan, &scanner, bytes, size, (gb_scan_options){0}, &err), &err);
	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *include = &scan->directives[i];

		gb_buf_printf(out, " %s", gb_scan_text(scan, include));
		if (details)
			gb_buf_printf(out, ":%u%s", include->line,
			              (include->flags & GB_INCLUDE_CONDITIONAL) != 0 ? "?" : "");
	}
	gb_scanner_release(&scanner);
}

static void add_case(gb_buf *ours, size_t number, const char *bytes, size_t size)
{
	char name[32];

	snprintf(name, sizeof name, "%03zu.cc", number);
	test_write_file(name, bytes, size);
	gb_buf_printf(ours, "%03zu.o: %s", number, name);
	describe(ours, bytes, size, false);
	gb_buf_putc(ours, '\n');
}

static void assert_gcc_agrees(gb_buf *ours)
{
	gb_buf theirs = {0};

	test_run(&theirs, "mkdir i i/a && touch i/a/b i/b i/d && "
	                  "gcc -w -std=c++17 -nostdinc -Ii -MM -MG *.cc | "
	                  "sed -e ':a' -e '/\\\\$/{N;s/\\\\\\n //;ba' -e '}' -e 's| i/| |g'");
	assert_string_equal(gb_buf_text(ours), gb_buf_text(&theirs));
	gb_buf_release(&theirs);
	gb_buf_release(ours);
}

static void finds_what_gcc_finds(void **state)
{
	gb_buf ours = {0};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(cases); i++)
		add_case(&ours, i, cases[i].bytes, cases[i].size);
	assert_gcc_agrees(&ours);
}

/* gcc lists a name once, so each @@@ becomes a number of its own. */
static void number_names(gb_buf *source)
{
	char *at = source->data;

	for (unsigned number = 0; (at = strstr(at, "@@@")) != NULL; number++)
		for (unsigned divisor = 100; divisor > 0; divisor /= 10)
			*at++ = (char)('0' + number / divisor % 10);
}

static void finds_what_gcc_finds_in_random_text(void **state)
{
	uint64_t seed = 1;
	gb_buf ours = {0};
	gb_buf source = {0};

	(void)state;
	for (size_t number = 0; number < 20; number++) {
		gb_buf_truncate(&source, 0);
		for (unsigned i = 0; i < 400; i++) {
			for (uint32_t count = test_random(&seed, 5); count > 0; count--)
				gb_buf_puts(&source, fragments[test_random(&seed, GB_COUNT_OF(fragments))]);
			gb_buf_printf(&source, "#include \"h%u\"\n", i);
		}
		number_names(&source);
		add_case(&ours, number, source.data, source.size);
	}
	gb_buf_release(&source);
	assert_gcc_agrees(&ours);
}

static void assert_scan(const char *expected, const char *bytes, size_t size)
{
	gb_buf found = {0};

	describe(&found, bytes, size, true);
	assert_string_equal(expected, gb_buf_text(&found));
	gb_buf_release(&found);
}

#define ASSERT_SCAN(expected, literal) assert_scan((expected), (literal), sizeof(literal) - 1)

static void counts_lines(void **state)
{
	(void)state;
	ASSERT_SCAN(" a:4 b:6", "/*\n*/ x \\\n y\n#include \\\n\"a\"\n#include <b>");
	ASSERT_SCAN(" a:2 b:4", "\r\n#include <a>\r\r#include <b>");
	ASSERT_SCAN(" a:2", "\xFF\xFE\n\0#\0i\0m\0p\0o\0r\0t\0<\0a\0>\0");
}

static void marks_conditions_but_not_guards(void **state)
{
	(void)state;
	ASSERT_SCAN(" a:2? b:4? c:6",
	            "#ifdef X\n#include <a>\n#else\n#include <b>\n#endif\n#include <c>");
	ASSERT_SCAN(" a:3 b:5?",
	            "#ifndef G\n#define G\n#include <a>\n#if X\n#include <b>\n#endif\n#endif");
	ASSERT_SCAN(" a:3", "#pragma once\n#if !defined(G)\n#include <a>\n#define G 1\n#endif");
	ASSERT_SCAN(" a:1 b:4", "#include <a>\n#ifndef G\n#define G\n#include <b>\n#endif");
	ASSERT_SCAN(" a:3 b:5?", "#ifndef G\n#define G\n#include <a>\n#else\n#include <b>\n#endif");
	ASSERT_SCAN(" a:2?", "#ifndef _WIN32\n#include <a>\n#endif");
	ASSERT_SCAN(" a:3? b:5", "#ifndef N\n#define N 4\n#include <a>\n#endif\n#include <b>");
	ASSERT_SCAN(" a:3?", "#if !defined(G) && X\n#define G\n#include <a>\n#endif");
	ASSERT_SCAN(" a:2", "#if 1 || X\n#include <a>\n#endif");
}

static void reads_on_after_mistakes(void **state)
{
	(void)state;
	ASSERT_SCAN(" a:3", "#endif\n#else\n#include <a>\n#include <b\n#include\n#include \"\"");
	ASSERT_SCAN(" a:2?", "#if (\n#include <a>");
	ASSERT_SCAN(" NAME(x):1", "#include NAME(x) // y");
}

static void reads_module_lines(void **state)
{
	(void)state;
	ASSERT_SCAN(" a.b:2 a.b:p:3 c:4 d:5 e/f.h:6",
	            "module;\nexport module a . b [[x]];\nexport import : p;\nimport c;\n"
	            "import<d>;\nimport \"e/f.h\" [[x]]; // y\nmodule :private;");
	ASSERT_SCAN(" a:1 b:3 c:5",
	            "/* x */ export /* y */ import a;\r\n/*\n*/ import \\\n b;\n\timport c;");
	ASSERT_SCAN(" a:1 b:1", "export module a; import b; export int f();\nimportant c;");
	ASSERT_SCAN(" b:4 c:7?",
	            "#if 0\nimport a;\n#else\nimport b;\n#endif\n#ifdef X\nimport c;\n#endif");
	ASSERT_SCAN(
	    "", "// import a;\n/*\nimport a;\n*/ x = R\"(\nimport a;\n)\"; import a;\nx \\\nimport a;\n"
	        "#define A \\\nimport a;\n\"\\\nimport a;\"");
	ASSERT_SCAN("",
	            "import = 1;\nimport(a);\nimport::a b;\nimport<a> b;\nimport a = 1;\nimport a.;\n"
	            "import\na;\nimport: a;\nimport;\nimport.a;\nmodule m;\nmodule->a;\nexport");
	ASSERT_SCAN(" a:1 b:2", "#embed \"a\" limit(1)\n# embed <b> prefix(\"c\")");
}

/* gcc lists each imported module as NAME.c++m. */
static void finds_the_imports_that_gcc_finds(void **state)
{
	uint64_t seed = 1;
	gb_buf source = {0};
	gb_buf ours = {0};
	gb_buf theirs = {0};

	(void)state;
	for (unsigned i = 0; i < 900; i++) {
		for (uint32_t count = test_random(&seed, 3); count > 0; count--)
			gb_buf_puts(&source, fragments[test_random(&seed, GB_COUNT_OF(fragments))]);
		gb_buf_printf(&source, " import m%u;\n", i);
	}
	test_write_file("a.cc", source.data, source.size);
	describe(&ours, source.data, source.size, false);
	test_run(&theirs,
	         "g++ -w -std=c++20 -fmodules-ts -E -MD a.cc >a.ii && grep -o 'm[0-9][0-9]*' a.d | "
	         "sort -u -k1.2n | sed 's/^/ /' | tr -d '\\n'");
	assert_true(theirs.size > 0);
	assert_string_equal(gb_buf_text(&theirs), gb_buf_text(&ours));
	gb_buf_release(&source);
	gb_buf_release(&ours);
	gb_buf_release(&theirs);
}

static void refuses_what_is_past_a_limit(void **state)
{
	gb_scanner scanner = {0};
	gb_buf source = {0};
	const gb_scan *scan;
	gb_error err;

	(void)state;
	for (unsigned i = 0; i < GB_MAX_IF_DEPTH; i++)
		gb_buf_puts(&source, "#if X\n");
	gb_buf_puts(&source, "#include <a>\n");
	assert_scan(" a:4097?", source.data, source.size);
	gb_buf_puts(&source, "#if X\n");
	assert_int_equal(GB_ELIMIT, gb_scan_bytes(&scan, &scanner, source.data, source.size,
	                                          (gb_scan_options){0}, &err));
	assert_non_null(strstr(err.message, "line 4098"));
	gb_buf_truncate(&source, 0);
	gb_buf_printf(&source, "#include <%*s>", GB_MAX_INCLUDE_SIZE + 1, "a");
	assert_int_equal(GB_ELIMIT, gb_scan_bytes(&scan, &scanner, source.data, source.size,
	                                          (gb_scan_options){0}, &err));
	gb_buf_release(&source);
	gb_scanner_release(&scanner);
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(finds_what_gcc_finds),
	                                   scratch_test(finds_what_gcc_finds_in_random_text),
	                                   scratch_test(finds_the_imports_that_gcc_finds),
	                                   cmocka_unit_test(reads_module_lines),
	                                   cmocka_unit_test(counts_lines),
	                                   cmocka_unit_test(marks_conditions_but_not_guards),
	                                   cmocka_unit_test(reads_on_after_mistakes),
	                                   cmocka_unit_test(refuses_what_is_past_a_limit)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
