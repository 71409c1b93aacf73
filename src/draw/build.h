/*
 * Pictures of graphs, arranged as Doxygen arranges them. Each fills an empty picture, which then
 * borrows from the graph. They set no links: go through the elements, by `name` and `edge`, for
 * that.
 */
#ifndef GB_DRAW_BUILD_H
#define GB_DRAW_BUILD_H

#include "draw/layout_input.h"
#include "graph/visible.h"

typedef enum gb_labels {
	GB_LABELS_PATHS,
	/* Below the root of a forward view: the first spelling met in a depth-first walk. */
	GB_LABELS_SPELLINGS
} gb_labels;

/* A node's name, without the brackets of an external one. NULL when out of memory. */
const char *gb_layout_label_of(gb_layout_input *picture, const gb_graph *graph, uint32_t node);

/* An include or included-by graph. The title is the first root's name. */
int gb_layout_of_visible(gb_layout_input *picture, const gb_visible_part *view, gb_labels labels);

/*
 * The graph of `subject`, from gb_directories_graph(), with its clusters. Set `look` first.
 * `id_of` gives an element's id from its path, and the order of the nodes; it may be NULL.
 */
typedef const char *(*gb_directory_id)(gb_arena *strings, const char *path);
int gb_layout_of_directory(gb_layout_input *picture, const gb_graph *graph, const char *subject,
                           gb_directory_id id_of);

#endif
