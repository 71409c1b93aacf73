#include "util/runtime.h"

#include "util/buf.h"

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
