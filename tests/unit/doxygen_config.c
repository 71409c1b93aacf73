/* Doxygen's names, the syntax of a Doxyfile and \file comments, from bytes alone. */
#include "doxygen/comments.h"
#include "doxygen/doxyfile.h"
#include "doxygen/names.h"
#include "support/harness.h"

#include <string.h>

static void assert_page(const char *expected, gb_naming naming, const char *name, gb_page_kind kind)
{
	gb_buf page = {0};

	gb_page_name(&page, &naming, name, kind);
	assert_string_equal(expected, gb_buf_text(&page));
	gb_buf_release(&page);
}

static void escapes_follow_the_version(void **state)
{
	(void)state;
	assert_page("_shape_8h__dep__incl", (gb_naming){.fold_case = true}, "Shape.h",
	            GB_PAGE_INCLUDED_BY_GRAPH);
	assert_page("a_0A_0D[_8h_source", (gb_naming){.version = GB_DOXYGEN(1, 8, 15)}, "a=@[.h",
	            GB_PAGE_SOURCE);
	assert_page("a_0a_0f~", (gb_naming){.version = GB_DOXYGEN(1, 9, 4)}, "a=[~", GB_PAGE_FILE);
	assert_page("a_0a_0f_0i", (gb_naming){0}, "a=[~", GB_PAGE_FILE);
	assert_string_equal("dir_251c63bc3f70b60acf43edd6d870a3ef",
	                    gb_directory_page_name("arm_compute/runtime/CL/functions").text);
}

static void decoding_undoes_escaping(void **state)
{
	static const char *const names[] = {"X86.h", "a_b/größe (1).hpp", "Xab+=.c++"};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		gb_buf page = {0};
		gb_buf name = {0};

		gb_page_name(&page, &(gb_naming){.fold_case = true}, names[i], GB_PAGE_FILE);
		gb_page_name_decode(&name, page.data);
		assert_string_equal(names[i], name.data);
		gb_buf_release(&page);
		gb_buf_release(&name);
	}
}

static void namesakes_keep_the_path_below_their_shared_directory(void **state)
{
	static const char *const paths[] = {"src/app/c.h", "src/only.h", "src/apple/c.h", "src/c.h"};
	const char *names[GB_COUNT_OF(paths)];

	(void)state;
	assert_int_equal(GB_OK, gb_short_names(names, paths, GB_COUNT_OF(paths), &(gb_naming){0}));
	assert_string_equal("app/c.h", names[0]);
	assert_string_equal("only.h", names[1]);
	assert_string_equal("apple/c.h", names[2]);
	assert_string_equal("c.h", names[3]);
}

static int include(gb_buf *out, void *context, const char *path, const gb_strings *search_path,
                   gb_error *err)
{
	(void)context;
	(void)search_path;
	(void)err;
	if (strcmp(path, "absent") == 0)
		return GB_ENOTFOUND;
	gb_buf_puts(out, strcmp(path, "loop") == 0 ? "@INCLUDE = loop" : "INPUT += included");
	return GB_OK;
}

static int parse(gb_doxyfile *out, const char *text, gb_error *err)
{
	*out = (gb_doxyfile){0};
	return gb_doxyfile_parse(out, &(gb_doxyfile_source){"D", text, strlen(text), include, NULL},
	                         err);
}

static void assert_words(const char *expected, const char *name, const char *text)
{
	gb_doxyfile doxyfile;
	gb_error err = {0};
	gb_buf joined = {0};
	const gb_strings *words;

	assert_ok(parse(&doxyfile, text, &err), &err);
	words = gb_doxyfile_words(&doxyfile, name);
	for (size_t i = 0; i < words->count; i++)
		gb_buf_printf(&joined, "[%s]", words->items[i]);
	assert_string_equal(expected, gb_buf_text(&joined));
	gb_buf_release(&joined);
	gb_doxyfile_release(&doxyfile);
}

static void words_are_split_as_doxygen_splits_them(void **state)
{
	(void)state;
	assert_words("[a][b][c d][e]", "INPUT", "INPUT = a,b \\ \r\n \"c d\" e#f g\r\n");
	assert_words("[a]", "INPUT", "INPUT = a \\\n # b \\\n c\n");
	assert_words("[b]", "INPUT", "INPUT = a\n# comment \\\nINPUT=b");
	assert_words("[a][included][b]", "INPUT", "\xEF\xBB\xBFINPUT = a\n@INCLUDE = x\nINPUT += b\n");
	assert_words("[..\\a][c:\\b c\\][d]", "INPUT", "INPUT = ..\\a \"c:\\b c\\\" d");
	assert_words("[F(x,y)=1][B=a b][C=\"x\"]", "PREDEFINED",
	             "PREDEFINED = F(x,y)=1 B=\"a b\" \"C=\\\"x\\\"\"");
}

static void faults_are_named(void **state)
{
	gb_doxyfile doxyfile;
	gb_error err = {0};

	(void)state;
	assert_ok(parse(&doxyfile, "# Doxyfile 1.8.13\nstray\n@INCLUDE = absent\n", &err), &err);
	assert_int_equal(GB_DOXYGEN(1, 8, 13), doxyfile.version);
	assert_int_equal(2, doxyfile.problems.count);
	assert_string_equal("D:2: 'stray' is not a setting", doxyfile.problems.items[0]);
	assert_non_null(strstr(doxyfile.problems.items[1], "D:3: 'absent'"));
	gb_doxyfile_release(&doxyfile);
	assert_int_equal(GB_ELIMIT, parse(&doxyfile, "@INCLUDE = loop", &err));
	gb_doxyfile_release(&doxyfile);
}

static void assert_comments(const char *expected, const char *source)
{
	gb_file_comments comments = {.javadoc_autobrief = true};
	gb_buf joined = {0};

	assert_int_equal(GB_OK, gb_file_comments_scan(&comments, source, strlen(source)));
	for (size_t i = 0; i < comments.found.count; i++)
		gb_buf_printf(&joined, "[%s:%s]", comments.found.items[i].name,
		              comments.found.items[i].brief);
	assert_string_equal(expected, gb_buf_text(&joined));
	gb_buf_release(&joined);
	gb_file_comments_release(&comments);
}

static void only_documentation_comments_document_a_file(void **state)
{
	(void)state;
	assert_comments("", "/* @file */ // @file\n//// @file\nchar *s = \"/** @file */\";");
	assert_comments("", "/** Mail me@file.org about the \\filename. */");
	assert_comments("[:]", "/** @file */");
	assert_comments("[:One thing.]", "/** @file\n * One\n * thing. Another.\n */");
	assert_comments("[a.h:Uses x well]", "/// @brief Uses \\p x well\n/// @file a.h\n");
	assert_comments("[a.h:][b.h:B]", "/*! \\file a.h\n text\n\\file b.h \\brief B\n\n more */");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(escapes_follow_the_version),
	    cmocka_unit_test(decoding_undoes_escaping),
	    cmocka_unit_test(namesakes_keep_the_path_below_their_shared_directory),
	    cmocka_unit_test(words_are_split_as_doxygen_splits_them),
	    cmocka_unit_test(faults_are_named),
	    cmocka_unit_test(only_documentation_comments_document_a_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
