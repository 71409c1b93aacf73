#include "graph/pattern.h"

#include "util/buf.h"
#include "util/text.h"

#include <fnmatch.h>
#include <string.h>

char *gb_next_part(gb_arena *strings, const char **rest, char separator)
{
	const char *start = *rest + strspn(*rest, " \t");
	const char *end = strchr(start, separator);
	size_t size = end != NULL ? (size_t)(end - start) : strlen(start);

	*rest = end != NULL ? end + 1 : NULL;
	while (size > 0 && (start[size - 1] == ' ' || start[size - 1] == '\t'))
		size--;
	return gb_arena_copy(strings, start, size);
}

static int check_spelling(const char *pattern, gb_error *err)
{
	const char *closer = strchr(pattern, '>');

	if (*pattern == '\0')
		return GB_FAIL(err, GB_EINVALID, "a pattern is empty");
	if (strchr(pattern, '|') != NULL)
		return GB_FAIL(err, GB_EINVALID, "'|' belongs in a layer; part patterns with commas");
	if (*pattern == '<' ? closer == NULL || closer[1] != '\0' : strpbrk(pattern, "<>") != NULL)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' is neither a path nor one <header>; part patterns with commas",
		               pattern);
	return GB_OK;
}

/* Drops what people put before a path from the root, and makes a directory match its files. */
static const char *normalize(gb_arena *strings, const char *pattern)
{
	if (gb_ends_with(pattern, "/>"))
		return gb_arena_printf(strings, "%.*s*>", (int)strlen(pattern) - 1, pattern);
	while (*pattern == '/' || gb_starts_with(pattern, "./"))
		pattern++;
	if (*pattern == '\0' || strcmp(pattern, ".") == 0)
		return "*";
	if (gb_ends_with(pattern, "/") && gb_pattern_has_wildcard(pattern))
		return gb_arena_printf(strings, "%s*", pattern);
	return pattern;
}

int gb_patterns_parse(gb_pathspec *out, gb_arena *strings, const char *value, gb_error *err)
{
	for (const char *rest = value; rest != NULL;) {
		gb_strings *list = &out->include;
		const char *pattern;

		GB_TRY(GB_ALLOCATED(pattern = gb_next_part(strings, &rest, ',')));
		if (*pattern == '!') {
			list = &out->exclude;
			pattern += 1 + strspn(pattern + 1, " \t");
		}
		GB_TRY(check_spelling(pattern, err));
		GB_TRY(GB_ALLOCATED(pattern = normalize(strings, pattern)));
		GB_TRY(GB_PUSH(list, pattern));
	}
	return GB_OK;
}

bool gb_node_pattern_matches(const char *pattern, const char *name)
{
	if ((*pattern == '<') != (*name == '<'))
		return false;
	return *pattern == '<' ? fnmatch(pattern, name, 0) == 0 : gb_pattern_matches(pattern, name);
}

bool gb_node_patterns_match(const gb_strings *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (gb_node_pattern_matches(patterns->items[i], name))
			return true;
	return false;
}

bool gb_patterns_select(const gb_pathspec *patterns, const char *name)
{
	const bool included = patterns->include.count == 0
	                          ? *name != '<'
	                          : gb_node_patterns_match(&patterns->include, name);

	return included && !gb_node_patterns_match(&patterns->exclude, name);
}
