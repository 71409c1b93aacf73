/* What a unit that skips edges reaches, kept as an ascending list. Little of it changes at once. */
#ifndef GB_GRAPH_OWN_REACH_H
#define GB_GRAPH_OWN_REACH_H

#include "graph/diff.h"
#include "graph/node_set.h"

/* {0} is a node that is not there. */
typedef struct gb_outline {
	const uint32_t *targets; /* ascending */
	const gb_skips *skips;   /* of a root, or NULL */
	uint32_t count;
	uint32_t size;
	uint32_t roles;
} gb_outline;

static inline bool gb_outline_has(const gb_outline *outline, uint32_t target)
{
	return outline->count > 0 && bsearch(&target, outline->targets, outline->count, sizeof target,
	                                     gb_compare_ids) != NULL;
}

/*
 * `skipped` says by node which of its edges some root has ever skipped: 0 for none, 1 + the target
 * for one, and GB_NONE for several.
 */
static inline bool gb_may_be_skipped(const uint32_t *skipped, uint32_t from, uint32_t to)
{
	return skipped[from] == to + 1 || skipped[from] == GB_NONE;
}

void gb_note_skipped(uint32_t *skipped, const gb_skips *skips);

/* What one update does to the edges. */
typedef struct gb_edge_changes {
	const gb_outline *outlines[2]; /* by gb_side, then node */
	GB_ARRAY(gb_skip) only_on[2];  /* by gb_side */
} gb_edge_changes;

int gb_edge_changes_add(gb_edge_changes *changes, uint32_t node);

bool gb_own_reach_has(const gb_ids *reach, uint32_t node);

/* Those bits of `possible` that stand for one of `nodes` which it has. */
uint64_t gb_own_reach_mask(const gb_ids *reach, const uint32_t *nodes, uint64_t possible);

/* Makes it the nodes of `found`, which can then only be cleared, and replaces the other two. */
int gb_own_reach_update(gb_ids *reach, gb_ids *lost, gb_ids *gained, gb_node_set *found);

/*
 * The same without a search of all that the root reaches, if it takes every edge that it took and
 * the changes are few. Returns 1 if so, and else 0. `scratch` has room for every node.
 */
int gb_own_reach_extend(gb_ids *reach, gb_ids *gained, gb_node_set *scratch, uint32_t root,
                        const gb_edge_changes *changes);

#endif
