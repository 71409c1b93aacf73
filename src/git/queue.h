/* Loaded commits, newest first and otherwise in order of arrival. Start one at {0}. */
#ifndef GB_GIT_QUEUE_H
#define GB_GIT_QUEUE_H

#include "git/commit.h"

typedef struct gb_queued_commit {
	gb_commit *commit;
	uint64_t arrival;
} gb_queued_commit;

typedef struct gb_commit_queue {
	GB_ARRAY(gb_queued_commit) heap;
	uint64_t arrivals;
} gb_commit_queue;

int gb_commit_queue_push(gb_commit_queue *queue, gb_commit *commit);
/* NULL when empty. */
gb_commit *gb_commit_queue_pop(gb_commit_queue *queue);
void gb_commit_queue_release(gb_commit_queue *queue);

#endif
