/* Threads for library code, and where it sends its warnings and progress. */
#ifndef GB_UTIL_RUNTIME_H
#define GB_UTIL_RUNTIME_H

#include "util/error.h"

#include <stddef.h>

typedef struct gb_runtime {
	unsigned jobs;                                     /* 1 to GB_MAX_JOBS */
	void (*warn)(void *listener, const char *message); /* or NULL */
	void (*progress)(void *listener, const char *activity, size_t done, size_t total); /* or NULL */
	void *listener;
} gb_runtime;

/* Call both from worker 0 only; warn outside parallel loops, so that the order is fixed. */
void gb_warn(const gb_runtime *runtime, const char *format, ...) GB_PRINTF(2, 3);
/* Cheap enough for every item. `total` is 0 when unknown. */
void gb_progress(const gb_runtime *runtime, const char *activity, size_t done, size_t total);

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
