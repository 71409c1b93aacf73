#include "git/commit_queue.h"

static bool comes_first(const gb_commit *a, const gb_commit *b)
{
	return a->time != b->time ? a->time > b->time : memcmp(&a->id, &b->id, sizeof a->id) < 0;
}

int gb_commit_queue_push(gb_commit_queue *queue, gb_commit *commit)
{
	size_t at = queue->count;

	GB_TRY(GB_PUSH(queue, commit));
	for (; at > 0 && comes_first(commit, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
		queue->items[at] = queue->items[(at - 1) / 2];
	queue->items[at] = commit;
	return GB_OK;
}

gb_commit *gb_commit_queue_pop(gb_commit_queue *queue)
{
	gb_commit *first;
	gb_commit *last;
	size_t at = 0;

	if (queue->count == 0)
		return NULL;
	first = queue->items[0];
	last = queue->items[--queue->count];
	for (size_t child = 1; child < queue->count; child = 2 * at + 1) {
		if (child + 1 < queue->count && comes_first(queue->items[child + 1], queue->items[child]))
			child++;
		if (!comes_first(queue->items[child], last))
			break;
		queue->items[at] = queue->items[child];
		at = child;
	}
	queue->items[at] = last;
	return first;
}
