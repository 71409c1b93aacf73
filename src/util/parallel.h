/* The parallel loop. */
#ifndef GB_UTIL_PARALLEL_H
#define GB_UTIL_PARALLEL_H

#include "util/error.h"

#include <stddef.h>

enum {
	GB_MAX_JOBS = 64
};

/* `worker` is below `jobs` and belongs to one thread at a time; 0 is the calling thread. */
typedef int (*gb_parallel_body)(void *context, size_t index, unsigned worker, gb_error *err);

/*
 * Runs `body` for every index below `count`. A thread takes `batch` neighbouring indexes at a time.
 * The failure returned is that of the lowest index, so it is the same for any `jobs`.
 */
int gb_parallel_for(size_t count, size_t batch, unsigned jobs, gb_parallel_body body, void *context,
                    gb_error *err);

/* How many cores this process may use, up to GB_MAX_JOBS. */
unsigned gb_available_cores(void);

#endif
