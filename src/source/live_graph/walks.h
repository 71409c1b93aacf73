/*
 * Which walks are run when conditions are evaluated. What a header includes depends on who includes
 * it, so the preprocessor walks from each root through all that it includes (walker.c). Each
 * include has a count of the walks that follow it, and makes an edge while that is above 0.
 *
 * The first roots are the translation units (with a database, those that it lists). Every other
 * source that none of them reaches is a root too, and its walk counts only for such files. An edit
 * repeats the walks through a file only if it changes the file's program (preprocess/program.h).
 * In Doxygen's dialect every input is a root, and a walk counts for the root alone.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_WALKS_H
#define GB_SOURCE_LIVE_GRAPH_WALKS_H

#include "source/live_graph/walker.h"

/* Repeats the walks through edited or displaced files, and marks dirty where the counts changed. */
int gb_walks_update(gb_walker *walker, gb_error *err);
/* Appends the file's includes that count, by line. */
int gb_walks_list_includes(gb_counted_includes *out, const gb_walker *walker, uint32_t node);

typedef struct gb_importable {
	gb_ids importers; /* the roots whose walks have imported it; none is ever removed */
	uint32_t walk;    /* tells its own walk at the last update from any other */
	uint32_t stamp;
} gb_importable;

/*
 * What each unit's walk, with those of the modules that it imports directly or not, leaves out of
 * the edges of the files that they enter. Start one at {0}.
 */
typedef struct gb_unit_skips {
	GB_ARRAY(gb_skips *) of_node; /* NULL where there are none, or beyond the count */
	gb_ids stamps;                /* by node, as are the next two */
	gb_ids first_flag;
	gb_ids last_taken;
	uint32_t stamp;
	GB_ARRAY(bool) taken; /* by edge of the files entered */
	GB_ARRAY(gb_skip) found;
	gb_ids units; /* to look at again */
	gb_ids roots; /* the unit in hand and its modules */
	gb_ids entered;
	GB_ARRAY(gb_importable) modules; /* by node */
	gb_table imports;                /* the pairs of module and importer, against repeats */
} gb_unit_skips;

/* Call once the edges are made, and before the update ends. Appends the units that changed. */
int gb_unit_skips_update(gb_ids *changed, gb_unit_skips *skips, const gb_walker *walker);
void gb_unit_skips_release(gb_unit_skips *skips);

#endif
