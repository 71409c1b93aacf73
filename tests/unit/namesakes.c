/* A choice that passes over remote namesakes against one that judges all, on seeded random trees.
 */
#include "source/resolve/namesakes.h"
#include "support/harness.h"

#include <string.h>

enum {
	TREES = 3000,
	MOST_HEADERS = 12,
	INCLUDERS = 12
};

static uint32_t add_path(gb_index *index, const char *name, uint64_t *seed)
{
	static const char *const folders[] = {"a",    "a",       "a",    "b",       "b",
	                                      "c",    "include", "src",  "common",  "tests",
	                                      "arch", "port",    "deps", "examples"};
	gb_buf path = {0};
	uint32_t node;

	for (uint32_t depth = test_random(seed, 5); depth > 0; depth--)
		gb_buf_printf(&path, "%s/", folders[test_random(seed, GB_COUNT_OF(folders))]);
	gb_buf_puts(&path, name);
	assert_ok(gb_index_intern(&node, index, gb_buf_text(&path)), NULL);
	assert_true(gb_index_set(index, node, &(gb_entry){.kind = GB_ENTRY_FILE}, NULL) >= 0);
	gb_buf_release(&path);
	return node;
}

/* Returns whether the choice is sheltered, as most of those are that the shortcut makes. */
static bool compare_choices(gb_index *index, const gb_namesake_query *query)
{
	gb_namesakes memories[] = {{.judges_all = true}, {.judges_all = false}};
	gb_ids candidates[2] = {0};
	gb_choice choices[2];

	for (size_t i = 0; i < 2; i++) {
		assert_ok(gb_namesakes_choose(&choices[i], &candidates[i], &memories[i], index, query),
		          NULL);
		gb_namesakes_release(&memories[i]);
	}
	assert_int_equal(choices[0].file, choices[1].file);
	assert_int_equal(choices[0].ambiguous, choices[1].ambiguous);
	assert_int_equal(choices[0].guessed, choices[1].guessed);
	assert_int_equal(choices[0].generated, choices[1].generated);
	assert_int_equal(choices[0].scope, choices[1].scope);
	assert_int_equal(candidates[0].count, candidates[1].count);
	for (size_t i = 0; i < candidates[0].count; i++)
		assert_int_equal(candidates[0].items[i], candidates[1].items[i]);
	GB_RELEASE(&candidates[0]);
	GB_RELEASE(&candidates[1]);
	return choices[0].scope > 0;
}

static void remote_namesakes_change_no_choice(void **state)
{
	static const char *const names[][3] = {{"log.h", "Log.h", "log.h.in"},
	                                       {"config.h", "CONFIG.h", "config.h.in"}};
	uint64_t seed = 1;
	size_t sheltered = 0;

	(void)state;
	for (unsigned tree = 0; tree < TREES; tree++) {
		gb_namesake_query query = {
		    .tail = names[tree % 2][0], .angled = tree % 5 == 0, .any_case = tree % 7 == 0};
		gb_index index = {0};

		for (uint32_t left = 1 + test_random(&seed, MOST_HEADERS); left > 0; left--) {
			const uint32_t form = test_random(&seed, 16);
			const uint32_t node = add_path(&index, names[tree % 2][form < 3 ? form : 0], &seed);

			index.paths.items[node].excluded = form == 3;
		}
		assert_ok(gb_index_key(&query.key, &index, query.tail, GB_KEYS_PER_PATH), NULL);
		for (unsigned i = 0; i < INCLUDERS; i++) {
			query.includer = add_path(&index, i > 0 ? "main.c" : query.tail, &seed);
			sheltered += compare_choices(&index, &query);
		}
		gb_index_release(&index);
	}
	assert_true(sheltered > TREES / 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(remote_namesakes_change_no_choice)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
