/* Which files declare each C++ module and partition, and which files asked. */
#ifndef GB_SOURCE_LIVE_GRAPH_MODULES_H
#define GB_SOURCE_LIVE_GRAPH_MODULES_H

#include "source/resolve.h"

/* Start one at {0}. */
typedef struct gb_modules {
	gb_table names;
	GB_ARRAY(struct gb_module) modules; /* numbered by `names` */
	gb_table watches;                   /* the pairs of module and importer, against repeats */
	uint64_t edits;
	gb_buf external;
} gb_modules;

/*
 * Notes that a file went from one scan to another; either may be NULL. Appends to `displaced` the
 * files whose imports may now lead elsewhere.
 */
int gb_modules_update(gb_ids *displaced, gb_modules *self, uint32_t node, const gb_scan *before,
                      const gb_scan *after);

/* The same for a C++ unit that became unreadable, and so may declare anything, or ceased to be. */
int gb_modules_set_unreadable(gb_ids *displaced, gb_modules *self, uint32_t node, bool unreadable);

/*
 * As gb_resolve(), for a GB_INCLUDE_NAMED. `node` stays as it is if the line makes no edge; if it
 * is `ambiguous` as well, the module may be in an unreadable unit.
 */
int gb_modules_resolve(gb_resolution *out, gb_modules *self, gb_resolver *resolver,
                       const gb_include *include);

void gb_modules_release(gb_modules *self);

#endif
