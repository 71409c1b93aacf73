/*
 * Bringing the sources of the doubted files up to date, in the cheaper of two ways. If few units
 * reach the shifted headers, each unit's two reaches are subtracted and added. Otherwise the units
 * are counted anew for 64 files at a time: each file gets one bit, and the bits flow up to the
 * dependants.
 */
#include "commands/drift/tracker.h"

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

void gb_tracker_set_sources(gb_tracker *tracker, uint32_t node, uint32_t sources)
{
	gb_tracked_file *file = &tracker->tracked[node];

	tracker->totals.bytes += (uint64_t)file->size * sources - (uint64_t)file->size * file->sources;
	tracker->inclusions += (uint64_t)sources - file->sources;
	file->sources = sources;
}

static void shift_sources(gb_tracker *tracker, const gb_node_set *set, int by)
{
	for (uint32_t i = 0; i < set->count; i++)
		gb_tracker_set_sources(tracker, set->nodes.items[i],
		                       tracker->tracked[set->nodes.items[i]].sources + (uint32_t)by);
}

void gb_tracker_follow_reach(gb_tracker *tracker, uint32_t node)
{
	gb_node_set_reach(&tracker->before, tracker->old_files, node);
	gb_node_set_reach(&tracker->after, tracker->replay.files, node);
	if (gb_version_is_unit(tracker->old_files[node]))
		shift_sources(tracker, &tracker->before, -1);
	if (gb_version_is_unit(tracker->replay.files[node]))
		shift_sources(tracker, &tracker->after, 1);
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
		const gb_ids *dependants = &self->tracker->replay.dependants[top->node];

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
		const gb_ids *dependants = &self->tracker->replay.dependants[node];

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
		uint64_t bits = gb_version_is_unit(tracker->replay.files[node]) ? tracker->masks[node] : 0;

		for (; bits != 0; bits &= bits - 1)
			sources[__builtin_ctzll(bits)]++;
		tracker->masks[node] = 0;
	}
	for (uint32_t bit = 0; bit < count; bit++)
		gb_tracker_set_sources(tracker, nodes[bit], sources[bit]);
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
	return gb_version_is_unit(tracker->replay.files[node]) && !tracker->rewired.has.items[node];
}

/* Adds all that reach the shifted headers, and returns how many are steady units. */
static uint64_t spread_shift(gb_tracker *tracker)
{
	gb_node_set *shifted = &tracker->shifted;
	uint64_t units = 0;

	for (uint32_t i = 0; i < shifted->count; i++) {
		const gb_ids *dependants = &tracker->replay.dependants[shifted->nodes.items[i]];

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

int gb_tracker_count_sources(gb_tracker *tracker)
{
	const uint64_t units = spread_shift(tracker);
	const uint64_t usual_reach = tracker->inclusions / GB_MAX(tracker->all_units, (uint64_t)1);

	if (2 * units * (usual_reach + tracker->doubted.count) > cost_of_bits(tracker))
		return count_by_bits(tracker);
	for (uint32_t i = 0; i < tracker->shifted.count; i++) {
		if (is_steady_unit(tracker, tracker->shifted.nodes.items[i]))
			gb_tracker_follow_reach(tracker, tracker->shifted.nodes.items[i]);
	}
	return GB_OK;
}
