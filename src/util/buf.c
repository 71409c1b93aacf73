#include "util/buf.h"

#include "util/array.h"

#include <stdio.h>
#include <string.h>

bool gb_buf_reserve(gb_buf *buf, size_t extra)
{
	if (buf->failed || extra < buf->capacity - buf->size)
		return !buf->failed;
	buf->failed =
	    extra >= SIZE_MAX / 2 - buf->size ||
	    gb_array_grow(&buf->data, &buf->capacity, GB_MAX(buf->size + extra + 1, 64), 1) < 0;
	if (!buf->failed)
		buf->data[buf->size] = '\0';
	return !buf->failed;
}

void gb_buf_add(gb_buf *buf, const void *bytes, size_t size)
{
	if (size == 0 || !gb_buf_reserve(buf, size))
		return;
	memcpy(buf->data + buf->size, bytes, size);
	buf->size += size;
	buf->data[buf->size] = '\0';
}

void gb_buf_puts(gb_buf *buf, const char *text)
{
	gb_buf_add(buf, text, strlen(text));
}

void gb_buf_putc(gb_buf *buf, char byte)
{
	gb_buf_add(buf, &byte, 1);
}

void gb_buf_repeat(gb_buf *buf, char byte, size_t count)
{
	if (count == 0 || !gb_buf_reserve(buf, count))
		return;
	memset(buf->data + buf->size, byte, count);
	buf->size += count;
	buf->data[buf->size] = '\0';
}

void gb_buf_vprintf(gb_buf *buf, const char *format, va_list arguments)
{
	va_list again;
	int length;

	if (!gb_buf_reserve(buf, 63))
		return;
	va_copy(again, arguments);
	length = vsnprintf(buf->data + buf->size, buf->capacity - buf->size, format, arguments);
	if (length < 0)
		buf->failed = true;
	else if ((size_t)length >= buf->capacity - buf->size && gb_buf_reserve(buf, (size_t)length))
		vsnprintf(buf->data + buf->size, buf->capacity - buf->size, format, again);
	va_end(again);
	if (!buf->failed)
		buf->size += (size_t)length;
	buf->data[buf->size] = '\0';
}

void gb_buf_printf(gb_buf *buf, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(buf, format, arguments);
	va_end(arguments);
}

void gb_buf_truncate(gb_buf *buf, size_t size)
{
	if (size >= buf->size)
		return;
	buf->size = size;
	buf->data[size] = '\0';
}

const char *gb_buf_text(const gb_buf *buf)
{
	return buf->data != NULL ? buf->data : "";
}

int gb_buf_status(const gb_buf *buf)
{
	return buf->failed ? GB_ENOMEM : GB_OK;
}

void gb_buf_release(gb_buf *buf)
{
	free(buf->data);
	*buf = (gb_buf){0};
}
