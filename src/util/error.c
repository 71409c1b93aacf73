#include "util/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_cause(gb_error *err, const char *cause)
{
	const size_t used = strlen(err->message);
	const size_t room = sizeof err->message - used;

	if (room > 3)
		snprintf(err->message + used, room, ": %.*s", (int)(room - 3), cause);
}

void gb_error_format(gb_error *err, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(err->message, sizeof err->message, format, arguments);
	va_end(arguments);
}

void gb_error_format_errno(gb_error *err, const char *format, ...)
{
	const char *cause = strerror(errno);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(err->message, sizeof err->message, format, arguments);
	va_end(arguments);
	append_cause(err, cause);
}

void gb_error_prefix(gb_error *err, const char *format, ...)
{
	const gb_error cause = *err;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(err->message, sizeof err->message, format, arguments);
	va_end(arguments);
	append_cause(err, cause.message);
}

const char *gb_error_text(const gb_error *err, int code)
{
	return code == GB_ENOMEM ? "out of memory" : err->message;
}
