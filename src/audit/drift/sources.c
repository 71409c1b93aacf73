/*
 * Counting the translation units that reach some files, 64 files at a time: each gets one bit, and
 * the bits flow up to the dependants.
 */
#include "audit/drift/tracker.h"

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
	file->sources = sources;
}

static int enter(counter *self, uint32_t node)
{
	if (self->tracker->other.has[node])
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
	bool *queued = self->tracker->other.has;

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
		const gb_version *file = tracker->replay.files[node];
		uint64_t bits =
		    file != NULL && (file->flags & GB_NODE_UNIT) != 0 ? tracker->masks[node] : 0;

		for (; bits != 0; bits &= bits - 1)
			sources[__builtin_ctzll(bits)]++;
		tracker->masks[node] = 0;
	}
	for (uint32_t bit = 0; bit < count; bit++)
		gb_tracker_set_sources(tracker, nodes[bit], sources[bit]);
	return GB_OK;
}

int gb_tracker_count_sources(gb_tracker *tracker)
{
	const gb_node_set *doubted = &tracker->doubted;
	counter self = {.tracker = tracker};
	int rc = GB_OK;

	for (uint32_t first = 0; first < doubted->count; first += BATCH)
		GB_STEP(count_batch(&self, doubted->nodes + first,
		                    GB_MIN(doubted->count - first, (uint32_t)BATCH)));
done:
	GB_RELEASE(&self.path);
	GB_RELEASE(&self.finished);
	GB_RELEASE(&self.queue);
	return rc;
}
