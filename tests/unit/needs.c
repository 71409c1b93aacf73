/* What files need, and which names they can paste: with the shortcuts and without. */
#include "trim/needs.h"

#include "git/revision.h"
#include "source/macro_kinds.h"
#include "support/harness.h"
#include "trim/effects.h"
#include "trim/pasting.h"

#include <fnmatch.h>
#include <stdio.h>

enum {
	SEEDS = 12,
	HEADERS = 24,
	UNITS = 8,
	LINES = 14
};

static const char *const words[] = {"a", "ab", "b", "bc", "c", "abc", "cab", "x1", "str", "len"};

#define PICK(seed, list) (list)[test_random((seed), GB_COUNT_OF(list))]

static void put_line(gb_buf *out, uint64_t *seed, uint32_t file)
{
	static const char *const outside[] = {"stdio.h", "string.h", "vector", "zlib.h", "config.h"};
	static const char *const unknown[] = {"lib_call(1)", "LIB_VALUE", "_odd", "strlen(0)", "EOF"};
	static const char *const tested[] = {"OPTION", "_WIN32", "__GLIBC__", "_ODD", "EOF", "abc"};
	const char *word = PICK(seed, words);
	const char *other = PICK(seed, words);
	/* A few includes close cycles. */
	const uint32_t header =
	    test_random(seed, test_random(seed, 12) == 0 ? HEADERS : GB_MIN(file + 1, HEADERS));
	const uint32_t choice = test_random(seed, 11);

	if (choice < 3)
		gb_buf_printf(out, "#include \"f%u.h\"\n", header);
	else if (choice == 3)
		gb_buf_printf(out, "#if %s\n#include \"f%u.h\"\n#endif\n", PICK(seed, tested), header);
	else if (choice == 4)
		gb_buf_printf(out, "#include <%s>\n", PICK(seed, outside));
	else if (choice == 5)
		gb_buf_printf(out, "typedef int %s%s;\n", word, other);
	else if (choice == 6)
		gb_buf_printf(out, "#define %s 1\n", PICK(seed, tested));
	else if (choice == 7)
		gb_buf_printf(out, "int v%u = %s;\n", file, PICK(seed, unknown));
	else if (choice == 8)
		gb_buf_printf(out, "#define JOIN(p, q) p##q\nint j%u = JOIN(%s, %s);\n", file, word, other);
	else
		gb_buf_printf(out, "%s%s f%u(void);\n", word, other, file);
}

static void make_repository(uint64_t seed)
{
	gb_buf out = {0};

	gb_buf_puts(&out, "commit refs/heads/main\ncommitter a <a@example.org> 1 +0000\ndata 0\n");
	for (uint32_t file = 0; file < HEADERS + UNITS; file++) {
		gb_buf_printf(&out, "M 100644 inline f%u.%s\ndata <<END\n", file,
		              file < HEADERS  ? "h"
		              : file % 2 == 0 ? "c"
		                              : "cc");
		for (uint32_t line = test_random(&seed, LINES); line < LINES; line++)
			put_line(&out, &seed, file);
		gb_buf_puts(&out, "END\n");
	}
	test_write_file("stream", out.data, out.size);
	test_run(NULL,
	         "rm -rf r && git init -q --bare -b main r && git -C r fast-import --quiet <stream");
	gb_buf_release(&out);
}

static void assert_same_needs(const gb_need_list *quick, const gb_need_list *plain)
{
	assert_int_equal(quick->count, plain->count);
	for (size_t i = 0; i < quick->count; i++) {
		assert_memory_equal(&quick->items[i], &plain->items[i], offsetof(gb_need, name));
		assert_string_equal(quick->items[i].name, plain->items[i].name);
	}
}

static size_t compare_needs(gb_symbols *symbols)
{
	gb_needs *needs[2];
	gb_least_read *least_read[2];
	gb_error err;
	size_t count = 0;

	for (size_t i = 0; i < 2; i++) {
		assert_int_equal(
		    gb_least_read_count(&least_read[i], symbols->project, i == 0 ? 3 : 1, &err), GB_OK);
		assert_int_equal(gb_needs_new(&needs[i], symbols, least_read[i]), GB_OK);
	}
	gb_needs_take_no_shortcuts(needs[1]);
	for (uint32_t file = 0; file < gb_graph_size(symbols->project->graph); file++) {
		const gb_file_needs *found[2];

		for (size_t i = 0; i < 2; i++)
			assert_int_equal(gb_needs_of(&found[i], needs[i], file), GB_OK);
		assert_same_needs(&found[0]->met, &found[1]->met);
		assert_same_needs(&found[0]->open, &found[1]->open);
		count += found[0]->met.count;
	}
	for (size_t i = 0; i < 2; i++) {
		gb_needs_free(needs[i]);
		free(least_read[i]);
	}
	return count;
}

/* 2 for a word that has come up, 1 for a number, else 0. */
static int rate_part(const gb_symbols *symbols, const gb_node_set *spelled, const char *text,
                     size_t size)
{
	const size_t digits = GB_MIN(strspn(text, "0123456789"), size);
	const uint32_t id = gb_table_find(&symbols->names, text + digits, size - digits);

	if (id != GB_NONE && symbols->symbols.items[id].is_mentioned)
		return spelled->has.items[id] ? 2 : 0;
	return digits == size;
}

static bool can_paste(const gb_symbols *symbols, const gb_node_set *spelled, const char *name)
{
	const size_t size = strlen(name);

	for (size_t start = 1; start < size; start++)
		for (size_t end = start; end < size; end++)
			if (rate_part(symbols, spelled, name, start) *
			        rate_part(symbols, spelled, name + end, size - end) >
			    1)
				return true;
	return false;
}

static size_t check_pasted(const gb_pasting *pasting, bool *was_found, const gb_symbols *symbols,
                           const gb_node_set *spelled)
{
	size_t count = 0;

	for (size_t i = 0; i < pasting->found.count; i++) {
		assert_true(
		    can_paste(symbols, spelled, gb_table_key(&symbols->names, pasting->found.items[i])));
		was_found[pasting->found.items[i]] = true;
	}
	for (uint32_t id = 0; id < symbols->symbols.count; id++) {
		const gb_symbol *symbol = &symbols->symbols.items[id];
		bool is_read = false;

		for (size_t i = 0; i < symbol->provisions.count; i++)
			is_read |= pasting->read->has.items[symbol->provisions.items[i].file] &&
			           symbol->provisions.items[i].file != pasting->read->nodes.items[0];
		assert_int_equal(was_found[id],
		                 is_read && can_paste(symbols, spelled, gb_table_key(&symbols->names, id)));
		count += was_found[id];
	}
	return count;
}

static size_t compare_pasting(const gb_symbols *symbols, uint64_t seed)
{
	const size_t symbol_count = symbols->symbols.count;
	gb_pasting pasting = {0};
	gb_reading reading = {0};
	gb_node_set spelled = {0};
	size_t count = 0;

	assert_int_equal(gb_node_set_reserve(&spelled, symbol_count), GB_OK);
	for (uint32_t file = 0; file < gb_graph_size(symbols->project->graph); file++) {
		bool *was_found = gb_calloc(symbol_count, sizeof *was_found);

		assert_non_null(was_found);
		assert_int_equal(
		    gb_reading_find(&reading, symbols->project, (gb_reading_query){.file = file}), GB_OK);
		assert_int_equal(gb_pasting_start(&pasting, symbols, &reading.files), GB_OK);
		gb_node_set_clear(&spelled);
		for (int round = 0; round < 3; round++) {
			for (size_t i = 0; i < symbol_count / 4; i++)
				gb_node_set_add(&spelled, test_random(&seed, (uint32_t)symbol_count));
			assert_int_equal(gb_pasting_find(&pasting, &spelled), GB_OK);
			count += check_pasted(&pasting, was_found, symbols, &spelled);
		}
		free(was_found);
	}
	gb_node_set_release(&spelled);
	gb_reading_release(&reading);
	gb_pasting_release(&pasting);
	return count;
}

static void test_shortcuts_change_no_need(void **state)
{
	size_t needs = 0;
	size_t pasted = 0;

	(void)state;
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		gb_trim_project project;
		gb_symbols symbols;
		gb_sources *sources;
		gb_commit *tip;
		gb_repo *repo;
		gb_error err = {0};

		make_repository(seed);
		repo = test_open_repo("r", 1);
		assert_ok(gb_revision_resolve(&tip, repo, "main", &err), &err);
		assert_ok(gb_sources_new(&sources, repo, NULL), &err);
		assert_ok(gb_trim_project_open(&project, sources, tip, &err), &err);
		assert_ok(gb_trim_project_read(&project, GB_TRIM_ALL_FILES, &err), &err);
		assert_ok(gb_symbols_index(&symbols, &project), &err);
		assert_ok(gb_effects_find(&symbols), &err);
		needs += compare_needs(&symbols);
		pasted += compare_pasting(&symbols, seed);
		gb_symbols_release(&symbols);
		gb_trim_project_release(&project);
		gb_sources_free(sources);
		gb_repo_free(repo);
	}
	assert_true(needs > 1000);
	assert_true(pasted > 100);
}

static void test_a_list_fits_as_its_patterns_do(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		char texts[3][5] = {{0}};
		char list[16];

		for (size_t k = 0; k < GB_COUNT_OF(texts); k++)
			for (uint32_t at = test_random(&seed, 4) + 1; at-- > 0;)
				texts[k][at] = "aab_*?"[test_random(&seed, 6)];
		snprintf(list, sizeof list, "%s %s", texts[0], texts[1]);
		assert_int_equal(gb_list_fits(list, texts[2]), fnmatch(texts[0], texts[2], 0) == 0 ||
		                                                   fnmatch(texts[1], texts[2], 0) == 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(test_shortcuts_change_no_need),
	                                   cmocka_unit_test(test_a_list_fits_as_its_patterns_do)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
