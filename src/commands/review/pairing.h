/* Which folder and graph of the old side is which of the new. */
#ifndef GB_COMMANDS_REVIEW_PAIRING_H
#define GB_COMMANDS_REVIEW_PAIRING_H

#include "commands/review/facts.h"

/*
 * Opens the sites, and appends them to the review's in pairs: old, new. `only` is NULL, or the path
 * of a file whose site is the only one wanted.
 */
int gb_review_open_sites(gb_review *review, gb_site_cache *cache, const gb_review_input inputs[2],
                         const char *only, gb_error *err);

/* Sets `pairs` to the graphs whose files differ; with `only`, to that one, and sets `near`. */
int gb_pair_graphs(gb_site_review *self, gb_error *err);
/* Once renames are known: joins each removed graph with the added one of its moved subject. */
int gb_pair_moved_graphs(gb_site_review *self);

/* Whether both sides have the same content in this role, or neither has such a file. */
int gb_same_file(bool *out, gb_site_review *self, const gb_pair *pair, gb_file_role role,
                 gb_error *err);

#endif
