/*
 * Graphviz mangles titles, tooltips and URLs, and can turn them into ill-formed XML. So it is given
 * a token for each, and the text takes the token's place in what it renders. Start one at {0}.
 */
#ifndef GB_DRAW_INSERTS_H
#define GB_DRAW_INSERTS_H

#include "util/arena.h"
#include "util/array.h"
#include "util/buf.h"

typedef enum gb_insert_kind {
	GB_INSERT_TITLE,
	GB_INSERT_TOOLTIP,
	GB_INSERT_URL
} gb_insert_kind;

typedef struct gb_insert {
	gb_insert_kind kind;
	const char *text;
	bool doxygen_page; /* these two as in gb_anchor */
	bool map_only;
} gb_insert;

typedef struct gb_inserts {
	GB_ARRAY(gb_insert) items;
	gb_arena texts;
} gb_inserts;

/* Appends a token to `dot` and keeps a copy of the text. */
void gb_inserts_add(gb_buf *dot, gb_inserts *inserts, gb_insert insert);
/* Appends the SVG or map with the texts in place. */
int gb_inserts_apply(gb_buf *out, const gb_inserts *inserts, const char *image, size_t size,
                     bool is_map);
void gb_inserts_release(gb_inserts *inserts);

#endif
