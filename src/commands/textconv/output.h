/* A generated graph as sorted lines that change only when its meaning does. */
#ifndef GB_COMMANDS_TEXTCONV_OUTPUT_H
#define GB_COMMANDS_TEXTCONV_OUTPUT_H

#include "doxygen/doxygen_graph.h"
#include "output/writer.h"

int gb_write_diagram_text(const gb_writer *writer, const gb_doxygen_graph *diagram);

/* What stands after an edge to say what it means: " (base)", or "" where the kind says it all. */
const char *gb_relation_note(gb_relation relation);

#endif
