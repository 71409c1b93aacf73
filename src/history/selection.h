/* Which changes a user asked for. */
#ifndef GB_HISTORY_SELECTION_H
#define GB_HISTORY_SELECTION_H

#include "graph/diff.h"
#include "util/pathspec.h"

/* Borrows the paths and targets. */
typedef struct gb_selection {
	gb_pathspec paths;  /* the files or directories that edges must leave */
	gb_strings targets; /* patterns for where they must lead; with any, no rename is selected */
	gb_table aliases;   /* other names of the selected files */
	gb_table target_aliases;
} gb_selection;

bool gb_selection_has_edge(const gb_selection *selection, const gb_dependency *edge);

/* Whether gb_selection_follow() could select anything for this name. */
bool gb_selection_would_follow(const gb_selection *selection, const char *name);
/* Selects `alias` for whichever end of an edge `name` is selected for. */
int gb_selection_follow(gb_selection *selection, const char *name, const char *alias);

/* Drops from `delta` what is not selected. */
void gb_selection_apply(const gb_selection *selection, gb_delta *delta);
void gb_selection_release(gb_selection *selection);

#endif
