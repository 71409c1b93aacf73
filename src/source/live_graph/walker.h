/* One walk of the preprocessor. walks.h says which are run. */
#ifndef GB_SOURCE_LIVE_GRAPH_WALKER_H
#define GB_SOURCE_LIVE_GRAPH_WALKER_H

#include "source/live_graph/walked_files.h"

/* `walker` starts at {0}. */
int gb_walker_init(gb_walker *walker, gb_live_files *live);
/* Sets `steps` and `links`, for the caller to count. Returns how many commands the root has. */
int gb_walker_run(gb_walker *walker, uint32_t root, gb_error *err);
/* The same for a shared walk, with its effects. Returns 1, or 0 if it cannot be shared any more. */
int gb_walker_repeat(gb_walk_effects *out, gb_walker *walker, uint32_t id, gb_error *err);
void gb_walker_release(gb_walker *walker);

#endif
