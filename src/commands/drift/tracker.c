/*
 * If a unit gains or loses a file, take the first rewired file on the route between them. Either it
 * is the unit itself, or a file that stayed as it was includes it; and it gains or loses that file
 * too. So a rewired unit's two reaches are simply subtracted and added, and beyond that only the
 * difference between the two reaches of a rewired header needs counting again.
 */
#include "commands/drift/tracker.h"

#include "graph/cycles.h"

/*
 * Bringing the sources of the doubted files up to date, in the cheaper of two ways. If few units
 * reach the shifted headers, each unit's two reaches are subtracted and added. Otherwise the units
 * are counted anew for 64 files at a time: each file gets one bit, and the bits flow up to the
 * dependants.
 */

enum {
	BATCH = 64
};

typedef struct frame {
	uint32_t node;
	size_t next;
} frame;

typedef struct counter {
	gb_tracker *tracker;
	GB_ARRAY(frame) path;
	gb_ids finished; /* the batch and all its dependants, each after its own dependants */
	gb_ids queue;
} counter;

static bool is_plain_unit(const gb_version *file)
{
	return gb_version_is_unit(file) && file->skips == NULL;
}

static void set_sources(gb_tracker *tracker, uint32_t node, uint32_t sources)
{
	gb_tracked_file *file = &tracker->tracked[node];

	tracker->totals.bytes += (uint64_t)file->size * sources - (uint64_t)file->size * file->sources;
	tracker->inclusions += (uint64_t)sources - file->sources;
	file->sources = sources;
}

static void shift_sources(gb_tracker *tracker, const gb_node_set *set, int by)
{
	for (uint32_t i = 0; i < set->count; i++)
		set_sources(tracker, set->nodes.items[i],
		            tracker->tracked[set->nodes.items[i]].sources + (uint32_t)by);
}

static void follow_reach(gb_tracker *tracker, uint32_t node)
{
	gb_node_set_reach(&tracker->before, tracker->old_files, node, NULL);
	gb_node_set_reach(&tracker->after, tracker->walk.files, node, NULL);
	if (is_plain_unit(tracker->old_files[node]))
		shift_sources(tracker, &tracker->before, -1);
	if (is_plain_unit(tracker->walk.files[node]))
		shift_sources(tracker, &tracker->after, 1);
}

/* `by` is 1 or -1. */
static void shift_skipping_unit(gb_tracker *tracker, const gb_version *const *files, uint32_t unit,
                                int by)
{
	if (files[unit] == NULL || files[unit]->skips == NULL)
		return;
	gb_node_set_reach(&tracker->before, files, unit, files[unit]->skips);
	shift_sources(tracker, &tracker->before, by);
	for (uint32_t i = 0; i < tracker->before.count; i++)
		tracker->tracked[tracker->before.nodes.items[i]].skipping_sources += (uint32_t)by;
}

/* A unit that skips edges shares its reach with no header, so each behind a change is followed. */
static void follow_skipping_units(gb_tracker *tracker)
{
	gb_node_set *behind = &tracker->other;

	gb_node_set_clear(behind);
	for (uint32_t i = 0; i < tracker->rewired.count; i++)
		gb_node_set_add(behind, tracker->rewired.nodes.items[i]);
	for (uint32_t i = 0; i < behind->count; i++) {
		const uint32_t node = behind->nodes.items[i];
		const gb_ids *dependants = &tracker->walk.dependants[node];

		shift_skipping_unit(tracker, tracker->old_files, node, -1);
		shift_skipping_unit(tracker, tracker->walk.files, node, 1);
		for (size_t k = 0; k < dependants->count; k++)
			gb_node_set_add(behind, dependants->items[k]);
	}
}

static int enter(counter *self, uint32_t node)
{
	if (self->tracker->other.has.items[node])
		return GB_OK;
	gb_node_set_add(&self->tracker->other, node);
	return GB_PUSH(&self->path, (frame){node, 0});
}

static int list_dependants(counter *self, uint32_t start)
{
	GB_TRY(enter(self, start));
	while (self->path.count > 0) {
		frame *top = &self->path.items[self->path.count - 1];
		const gb_ids *dependants = &self->tracker->walk.dependants[top->node];

		if (top->next < dependants->count) {
			GB_TRY(enter(self, dependants->items[top->next++]));
			continue;
		}
		GB_TRY(GB_PUSH(&self->finished, top->node));
		self->path.count--;
	}
	return GB_OK;
}

/* Without cycles each node is taken once. `other.has` says which nodes are in the queue. */
static int spread_bits(counter *self)
{
	uint64_t *masks = self->tracker->masks;
	bool *queued = self->tracker->other.has.items;

	self->queue.count = 0;
	for (size_t i = self->finished.count; i-- > 0;)
		GB_TRY(GB_PUSH(&self->queue, self->finished.items[i]));
	for (size_t i = 0; i < self->queue.count; i++) {
		const uint32_t node = self->queue.items[i];
		const gb_ids *dependants = &self->tracker->walk.dependants[node];

		queued[node] = false;
		for (size_t k = 0; k < dependants->count; k++) {
			const uint32_t dependant = dependants->items[k];

			if ((masks[node] & ~masks[dependant]) == 0)
				continue;
			masks[dependant] |= masks[node];
			if (!queued[dependant])
				GB_TRY(GB_PUSH(&self->queue, dependant));
			queued[dependant] = true;
		}
	}
	return GB_OK;
}

static int count_batch(counter *self, const uint32_t *nodes, uint32_t count)
{
	gb_tracker *tracker = self->tracker;
	uint32_t sources[BATCH] = {0};

	gb_node_set_clear(&tracker->other);
	self->finished.count = 0;
	for (uint32_t bit = 0; bit < count; bit++) {
		tracker->masks[nodes[bit]] = UINT64_C(1) << bit;
		GB_TRY(list_dependants(self, nodes[bit]));
	}
	GB_TRY(spread_bits(self));
	for (size_t i = 0; i < self->finished.count; i++) {
		const uint32_t node = self->finished.items[i];
		uint64_t bits = is_plain_unit(tracker->walk.files[node]) ? tracker->masks[node] : 0;

		for (; bits != 0; bits &= bits - 1)
			sources[__builtin_ctzll(bits)]++;
		tracker->masks[node] = 0;
	}
	for (uint32_t bit = 0; bit < count; bit++)
		set_sources(tracker, nodes[bit],
		            sources[bit] + tracker->tracked[nodes[bit]].skipping_sources);
	return GB_OK;
}

static int count_by_bits(gb_tracker *tracker)
{
	const gb_node_set *doubted = &tracker->doubted;
	counter self = {.tracker = tracker};
	int rc = GB_OK;

	for (uint32_t first = 0; first < doubted->count; first += BATCH)
		GB_STEP(count_batch(&self, doubted->nodes.items + first,
		                    GB_MIN(doubted->count - first, (uint32_t)BATCH)));
done:
	GB_RELEASE(&self.path);
	GB_RELEASE(&self.finished);
	GB_RELEASE(&self.queue);
	return rc;
}

static bool is_steady_unit(const gb_tracker *tracker, uint32_t node)
{
	return is_plain_unit(tracker->walk.files[node]) && !tracker->rewired.has.items[node];
}

/* Adds all that reach the shifted headers, and returns how many are steady units. */
static uint64_t spread_shift(gb_tracker *tracker)
{
	gb_node_set *shifted = &tracker->shifted;
	uint64_t units = 0;

	for (uint32_t i = 0; i < shifted->count; i++) {
		const gb_ids *dependants = &tracker->walk.dependants[shifted->nodes.items[i]];

		units += is_steady_unit(tracker, shifted->nodes.items[i]);
		for (size_t k = 0; k < dependants->count; k++)
			gb_node_set_add(shifted, dependants->items[k]);
	}
	return units;
}

/* Roughly, in files visited. */
static uint64_t cost_of_bits(const gb_tracker *tracker)
{
	const gb_node_set *doubted = &tracker->doubted;
	uint64_t widest = tracker->shifted.count;

	for (uint32_t i = 0; i < doubted->count; i++)
		widest = GB_MAX(widest, (uint64_t)tracker->tracked[doubted->nodes.items[i]].sources * 2);
	return 3 * widest * ((doubted->count + BATCH - 1) / BATCH);
}

static int count_sources(gb_tracker *tracker)
{
	const uint64_t units = spread_shift(tracker);
	const uint64_t usual_reach = tracker->inclusions / GB_MAX(tracker->all_units, (uint64_t)1);

	if (2 * units * (usual_reach + tracker->doubted.count) > cost_of_bits(tracker))
		return count_by_bits(tracker);
	for (uint32_t i = 0; i < tracker->shifted.count; i++) {
		if (is_steady_unit(tracker, tracker->shifted.nodes.items[i]))
			follow_reach(tracker, tracker->shifted.nodes.items[i]);
	}
	return GB_OK;
}

/* A step that rewires more than this, and more than an eighth of all files, is measured afresh. */
enum {
	MANY_FILES = 64
};

/* `sign` is 1 or -1. */
static void count_file(gb_tracker *self, uint32_t node, const gb_version *file, int sign)
{
	gb_tracked_file *tracked = &self->tracked[node];

	self->has_skips |= file != NULL && file->skips != NULL;
	self->all_units += (uint64_t)sign * gb_version_is_unit(file);
	if (file == NULL || !tracked->selected)
		return;
	self->totals.files += (uint64_t)sign;
	self->totals.units += (uint64_t)sign * gb_version_is_unit(file);
	self->totals.edges += (uint64_t)sign * file->arc_count;
	self->totals.bytes += (uint64_t)sign * file->size * tracked->sources;
	tracked->size = sign > 0 ? file->size : 0;
}

static uint32_t node_of(const gb_tracker *self, const gb_graph *graph, uint32_t graph_node)
{
	return gb_timeline_find(self->walk.timeline, gb_graph_name(graph, graph_node));
}

static void forget_cycle(gb_tracker *self, uint32_t node)
{
	self->totals.cycles -= self->tracked[node].counts_cycle;
	self->tracked[node].counts_cycle = self->tracked[node].in_cycle = false;
}

static int mark_cycles(gb_tracker *self, const gb_graph *graph)
{
	gb_components components;

	GB_TRY(gb_components_find(&components, graph, (gb_edge_filter){0}));
	for (size_t i = 0; i < components.cycles.count; i++) {
		const uint32_t cycle = components.cycles.items[i];
		bool counted = false;

		for (uint32_t k = components.start[cycle]; k < components.start[cycle + 1]; k++) {
			gb_tracked_file *file = &self->tracked[node_of(self, graph, components.members[k])];

			file->in_cycle = true;
			file->counts_cycle = file->selected && !counted;
			counted |= file->selected;
		}
		self->totals.cycles += counted;
	}
	gb_components_release(&components);
	return GB_OK;
}

/* With all that the tangled files reach, each cycle lies wholly inside or wholly outside. */
static int find_cycles_again(gb_tracker *self)
{
	const gb_graph_at now = {.files = self->walk.files, .timeline = self->walk.timeline};
	gb_graph *graph;
	int rc;

	if (self->tangled.count == 0)
		return GB_OK;
	gb_node_set_spread(&self->tangled, now);
	for (uint32_t i = 0; i < self->tangled.count; i++)
		forget_cycle(self, self->tangled.nodes.items[i]);
	GB_TRY(gb_node_set_graph(&graph, &self->tangled, now));
	rc = mark_cycles(self, graph);
	gb_graph_free(graph);
	return rc;
}

static void set_first_reach(gb_tracker *self, uint32_t node, uint64_t reach)
{
	if (self->tracked[node].first_commit != NULL)
		return;
	self->tracked[node].first_commit = self->walk.commit;
	self->tracked[node].first_reach = (uint32_t)reach;
	self->tracked[node].first_node = node;
}

static int measure_afresh(gb_tracker *self)
{
	gb_graph *graph = NULL;
	uint64_t *sources = NULL;
	uint64_t *reach = NULL;
	int rc;

	GB_STEP(gb_timeline_graph(&graph, self->walk.timeline, self->walk.commit));
	GB_STEP(gb_reach_measure(&sources, graph, GB_MEASURE_UNITS));
	GB_STEP(gb_reach_measure(&reach, graph, GB_MEASURE_FILES));
	for (uint32_t node = 0; node < self->walk.node_count; node++) {
		self->tracked[node].skipping_sources = 0;
		forget_cycle(self, node);
	}
	for (uint32_t node = 0; node < self->walk.node_count; node++)
		shift_skipping_unit(self, self->walk.files, node, 1);
	for (uint32_t node = 0; node < self->walk.node_count; node++)
		set_sources(self, node, 0);
	for (uint32_t i = 0; i < gb_graph_size(graph); i++) {
		if (gb_graph_has_flag(graph, i, GB_NODE_EXTERNAL))
			continue;
		set_sources(self, node_of(self, graph, i), (uint32_t)sources[i]);
		set_first_reach(self, node_of(self, graph, i), reach[i]);
	}
	rc = mark_cycles(self, graph);
done:
	free(sources);
	free(reach);
	gb_graph_free(graph);
	return rc;
}

static void doubt_difference(gb_tracker *self, uint32_t node, const gb_node_set *set,
                             const gb_node_set *without)
{
	for (uint32_t i = 0; i < set->count; i++) {
		if (without->has.items[set->nodes.items[i]])
			continue;
		gb_node_set_add(&self->doubted, set->nodes.items[i]);
		gb_node_set_add(&self->shifted, node);
	}
}

static void follow_rewiring(gb_tracker *self, uint32_t node)
{
	const gb_ids *dependants = &self->walk.dependants[node];
	bool has_steady_dependant = false;

	follow_reach(self, node);
	if (self->after.count > 0)
		set_first_reach(self, node, self->after.count - 1);
	for (size_t i = 0; i < dependants->count; i++) {
		has_steady_dependant |= !self->rewired.has.items[dependants->items[i]];
		if (self->after.has.items[dependants->items[i]])
			gb_node_set_add(&self->tangled, node);
	}
	if (has_steady_dependant) {
		doubt_difference(self, node, &self->before, &self->after);
		doubt_difference(self, node, &self->after, &self->before);
	}
	for (uint32_t i = 0; self->tracked[node].in_cycle && i < self->before.count; i++) {
		if (self->tracked[self->before.nodes.items[i]].in_cycle)
			gb_node_set_add(&self->tangled, self->before.nodes.items[i]);
	}
}

static bool is_wired_alike(const gb_version *a, const gb_version *b)
{
	return gb_versions_share_targets(a, b) && gb_version_is_unit(a) == gb_version_is_unit(b) &&
	       a->skips == b->skips;
}

/* Files may swap names in one commit, so all are read before any is written. */
static int carry_over_renames(gb_tracker *self)
{
	const gb_forward_walk *walk = &self->walk;
	gb_tracked_file *old = gb_calloc(walk->change_count, sizeof *old);

	GB_TRY(GB_ALLOCATED(old));
	for (size_t i = 0; i < walk->change_count; i++) {
		if (walk->changes[i].old_node != GB_NONE)
			old[i] = self->tracked[walk->changes[i].old_node];
	}
	for (size_t i = 0; i < walk->change_count; i++) {
		if (walk->changes[i].new_node == GB_NONE)
			continue;
		self->tracked[walk->changes[i].new_node].first_commit = old[i].first_commit;
		self->tracked[walk->changes[i].new_node].first_reach = old[i].first_reach;
		self->tracked[walk->changes[i].new_node].first_node = old[i].first_node;
	}
	free(old);
	return GB_OK;
}

static void note_changes(gb_tracker *self)
{
	const gb_forward_walk *walk = &self->walk;

	for (size_t i = 0; i < walk->change_count; i++) {
		const gb_file_change *change = &walk->changes[i];

		if (change->before == NULL)
			continue;
		count_file(self, change->old_node, change->before, -1);
		self->tracked[change->old_node].new_node = change->new_node;
		if (!is_wired_alike(change->before, walk->files[change->old_node]))
			gb_node_set_add(&self->rewired, change->old_node);
	}
	for (size_t i = 0; i < walk->change_count; i++) {
		const gb_file_change *change = &walk->changes[i];

		if (change->after == NULL)
			continue;
		if (change->old_node != change->new_node)
			self->tracked[change->new_node].selected = self->arrivals.items[--self->arrivals.count];
		count_file(self, change->new_node, change->after, 1);
		self->tracked[change->new_node].old_node = change->old_node;
		if (change->old_node != change->new_node)
			gb_node_set_add(&self->rewired, change->new_node);
	}
}

static void settle(gb_tracker *self, uint32_t node)
{
	if (node == GB_NONE)
		return;
	self->old_files[node] = self->walk.files[node];
	self->tracked[node].new_node = self->tracked[node].old_node = node;
}

static void leave_step(gb_tracker *self)
{
	for (size_t i = 0; i < self->walk.change_count; i++) {
		settle(self, self->walk.changes[i].old_node);
		settle(self, self->walk.changes[i].new_node);
	}
	gb_node_set_clear(&self->rewired);
	gb_node_set_clear(&self->shifted);
	gb_node_set_clear(&self->doubted);
	gb_node_set_clear(&self->tangled);
}

static int update_totals(gb_tracker *self)
{
	note_changes(self);
	GB_TRY(carry_over_renames(self));
	if (self->rewired.count > MANY_FILES && self->rewired.count > self->walk.file_count / 8)
		return measure_afresh(self);
	if (self->has_skips)
		follow_skipping_units(self);
	for (uint32_t i = 0; i < self->rewired.count; i++)
		follow_rewiring(self, self->rewired.nodes.items[i]);
	GB_TRY(count_sources(self));
	return find_cycles_again(self);
}

int gb_tracker_next(gb_tracker *tracker)
{
	int stepped;

	leave_step(tracker);
	stepped = gb_forward_walk_next(&tracker->walk);
	if (stepped > 0)
		GB_TRY(update_totals(tracker));
	return stepped;
}

/* Goes back through the steps, so that a file is selected under its earlier names too. */
static int select_files(gb_tracker *self, const gb_pathspec *paths)
{
	const gb_timeline *timeline = self->walk.timeline;
	gb_tracked_file *tracked = self->tracked;

	for (uint32_t node = 0; node < self->walk.node_count; node++)
		tracked[node].selected = gb_pathspec_matches(paths, gb_timeline_name(timeline, node));
	for (size_t step = self->walk.commits.count; step-- > 0;) {
		size_t count;
		const gb_file_change *changes =
		    gb_timeline_changes(&count, timeline, self->walk.commits.items[step]);
		size_t arrival = self->arrivals.count;

		for (size_t i = count; i-- > 0;) {
			const uint32_t node = changes[i].new_node;

			if (node == GB_NONE || node == changes[i].old_node)
				continue;
			GB_TRY(GB_PUSH(&self->arrivals, tracked[node].selected));
			tracked[node].selected = gb_pathspec_matches(paths, gb_timeline_name(timeline, node));
		}
		for (size_t i = count; i-- > 0;) {
			if (changes[i].new_node != GB_NONE && changes[i].new_node != changes[i].old_node &&
			    self->arrivals.items[arrival++] && changes[i].old_node != GB_NONE)
				tracked[changes[i].old_node].selected = true;
		}
	}
	return GB_OK;
}

int gb_tracker_start(gb_tracker *out, gb_timeline *timeline, gb_range range,
                     const gb_pathspec *paths, gb_error *err)
{
	gb_node_set *sets[] = {&out->rewired, &out->shifted, &out->doubted, &out->tangled,
	                       &out->before,  &out->after,   &out->other};
	uint32_t count;

	*out = (gb_tracker){0};
	GB_TRY(gb_forward_walk_start(&out->walk, timeline, range, err));
	count = out->walk.node_count;
	for (size_t i = 0; i < GB_COUNT_OF(sets); i++)
		GB_TRY(gb_node_set_reserve(sets[i], timeline));
	GB_TRY(GB_ALLOCATED(out->old_files = gb_calloc(count, sizeof *out->old_files)));
	GB_TRY(GB_ALLOCATED(out->tracked = gb_calloc(count, sizeof *out->tracked)));
	GB_TRY(GB_ALLOCATED(out->masks = gb_calloc(count, sizeof *out->masks)));
	GB_TRY(select_files(out, paths));
	for (uint32_t node = 0; node < count; node++) {
		settle(out, node);
		count_file(out, node, out->walk.files[node], 1);
	}
	return measure_afresh(out);
}

void gb_tracker_release(gb_tracker *tracker)
{
	gb_forward_walk_release(&tracker->walk);
	free((void *)tracker->old_files);
	free(tracker->tracked);
	free(tracker->masks);
	GB_RELEASE(&tracker->arrivals);
	gb_node_set_release(&tracker->rewired);
	gb_node_set_release(&tracker->shifted);
	gb_node_set_release(&tracker->doubted);
	gb_node_set_release(&tracker->tangled);
	gb_node_set_release(&tracker->before);
	gb_node_set_release(&tracker->after);
	gb_node_set_release(&tracker->other);
}
