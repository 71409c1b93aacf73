/* A delta by the file, or directory, that its edges leave. */
#ifndef GB_OUTPUT_CHANGES_GROUPS_H
#define GB_OUTPUT_CHANGES_GROUPS_H

#include "graph/diff.h"

typedef enum gb_fate {
	GB_FATE_KEPT,
	GB_FATE_NEW,
	GB_FATE_DELETED
} gb_fate;

/* Borrows from the delta. */
typedef struct gb_group {
	const char *name;     /* the new one, if there is one */
	const char *old_name; /* NULL unless it was renamed */
	gb_fate fate;
	const gb_dependency *added;
	size_t added_count;
	const gb_dependency *removed;
	size_t removed_count;
	uint64_t dependants; /* direct or not; only a digest counts them */
} gb_group;

typedef GB_ARRAY(gb_group) gb_groups;

/* Says what a node on one side of the change is called on the other; NULL if it is not there. */
typedef struct gb_counterparts {
	const char *(*find)(const void *context, const char *name, bool from_old_side);
	const void *context;
} gb_counterparts;

/* Replaces `out`: kept files, then new, then deleted ones, each by name. */
int gb_groups_make(gb_groups *out, const gb_delta *delta, gb_counterparts counterparts);

/* The group with `most` edges at most. Each sign keeps its half where it has that many. */
gb_group gb_group_cut(gb_group group, size_t most);

static inline size_t gb_group_size(const gb_group *group)
{
	return group->added_count + group->removed_count;
}

/* The additions come first. */
static inline const gb_dependency *gb_group_edge(const gb_group *group, size_t i)
{
	return i < group->added_count ? &group->added[i] : &group->removed[i - group->added_count];
}

#endif
