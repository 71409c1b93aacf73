#include "graph/own_reach.h"

enum {
	MOST_EDGE_CHANGES = 64 /* each root looks at them all */
};

void gb_note_skipped(uint32_t *skipped, const gb_skips *skips)
{
	for (uint32_t i = 0; i < skips->count; i++) {
		const gb_skip skip = skips->items[i];

		if (skipped[skip.from] != skip.to + 1)
			skipped[skip.from] = skipped[skip.from] == 0 ? skip.to + 1 : GB_NONE;
	}
}

int gb_edge_changes_add(gb_edge_changes *changes, uint32_t node)
{
	const gb_outline *before = &changes->outlines[GB_OLD][node];
	const gb_outline *after = &changes->outlines[GB_NEW][node];

	for (uint32_t i = 0, k = 0; i < before->count || k < after->count;) {
		const uint32_t lost = i < before->count ? before->targets[i] : GB_NONE;
		const uint32_t gained = k < after->count ? after->targets[k] : GB_NONE;

		if (lost != gained)
			GB_TRY(GB_PUSH(&changes->only_on[lost < gained ? GB_OLD : GB_NEW],
			               (gb_skip){node, GB_MIN(lost, gained)}));
		i += lost <= gained;
		k += gained <= lost;
	}
	return GB_OK;
}

bool gb_own_reach_has(const gb_ids *reach, uint32_t node)
{
	size_t at;

	GB_BISECT(at, reach->count, reach->items[at] < node);
	return at < reach->count && reach->items[at] == node;
}

uint64_t gb_own_reach_mask(const gb_ids *reach, const uint32_t *nodes, uint64_t possible)
{
	uint64_t mask = 0;

	for (; possible != 0; possible &= possible - 1) {
		if (gb_own_reach_has(reach, nodes[__builtin_ctzll(possible)]))
			mask |= possible & -possible;
	}
	return mask;
}

/* `kept` of the reach's places are in use. */
static int merge(gb_ids *reach, size_t kept, gb_ids *gained)
{
	GB_TRY(gb_sort_ids(gained));
	GB_TRY(GB_RESIZE(reach, kept + gained->count));
	for (size_t left = gained->count; left > 0;) {
		const size_t place = kept + left - 1;

		if (kept > 0 && reach->items[kept - 1] > gained->items[left - 1])
			reach->items[place] = reach->items[--kept];
		else
			reach->items[place] = gained->items[--left];
	}
	return GB_OK;
}

int gb_own_reach_update(gb_ids *reach, gb_ids *lost, gb_ids *gained, gb_node_set *found)
{
	size_t kept = 0;

	lost->count = gained->count = 0;
	for (size_t i = 0; i < reach->count; i++) {
		const uint32_t node = reach->items[i];

		if (found->has.items[node])
			reach->items[kept++] = node;
		else
			GB_TRY(GB_PUSH(lost, node));
		found->has.items[node] = false;
	}
	for (uint32_t i = 0; kept + gained->count < found->count; i++) {
		if (found->has.items[found->nodes.items[i]])
			GB_TRY(GB_PUSH(gained, found->nodes.items[i]));
	}
	return merge(reach, kept, gained);
}

static void enter(gb_node_set *found, const gb_ids *reach, uint32_t node)
{
	if (!found->has.items[node] && !gb_own_reach_has(reach, node))
		gb_node_set_add(found, node);
}

static uint64_t rank_at(const gb_skips *skips, uint32_t at)
{
	return at < skips->count ? (uint64_t)skips->items[at].from << 32 | skips->items[at].to
	                         : UINT64_MAX;
}

/* Enters what the root no longer skips. False if it now skips an edge that it may have taken. */
static bool compare_skips(gb_node_set *found, const gb_ids *reach, uint32_t root,
                          const gb_edge_changes *changes)
{
	const gb_skips *before = changes->outlines[GB_OLD][root].skips;
	const gb_skips *after = changes->outlines[GB_NEW][root].skips;

	for (uint32_t i = 0, k = 0; before != after && (i < before->count || k < after->count);) {
		const uint64_t old = rank_at(before, i);
		const uint64_t new = rank_at(after, k);
		const gb_skip skip = old < new ? before->items[i] : after->items[k];

		i += old <= new;
		k += new <= old;
		if (old == new || !gb_own_reach_has(reach, skip.from) ||
		    !gb_outline_has(&changes->outlines[old < new ? GB_NEW : GB_OLD][skip.from], skip.to))
			continue;
		if (new < old)
			return false;
		enter(found, reach, skip.to);
	}
	return true;
}

int gb_own_reach_extend(gb_ids *reach, gb_ids *gained, gb_node_set *scratch, uint32_t root,
                        const gb_edge_changes *changes)
{
	const gb_outline *outlines = changes->outlines[GB_NEW];

	if (changes->only_on[GB_OLD].count + changes->only_on[GB_NEW].count > MOST_EDGE_CHANGES)
		return 0;
	gb_node_set_clear(scratch);
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		for (size_t i = 0; i < changes->only_on[side].count; i++) {
			const gb_skip edge = changes->only_on[side].items[i];

			if (!gb_own_reach_has(reach, edge.from) ||
			    gb_skips_have(changes->outlines[side][root].skips, edge.from, edge.to))
				continue;
			if (side == GB_OLD)
				return 0;
			enter(scratch, reach, edge.to);
		}
	}
	if (!compare_skips(scratch, reach, root, changes))
		return 0;
	gained->count = 0;
	for (uint32_t i = 0; i < scratch->count; i++) {
		const uint32_t from = scratch->nodes.items[i];

		GB_TRY(GB_PUSH(gained, from));
		for (uint32_t k = 0; k < outlines[from].count; k++) {
			if (!gb_skips_have(outlines[root].skips, from, outlines[from].targets[k]))
				enter(scratch, reach, outlines[from].targets[k]);
		}
	}
	GB_TRY(merge(reach, reach->count, gained));
	return 1;
}
