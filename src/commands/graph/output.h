/* The writers of one graph. */
#ifndef GB_COMMANDS_GRAPH_OUTPUT_H
#define GB_COMMANDS_GRAPH_OUTPUT_H

#include "commands/graph/rebuilt.h"
#include "draw/layout_input.h"
#include "graph/subgraph.h"
#include "output/writer.h"
#include "source/sources.h"

/* Borrows everything. */
typedef struct gb_graph_result {
	const gb_subgraph *subgraph;
	const gb_graph *files; /* all of the revision */
	gb_commit *commit;
	const gb_dependencies *origins;       /* sorted; NULL unless they were asked for */
	const gb_unresolved_list *unresolved; /* in the selected files; or NULL */
	const gb_rebuilt *rebuilt;            /* or NULL */
} gb_graph_result;

/* NULL if it is unknown or was not asked for; the pending commit if it is not committed. */
gb_commit *gb_result_origin(const gb_graph_result *result, const char *from, const char *to);

size_t gb_result_count_unresolved(const gb_graph_result *result, gb_unresolved_reason reason);

/* A large graph is condensed, unless `full`. */
int gb_write_graph_text(const gb_writer *writer, const gb_graph_result *result, bool full,
                        gb_error *err);

int gb_write_graph_json(const gb_writer *writer, const gb_graph_result *result, gb_error *err);

/*
 * Fills an empty picture with `shown`, which is the subgraph or a cut of it, and with tooltips
 * and links to the forge. The picture borrows from `shown`.
 */
int gb_layout_of_result(gb_layout_input *picture, const gb_subgraph *shown,
                        const gb_graph_result *result, const gb_writer *writer, gb_error *err);
/* That does these two if the result has origins. The first skips added and removed arrows. */
int gb_layout_caption_origins(gb_layout_input *picture, const gb_graph_result *result,
                              const gb_writer *writer, gb_error *err);
int gb_layout_color_by_age(gb_layout_input *picture, const gb_graph_result *result,
                           const gb_repo *repo);
/* Explains the kinds of arrows, and says how much the picture leaves out. */
int gb_layout_finish_legend(gb_layout_input *picture, const gb_graph_result *result);
/* For the map: links what has no link yet to the page that Doxygen gives it by default. */
int gb_layout_link_to_doxygen(gb_layout_input *picture, const gb_graph *files);

int gb_write_graph_mermaid(const gb_writer *writer, const gb_layout_input *picture,
                           const gb_subgraph *shown, const gb_graph_result *result, gb_error *err);

#endif
