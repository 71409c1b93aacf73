#include "support/harness.h"

#include "output/changes.h"
#include "output/comment.h"

static const gb_commit_details details = {.author = {.name = "A <b>"}, .subject = "Fix *it*"};
static gb_commit work = {.id = {{0x11}}, .loaded = true, .details = &details};
static gb_commit merge = {.id = {{0x22}}, .loaded = true, .details = &details};

static void assert_rendered(void (*build)(gb_document *), gb_text_format format,
                            const char *expected)
{
	gb_buf out = {0};
	const gb_writer writer = {.out = &out};
	gb_document doc = {.writer = &writer, .format = format};
	gb_error err;

	build(&doc);
	assert_ok(gb_doc_finish(&doc, GB_OK, &err), &err);
	assert_string_equal(gb_buf_text(&out), expected);
	gb_buf_release(&out);
}

static void build_names(gb_document *doc)
{
	gb_doc_paragraph(doc, GB_STYLE_PLAIN, "%s -> `%s`, %zu, %u", "`<i> -> %s\033", "a`<b>\n",
	                 (size_t)1234, 1234U);
}

static void arguments_stay_text(void **state)
{
	(void)state;
	assert_rendered(build_names, GB_AS_TEXT, "`<i> -> %s\\x1b -> a`<b>\\x0a, 1,234, 1234\n");
	assert_rendered(build_names, GB_AS_MARKDOWN,
	                "\\`&lt;i&gt; -&gt; %s\\x1b → `` a`<b>\\x0a ``, 1,234, 1234\n");
	assert_rendered(
	    build_names, GB_AS_HTML,
	    "<p>`&lt;i&gt; -&gt; %s\\x1b → <code>a`&lt;b&gt;\\x0a</code>, 1,234, 1234</p>\n");
}

static void build_lists(gb_document *doc)
{
	gb_doc_section(doc, 2, "Kept");
	gb_doc_section(doc, 3, "Empty");
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_HEADING, .level = 3, .fold = GB_FOLD_CLOSED});
	gb_doc_add(doc, GB_STYLE_HEADING, "<Folded>");
	gb_doc_item(doc, 2, GB_STYLE_PLAIN, "a");
	gb_doc_flush(doc);
	gb_doc_signed_item(doc, 6, '+');
	gb_doc_add(doc, GB_STYLE_PLAIN, "b");
	gb_doc_item(doc, 2, GB_STYLE_PLAIN, "c");
	gb_doc_section(doc, 2, "Empty too");
}

static void lists_nest_and_fold_and_empty_sections_go(void **state)
{
	(void)state;
	assert_rendered(build_lists, GB_AS_TEXT, "Kept\n\n<Folded>\n  a\n      + b\n  c\n");
	assert_rendered(build_lists, GB_AS_MARKDOWN,
	                "## Kept\n\n<details><summary>&lt;Folded&gt;</summary>\n\n"
	                "- a\n  - added b\n- c\n\n</details>\n");
	assert_rendered(build_lists, GB_AS_HTML,
	                "<h2>Kept</h2>\n"
	                "<details class=\"section\"><summary><h3>&lt;Folded&gt;</h3>\n</summary>\n"
	                "<ul class=\"items\"><li>a<ul class=\"items\">"
	                "<li><span class=\"badge added\">added</span> b</li>\n</ul>\n</li>\n"
	                "<li>c</li>\n</ul>\n</details>\n");
}

static void build_table(gb_document *doc)
{
	static const char *const cells[][2] = {{"N", "Name"}, {"12", "a|b"}};

	for (size_t i = 0; i < GB_COUNT_OF(cells); i++) {
		gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ROW});
		gb_doc_cell(doc, 3, GB_STYLE_PLAIN, cells[i][0]);
		gb_doc_cell(doc, 0, GB_STYLE_PLAIN, cells[i][1]);
	}
}

static void the_first_row_heads_a_table(void **state)
{
	(void)state;
	assert_rendered(build_table, GB_AS_TEXT, "  N Name\n 12 a|b\n");
	assert_rendered(build_table, GB_AS_MARKDOWN, "| N | Name |\n|--:|---|\n| 12 | a\\|b |\n");
	assert_rendered(build_table, GB_AS_HTML,
	                "<div class=\"scroll\" tabindex=\"0\"><table class=\"data\">\n"
	                "<tr><th class=\"number\">N</th><th>Name</th></tr>\n"
	                "<tr><td class=\"number\">12</td><td>a|b</td></tr>\n</table></div>\n");
}

static void build_merged(gb_document *doc)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_PARAGRAPH});
	gb_doc_commit(doc, &work, &merge, GB_COMMIT_IN_FULL);
}

static void a_commit_is_named_with_its_merge(void **state)
{
	(void)state;
	assert_rendered(build_merged, GB_AS_TEXT,
	                "11000000 1970-01-01 A <b>: Fix *it*, merged in 22000000\n");
	assert_rendered(build_merged, GB_AS_MARKDOWN,
	                "11000000 by A &lt;b&gt;: Fix \\*it\\*, merged in 22000000\n");
	assert_rendered(build_merged, GB_AS_HTML,
	                "<p><code class=\"commit\" title=\"Fix *it*\">11000000</code>"
	                " by A &lt;b&gt;: Fix *it*, merged in "
	                "<code class=\"commit\" title=\"Fix *it*\">22000000</code></p>\n");
}

static void build_group(gb_document *doc)
{
	const gb_dependency edges[] = {{.from = "a.h", .to = "b.h", .commit = &work},
	                               {.from = "a.h", .to = "<map>", .commit = &merge}};

	gb_list_group(&(gb_change_list){.doc = doc, .named = &merge},
	              &(gb_group){.name = "a.h", .added = edges, .added_count = 2}, SIZE_MAX);
}

static void an_edge_names_its_commit_unless_the_reader_has_it(void **state)
{
	(void)state;
	assert_rendered(build_group, GB_AS_TEXT,
	                "a.h\n  + b.h    11000000 1970-01-01 A <b>\n  + <map>\n");
}

static size_t count_of(const char *part, const char *text)
{
	size_t count = 0;

	for (; (text = strstr(text, part)) != NULL; text++)
		count++;
	return count;
}

static void a_comment_of_any_size_closes_its_folds(void **state)
{
	(void)state;
	for (size_t room = 300; room < 3000; room += 7) {
		gb_buf out = {0};
		gb_document doc = {.writer = &(const gb_writer){.out = &out}, .format = GB_AS_MARKDOWN};
		gb_error err;

		for (unsigned i = 0; i < 12; i++) {
			gb_doc_begin(&doc,
			             (gb_block){.kind = GB_BLOCK_HEADING, .level = 4, .fold = GB_FOLD_CLOSED});
			gb_doc_add(&doc, GB_STYLE_PLAIN, "Section %u", i);
			for (unsigned k = 0; k < 40; k++)
				gb_doc_item(&doc, k % 2, GB_STYLE_PLAIN, "`name%u.h`", k);
		}
		assert_ok(gb_doc_finish(&doc, GB_OK, &err), &err);
		assert_int_equal(gb_fit_comment(&out, room, "Ask."), GB_OK);
		assert_true(out.size <= room);
		assert_int_equal(count_of("<details>", out.data), count_of("</details>", out.data));
		assert_non_null(strstr(out.data, "</details>\n\nShortened to fit a comment"));
		gb_buf_release(&out);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(arguments_stay_text),
	    cmocka_unit_test(a_comment_of_any_size_closes_its_folds),
	    cmocka_unit_test(lists_nest_and_fold_and_empty_sections_go),
	    cmocka_unit_test(the_first_row_heads_a_table),
	    cmocka_unit_test(a_commit_is_named_with_its_merge),
	    cmocka_unit_test(an_edge_names_its_commit_unless_the_reader_has_it)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
