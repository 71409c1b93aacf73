/* Standard output and standard error: results, the pager, warnings and progress. */
#ifndef GB_CLI_TERMINAL_H
#define GB_CLI_TERMINAL_H

#include "git/repo.h"
#include "util/buf.h"

#include <pthread.h>

typedef struct cli_terminal {
	double next_progress; /* seconds on the monotonic clock */
	pthread_t clock;      /* shows the time while the work has nothing to count */
	pthread_cond_t changed;
	pthread_mutex_t lock; /* for standard error and the rest */
	bool has_clock;
	bool has_counted; /* since the clock last looked */
	bool progress_shown;
} cli_terminal;

/* A runtime whose warnings and progress go to standard error. It borrows `terminal`. */
gb_runtime cli_terminal_runtime(cli_terminal *terminal);
/* Call it when the work is over, also after a failure. No progress is shown after it. */
void cli_end_progress(cli_terminal *terminal);
/* Prints "graphblame: " and the two parts as one line. */
void cli_print_message(cli_terminal *terminal, const char *label, const char *message);

/* Prints the result, through git's pager if asked. A closed pipe fails with an empty message. */
int cli_print_result(const gb_buf *result, gb_repo *repo, bool use_pager, gb_error *err);

#endif
