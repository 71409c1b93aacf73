/*
 * If a root gains or loses a node, take the first rewired node on the route between them. Either
 * that is the root itself, or a node that stayed as it was leads to it; and it gains or loses that
 * node too. So a rewired root's two reaches are subtracted and added, and for all other roots only
 * the *doubted* nodes can differ: those in just one of the two reaches of a rewired node.
 *
 *     u --> a --> b         a turns from b to c. Only b and c are doubted, and only the roots
 *     v --> b     c         behind a can be affected. v still reaches b.
 *
 * The doubted nodes are taken 64 at a time, each with one bit (graph/reach_masks.h). The bits flow
 * up to all dependants, or the roots behind the change fetch them, in the old graph and in the new.
 * If the roots are few and the batches many, each is searched again. Changes of size flow up too.
 *
 * A root that skips edges shares its reach with no other node, so its reach is kept as a list. The
 * list is extended if the root loses no edge, and else searched again.
 */
#include "graph/reach_totals.h"

#include <string.h>

enum {
	FEW_NODES = 3,
	MASK_COST = 4,  /* of a node's mask, in nodes searched: searches stay among few, cached nodes */
	MANY_NODES = 64 /* with fewer rewired, searching all roots behind them is not considered */
};

/* How the shifted roots learn which doubted nodes they reach. */
typedef enum method {
	BY_SEARCHING,
	BY_FLOWING_UP,
	BY_DESCENDING
} method;

static gb_outline *outline_of(const gb_reach_totals *self, gb_side side, uint32_t node)
{
	return &self->outlines[side].items[node];
}

int gb_reach_totals_reserve(gb_reach_totals *self, size_t count)
{
	gb_node_set *const sets[] = {&self->changed,   &self->recounted, &self->rewired,
	                             &self->shifted,   &self->doubted,   &self->scratch[0],
	                             &self->scratch[1]};

	if (count <= self->sums.count)
		return GB_OK;
	for (size_t i = 0; i < GB_COUNT_OF(sets); i++)
		GB_TRY(gb_node_set_reserve(sets[i], count));
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		GB_TRY(GB_RESIZE(&self->sources[side], count));
		GB_TRY(GB_RESIZE(&self->outlines[side], count));
	}
	GB_TRY(GB_RESIZE(&self->sizes, count));
	GB_TRY(GB_RESIZE(&self->readers, count));
	GB_TRY(GB_RESIZE(&self->dependants, count));
	GB_TRY(GB_RESIZE(&self->own_reaches, count));
	GB_TRY(GB_RESIZE(&self->skipped, count));
	GB_TRY(GB_RESIZE(&self->masks.nodes, count));
	return GB_RESIZE(&self->sums, count);
}

/* The two sides share what is the same. */
static void replace_outline(gb_outline *outline, const gb_outline *other)
{
	if (outline->targets != other->targets)
		free((void *)outline->targets);
	if (outline->skips != other->skips)
		free((void *)outline->skips);
	*outline = *other;
}

static void forget_past(gb_reach_totals *self)
{
	if (!self->is_updated)
		return;
	for (uint32_t i = 0; i < self->changed.count; i++) {
		const uint32_t node = self->changed.nodes.items[i];

		replace_outline(outline_of(self, GB_OLD, node), outline_of(self, GB_NEW, node));
	}
	for (uint32_t i = 0; i < self->recounted.count; i++) {
		const uint32_t node = self->recounted.nodes.items[i];

		self->sources[GB_OLD].items[node] = self->sources[GB_NEW].items[node];
	}
	gb_node_set_clear(&self->changed);
	gb_node_set_clear(&self->recounted);
	self->is_updated = false;
}

static size_t size_of_skips(const gb_skips *skips)
{
	return skips != NULL ? gb_skips_size(skips->count) : 0;
}

/* Gives `known` if that has the same bytes, or else a copy. NULL if empty or out of memory. */
static const void *share(const void *bytes, size_t size, const void *known, size_t known_size)
{
	void *copy;

	if (size == 0)
		return NULL;
	if (size == known_size && memcmp(bytes, known, size) == 0)
		return known;
	copy = malloc(size);
	return copy != NULL ? memcpy(copy, bytes, size) : NULL;
}

static bool is_rewired(const gb_outline *before, const gb_outline *after)
{
	return before->targets != after->targets || before->skips != after->skips ||
	       before->roles != after->roles;
}

int gb_reach_totals_put(gb_reach_totals *self, uint32_t node, gb_outline outline)
{
	const gb_outline *before = outline_of(self, GB_OLD, node);
	gb_outline *after = outline_of(self, GB_NEW, node);
	const gb_skips *skips = outline.roles != 0 ? outline.skips : NULL;

	forget_past(self);
	replace_outline(after, before);
	*after = outline;
	after->targets = share(outline.targets, outline.count * sizeof(uint32_t), before->targets,
	                       before->count * sizeof(uint32_t));
	after->skips = share(skips, size_of_skips(skips), before->skips, size_of_skips(before->skips));
	self->has_skips |= skips != NULL;
	if (skips != NULL && after->skips != before->skips)
		gb_note_skipped(self->skipped.items, skips);
	if (is_rewired(before, after) || before->size != after->size)
		gb_node_set_add(&self->changed, node);
	return (outline.count > 0 && after->targets == NULL) || (skips != NULL && after->skips == NULL)
	           ? GB_ENOMEM
	           : GB_OK;
}

void gb_reach_totals_from(gb_node_set *out, const gb_reach_totals *self, gb_side side,
                          uint32_t node, const gb_skips *skips)
{
	const gb_outline *outlines = self->outlines[side].items;
	const uint32_t *skipped = self->skipped.items;
	bool *has = out->has.items;
	uint32_t *nodes = out->nodes.items;
	uint32_t count = 1;

	gb_node_set_clear(out);
	gb_node_set_add(out, node);
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t from = nodes[i];
		const gb_outline outline = outlines[from];

		for (uint32_t k = 0; k < outline.count; k++) {
			const uint32_t to = outline.targets[k];

			if (has[to] || (skips != NULL && gb_may_be_skipped(skipped, from, to) &&
			                gb_skips_have(skips, from, to)))
				continue;
			has[to] = true;
			nodes[count++] = to;
			__builtin_prefetch(&outlines[to]);
		}
	}
	out->count = count;
}

/* Of the nodes from `first` on. With `doubtful`, an edge that may be skipped only leads there. */
static void add_dependants(gb_node_set *set, const gb_reach_totals *self, uint32_t first,
                           gb_node_set *doubtful)
{
	bool *has = set->has.items;
	uint32_t *nodes = set->nodes.items;
	uint32_t count = set->count;

	for (uint32_t i = first; i < count; i++) {
		const gb_ids dependants = self->dependants.items[nodes[i]];

		for (size_t k = 0; k < dependants.count; k++) {
			const uint32_t dependant = dependants.items[k];

			if (has[dependant])
				continue;
			if (doubtful != NULL && gb_may_be_skipped(self->skipped.items, dependant, nodes[i])) {
				gb_node_set_add(doubtful, dependant);
				continue;
			}
			has[dependant] = true;
			nodes[count++] = dependant;
			__builtin_prefetch(&self->dependants.items[dependant]);
		}
	}
	set->count = count;
}

/* `by` is 1 or -1. */
static inline void shift(gb_reach_totals *self, uint32_t root, uint32_t roles, uint32_t node,
                         int by)
{
	const uint64_t size = (uint64_t)by * self->sizes.items[node];

	self->sums.items[root] += size;
	self->readers.items[node] += (uint32_t)by;
	if ((roles & GB_ROLE_COUNTED) == 0)
		return;
	self->sources[GB_NEW].items[node] += (uint32_t)by;
	self->total += size;
	self->inclusions += (uint64_t)by;
	gb_node_set_add(&self->recounted, node);
}

static void shift_all(gb_reach_totals *self, uint32_t root, uint32_t roles, const uint32_t *nodes,
                      size_t count, int by)
{
	for (size_t i = 0; i < count; i++)
		shift(self, root, roles, nodes[i], by);
}

/*
 * Subtracts what the root reached before, or adds what it reaches after. One that keeps its roles
 * and a reach of its own gets only the difference.
 */
static int search_root(gb_reach_totals *self, gb_side side, uint32_t root)
{
	const gb_outline *outline = outline_of(self, side, root);
	const gb_outline *after = outline_of(self, GB_NEW, root);
	gb_ids *own = &self->own_reaches.items[root];
	gb_node_set *found = &self->scratch[0];
	const int by = side == GB_NEW ? 1 : -1;
	int extended = 0;

	if (outline->roles == 0)
		return GB_OK;
	self->root_count += (outline->roles & GB_ROLE_COUNTED) != 0 ? (uint64_t)by : 0;
	if (side == GB_OLD && outline->skips != NULL) {
		if (after->skips == NULL || after->roles != outline->roles) {
			shift_all(self, root, outline->roles, own->items, own->count, -1);
			GB_RELEASE(own);
		}
		return GB_OK;
	}
	self->lost.count = 0;
	if (outline->skips != NULL && own->count > 0)
		GB_TRY(extended =
		           gb_own_reach_extend(own, &self->gained, found, root, &self->edge_changes));
	if (extended == 0)
		gb_reach_totals_from(found, self, side, root, outline->skips);
	if (outline->skips == NULL) {
		shift_all(self, root, outline->roles, found->nodes.items, found->count, by);
		return GB_OK;
	}
	if (extended == 0)
		GB_TRY(gb_own_reach_update(own, &self->lost, &self->gained, found));
	shift_all(self, root, outline->roles, self->lost.items, self->lost.count, -1);
	shift_all(self, root, outline->roles, self->gained.items, self->gained.count, 1);
	return GB_OK;
}

static uint64_t mask_of(const gb_reach_totals *self, uint32_t node)
{
	return self->masks.nodes.items[node].mask;
}

/* After a flow: the bits of what a root reaches, given its skips. */
static uint64_t own_mask(const gb_reach_totals *self, uint32_t root, gb_batch batch)
{
	const gb_ids *own = &self->own_reaches.items[root];

	return own->count > 0 ? gb_own_reach_mask(own, batch.nodes, mask_of(self, root))
	                      : mask_of(self, root);
}

/* Such a root skips nothing. */
static bool is_masked(const gb_reach_totals *self, uint32_t node)
{
	return self->shifted.has.items[node] && !self->rewired.has.items[node] &&
	       outline_of(self, GB_NEW, node)->roles != 0;
}

static void shift_bits(gb_reach_totals *self, uint32_t root, gb_batch batch, uint64_t bits, int by)
{
	for (; bits != 0; bits &= bits - 1)
		shift(self, root, outline_of(self, GB_NEW, root)->roles, batch.nodes[__builtin_ctzll(bits)],
		      by);
}

/* Subtracts or adds the doubted nodes. */
static int flow_doubted(gb_reach_totals *self, gb_side side)
{
	for (uint32_t first = 0; first < self->doubted.count; first += GB_MASK_BITS) {
		const gb_batch batch = gb_batch_at(self->doubted.nodes.items, self->doubted.count, first);

		GB_TRY(gb_masks_flow_up(&self->masks, self->dependants.items, batch));
		for (size_t i = 0; i < self->masks.order.count; i++) {
			const uint32_t root = self->masks.order.items[i];

			if (is_masked(self, root))
				shift_bits(self, root, batch, mask_of(self, root), side == GB_NEW ? 1 : -1);
		}
	}
	return GB_OK;
}

/* What was read before, and is neither shifted nor rewired, has the same mask on both sides. */
static int descend(gb_reach_totals *self, gb_batch batch)
{
	GB_TRY(GB_RESIZE(&self->old_masks, self->shifted.count));
	gb_masks_start(&self->masks, batch);
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		for (uint32_t i = 0; i < self->shifted.count; i++) {
			const uint32_t root = self->shifted.nodes.items[i];
			uint64_t *old = &self->old_masks.items[i];

			if (!is_masked(self, root))
				continue;
			GB_TRY(gb_masks_descend(&self->masks, self->outlines[side].items, root));
			*old = side == GB_OLD ? mask_of(self, root) : *old;
			shift_bits(self, root, batch, *old & ~mask_of(self, root), -1);
			shift_bits(self, root, batch, mask_of(self, root) & ~*old, 1);
		}
		if (side == GB_OLD) {
			gb_masks_forget(&self->masks, &self->shifted, batch);
			gb_masks_forget(&self->masks, &self->rewired, batch);
		}
	}
	return GB_OK;
}

static bool has_steady_dependant(const gb_reach_totals *self, uint32_t node)
{
	const gb_ids *dependants = &self->dependants.items[node];

	for (size_t i = 0; i < dependants->count; i++) {
		if (!self->rewired.has.items[dependants->items[i]] &&
		    self->readers.items[dependants->items[i]] > 0)
			return true;
	}
	return false;
}

static void doubt_difference(gb_reach_totals *self, uint32_t node)
{
	for (gb_side side = GB_OLD; side <= GB_NEW; side++)
		gb_reach_totals_from(&self->scratch[side], self, side, node, NULL);
	for (size_t side = 0; side < 2; side++) {
		for (uint32_t i = 0; i < self->scratch[side].count; i++) {
			const uint32_t reached = self->scratch[side].nodes.items[i];

			if (self->scratch[1 - side].has.items[reached])
				continue;
			gb_node_set_add(&self->doubted, reached);
			gb_node_set_add(&self->shifted, node);
		}
	}
}

/* The costs are rough, in nodes visited. */
static method choose_method(const gb_reach_totals *self)
{
	const uint64_t usual_reach = self->inclusions / GB_MAX(self->root_count, (uint64_t)1);
	const uint64_t full_batches = self->doubted.count / GB_MASK_BITS;
	uint64_t widest = self->shifted.count;
	uint64_t roots = 0;
	uint64_t below;

	for (uint32_t i = 0; i < self->shifted.count; i++)
		roots += is_masked(self, self->shifted.nodes.items[i]);
	for (uint32_t i = 0; i < self->doubted.count; i++)
		widest =
		    GB_MAX(widest, (uint64_t)2 * self->sources[GB_NEW].items[self->doubted.nodes.items[i]]);
	below = GB_MIN(roots * usual_reach, self->sums.count) / 2 + self->shifted.count;
	if (roots * usual_reach <= GB_MIN(2 * widest, below) * full_batches * MASK_COST)
		return BY_SEARCHING;
	return below < 2 * widest ? BY_DESCENDING : BY_FLOWING_UP;
}

/* Finds what is doubted, and adds to `rewired` the other roots that are to be searched. */
static void plan(gb_reach_totals *self)
{
	const uint32_t count = self->rewired.count;
	const bool is_wide = count > MANY_NODES && count > self->root_count / 2;
	gb_node_set *behind = &self->scratch[0];

	for (uint32_t i = 0; i < count && !is_wide; i++) {
		if (has_steady_dependant(self, self->rewired.nodes.items[i]))
			doubt_difference(self, self->rewired.nodes.items[i]);
	}
	add_dependants(&self->shifted, self, 0, NULL);
	gb_node_set_clear(behind);
	for (uint32_t i = 0; i < count && (is_wide || self->has_skips); i++)
		gb_node_set_add(behind, self->rewired.nodes.items[i]);
	add_dependants(behind, self, 0, NULL);
	for (uint32_t i = 0; i < behind->count; i++) {
		if (is_wide || outline_of(self, GB_NEW, behind->nodes.items[i])->skips != NULL)
			gb_node_set_add(&self->rewired, behind->nodes.items[i]);
	}
}

/* Leaves nodes doubted only if they are to flow up. */
static int settle_doubted(gb_reach_totals *self)
{
	const method chosen = choose_method(self);

	for (uint32_t i = 0; chosen == BY_SEARCHING && i < self->shifted.count; i++)
		gb_node_set_add(&self->rewired, self->shifted.nodes.items[i]);
	for (uint32_t i = 0; chosen == BY_DESCENDING && i < self->doubted.count; i += GB_MASK_BITS)
		GB_TRY(descend(self, gb_batch_at(self->doubted.nodes.items, self->doubted.count, i)));
	if (chosen != BY_FLOWING_UP)
		gb_node_set_clear(&self->doubted);
	return GB_OK;
}

static void drop_id(gb_ids *ids, uint32_t id)
{
	size_t i = ids->count - 1;

	while (ids->items[i] != id)
		i--;
	ids->items[i] = ids->items[--ids->count];
}

static int move_edges(gb_reach_totals *self)
{
	const gb_edge_changes *changes = &self->edge_changes;

	for (size_t i = 0; i < changes->only_on[GB_OLD].count; i++)
		drop_id(&self->dependants.items[changes->only_on[GB_OLD].items[i].to],
		        changes->only_on[GB_OLD].items[i].from);
	for (size_t i = 0; i < changes->only_on[GB_NEW].count; i++)
		GB_TRY(GB_PUSH(&self->dependants.items[changes->only_on[GB_NEW].items[i].to],
		               changes->only_on[GB_NEW].items[i].from));
	return GB_OK;
}

static int count_side(gb_reach_totals *self, gb_side side)
{
	GB_TRY(flow_doubted(self, side));
	for (uint32_t i = 0; i < self->rewired.count; i++)
		GB_TRY(search_root(self, side, self->rewired.nodes.items[i]));
	return GB_OK;
}

static uint64_t growth_of(const gb_reach_totals *self, uint32_t node)
{
	return (uint64_t)outline_of(self, GB_NEW, node)->size - self->sizes.items[node];
}

static int resize(gb_reach_totals *self)
{
	gb_node_set *resized = &self->doubted;

	gb_node_set_clear(resized);
	for (uint32_t i = 0; i < self->changed.count; i++) {
		const uint32_t node = self->changed.nodes.items[i];

		if (self->readers.items[node] == 0)
			self->sizes.items[node] = outline_of(self, GB_NEW, node)->size;
		else if (growth_of(self, node) != 0)
			gb_node_set_add(resized, node);
	}
	for (uint32_t first = 0; self->keeps_sums && first < resized->count; first += GB_MASK_BITS) {
		const gb_batch batch = gb_batch_at(resized->nodes.items, resized->count, first);

		GB_TRY(gb_masks_flow_up(&self->masks, self->dependants.items, batch));
		for (size_t i = 0; i < self->masks.order.count; i++) {
			const uint32_t root = self->masks.order.items[i];
			uint64_t bits =
			    outline_of(self, GB_NEW, root)->roles != 0 ? own_mask(self, root, batch) : 0;

			for (; bits != 0; bits &= bits - 1)
				self->sums.items[root] += growth_of(self, batch.nodes[__builtin_ctzll(bits)]);
		}
	}
	for (uint32_t i = 0; i < resized->count; i++) {
		const uint32_t node = resized->nodes.items[i];

		self->total += growth_of(self, node) * self->sources[GB_NEW].items[node];
		self->sizes.items[node] = outline_of(self, GB_NEW, node)->size;
	}
	return GB_OK;
}

int gb_reach_totals_update(gb_reach_totals *self)
{
	forget_past(self);
	self->is_updated = true;
	gb_node_set_clear(&self->rewired);
	gb_node_set_clear(&self->shifted);
	gb_node_set_clear(&self->doubted);
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		self->edge_changes.outlines[side] = self->outlines[side].items;
		self->edge_changes.only_on[side].count = 0;
	}
	for (uint32_t i = 0; i < self->changed.count; i++) {
		const uint32_t node = self->changed.nodes.items[i];

		GB_TRY(gb_edge_changes_add(&self->edge_changes, node));
		if (is_rewired(outline_of(self, GB_OLD, node), outline_of(self, GB_NEW, node)))
			gb_node_set_add(&self->rewired, node);
		/* It is in no sum yet, so its size need not flow. */
		if (self->readers.items[node] == 0)
			self->sizes.items[node] = outline_of(self, GB_NEW, node)->size;
	}
	plan(self);
	GB_TRY(settle_doubted(self));
	GB_TRY(count_side(self, GB_OLD));
	GB_TRY(move_edges(self));
	GB_TRY(count_side(self, GB_NEW));
	return resize(self);
}

/* For one node a plain search does, in a third of the time that bits take to flow. */
static uint64_t sum_behind(gb_reach_totals *self, uint32_t node)
{
	gb_node_set *behind = &self->scratch[0];
	gb_node_set *doubtful = &self->scratch[1];
	uint64_t sum = 0;
	uint32_t sure;

	gb_node_set_clear(behind);
	gb_node_set_clear(doubtful);
	gb_node_set_add(behind, node);
	add_dependants(behind, self, 0, self->has_skips ? doubtful : NULL);
	sure = behind->count;
	for (uint32_t i = 0; i < doubtful->count; i++)
		gb_node_set_add(behind, doubtful->nodes.items[i]);
	add_dependants(behind, self, sure, NULL);
	for (uint32_t i = 0; i < behind->count; i++) {
		const uint32_t root = behind->nodes.items[i];
		const gb_outline *outline = outline_of(self, GB_NEW, root);

		if ((outline->roles & GB_ROLE_UNIT) != 0 &&
		    (i < sure || outline->skips == NULL ||
		     gb_own_reach_has(&self->own_reaches.items[root], node)))
			sum += self->sums.items[root];
	}
	return sum;
}

int gb_reach_totals_behind(uint64_t *out, gb_reach_totals *self, const uint32_t *nodes,
                           size_t count)
{
	bool is_read = false;

	for (size_t i = 0; i < count; i++) {
		if (count > FEW_NODES)
			is_read |= self->readers.items[nodes[i]] > 0;
		else if (self->readers.items[nodes[i]] > 0)
			out[i] += sum_behind(self, nodes[i]);
	}
	for (size_t first = 0; is_read && first < count; first += GB_MASK_BITS) {
		const gb_batch batch = gb_batch_at(nodes, count, first);

		GB_TRY(gb_masks_flow_up(&self->masks, self->dependants.items, batch));
		for (size_t i = 0; i < self->masks.order.count; i++) {
			const uint32_t root = self->masks.order.items[i];

			if ((outline_of(self, GB_NEW, root)->roles & GB_ROLE_UNIT) == 0)
				continue;
			for (uint64_t bits = own_mask(self, root, batch); bits != 0; bits &= bits - 1)
				out[first + (size_t)__builtin_ctzll(bits)] += self->sums.items[root];
		}
	}
	return GB_OK;
}

void gb_reach_totals_release(gb_reach_totals *self)
{
	gb_node_set *const sets[] = {&self->changed,   &self->recounted, &self->rewired,
	                             &self->shifted,   &self->doubted,   &self->scratch[0],
	                             &self->scratch[1]};

	for (uint32_t node = 0; node < self->sums.count; node++) {
		replace_outline(outline_of(self, GB_OLD, node), outline_of(self, GB_NEW, node));
		replace_outline(outline_of(self, GB_NEW, node), &(gb_outline){0});
		GB_RELEASE(&self->dependants.items[node]);
		GB_RELEASE(&self->own_reaches.items[node]);
	}
	for (size_t i = 0; i < GB_COUNT_OF(sets); i++)
		gb_node_set_release(sets[i]);
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		GB_RELEASE(&self->sources[side]);
		GB_RELEASE(&self->outlines[side]);
		GB_RELEASE(&self->edge_changes.only_on[side]);
	}
	GB_RELEASE(&self->sums);
	GB_RELEASE(&self->sizes);
	GB_RELEASE(&self->readers);
	GB_RELEASE(&self->dependants);
	GB_RELEASE(&self->own_reaches);
	GB_RELEASE(&self->skipped);
	gb_masks_release(&self->masks);
	GB_RELEASE(&self->old_masks);
	GB_RELEASE(&self->lost);
	GB_RELEASE(&self->gained);
}
