/* What a unit that skips edges reaches, kept as an ascending list. Little of it changes at once. */
#ifndef GB_GRAPH_OWN_REACH_H
#define GB_GRAPH_OWN_REACH_H

#include "graph/node_set.h"

bool gb_own_reach_has(const gb_ids *reach, uint32_t node);

/* Those bits of `possible` that stand for one of `nodes` which it has. */
uint64_t gb_own_reach_mask(const gb_ids *reach, const uint32_t *nodes, uint64_t possible);

/* Makes it the nodes of `found`, which can then only be cleared, and replaces the other two. */
int gb_own_reach_update(gb_ids *reach, gb_ids *lost, gb_ids *gained, gb_node_set *found);

#endif
