/*
 * Each language has a graph of its own, whose first nodes are the toolchain's parts and whose other
 * nodes are the slots. graph/reach_totals.h keeps the sums.
 *
 * The total is exact, but the share of one include is not defined where several bring the same
 * files. An added include h -> t is credited with each file that t reaches and h did not, for as
 * many units as gained that file and read h. The includes of one target are added up, so that a
 * header which a hundred units begin to include beats one large edit. Removals are the mirror
 * image.
 */
#include "graph/weigher.h"

#include "graph/reach_totals.h"
#include "util/buf.h"

#include <inttypes.h>
#include <string.h>

enum {
	MOST_CANDIDATES = 256 /* includes of one step that are measured, those with most units first */
};

typedef struct slot_state {
	const char *name; /* NULL while it is empty */
	uint32_t flags;
	bool counted;
	uint64_t weight; /* of a counted file; only on the old side */
} slot_state;

typedef struct weighed_edge {
	uint32_t to;
	uint32_t flags;
} weighed_edge;

struct gb_weigher {
	const gb_outside_weights *outside;
	int64_t lead_of_c;
	gb_reach_totals totals[GB_WEIGHED_LANGUAGES];
	GB_ARRAY(slot_state) states[2]; /* by gb_side, then slot; the old only of those in `put` */
	gb_node_set put;
	bool is_updated;
	uint64_t old_total;
	uint32_t counted;
	uint32_t first_slot;
	GB_ARRAY(weighed_edge) edges;
	gb_ids targets;
	gb_buf skips;
	gb_node_set reached[2];
};

static int reserve(gb_weigher *self, size_t count)
{
	for (size_t i = 0; i < 2; i++) {
		GB_TRY(GB_RESIZE(&self->states[i], count));
		GB_TRY(gb_node_set_reserve(&self->reached[i], count));
	}
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		GB_TRY(gb_reach_totals_reserve(&self->totals[as], count));
	return gb_node_set_reserve(&self->put, count);
}

int gb_weigher_new(gb_weigher **out, const gb_outside_weights *outside, int64_t lead_of_c)
{
	gb_weigher *self = *out = calloc(1, sizeof *self);

	GB_TRY(GB_ALLOCATED(self));
	*self = (gb_weigher){.outside = outside, .lead_of_c = lead_of_c};
	self->first_slot = (uint32_t)GB_MAX(outside->as[0].sizes.count, outside->as[1].sizes.count);
	GB_TRY(reserve(self, self->first_slot));
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		const gb_ids *sizes = &outside->as[as].sizes;

		self->totals[as].keeps_sums = true;
		for (uint32_t part = 0; part < sizes->count; part++)
			GB_TRY(gb_reach_totals_put(&self->totals[as], part,
			                           (gb_outline){.size = sizes->items[part]}));
	}
	return GB_OK;
}

void gb_weigher_free(gb_weigher *weigher)
{
	if (weigher == NULL)
		return;
	for (size_t i = 0; i < 2; i++) {
		GB_RELEASE(&weigher->states[i]);
		gb_node_set_release(&weigher->reached[i]);
	}
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		gb_reach_totals_release(&weigher->totals[as]);
	gb_node_set_release(&weigher->put);
	GB_RELEASE(&weigher->edges);
	GB_RELEASE(&weigher->targets);
	gb_buf_release(&weigher->skips);
	free(weigher);
}

int gb_weigher_add_slot(uint32_t *out, gb_weigher *weigher)
{
	*out = (uint32_t)weigher->states[GB_NEW].count;
	return reserve(weigher, (size_t)*out + 1);
}

int gb_weigher_add_edge(gb_weigher *weigher, uint32_t to_slot, uint32_t flags)
{
	return GB_PUSH(&weigher->edges, (weighed_edge){to_slot, flags});
}

static const slot_state *state_of(const gb_weigher *self, gb_side side, uint32_t slot)
{
	return &self->states[self->put.has.items[slot] ? side : GB_NEW].items[slot];
}

uint64_t gb_weigher_total(const gb_weigher *weigher)
{
	return weigher->totals[GB_WEIGHED_AS_C].total + weigher->totals[GB_WEIGHED_AS_CXX].total;
}

uint32_t gb_weigher_counted(const gb_weigher *weigher)
{
	return weigher->counted;
}

uint64_t gb_weigher_weight(const gb_weigher *weigher, uint32_t slot)
{
	return weigher->totals[GB_WEIGHED_AS_C].sums.items[slot] +
	       weigher->totals[GB_WEIGHED_AS_CXX].sums.items[slot];
}

static void begin_step(gb_weigher *self)
{
	if (!self->is_updated)
		return;
	self->is_updated = false;
	self->old_total = gb_weigher_total(self);
	gb_node_set_clear(&self->put);
}

static int renumber_skips(const gb_skips **out, gb_buf *storage, const gb_skips *skips,
                          const uint32_t *slots)
{
	*out = NULL;
	if (skips == NULL)
		return GB_OK;
	gb_buf_truncate(storage, 0);
	gb_buf_add(storage, skips, gb_skips_size(skips->count));
	GB_TRY(gb_buf_status(storage));
	gb_skips_renumber((gb_skips *)storage->data, slots);
	*out = (const gb_skips *)storage->data;
	return GB_OK;
}

static int put_as(gb_weigher *self, gb_weighed_as as, uint32_t slot, const gb_node *node,
                  gb_outline outline)
{
	const gb_ids *targets = &self->targets;

	self->targets.count = 0;
	for (size_t i = 0; i < self->edges.count; i++) {
		if (gb_edge_is_weighed(self->edges.items[i].flags, as))
			GB_TRY(GB_PUSH(&self->targets, self->edges.items[i].to));
	}
	GB_SORT(&self->targets, gb_compare_ids);
	if ((node->flags & GB_NODE_EXTERNAL) != 0)
		targets = gb_outside_parts(&self->outside->as[as], node->name);
	if (targets != NULL) {
		outline.targets = targets->items;
		outline.count = (uint32_t)targets->count;
	}
	outline.size = node->code.as[as];
	if (gb_own_language(node->flags, self->lead_of_c) != as)
		outline.roles = 0;
	return gb_reach_totals_put(&self->totals[as], slot, outline);
}

int gb_weigher_put(gb_weigher *weigher, uint32_t slot, const gb_node *node, const uint32_t *slots,
                   bool counted)
{
	const gb_node file = node != NULL ? *node : (gb_node){0};
	slot_state *state = &weigher->states[GB_NEW].items[slot];
	gb_outline outline = {.roles = ((file.flags & GB_NODE_UNIT) != 0 ? GB_ROLE_UNIT : 0U) |
	                               (counted ? GB_ROLE_COUNTED : 0U)};

	begin_step(weigher);
	if (!weigher->put.has.items[slot]) {
		state->weight = gb_weigher_weight(weigher, slot);
		weigher->states[GB_OLD].items[slot] = *state;
		gb_node_set_add(&weigher->put, slot);
	}
	weigher->counted = weigher->counted - state->counted + counted;
	*state = (slot_state){.name = file.name, .flags = file.flags, .counted = counted};
	GB_TRY(renumber_skips(&outline.skips, &weigher->skips, file.skips, slots));
	for (gb_weighed_as as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		GB_TRY(put_as(weigher, as, slot, &file, outline));
	weigher->edges.count = 0;
	return GB_OK;
}

int gb_weigher_update(gb_weigher *weigher)
{
	begin_step(weigher);
	weigher->is_updated = true;
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		GB_TRY(gb_reach_totals_update(&weigher->totals[as]));
	return GB_OK;
}

int64_t gb_weigher_readers_lost(const gb_weigher *weigher, uint32_t slot, gb_weighed_as language)
{
	const gb_ids *readers = weigher->totals[language].sources;

	return (int64_t)readers[GB_OLD].items[slot] - readers[GB_NEW].items[slot];
}

int gb_weigher_rebuilt(uint64_t *out, gb_weigher *weigher, const uint32_t *slots, size_t count)
{
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		GB_TRY(gb_reach_totals_behind(out, &weigher->totals[as], slots, count));
	return GB_OK;
}

/* The counted files that read the slot on one side without getting a weight for it. */
static int64_t readers_if_unweighed(const gb_weigher *self, gb_side side, uint32_t slot)
{
	const slot_state *state = state_of(self, side, slot);
	int64_t readers = 0;

	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES && (state->flags & GB_NODE_EXTERNAL) != 0; as++) {
		if (gb_outside_parts(&self->outside->as[as], state->name) == NULL)
			readers += self->totals[as].sources[side].items[slot];
	}
	return readers;
}

int gb_weigher_unweighed(gb_strings *out, const gb_weigher *weigher)
{
	for (uint32_t slot = weigher->first_slot; slot < weigher->states[GB_NEW].count; slot++) {
		if (readers_if_unweighed(weigher, GB_NEW, slot) > 0)
			GB_TRY(GB_PUSH(out, state_of(weigher, GB_NEW, slot)->name));
	}
	GB_SORT(out, gb_compare_strings);
	return GB_OK;
}

static int note_unweighed(gb_weight_change *out, const gb_weigher *self)
{
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		const gb_node_set *recounted = &self->totals[as].recounted;

		for (uint32_t i = 0; i < recounted->count; i++) {
			const uint32_t slot = recounted->nodes.items[i];
			int64_t gain;

			if (as > 0 && self->totals[0].recounted.has.items[slot])
				continue;
			gain =
			    readers_if_unweighed(self, GB_NEW, slot) - readers_if_unweighed(self, GB_OLD, slot);
			if (gain != 0)
				GB_TRY(GB_PUSH(gain > 0 ? &out->unweighed_gained : &out->unweighed_lost,
				               state_of(self, gain > 0 ? GB_NEW : GB_OLD, slot)->name));
		}
	}
	GB_SORT(&out->unweighed_gained, gb_compare_strings);
	GB_SORT(&out->unweighed_lost, gb_compare_strings);
	return GB_OK;
}

static uint32_t readers_of(const gb_weigher *self, gb_side side, uint32_t slot)
{
	return self->totals[GB_WEIGHED_AS_C].sources[side].items[slot] +
	       self->totals[GB_WEIGHED_AS_CXX].sources[side].items[slot];
}

static void note_file(gb_weight_change *out, const gb_weigher *self, gb_side heavier, uint32_t slot)
{
	const slot_state *old = state_of(self, GB_OLD, slot);
	const slot_state *new = state_of(self, GB_NEW, slot);
	int64_t explained = 0;

	out->units_added += new->counted && !old->counted;
	out->units_removed += old->counted && !new->counted;
	if (old->counted != new->counted)
		out->existing -=
		    new->counted ? (int64_t)gb_weigher_weight(self, slot) : -(int64_t)old->weight;
	if (old->name == NULL || new->name == NULL)
		return;
	if (((old->flags ^ new->flags) & GB_NODE_UNKNOWN) != 0) {
		if (out->unread == NULL || strcmp(new->name, out->unread) < 0)
			out->unread = new->name;
		return;
	}
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		const gb_reach_totals *totals = &self->totals[as];

		explained +=
		    ((int64_t)totals->outlines[heavier].items[slot].size -
		     totals->outlines[gb_other_side(heavier)].items[slot].size) *
		    GB_MIN(totals->sources[GB_OLD].items[slot], totals->sources[GB_NEW].items[slot]);
	}
	if (explained > out->explained ||
	    (explained == out->explained && explained > 0 && strcmp(new->name, out->edited) < 0)) {
		out->edited = new->name;
		out->explained = explained;
	}
}

/* An include that only the heavier side has. */
typedef struct candidate {
	const char *from_name;
	const char *to_name;
	uint32_t from;
	uint32_t to;
	uint32_t readers;
	bool is_lasting; /* its file is on both sides */
	int64_t share;
} candidate;

typedef GB_ARRAY(candidate) candidate_list;

static int64_t readers_gained(const gb_reach_totals *totals, gb_side heavier, uint32_t node)
{
	return (int64_t)totals->sources[heavier].items[node] -
	       totals->sources[gb_other_side(heavier)].items[node];
}

static bool is_only_on(const gb_reach_totals *totals, gb_side side, uint32_t from, uint32_t to)
{
	return gb_outline_has(&totals->outlines[side].items[from], to) &&
	       !gb_outline_has(&totals->outlines[gb_other_side(side)].items[from], to);
}

static bool may_explain(const gb_reach_totals *totals, gb_side side, uint32_t from, uint32_t to)
{
	return totals->sources[side].items[from] > 0 && readers_gained(totals, side, to) > 0 &&
	       is_only_on(totals, side, from, to);
}

static int add_candidates(candidate_list *out, const gb_weigher *self, gb_side side, uint32_t from)
{
	const slot_state *file = state_of(self, side, from);

	/* What cannot be read may have the include too. */
	if ((state_of(self, gb_other_side(side), from)->flags & GB_NODE_UNKNOWN) != 0)
		return GB_OK;
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES && (file->flags & GB_NODE_EXTERNAL) == 0; as++) {
		const gb_outline *outline = &self->totals[as].outlines[side].items[from];

		for (uint32_t i = 0; i < outline->count; i++) {
			const uint32_t to = outline->targets[i];

			if (may_explain(&self->totals[as], side, from, to) &&
			    (as == 0 || !may_explain(&self->totals[0], side, from, to)))
				GB_TRY(GB_PUSH(
				    out, (candidate){file->name, state_of(self, side, to)->name, from, to,
				                     readers_of(self, side, from),
				                     state_of(self, gb_other_side(side), from)->name != NULL, 0}));
		}
	}
	return GB_OK;
}

static int compare_by_readers(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;
	const int order = strcmp(a->from_name, b->from_name);

	if (a->readers != b->readers)
		return GB_COMPARE(b->readers, a->readers);
	if (a->is_lasting != b->is_lasting)
		return GB_COMPARE(b->is_lasting, a->is_lasting);
	return order != 0 ? order : strcmp(a->to_name, b->to_name);
}

static int compare_by_target(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;

	if (a->to != b->to)
		return strcmp(a->to_name, b->to_name);
	return a->share != b->share ? GB_COMPARE(b->share, a->share) : compare_by_readers(a, b);
}

/* What `to` leads to and `known` lacks, for the units that gained each file, but `most` at most. */
static int64_t measure(gb_weigher *self, const gb_reach_totals *totals, gb_side side, uint32_t to,
                       const gb_node_set *known, int64_t most)
{
	gb_node_set *reached = &self->reached[0];
	int64_t sum = 0;

	gb_reach_totals_from(reached, totals, side, to, NULL);
	for (uint32_t i = 0; i < reached->count; i++) {
		const uint32_t node = reached->nodes.items[i];
		const int64_t units = GB_MIN(readers_gained(totals, side, node), most);

		if (units > 0 && (known == NULL || !known->has.items[node]))
			sum += units * totals->outlines[side].items[node].size;
	}
	return sum;
}

static void measure_candidates(gb_weigher *self, candidate_list *list, gb_side side, size_t as)
{
	const gb_reach_totals *totals = &self->totals[as];
	gb_node_set *known = &self->reached[1];

	gb_node_set_clear(known);
	for (size_t i = 0; i < GB_MIN(list->count, (size_t)MOST_CANDIDATES); i++) {
		candidate *each = &list->items[i];

		if (!may_explain(totals, side, each->from, each->to))
			continue;
		if (known->count == 0 || known->nodes.items[0] != each->from)
			gb_reach_totals_from(known, totals, gb_other_side(side), each->from, NULL);
		each->share +=
		    measure(self, totals, side, each->to, known, totals->sources[side].items[each->from]);
	}
}

/* The includes of one target, the best first. Those that were not measured count as the last that
 * was. */
static int64_t share_of_target(gb_weigher *self, gb_side side, const candidate *items, size_t count,
                               bool is_cut)
{
	int64_t sum = 0;
	int64_t most = 0;
	int64_t last = 0;

	for (size_t i = 0; i < count; i++) {
		last = items[i].share > 0 || !is_cut ? items[i].share : last;
		sum += last;
	}
	if (count == 1 || sum == 0)
		return sum;
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		most += measure(self, &self->totals[as], side, items->to, NULL, INT32_MAX);
	return GB_MIN(sum, most);
}

static void choose_include(gb_weight_change *out, gb_weigher *self, candidate_list *list,
                           gb_side side)
{
	const candidate *best = NULL;

	GB_SORT(list, compare_by_readers);
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		measure_candidates(self, list, side, as);
	GB_SORT(list, compare_by_target);
	for (size_t first = 0, end = 0; first < list->count; first = end) {
		const candidate *head = &list->items[first];
		int64_t share;

		while (end < list->count && list->items[end].to == head->to)
			end++;
		share = share_of_target(self, side, head, end - first, list->count > MOST_CANDIDATES);
		if (share < out->explained || share == 0 ||
		    (share == out->explained && best != NULL && compare_by_readers(best, head) < 0))
			continue;
		best = head;
		out->include = (gb_dependency){.from = head->from_name, .to = head->to_name};
		out->alike = (uint32_t)(end - first - 1);
		out->edited = NULL;
		out->explained = share;
	}
}

int gb_weigher_explain(gb_weight_change *out, gb_weigher *weigher)
{
	candidate_list list = {0};
	gb_side heavier;
	int rc = GB_OK;

	*out = (gb_weight_change){.before = weigher->old_total, .after = gb_weigher_total(weigher)};
	out->existing = gb_weight_growth(out);
	heavier = out->after > out->before ? GB_NEW : GB_OLD;
	for (uint32_t i = 0; i < weigher->put.count; i++) {
		note_file(out, weigher, heavier, weigher->put.nodes.items[i]);
		if (out->after != out->before)
			GB_STEP(add_candidates(&list, weigher, heavier, weigher->put.nodes.items[i]));
	}
	choose_include(out, weigher, &list, heavier);
	out->explained = GB_MIN(out->explained, imaxabs(gb_weight_growth(out)));
	out->edited = out->explained > 0 ? out->edited : NULL;
	out->explained *= heavier == GB_NEW ? 1 : -1;
	rc = note_unweighed(out, weigher);
done:
	GB_RELEASE(&list);
	return rc;
}

void gb_weight_change_release(gb_weight_change *change)
{
	GB_RELEASE(&change->unweighed_gained);
	GB_RELEASE(&change->unweighed_lost);
}
