/* What the lines of one graph file say. */
#ifndef GB_HISTORY_SEMANTIC_MEANINGS_H
#define GB_HISTORY_SEMANTIC_MEANINGS_H

#include "history/semantic.h"

/* Fills in `meanings` and `shapes`. Only unnamed shapes are dated yet, from `lines`. */
int gb_meanings_read(gb_semantic_file *file, const gb_doxygen_graph *generated,
                     const gb_shape_marks *marks, const gb_blame_file *lines, gb_table *strings);

/* Fills in the regions, once every meaning is dated. */
int gb_meanings_cover(gb_semantic_file *file, const gb_blame_file *lines);

#endif
