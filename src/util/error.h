/*
 * A function that can fail returns GB_OK or a negative code and describes the failure in its last
 * parameter, `err`. One that can only run out of memory takes no `err`: GB_ENOMEM needs no message.
 * A message starts in lower case, says what failed first and has no full stop.
 */
#ifndef GB_UTIL_ERROR_H
#define GB_UTIL_ERROR_H

#include "graphblame/error.h"

#define GB_PRINTF(format_index, first_argument)                                                    \
	__attribute__((format(printf, format_index, first_argument)))

/* Returns from the caller if `call` fails. */
#define GB_TRY(call)                                                                               \
	do {                                                                                           \
		const int tried_ = (call);                                                                 \
		if (tried_ < 0)                                                                            \
			return tried_;                                                                         \
	} while (0)

/* The same for a function with resources: sets its `rc` and goes to its `done` label. */
#define GB_STEP(call)                                                                              \
	do {                                                                                           \
		rc = (call);                                                                               \
		if (rc < 0)                                                                                \
			goto done;                                                                             \
	} while (0)

/* Turns an allocation into a code: GB_TRY(GB_ALLOCATED(copy = strdup(name))). */
#define GB_ALLOCATED(pointer) ((pointer) != NULL ? GB_OK : GB_ENOMEM)

/* Sets the message and yields `code`. A macro, so that static analysis sees the code. */
#define GB_FAIL(err, code, ...) (gb_error_format((err), __VA_ARGS__), (code))

/* Fails with GB_EIO, adding errno's text to the message. */
#define GB_FAIL_ERRNO(err, ...) (gb_error_format_errno((err), __VA_ARGS__), GB_EIO)

void gb_error_format(gb_error *err, const char *format, ...) GB_PRINTF(2, 3);
void gb_error_format_errno(gb_error *err, const char *format, ...) GB_PRINTF(2, 3);

/* Puts "context: " before the present message. */
void gb_error_prefix(gb_error *err, const char *format, ...) GB_PRINTF(2, 3);

/* The message to show for a failure with `code`. */
const char *gb_error_text(const gb_error *err, int code);

#endif
