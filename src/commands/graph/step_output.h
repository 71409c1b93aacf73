/* What one step changed in a graph, as HTML and as a picture. */
#ifndef GB_COMMANDS_GRAPH_STEP_OUTPUT_H
#define GB_COMMANDS_GRAPH_STEP_OUTPUT_H

#include "commands/graph/output.h"
#include "commands/graph/series.h"

/* "Includes of a.h". Not escaped. */
void gb_put_graph_title(gb_buf *out, const gb_query *query);

/* Whether an include counts for an edge of this graph of directories. */
bool gb_is_behind_arrow(const gb_subgraph *graph, const gb_dependency *arrow,
                        const gb_dependency *include);

int gb_write_step_changes(const gb_writer *writer, const gb_series_step *step, gb_error *err);
/* The first few includes, for a cell of a table. */
int gb_write_step_in_brief(const gb_writer *writer, const gb_series_step *step);

/* Borrows from its step. Start one at {0}, and release it also after a failure. */
typedef struct gb_step_picture {
	gb_layout_input picture;
	gb_graph_result result; /* that it was made from */
	gb_subgraph both;
	gb_subgraph shown;
} gb_step_picture;

/*
 * The graph with the step's change highlighted, if it has one. What changed is the last to be cut.
 * `merge` is as in gb_layout_mark_change().
 */
int gb_step_picture_make(gb_step_picture *out, const gb_series_step *step, uint32_t max_nodes,
                         gb_commit *merge, const gb_writer *writer, gb_error *err);
void gb_step_picture_release(gb_step_picture *self);

#endif
