/* A layout input as text in Graphviz's DOT language. */
#ifndef GB_DRAW_DOT_H
#define GB_DRAW_DOT_H

#include "draw/layout_input.h"
#include "util/arena.h"
#include "util/array.h"
#include "util/buf.h"

#include <stdint.h>

enum {
	GB_DEFAULT_WRAP_WIDTH = 17,
	GB_MAX_LABEL_SIZE = 1000 /* bytes */
};

/*
 * Appends the text of a box: cleaned, shortened if absurdly long, and wrapped as Doxygen wraps it.
 * It is valid UTF-8 whose only control character is a newline at each break. 0 does not wrap.
 */
void gb_label_wrap(gb_buf *out, const char *text, uint32_t wrap_width);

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

/*
 * Graphviz mangles titles, tooltips and URLs, and can turn them into ill-formed XML. So it is given
 * a token for each, and the text replaces the token in what it renders. Start one at {0}.
 */
typedef struct gb_inserts {
	GB_ARRAY(gb_insert) items;
	gb_arena texts;
} gb_inserts;

/* Appends the SVG or map with the texts in place. */
int gb_inserts_apply(gb_buf *out, const gb_inserts *inserts, const char *image, size_t size,
                     bool is_map);
void gb_inserts_release(gb_inserts *inserts);

/* With `inserts`, free text is written as tokens; with NULL, the DOT text is complete by itself. */
int gb_layout_write_dot(gb_buf *out, const gb_layout_input *input, gb_inserts *inserts);

#endif
