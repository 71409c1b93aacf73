#include "graph/pattern.h"

#include "util/path.h"
#include "util/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool take(const char **text, const char *prefix)
{
	const bool found = gb_starts_with(*text, prefix);

	*text += found ? strlen(prefix) : 0;
	return found;
}

/* Reads the words and the closing bracket of `:(top,exclude)`. */
static bool take_magic_words(gb_pattern *out)
{
	do {
		if (take(&out->plain, "top"))
			out->from_root = true;
		else if (take(&out->plain, "exclude"))
			out->negated = true;
	} while (take(&out->plain, ","));
	return take(&out->plain, ")");
}

/* Reads the signs of `:/!`. A colon after them is part of the name, unless more magic follows. */
static void take_magic_signs(gb_pattern *out)
{
	for (out->plain++;;) {
		if (!out->from_root && take(&out->plain, "/"))
			out->from_root = true;
		else if (!out->negated && (take(&out->plain, "!") || take(&out->plain, "^")))
			out->negated = true;
		else
			break;
	}
}

int gb_pattern_parse(gb_pattern *out, const char *spelling, gb_error *err)
{
	*out = (gb_pattern){.plain = spelling};
	out->negated = take(&out->plain, "!");
	while (out->plain[0] == ':' && out->plain[1] != '\0' && strchr("(/!^", out->plain[1]) != NULL) {
		if (!take(&out->plain, ":("))
			take_magic_signs(out);
		else if (!take_magic_words(out))
			return GB_FAIL(err, GB_EUNSUPPORTED,
			               "the pathspec magic in '%s' is not supported; :/ and :! are", spelling);
	}
	return GB_OK;
}

/* Skips a leading `/` or `./`, which mean the root wherever there is no current folder. */
static const char *skip_root(const char *pattern)
{
	while (*pattern == '/' || gb_starts_with(pattern, "./"))
		pattern++;
	return strcmp(pattern, ".") == 0 ? pattern + 1 : pattern;
}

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
	const size_t size = strlen(pattern) - (*pattern == '<' && gb_ends_with(pattern, "/>"));
	const size_t literal = literal_size(pattern);
	char below[PATH_MAX];

	if (strncmp(pattern, path, GB_MIN(literal, size)) != 0)
		return false;
	if (size == 0 || pattern[size - 1] != '/')
		return gb_path_is_within(path, pattern) ||
		       (literal < size && fnmatch(pattern, path, FNM_LEADING_DIR) == 0);
	if (strncmp(pattern, path, size) == 0)
		return true;
	return size + 2 <= sizeof below &&
	       snprintf(below, sizeof below, "%.*s*", (int)size, pattern) > 0 &&
	       fnmatch(below, path, 0) == 0;
}

bool gb_patterns_match(const gb_strings *patterns, const char *path)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (gb_pattern_matches(patterns->items[i], path))
			return true;
	return false;
}

int gb_pathspec_add(gb_pathspec *spec, gb_pattern pattern)
{
	gb_strings *list = pattern.negated ? &spec->exclude : &spec->include;

	return GB_PUSH(list, pattern.plain);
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

bool gb_pathspec_matches_class(const gb_pathspec *spec, const char *name, const char *file)
{
	if (file == NULL)
		return gb_pathspec_matches(spec, name);
	return (gb_pathspec_matches(spec, name) && !gb_patterns_match(&spec->exclude, file)) ||
	       (gb_pathspec_matches(spec, file) && !gb_patterns_match(&spec->exclude, name));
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

static bool matches_node(const char *pattern, const char *name)
{
	return (*pattern == '<') == (*name == '<') && gb_pattern_matches(pattern, name);
}

bool gb_node_pattern_matches(const char *pattern, const char *name)
{
	const bool negated = take(&pattern, GB_ALL_BUT);

	return matches_node(pattern, name) != negated;
}

bool gb_node_patterns_match(const gb_strings *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (matches_node(patterns->items[i], name))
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

static const char *without_brackets(char storage[PATH_MAX], const char *text)
{
	size_t size = strlen(text);

	if (text[0] != '<' || size >= PATH_MAX)
		return text;
	size -= text[size - 1] == '>' ? 2 : 1;
	memcpy(storage, text + 1, size);
	storage[size] = '\0';
	return storage;
}

/* The first component of `path` from which on the pattern matches, or NULL. */
static const char *find_tail(const char *pattern, const char *path)
{
	while (path != NULL && !gb_pattern_matches(pattern, path)) {
		path = strchr(path, '/');
		path = path != NULL ? path + 1 : NULL;
	}
	return path;
}

static bool search_matches(gb_pattern pattern, const char *name)
{
	char pattern_storage[PATH_MAX];
	char name_storage[PATH_MAX];
	const char *path = without_brackets(name_storage, name);

	if (pattern.plain[0] == '<')
		return name[0] == '<' &&
		       gb_pattern_matches(without_brackets(pattern_storage, pattern.plain), path);
	if (pattern.from_root || (name[0] != '<' && skip_root(pattern.plain) != pattern.plain &&
	                          strcmp(pattern.plain, ".") != 0))
		return matches_node(skip_root(pattern.plain), name);
	return find_tail(pattern.plain, path) != NULL;
}

/* Whether a spelling that is negated, or one that is not, matches; `if_none` if there is none. */
static bool search_any(const gb_strings *spellings, const char *name, bool negated, bool if_none)
{
	for (size_t i = 0; i < spellings->count; i++) {
		gb_pattern pattern;
		gb_error ignored;
		const bool is_valid = gb_pattern_parse(&pattern, spellings->items[i], &ignored) == GB_OK;

		if (pattern.negated != negated)
			continue;
		if (is_valid && search_matches(pattern, name))
			return true;
		if_none = false;
	}
	return if_none;
}

bool gb_search_excludes(const gb_strings *spellings, const char *name)
{
	return search_any(spellings, name, true, false);
}

bool gb_search_finds(const gb_strings *spellings, const char *name)
{
	return search_any(spellings, name, false, true) && !gb_search_excludes(spellings, name);
}

bool gb_pattern_matches_a_node(const char *pattern, const gb_graph *graph)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (matches_node(pattern, gb_graph_name(graph, node)))
			return true;
	return false;
}

static bool try_bracketed(gb_buf *out, const char *inside, const char *end, const gb_graph *graph)
{
	gb_buf_truncate(out, 0);
	gb_buf_printf(out, "<%s%s>", inside, end);
	return !out->failed && gb_pattern_matches_a_node(out->data, graph);
}

/* A rule against <string.h> is not about the project's util/string.h, so <x> needs a folder. */
bool gb_pattern_suggest(gb_buf *out, const char *pattern, const gb_graph *graph)
{
	char storage[PATH_MAX];
	const char *inside = without_brackets(storage, pattern);
	const bool may_be_path = *pattern != '<' || strchr(inside, '/') != NULL;

	if (try_bracketed(out, inside, "", graph) || try_bracketed(out, inside, "/", graph))
		return true;
	gb_buf_truncate(out, 0);
	for (uint32_t node = 0; node < gb_graph_size(graph) && out->size == 0; node++) {
		const char *name = gb_graph_name(graph, node);
		const char *tail = may_be_path && *name != '<' ? find_tail(inside, name) : NULL;

		if (strcasecmp(pattern, name) == 0)
			gb_buf_puts(out, name);
		else if (tail != NULL && !(*pattern == '<' && gb_pattern_has_wildcard(inside)))
			gb_buf_printf(out, "%.*s%s", (int)(tail - name), name, inside);
	}
	return !out->failed && out->size > 0;
}

char *gb_next_part(gb_arena *strings, const char **rest, char separator)
{
	const char *start = *rest + strspn(*rest, " \t");
	/* The comma of `:(top,exclude)` separates nothing. */
	const char *end =
	    strchr(gb_starts_with(start, ":(") ? start + strcspn(start, ")") : start, separator);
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

/* Layers compare patterns by their length, so two spellings of one pattern become the same. */
static const char *normalize(gb_arena *strings, const char *pattern)
{
	if (gb_ends_with(pattern, "/>"))
		return gb_arena_printf(strings, "%.*s*>", (int)strlen(pattern) - 1, pattern);
	pattern = skip_root(pattern);
	if (*pattern == '\0' || (gb_ends_with(pattern, "/") && gb_pattern_has_wildcard(pattern)))
		return gb_arena_printf(strings, "%s*", pattern);
	return pattern;
}

static int add_pattern(gb_pathspec *out, gb_arena *strings, const char *spelling, gb_error *err)
{
	gb_pattern pattern;

	if (gb_pattern_parse(&pattern, spelling, err) < 0)
		return GB_EINVALID;
	pattern.plain += strspn(pattern.plain, " \t");
	GB_TRY(check_spelling(*pattern.plain == '\0' && pattern.from_root ? "." : pattern.plain, err));
	GB_TRY(GB_ALLOCATED(pattern.plain = normalize(strings, pattern.plain)));
	return gb_pathspec_add(out, pattern);
}

int gb_patterns_parse(gb_pathspec *out, gb_arena *strings, const char *value, gb_error *err)
{
	for (const char *rest = value; rest != NULL;) {
		const char *spelling;

		GB_TRY(GB_ALLOCATED(spelling = gb_next_part(strings, &rest, ',')));
		GB_TRY(add_pattern(out, strings, spelling, err));
	}
	return GB_OK;
}
