/* What the frame of a site shows of one box or arrow. `.more` is hidden until it is clicked. */
#ifndef GB_SERVE_ROUTES_SITE_CARD_H
#define GB_SERVE_ROUTES_SITE_CARD_H

#include "commands/blame/authorship.h"
#include "output/writer.h"

/*
 * Of a shape of the first file of `blame`. `arrows_address` is NULL, or leads to
 * gb_write_source_arrows() for it.
 */
void gb_write_shape_card(const gb_writer *writer, const gb_authorship *blame,
                         const gb_blamed_shape *shape, const char *arrows_address);
/* Of an area that has no map file, and so only its line in the page, the first file of `lines`. */
void gb_write_line_card(const gb_writer *writer, const gb_blame *lines, uint32_t line);

/* Whether the file is a map without areas for its arrows, as before Doxygen 1.9.7. */
bool gb_map_lacks_arrows(const gb_semantic_file *file);
/* The dependencies that the sources have between a node of such a map and its other nodes; or else
 * what the documentation says of its arrows. `finder` may be NULL. */
int gb_write_source_arrows(const gb_writer *writer, gb_cause_finder *finder,
                           const gb_authorship *blame, uint32_t node, gb_error *err);

#endif
