#include "cli/terminal.h"

#include "output/runner.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/runtime.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.7
#define PROGRESS_INTERVAL 0.1
enum {
	SHELL_FOUND_NO_COMMAND = 127,
	LINE_SIZE = 128
};

static double now(void)
{
	struct timespec moment = {0};

	clock_gettime(CLOCK_MONOTONIC, &moment);
	return (double)moment.tv_sec + (double)moment.tv_nsec / 1e9;
}

static void clear_progress(cli_terminal *terminal)
{
	if (terminal->progress_shown)
		fputs("\r\033[K", stderr);
	terminal->progress_shown = false;
}

void cli_print_message(cli_terminal *terminal, const char *label, const char *message)
{
	gb_buf line = {0};

	gb_buf_printf(&line, "graphblame: %s", label);
	gb_put_terminal(&line, message);
	gb_disarm_runner_commands(&line, "text");
	pthread_mutex_lock(&terminal->lock);
	clear_progress(terminal);
	fprintf(stderr, "%s\n", line.failed ? "graphblame: out of memory" : gb_buf_text(&line));
	pthread_mutex_unlock(&terminal->lock);
	gb_buf_release(&line);
}

static void show_warning(void *terminal, const char *message)
{
	cli_print_message(terminal, "warning: ", message);
}

/* It takes none of the C library's locks, which would stay locked in a child that is forked now. */
static void show_line(cli_terminal *terminal, const char *line)
{
	terminal->progress_shown = true;
	gb_write_all(STDERR_FILENO, line, strlen(line));
}

static void show_progress(void *listener, const char *activity, size_t done, size_t total)
{
	cli_terminal *terminal = listener;
	char line[LINE_SIZE];

	if (now() < terminal->next_progress)
		return;
	terminal->next_progress = now() + PROGRESS_INTERVAL;
	if (total > 0)
		snprintf(line, sizeof line, "\r%s: %zu%% (%zu/%zu)\033[K", activity, done * 100 / total,
		         done, total);
	else
		snprintf(line, sizeof line, "\r%s: %zu\033[K", activity, done);
	pthread_mutex_lock(&terminal->lock);
	terminal->has_counted = true;
	show_line(terminal, line);
	pthread_mutex_unlock(&terminal->lock);
}

/* Shows the time in each second in which the work has had nothing to count. */
static void *show_seconds(void *argument)
{
	cli_terminal *terminal = argument;
	struct timespec next = {0};
	char line[LINE_SIZE];

	clock_gettime(CLOCK_REALTIME, &next);
	pthread_mutex_lock(&terminal->lock);
	terminal->has_clock = true;
	pthread_cond_signal(&terminal->changed);
	for (unsigned seconds = 1; terminal->has_clock; seconds++) {
		next.tv_sec++;
		while (terminal->has_clock &&
		       pthread_cond_timedwait(&terminal->changed, &terminal->lock, &next) == 0)
			continue;
		snprintf(line, sizeof line, "\rworking: %u s\033[K", seconds);
		if (terminal->has_clock && !terminal->has_counted)
			show_line(terminal, line);
		terminal->has_counted = false;
	}
	pthread_mutex_unlock(&terminal->lock);
	return NULL;
}

/* It waits for the thread, since one that is starting may hold the allocator's lock at a fork. */
static void start_clock(cli_terminal *terminal)
{
	pthread_mutex_lock(&terminal->lock);
	if (pthread_create(&terminal->clock, NULL, show_seconds, terminal) == 0) {
		while (!terminal->has_clock)
			pthread_cond_wait(&terminal->changed, &terminal->lock);
	}
	pthread_mutex_unlock(&terminal->lock);
}

void cli_end_progress(cli_terminal *terminal)
{
	if (terminal->has_clock) {
		pthread_mutex_lock(&terminal->lock);
		terminal->has_clock = false;
		pthread_cond_signal(&terminal->changed);
		pthread_mutex_unlock(&terminal->lock);
		pthread_join(terminal->clock, NULL);
	}
	terminal->next_progress = INFINITY;
	clear_progress(terminal);
}

gb_runtime cli_terminal_runtime(cli_terminal *terminal)
{
	const bool is_watched = isatty(STDERR_FILENO);

	*terminal = (cli_terminal){.next_progress = now() + QUIET_SECONDS};
	pthread_mutex_init(&terminal->lock, NULL);
	pthread_cond_init(&terminal->changed, NULL);
	if (is_watched)
		start_clock(terminal);
	return (gb_runtime){.jobs = gb_available_cores(),
	                    .warn = show_warning,
	                    .progress = is_watched ? show_progress : NULL,
	                    .listener = terminal};
}

/* NULL for none. */
static int choose_pager(const char **out, gb_repo *repo, gb_error *err)
{
	*out = getenv("GIT_PAGER");
	if (*out == NULL && repo != NULL)
		GB_TRY(gb_repo_setting(out, repo, "core.pager", err));
	if (*out == NULL)
		*out = getenv("PAGER");
	if (*out == NULL)
		*out = "command -v less >/dev/null && exec less; exec cat";
	if (**out == '\0' || strcmp(*out, "cat") == 0)
		*out = NULL;
	return GB_OK;
}

/* False if the pager did not start. */
static bool page(const char *pager, const gb_buf *result)
{
	FILE *input;
	int status;

	setenv("LESS", "FRX", 0);
	setenv("LV", "-c", 0);
	input = popen(pager, "w");
	if (input == NULL)
		return false;
	/* Ctrl-C now belongs to the pager; leaving before it would garble the terminal. */
	signal(SIGINT, SIG_IGN);
	gb_write_all(fileno(input), result->data, result->size);
	status = pclose(input);
	return !WIFEXITED(status) || WEXITSTATUS(status) != SHELL_FOUND_NO_COMMAND;
}

int cli_print_result(const gb_buf *result, gb_repo *repo, bool use_pager, gb_error *err)
{
	const char *pager = NULL;

	if (use_pager && result->size > 0 && isatty(STDOUT_FILENO))
		GB_TRY(choose_pager(&pager, repo, err));
	if ((pager != NULL && page(pager, result)) ||
	    gb_write_all(STDOUT_FILENO, result->data, result->size))
		return GB_OK;
	if (errno != EPIPE)
		return GB_FAIL_ERRNO(err, "cannot write to standard output");
	err->message[0] = '\0';
	return GB_EIO;
}
