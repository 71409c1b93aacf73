/* Which changes a user asked for. */
#ifndef GB_HISTORY_SELECTION_H
#define GB_HISTORY_SELECTION_H

#include "graph/diff.h"
#include "graph/pattern.h"

/* Borrows its strings. */
typedef struct gb_selection {
	gb_pathspec paths;  /* the files or directories that edges must leave */
	gb_strings targets; /* patterns for where they must lead; with any, no rename is selected */
} gb_selection;

/* A node that is selected for a name that it has in another revision. Borrows its name. */
typedef struct gb_alias {
	const char *name;
	bool as_source;
	bool as_target;
} gb_alias;

/* Those of one revision, sorted. */
typedef GB_ARRAY(gb_alias) gb_aliases;

/* Whether a name can be selected for another at all. */
bool gb_selection_follows(const gb_selection *selection);
bool gb_selection_has_node(const gb_selection *selection, const gb_aliases *aliases,
                           const char *name);
bool gb_selection_has_edge(const gb_selection *selection, const gb_aliases *aliases,
                           const gb_dependency *edge);

/* Selects `other_name` in the revision of `out` for whatever `name` is selected for. */
int gb_selection_follow(gb_aliases *out, const gb_selection *selection, const gb_aliases *aliases,
                        const char *name, const char *other_name);

void gb_aliases_drop(gb_aliases *aliases, const char *name);

/* Drops from `delta` what is not selected. */
void gb_selection_apply(const gb_selection *selection, const gb_aliases *old_aliases,
                        const gb_aliases *new_aliases, gb_delta *delta);

#endif
