#include "util/interrupt.h"

#include "util/array.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const int signals[] = {SIGHUP, SIGINT, SIGTERM};

static struct {
	void (*tidy)(void *context);
	void *context;
	pthread_t thread;
	int alarm[2]; /* a pipe; any byte wakes the thread */
	atomic_int caught;
	atomic_bool started;
	bool handled[GB_COUNT_OF(signals)];
	bool active;
	bool watching;
} guard;

static void wake(void)
{
	const int cause = errno;

	while (write(guard.alarm[1], "", 1) < 0 && errno == EINTR)
		continue;
	errno = cause;
}

static void catch_signal(int number)
{
	if (atomic_exchange(&guard.caught, number) == 0)
		wake();
}

static void stop_handling(void)
{
	for (size_t i = 0; i < GB_COUNT_OF(signals); i++)
		if (guard.handled[i])
			signal(signals[i], SIG_DFL);
	if (guard.caught != 0)
		raise(guard.caught);
}

static void *watch(void *unused)
{
	char byte;

	guard.started = true;
	while (read(guard.alarm[0], &byte, 1) < 0 && errno == EINTR)
		continue;
	if (guard.caught != 0) {
		guard.tidy(guard.context);
		stop_handling();
	}
	return unused;
}

static void close_alarm(void)
{
	close(guard.alarm[0]);
	close(guard.alarm[1]);
}

void gb_interrupt_guard(void (*tidy)(void *context), void *context)
{
	const struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
	struct sigaction before;

	if (guard.active || pipe(guard.alarm) != 0)
		return;
	guard.tidy = tidy;
	guard.context = context;
	guard.started = false;
	for (size_t i = 0; i < GB_COUNT_OF(signals); i++)
		guard.handled[i] =
		    sigaction(signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL;
	guard.active = guard.watching = pthread_create(&guard.thread, NULL, watch, NULL) == 0;
	if (!guard.active)
		close_alarm();
	/* A starting thread may hold the allocator's lock, which would stay locked in a forked child.
	 */
	while (guard.active && !guard.started)
		sched_yield();
	for (size_t i = 0; guard.active && i < GB_COUNT_OF(signals); i++)
		if (guard.handled[i])
			sigaction(signals[i], &action, NULL);
}

void gb_interrupt_defer(void)
{
	if (!guard.watching)
		return;
	wake();
	pthread_join(guard.thread, NULL);
	guard.watching = false;
}

void gb_interrupt_end(void)
{
	if (!guard.active)
		return;
	gb_interrupt_defer();
	stop_handling();
	close_alarm();
	guard.active = false;
}
