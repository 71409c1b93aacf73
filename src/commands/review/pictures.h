/* The pictures of a review's page: which graphs to show, each with its changes marked. */
#ifndef GB_COMMANDS_REVIEW_PICTURES_H
#define GB_COMMANDS_REVIEW_PICTURES_H

#include "commands/review/output.h"

/*
 * Appends up to `most` graphs, by index, so that each change is seen once and in a small graph.
 * `shown_in` has one item for each change: the graph that shows it, or GB_NONE.
 */
int gb_review_choose_pictures(gb_ids *out, uint32_t *shown_in, const gb_review *review, size_t most,
                              gb_error *err);

/* Writes one side of a graph as a <figure>. */
int gb_review_write_picture(const gb_writer *writer, const gb_review *review,
                            const gb_review_graph *graph, bool is_new, const char *label,
                            gb_error *err);

#endif
