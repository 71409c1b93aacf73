#include "history/selection.h"

#include "graph/rollup.h"

#include <limits.h>
#include <string.h>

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

/*
 * A pattern in angle brackets matches external nodes only. Any other matches a path or a spelling
 * from any of its components on, so `boost` finds <boost/any.hpp> and third-party/boost/any.hpp.
 */
static bool target_matches(const char *pattern, const char *name)
{
	char pattern_storage[PATH_MAX];
	char name_storage[PATH_MAX];
	const char *tail = without_brackets(name_storage, name);

	if (pattern[0] == '<')
		return name[0] == '<' &&
		       gb_pattern_matches(without_brackets(pattern_storage, pattern), tail);
	while (!gb_pattern_matches(pattern, tail)) {
		tail = strchr(tail, '/');
		if (tail == NULL)
			return false;
		tail++;
	}
	return true;
}

static bool has_source(const gb_selection *selection, const char *name)
{
	return gb_pathspec_matches(&selection->paths,
	                           strcmp(name, GB_ROOT_DIRECTORY) == 0 ? "" : name) ||
	       (gb_table_find_string(&selection->aliases, name) != GB_NONE &&
	        !gb_patterns_match(&selection->paths.exclude, name));
}

static bool has_target(const gb_selection *selection, const char *name)
{
	for (size_t i = 0; i < selection->targets.count; i++) {
		if (target_matches(selection->targets.items[i], name))
			return true;
	}
	return selection->targets.count == 0 ||
	       gb_table_find_string(&selection->target_aliases, name) != GB_NONE;
}

bool gb_selection_has_edge(const gb_selection *selection, const gb_dependency *edge)
{
	return has_target(selection, edge->to) && has_source(selection, edge->from);
}

bool gb_selection_would_follow(const gb_selection *selection, const char *name)
{
	return (selection->paths.include.count > 0 && has_source(selection, name)) ||
	       (selection->targets.count > 0 && has_target(selection, name));
}

int gb_selection_follow(gb_selection *selection, const char *name, const char *alias)
{
	uint32_t id;

	if (has_source(selection, name) && !has_source(selection, alias))
		GB_TRY(gb_table_add_string(&id, &selection->aliases, alias));
	if (has_target(selection, name) && !has_target(selection, alias))
		GB_TRY(gb_table_add_string(&id, &selection->target_aliases, alias));
	return GB_OK;
}

static void select_edges(const gb_selection *selection, gb_dependencies *edges)
{
	size_t kept = 0;

	for (size_t i = 0; i < edges->count; i++) {
		if (gb_selection_has_edge(selection, &edges->items[i]))
			edges->items[kept++] = edges->items[i];
	}
	edges->count = kept;
}

static void select_renames(const gb_selection *selection, gb_renames *renames)
{
	size_t kept = 0;

	for (size_t i = 0; i < renames->count && selection->targets.count == 0; i++) {
		if (has_source(selection, renames->items[i].from) ||
		    has_source(selection, renames->items[i].to))
			renames->items[kept++] = renames->items[i];
	}
	renames->count = kept;
}

void gb_selection_apply(const gb_selection *selection, gb_delta *delta)
{
	size_t kept = 0;

	select_edges(selection, &delta->added);
	select_edges(selection, &delta->removed);
	select_renames(selection, &delta->renamed);
	for (size_t i = 0; i < delta->unknown.count; i++) {
		if (has_source(selection, delta->unknown.items[i]))
			delta->unknown.items[kept++] = delta->unknown.items[i];
	}
	delta->unknown.count = kept;
}

void gb_selection_release(gb_selection *selection)
{
	gb_table_release(&selection->aliases);
	gb_table_release(&selection->target_aliases);
}
