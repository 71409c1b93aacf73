/*
 * A growing byte string. Start one at {0}. `data` is NULL or NUL-terminated at `size`.
 * Running out of memory sets `failed` and makes later writes do nothing, so a writer appends
 * freely and asks gb_buf_status() once.
 */
#ifndef GB_UTIL_BUF_H
#define GB_UTIL_BUF_H

#include "util/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct gb_buf {
	char *data;
	size_t size;
	size_t capacity;
	bool failed;
} gb_buf;

void gb_buf_add(gb_buf *buf, const void *bytes, size_t size);
void gb_buf_puts(gb_buf *buf, const char *text);
void gb_buf_putc(gb_buf *buf, char byte);
void gb_buf_repeat(gb_buf *buf, char byte, size_t count);
void gb_buf_printf(gb_buf *buf, const char *format, ...) GB_PRINTF(2, 3);
void gb_buf_vprintf(gb_buf *buf, const char *format, va_list arguments) GB_PRINTF(2, 0);

/* Makes room for `extra` more bytes and a NUL; false on failure. */
bool gb_buf_reserve(gb_buf *buf, size_t extra);
void gb_buf_truncate(gb_buf *buf, size_t size);
/* Never NULL. */
const char *gb_buf_text(const gb_buf *buf);
int gb_buf_status(const gb_buf *buf);
void gb_buf_release(gb_buf *buf);

#endif
