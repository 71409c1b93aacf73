/*
 * Which walks are run when conditions are evaluated. What a header includes depends on who includes
 * it, so the preprocessor walks from each root through all that it includes (walker.c). Each
 * include has a count of the walks that follow it, and makes an edge while that is above 0.
 *
 * The first roots are the translation units (with a database, those that it lists). Every other
 * source that none of them reaches is a root too, and its walk counts only for such files. An edit
 * repeats the walks through a file only if it changes the file's program (preprocess/program.h).
 * Where it can, it repeats only the part that they share (sharing.c). In Doxygen's dialect every
 * input is a root, and a walk counts for the root alone.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_WALKS_H
#define GB_SOURCE_LIVE_GRAPH_WALKS_H

#include "source/live_graph/walker.h"

/* Repeats the walks through edited or displaced files, and marks dirty where the counts changed. */
int gb_walks_update(gb_walker *walker, gb_error *err);
/* Appends the file's includes that count, by line. */
int gb_walks_list_includes(gb_counted_includes *out, const gb_walker *walker, uint32_t node);

#endif
