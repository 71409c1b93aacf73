/* A picture as text in Graphviz's DOT language. */
#ifndef GB_DRAW_DOT_H
#define GB_DRAW_DOT_H

#include "draw/inserts.h"
#include "draw/layout_input.h"

/* With `inserts`, free text is left to them; with NULL, the text stands on its own. */
int gb_layout_write_dot(gb_buf *out, const gb_layout_input *picture, gb_inserts *inserts);

#endif
