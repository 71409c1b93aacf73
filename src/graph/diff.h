/* The difference between two graphs. An edge that only follows a renamed node is no difference. */
#ifndef GB_GRAPH_DIFF_H
#define GB_GRAPH_DIFF_H

#include "graph/graph.h"

/* Borrows its names. */
typedef struct gb_rename {
	const char *from;
	const char *to;
} gb_rename;

typedef GB_ARRAY(gb_rename) gb_renames;

typedef enum gb_side {
	GB_OLD,
	GB_NEW
} gb_side;

static inline gb_side gb_other_side(gb_side side)
{
	return side == GB_OLD ? GB_NEW : GB_OLD;
}

/* What changed, by name. Each list is sorted, and borrows its names. */
typedef struct gb_delta {
	gb_dependencies added;   /* under the new names */
	gb_dependencies removed; /* under the old names */
	gb_renames renamed;
	gb_strings unknown; /* nodes whose edges one side may lack, so their changes are not all here */
} gb_delta;

/* Whether it has no edge and no rename. */
bool gb_delta_is_empty(const gb_delta *delta);
void gb_delta_sort(gb_delta *delta);
void gb_delta_release(gb_delta *delta);

/* An edge of both graphs whose count differs. */
typedef struct gb_recount {
	gb_dependency edge; /* as in the new graph */
	uint32_t old_count;
} gb_recount;

typedef GB_ARRAY(gb_recount) gb_recounts;

typedef struct gb_graph_diff {
	gb_delta delta;
	gb_recounts recounted;
	uint32_t *new_of_old; /* for each node, the same one in the other graph, or GB_NONE */
	uint32_t *old_of_new;
} gb_graph_diff;

/*
 * Compares two sealed graphs, which the result borrows from. `renames` may be NULL. A node that was
 * renamed into or out of the graphs is not the same as its namesake on the other side.
 */
int gb_graph_diff_make(gb_graph_diff *out, const gb_graph *old_graph, const gb_graph *new_graph,
                       const gb_renames *renames);
void gb_graph_diff_release(gb_graph_diff *diff);

#endif
