#include "util/pathspec.h"

#include "util/path.h"

#include <fnmatch.h>
#include <string.h>

static size_t literal_size(const char *pattern)
{
	return strcspn(pattern, "*?[\\");
}

bool gb_pattern_has_wildcard(const char *pattern)
{
	return pattern[literal_size(pattern)] != '\0';
}

bool gb_pattern_matches(const char *pattern, const char *path)
{
	const size_t size = strlen(pattern);
	const size_t literal = literal_size(pattern);

	if (strncmp(pattern, path, literal) != 0)
		return false;
	if (literal == size && size > 0 && pattern[size - 1] == '/')
		return true;
	if (gb_path_is_within(path, pattern))
		return true;
	return literal < size && fnmatch(pattern, path, FNM_LEADING_DIR) == 0;
}

bool gb_patterns_match(const gb_strings *patterns, const char *path)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (gb_pattern_matches(patterns->items[i], path))
			return true;
	return false;
}

bool gb_pathspec_is_empty(const gb_pathspec *spec)
{
	return spec->include.count == 0 && spec->exclude.count == 0;
}

bool gb_pathspec_matches(const gb_pathspec *spec, const char *path)
{
	return (spec->include.count == 0 || gb_patterns_match(&spec->include, path)) &&
	       !gb_patterns_match(&spec->exclude, path);
}

bool gb_pathspec_may_match_below(const gb_pathspec *spec, const char *directory)
{
	const size_t size = strlen(directory);

	for (size_t i = 0; i < spec->include.count; i++) {
		const char *pattern = spec->include.items[i];

		if (strncmp(pattern, directory, GB_MIN(size, literal_size(pattern))) == 0)
			return true;
	}
	return spec->include.count == 0;
}

void gb_pathspec_release(gb_pathspec *spec)
{
	GB_RELEASE(&spec->include);
	GB_RELEASE(&spec->exclude);
}
