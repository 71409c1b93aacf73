/* One process that turns DOT text into images, and the socket to it. {0} is a stopped worker. */
#ifndef GB_DRAW_WORKER_H
#define GB_DRAW_WORKER_H

#include "draw/render.h"

#include <sys/types.h>

typedef struct gb_worker {
	pid_t pid; /* 0 while stopped */
	int socket;
	gb_buf reply; /* what has arrived so far */
} gb_worker;

/* `others` are the running workers, whose sockets the new process must not hold open. */
int gb_worker_start(gb_worker *worker, const gb_worker *others, size_t other_count, gb_error *err);
/* False if the worker is gone. */
bool gb_worker_send(gb_worker *worker, const gb_buf *dot, unsigned formats);

typedef struct gb_worker_image {
	const char *bytes;
	size_t size;
} gb_worker_image;

/*
 * Reads what has arrived. Returns 0 while more is due, and 1 with images that last until the next
 * send. On GB_EDRAW, or GB_EIO if it was killed, the worker has stopped and `err` says why.
 */
int gb_worker_receive(gb_worker_image images[GB_IMAGE_FORMAT_COUNT], gb_worker *worker,
                      gb_error *err);

/* Ends the process and returns its wait status. */
int gb_worker_stop(gb_worker *worker);

#endif
