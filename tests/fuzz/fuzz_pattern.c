/* The first line is a spelling, and the rest the name of a node. */
#include "graph/pattern.h"
#include "target.h"

#include <string.h>

static void require(bool holds)
{
	if (!holds)
		abort();
}

static void check_pattern(const char *spelling, gb_pattern pattern, const char *name)
{
	const gb_strings search = {&spelling, 1, 1};
	const gb_pathspec paths = {.include = {&pattern.plain, 1, 1}};
	const bool matches = gb_pattern_matches(pattern.plain, name);

	require(pattern.plain >= spelling && pattern.plain <= spelling + strlen(spelling));
	require(gb_pattern_matches(pattern.plain, pattern.plain));
	require(gb_search_excludes(&search, name) ==
	        (pattern.negated && !gb_search_finds(&search, name)));
	/* A walk of the tree must not skip a folder that holds a match. */
	if (matches && *name != '<')
		require(gb_pathspec_may_match_below(&paths, name));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_arena strings = {0};
	char *name = gb_arena_copy(&strings, data, GB_MIN(size, (size_t)200));
	const char *spelling = strsep(&name, "\n");
	gb_pathspec list = {0};
	gb_pattern pattern;
	gb_error err;

	if (name != NULL && gb_pattern_parse(&pattern, spelling, &err) == GB_OK)
		check_pattern(spelling, pattern, name);
	if (name != NULL && gb_patterns_parse(&list, &strings, spelling, &err) == GB_OK) {
		require(!gb_pathspec_is_empty(&list));
		require(!gb_patterns_select(&list, name) || gb_pathspec_matches(&list, name));
	}
	gb_pathspec_release(&list);
	gb_arena_release(&strings);
	return 0;
}
