/* Running another program, without a shell, and collecting what it prints. */
#ifndef GB_UTIL_PROCESS_H
#define GB_UTIL_PROCESS_H

#include "util/buf.h"

/* Start one at {0}. */
typedef struct gb_process {
	/*
	 * Ends with NULL. A first one without a slash is looked up in the absolute folders of our own
	 * PATH, so that no file of the current folder runs by accident.
	 */
	const char *const *arguments;
	/* NULL, or changes that end with NULL: NAME=VALUE sets a variable and NAME removes it. */
	const char *const *environment;
	const char *input; /* offered until the program closes both of its outputs */
	size_t input_size;

	gb_buf output;
	gb_buf errors;
	int status; /* the exit status, or 128 + N after signal N */
} gb_process;

/*
 * Waits for the program's end, and replaces earlier results. GB_ENOTFOUND if there is no such
 * program; a status other than 0 is no error. Any thread may call it.
 */
int gb_process_run(gb_process *process, gb_error *err);
void gb_process_release(gb_process *process);

#endif
