/* What the caller lends to library code: threads, and somewhere to send warnings and progress. */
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

#endif
