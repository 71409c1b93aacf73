#include "git/queue.h"

static bool goes_before(gb_queued_commit a, gb_queued_commit b)
{
	return a.commit->time != b.commit->time ? a.commit->time > b.commit->time
	                                        : a.arrival < b.arrival;
}

int gb_commit_queue_push(gb_commit_queue *queue, gb_commit *commit)
{
	const gb_queued_commit added = {commit, queue->arrivals++};
	size_t at = queue->heap.count;

	GB_TRY(GB_PUSH(&queue->heap, added));
	for (; at > 0 && goes_before(added, queue->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		queue->heap.items[at] = queue->heap.items[(at - 1) / 2];
	queue->heap.items[at] = added;
	return GB_OK;
}

gb_commit *gb_commit_queue_pop(gb_commit_queue *queue)
{
	gb_queued_commit *items = queue->heap.items;
	gb_queued_commit last;
	gb_commit *first;
	size_t at = 0;

	if (queue->heap.count == 0)
		return NULL;
	first = items[0].commit;
	last = items[--queue->heap.count];
	for (size_t child = 1; child < queue->heap.count; child = 2 * at + 1) {
		child += child + 1 < queue->heap.count && goes_before(items[child + 1], items[child]);
		if (!goes_before(items[child], last))
			break;
		items[at] = items[child];
		at = child;
	}
	items[at] = last;
	return first;
}

void gb_commit_queue_release(gb_commit_queue *queue)
{
	GB_RELEASE(&queue->heap);
}
