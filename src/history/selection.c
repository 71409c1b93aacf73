#include "history/selection.h"

#include "graph/pattern.h"
#include "graph/rollup.h"

#include <string.h>

/* Where the name is among the aliases, or where it would go. */
static size_t place_of(const gb_aliases *aliases, const char *name)
{
	size_t low = 0;

	for (size_t high = aliases->count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (strcmp(aliases->items[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static gb_alias alias_of(const gb_aliases *aliases, const char *name)
{
	const size_t place = place_of(aliases, name);

	if (place < aliases->count && strcmp(aliases->items[place].name, name) == 0)
		return aliases->items[place];
	return (gb_alias){0};
}

static bool has_source(const gb_selection *selection, const gb_aliases *aliases, const char *name)
{
	return gb_pathspec_matches(&selection->paths,
	                           strcmp(name, GB_ROOT_DIRECTORY) == 0 ? "" : name) ||
	       (alias_of(aliases, name).as_source &&
	        !gb_patterns_match(&selection->paths.exclude, name));
}

static bool has_target(const gb_selection *selection, const gb_aliases *aliases, const char *name)
{
	return selection->targets.count == 0 || gb_search_finds(&selection->targets, name) ||
	       (alias_of(aliases, name).as_target && !gb_search_excludes(&selection->targets, name));
}

bool gb_selection_follows(const gb_selection *selection)
{
	return selection->paths.include.count > 0 || selection->targets.count > 0;
}

bool gb_selection_has_node(const gb_selection *selection, const gb_aliases *aliases,
                           const char *name)
{
	return (selection->paths.include.count > 0 && has_source(selection, aliases, name)) ||
	       (selection->targets.count > 0 && has_target(selection, aliases, name));
}

bool gb_selection_has_edge(const gb_selection *selection, const gb_aliases *aliases,
                           const gb_dependency *edge)
{
	const gb_pathspec *paths = &selection->paths;

	if (!has_target(selection, aliases, edge->to))
		return false;
	if (edge->file == NULL)
		return has_source(selection, aliases, edge->from);
	return gb_pathspec_matches_class(paths, edge->from, edge->file) ||
	       (has_source(selection, aliases, edge->from) &&
	        !gb_patterns_match(&paths->exclude, edge->file));
}

int gb_selection_follow(gb_aliases *out, const gb_selection *selection, const gb_aliases *aliases,
                        const char *name, const char *other_name)
{
	const bool as_source =
	    has_source(selection, aliases, name) && !has_source(selection, out, other_name);
	const bool as_target =
	    has_target(selection, aliases, name) && !has_target(selection, out, other_name);
	const size_t place = place_of(out, other_name);

	if (!as_source && !as_target)
		return GB_OK;
	if (alias_of(out, other_name).name == NULL) {
		GB_TRY(GB_PUSH(out, (gb_alias){0}));
		memmove(out->items + place + 1, out->items + place,
		        (out->count - 1 - place) * sizeof *out->items);
		out->items[place] = (gb_alias){.name = other_name};
	}
	out->items[place].as_source |= as_source;
	out->items[place].as_target |= as_target;
	return GB_OK;
}

void gb_aliases_drop(gb_aliases *aliases, const char *name)
{
	const size_t place = place_of(aliases, name);

	if (alias_of(aliases, name).name != NULL)
		memmove(aliases->items + place, aliases->items + place + 1,
		        (--aliases->count - place) * sizeof *aliases->items);
}

static void select_edges(const gb_selection *selection, const gb_aliases *aliases,
                         gb_dependencies *edges)
{
	size_t kept = 0;

	for (size_t i = 0; i < edges->count; i++) {
		if (gb_selection_has_edge(selection, aliases, &edges->items[i]))
			edges->items[kept++] = edges->items[i];
	}
	edges->count = kept;
}

void gb_selection_apply(const gb_selection *selection, const gb_aliases *old_aliases,
                        const gb_aliases *new_aliases, gb_delta *delta)
{
	gb_renames *renames = &delta->renamed;
	size_t kept = 0;

	select_edges(selection, new_aliases, &delta->added);
	select_edges(selection, old_aliases, &delta->removed);
	for (size_t i = 0; i < renames->count && selection->targets.count == 0; i++) {
		if (has_source(selection, old_aliases, renames->items[i].from) ||
		    has_source(selection, new_aliases, renames->items[i].to))
			renames->items[kept++] = renames->items[i];
	}
	renames->count = kept;
	kept = 0;
	for (size_t i = 0; i < delta->unknown.count; i++) {
		if (has_source(selection, new_aliases, delta->unknown.items[i]) ||
		    has_source(selection, old_aliases, delta->unknown.items[i]))
			delta->unknown.items[kept++] = delta->unknown.items[i];
	}
	delta->unknown.count = kept;
}
