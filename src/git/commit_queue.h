/* Loaded commits, the newest first; equal times go by id. Start one at {0}, end with GB_RELEASE. */
#ifndef GB_GIT_COMMIT_QUEUE_H
#define GB_GIT_COMMIT_QUEUE_H

#include "git/commit.h"

typedef gb_commits gb_commit_queue;

int gb_commit_queue_push(gb_commit_queue *queue, gb_commit *commit);
/* NULL when the queue is empty. */
gb_commit *gb_commit_queue_pop(gb_commit_queue *queue);

#endif
