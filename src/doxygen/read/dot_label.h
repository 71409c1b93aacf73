/* The text that Graphviz would draw for a DOT value. */
#ifndef GB_DOXYGEN_READ_DOT_LABEL_H
#define GB_DOXYGEN_READ_DOT_LABEL_H

#include "util/buf.h"

/*
 * Appends the text without escapes, entities or markup. Each line break becomes `line_break`. Of a
 * record or table with a rule across it, as in a UML box, only the part above the rule is kept.
 */
void gb_dot_label(gb_buf *out, const char *value, bool is_html, const char *line_break);

/* Appends the byte at `at`, or the XML entity that starts there, and returns what follows. */
const char *gb_put_entity_or_byte(gb_buf *out, const char *at);

#endif
