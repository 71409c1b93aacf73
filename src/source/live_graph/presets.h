/* The macros that a run starts with: the compiler's, the command's and the user's. */
#ifndef GB_SOURCE_LIVE_GRAPH_PRESETS_H
#define GB_SOURCE_LIVE_GRAPH_PRESETS_H

#include "source/compilation.h"
#include "source/live_graph/walked_files.h"

/* `path` is the root's, and `compilation` may be NULL. */
int gb_presets_start_run(gb_walker *self, const char *path, const gb_compilation *compilation);

#endif
