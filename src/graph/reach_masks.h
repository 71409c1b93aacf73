/* Which of a batch of nodes others reach, with one bit for each. There is a way up and a way down.
 */
#ifndef GB_GRAPH_REACH_MASKS_H
#define GB_GRAPH_REACH_MASKS_H

#include "graph/own_reach.h"

enum {
	GB_MASK_BITS = 64
};

typedef struct gb_batch {
	const uint32_t *nodes;
	size_t count; /* at most GB_MASK_BITS */
} gb_batch;

/* The batch that starts at `first`. */
static inline gb_batch gb_batch_at(const uint32_t *nodes, size_t count, size_t first)
{
	return (gb_batch){nodes + first, GB_MIN(count - first, (size_t)GB_MASK_BITS)};
}

typedef struct gb_node_mask {
	uint64_t mask;
	uint32_t round; /* the rest holds only during that one */
	uint32_t state;
} gb_node_mask;

/* Start one at {0}. */
typedef struct gb_reach_masks {
	GB_ARRAY(gb_node_mask) nodes;
	gb_ids order;

	/* The rest is private. */
	uint32_t round;
	uint32_t entered;
	gb_ids waiting;
	GB_ARRAY(struct gb_mask_step) path;
} gb_reach_masks;

/* Leaves in `order` all that lead to the batch, and gives them their masks. */
int gb_masks_flow_up(gb_reach_masks *self, const gb_ids *dependants, gb_batch batch);

/* Forgets all masks. */
void gb_masks_start(gb_reach_masks *self, gb_batch batch);
/* Gives the root and all below it their masks. Those that have one are not entered again. */
int gb_masks_descend(gb_reach_masks *self, const gb_outline *outlines, uint32_t root);
/* Forgets those of some nodes. */
void gb_masks_forget(gb_reach_masks *self, const gb_node_set *nodes, gb_batch batch);

void gb_masks_release(gb_reach_masks *self);

#endif
