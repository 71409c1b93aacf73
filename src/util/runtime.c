#include "util/runtime.h"

#include "util/array.h"
#include "util/buf.h"
#include "util/portable.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

void gb_warn(const gb_runtime *runtime, const char *format, ...)
{
	gb_buf message = {0};
	va_list arguments;

	if (runtime->warn == NULL)
		return;
	va_start(arguments, format);
	gb_buf_vprintf(&message, format, arguments);
	va_end(arguments);
	runtime->warn(runtime->listener, message.failed ? format : gb_buf_text(&message));
	gb_buf_release(&message);
}

void gb_progress(const gb_runtime *runtime, const char *activity, size_t done, size_t total)
{
	if (runtime->progress != NULL)
		runtime->progress(runtime->listener, activity, done, total);
}

typedef struct shared_loop {
	size_t count;
	size_t batch;
	gb_parallel_body body;
	void *context;
	atomic_size_t next;
	atomic_bool failed;
} shared_loop;

typedef struct worker {
	shared_loop *loop;
	pthread_t thread;
	unsigned number;
	int rc;
	size_t failed_index;
	gb_error err;
} worker;

/* Batches are taken in order and finished once taken, so the lowest failure is always reached. */
static void *work(void *argument)
{
	worker *self = argument;
	shared_loop *loop = self->loop;

	while (!atomic_load(&loop->failed)) {
		const size_t start = atomic_fetch_add(&loop->next, loop->batch);

		if (start >= loop->count)
			break;
		for (size_t i = start; i < GB_MIN(start + loop->batch, loop->count); i++) {
			self->rc = loop->body(loop->context, i, self->number, &self->err);
			if (self->rc < 0) {
				self->failed_index = i;
				atomic_store(&loop->failed, true);
				return NULL;
			}
		}
	}
	return NULL;
}

int gb_parallel_for(size_t count, size_t batch, unsigned jobs, gb_parallel_body body, void *context,
                    gb_error *err)
{
	shared_loop loop = {
	    .count = count, .batch = GB_MAX(batch, 1), .body = body, .context = context};
	const size_t wanted = GB_MAX(GB_MIN(jobs, (count + loop.batch - 1) / loop.batch), 1);
	worker *workers = calloc(wanted, sizeof *workers);
	const worker *first_failed = NULL;
	unsigned started = 1;
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(workers));
	for (unsigned i = 0; i < wanted; i++) {
		workers[i].loop = &loop;
		workers[i].number = i;
	}
	/* A thread that cannot start only leaves more for the others. */
	while (started < wanted &&
	       pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
		started++;
	work(&workers[0]);
	for (unsigned i = 0; i < started; i++) {
		if (i > 0)
			pthread_join(workers[i].thread, NULL);
		if (workers[i].rc < 0 &&
		    (first_failed == NULL || workers[i].failed_index < first_failed->failed_index))
			first_failed = &workers[i];
	}
	if (first_failed != NULL) {
		rc = first_failed->rc;
		*err = first_failed->err;
	}
	free(workers);
	return rc;
}

unsigned gb_available_cores(void)
{
	long cores = sysconf(_SC_NPROCESSORS_ONLN);
#if defined(GB_HAVE_SCHED_GETAFFINITY) && defined(CPU_COUNT)
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		cores = CPU_COUNT(&allowed);
#endif
	return (unsigned)GB_MIN(GB_MAX(cores, 1), GB_MAX_JOBS);
}
