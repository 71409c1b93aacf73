/* A graph file or a page with its blame inside. docs/doxygen.md describes the format. */
#ifndef GB_COMMANDS_ANNOTATE_COPY_H
#define GB_COMMANDS_ANNOTATE_COPY_H

#include "commands/annotate/legend.h"

/* Appends the copy. A file without meanings, or a DOT file, is copied as it is. `coloring` may be
 * NULL. */
int gb_put_annotated_copy(gb_buf *out, const gb_authorship *blame, size_t file,
                          const gb_coloring *coloring);
/* Appends the copy of a page, whose blob is `content`, with the blame in its maps. */
int gb_put_annotated_page(gb_buf *out, const gb_authorship *blame, const gb_inlining_page *page,
                          const gb_object *content);

#endif
