/* The skips of a live graph's units (graph/graph.h), from their walks. */
#ifndef GB_SOURCE_LIVE_GRAPH_SKIPS_H
#define GB_SOURCE_LIVE_GRAPH_SKIPS_H

#include "source/live_graph/walked_files.h"

typedef struct gb_importable {
	gb_ids importers; /* the roots whose walks have imported it; none is ever removed */
	uint32_t walk;    /* tells its own walk at the last update from any other */
	uint32_t stamp;
	uint32_t update; /* the last that listed it among the `units` */
} gb_importable;

/* What a shared walk skips. */
typedef struct gb_shared_skips {
	gb_skips *skips; /* or NULL */
	uint32_t told;   /* the update in which its users last heard that it is long */
	bool is_long;    /* then they are those of its own file, and else also all below it */
	bool is_touched; /* its own file's may have changed */
	bool is_waiting;
} gb_shared_skips;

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
	gb_ids walks; /* of the unit in hand and its modules, and all that those link to */
	gb_ids entered;
	GB_ARRAY(gb_shared_skips) shared; /* by walk */
	gb_ids waiting;
	uint32_t update;
	bool has_mixed_units;            /* of several runs, with links */
	GB_ARRAY(gb_importable) modules; /* by node */
	gb_table imports;                /* the pairs of module and importer, against repeats */
} gb_unit_skips;

/* Call once the edges are made, and before the update ends. Appends the units that changed. */
int gb_unit_skips_update(gb_ids *changed, gb_unit_skips *skips, gb_walker *walker);
void gb_unit_skips_release(gb_unit_skips *skips);

#endif
