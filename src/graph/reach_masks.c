/*
 * Flowing up costs all that leads to the batch, which for <vector> is the whole graph. Descending
 * costs the union of what the roots reach. It is Tarjan's search for components, since the members
 * of a cycle have one mask.
 */
#include "graph/reach_masks.h"

/* A node's state. Between the two, in a descent, is the lowest entry that it leads back to. */
#define NOT_ENTERED 0
#define DONE UINT32_MAX

typedef struct gb_mask_step {
	uint32_t node;
	uint32_t next;
	uint32_t entry; /* how many had been entered with it */
} mask_step;

static inline gb_node_mask *meet(gb_reach_masks *self, uint32_t node)
{
	gb_node_mask *met = &self->nodes.items[node];

	if (met->round != self->round)
		*met = (gb_node_mask){.round = self->round};
	return met;
}

static void set_bits(gb_reach_masks *self, gb_batch batch)
{
	for (size_t bit = 0; bit < batch.count; bit++)
		meet(self, batch.nodes[bit])->mask |= UINT64_C(1) << bit;
}

void gb_masks_start(gb_reach_masks *self, gb_batch batch)
{
	for (size_t i = 0; self->round == UINT32_MAX && i < self->nodes.count; i++)
		self->nodes.items[i].round = 0;
	self->round = self->round % UINT32_MAX + 1;
	self->entered = 0;
	self->order.count = self->waiting.count = 0;
	set_bits(self, batch);
}

void gb_masks_forget(gb_reach_masks *self, const gb_node_set *nodes, gb_batch batch)
{
	for (uint32_t i = 0; i < nodes->count; i++)
		self->nodes.items[nodes->nodes.items[i]].round = 0;
	set_bits(self, batch);
}

static inline int enter(gb_reach_masks *self, uint32_t node)
{
	gb_node_mask *met = meet(self, node);

	if (met->state != NOT_ENTERED)
		return GB_OK;
	met->state = ++self->entered;
	return GB_PUSH(&self->path, (mask_step){node, 0, met->state});
}

/* Appends to `order` what leads to `start`, each node after its own dependants. */
static int list_dependants(gb_reach_masks *self, const gb_ids *dependants, uint32_t start)
{
	GB_TRY(enter(self, start));
	while (self->path.count > 0) {
		mask_step *top = &self->path.items[self->path.count - 1];

		if (top->next < dependants[top->node].count) {
			GB_TRY(enter(self, dependants[top->node].items[top->next++]));
			continue;
		}
		GB_TRY(GB_PUSH(&self->order, top->node));
		self->path.count--;
	}
	return GB_OK;
}

/* Without cycles each node is taken once. */
int gb_masks_flow_up(gb_reach_masks *self, const gb_ids *dependants, gb_batch batch)
{
	gb_masks_start(self, batch);
	for (size_t bit = 0; bit < batch.count; bit++)
		GB_TRY(list_dependants(self, dependants, batch.nodes[bit]));
	for (size_t i = self->order.count; i-- > 0;)
		GB_TRY(GB_PUSH(&self->waiting, self->order.items[i]));
	for (size_t i = 0; i < self->waiting.count; i++) {
		const gb_ids *above = &dependants[self->waiting.items[i]];
		gb_node_mask *node = &self->nodes.items[self->waiting.items[i]];

		node->state = DONE;
		for (size_t k = 0; k < above->count; k++) {
			gb_node_mask *dependant = &self->nodes.items[above->items[k]];

			if ((node->mask & ~dependant->mask) == 0)
				continue;
			dependant->mask |= node->mask;
			if (dependant->state == DONE)
				GB_TRY(GB_PUSH(&self->waiting, above->items[k]));
			dependant->state = NOT_ENTERED;
		}
	}
	return GB_OK;
}

/* A node that leads back to an earlier one waits for the first of its component. */
static int leave(gb_reach_masks *self)
{
	const mask_step step = self->path.items[--self->path.count];
	gb_node_mask *node = &self->nodes.items[step.node];

	if (node->state < step.entry)
		return GB_PUSH(&self->waiting, step.node);
	node->state = DONE;
	for (; self->waiting.count > 0; self->waiting.count--) {
		gb_node_mask *member = &self->nodes.items[self->waiting.items[self->waiting.count - 1]];

		if (member->state < step.entry)
			break;
		*member = *node;
	}
	return GB_OK;
}

int gb_masks_descend(gb_reach_masks *self, const gb_outline *outlines, uint32_t root)
{
	GB_TRY(enter(self, root));
	while (self->path.count > 0) {
		mask_step *top = &self->path.items[self->path.count - 1];
		gb_node_mask *node = &self->nodes.items[top->node];
		const gb_outline outline = outlines[top->node];

		for (; top->next < outline.count; top->next++) {
			const gb_node_mask *target = meet(self, outline.targets[top->next]);

			if (target->state == NOT_ENTERED)
				break;
			node->mask |= target->mask;
			node->state = GB_MIN(node->state, target->state);
		}
		GB_TRY(top->next < outline.count ? enter(self, outline.targets[top->next]) : leave(self));
	}
	return GB_OK;
}

void gb_masks_release(gb_reach_masks *self)
{
	GB_RELEASE(&self->nodes);
	GB_RELEASE(&self->order);
	GB_RELEASE(&self->waiting);
	GB_RELEASE(&self->path);
}
