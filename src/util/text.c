#include "util/text.h"

#include "util/array.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

bool gb_span_starts_with(const char *at, const char *end, const char *prefix)
{
	/* Most calls fail at the first bytes, before the library would have measured the prefix. */
	while (*prefix != '\0' && at < end && *at == *prefix) {
		at++;
		prefix++;
	}
	return *prefix == '\0';
}

bool gb_ends_with(const char *text, const char *suffix)
{
	const size_t size = strlen(text);
	const size_t suffix_size = strlen(suffix);

	return size >= suffix_size && memcmp(text + size - suffix_size, suffix, suffix_size) == 0;
}

/* A table, since a branch on the digits of a hash is mispredicted half of the time. */
int gb_hex_value(char digit)
{
	static const uint8_t successors[UINT8_MAX + 1] = {
	    ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
	    12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};

	return successors[(uint8_t)digit] - 1;
}

bool gb_parse_count(uint64_t *out, const char *text)
{
	char *end;

	if (*text < '0' || *text > '9')
		return false;
	errno = 0;
	*out = strtoull(text, &end, 10);
	return errno == 0 && *end == '\0';
}

const char *gb_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

bool gb_looks_binary(const char *bytes, size_t size)
{
	return size > 0 && memchr(bytes, '\0', GB_MIN(size, 8000)) != NULL;
}

size_t gb_utf8_next(uint32_t *character, const char *bytes, size_t size)
{
	utf8proc_int32_t decoded = (uint8_t)bytes[0];
	const utf8proc_ssize_t length =
	    decoded < 0x80 ? 1
	                   : utf8proc_iterate((const uint8_t *)bytes, (utf8proc_ssize_t)size, &decoded);

	*character = length > 0 ? (uint32_t)decoded : GB_INVALID_UTF8;
	return length > 0 ? (size_t)length : 1;
}

void gb_utf8_repair(gb_buf *out, const char *bytes, size_t size)
{
	size_t copied = 0;

	for (size_t at = 0; at < size;) {
		uint32_t character;

		at += gb_utf8_next(&character, bytes + at, size - at);
		if (character == GB_INVALID_UTF8) {
			gb_buf_add(out, bytes + copied, at - 1 - copied);
			gb_buf_puts(out, GB_REPLACEMENT_CHARACTER);
			copied = at;
		}
	}
	if (copied < size)
		gb_buf_add(out, bytes + copied, size - copied);
}

static size_t code_unit_size(const char *encoding)
{
	return gb_starts_with(encoding, "UTF-32") ? 4 : gb_starts_with(encoding, "UTF-16") ? 2 : 1;
}

/* What cannot be converted is skipped and becomes U+FFFD in UTF-8. */
static bool convert(gb_buf *out, const char *to, const char *bytes, size_t size, const char *from)
{
	iconv_t converter = iconv_open(to, from);
	char *input = (char *)bytes;

	if ((intptr_t)converter == -1)
		return false;
	while (size > 0) {
		char chunk[4096];
		char *end = chunk;
		size_t room = sizeof chunk;
		const bool stuck =
		    iconv(converter, &input, &size, &end, &room) == (size_t)-1 && errno != E2BIG;

		gb_buf_add(out, chunk, sizeof chunk - room);
		if (stuck) {
			const size_t skipped = GB_MIN(size, code_unit_size(from));

			if (code_unit_size(to) == 1)
				gb_buf_puts(out, GB_REPLACEMENT_CHARACTER);
			input += skipped;
			size -= skipped;
		}
	}
	iconv_close(converter);
	return true;
}

bool gb_utf8_convert(gb_buf *out, const char *bytes, size_t size, const char *encoding)
{
	return convert(out, "UTF-8", bytes, size, encoding);
}

typedef struct byte_order_mark {
	const char *bytes;
	size_t size;
	const char *encoding; /* NULL for UTF-8 */
} byte_order_mark;

static byte_order_mark mark_of(const char *bytes, size_t size)
{
	/* UTF-32LE comes first because its mark begins with UTF-16LE's. */
	static const byte_order_mark marks[] = {{"\xEF\xBB\xBF", 3, NULL},
	                                        {"\xFF\xFE\0\0", 4, "UTF-32LE"},
	                                        {"\0\0\xFE\xFF", 4, "UTF-32BE"},
	                                        {"\xFF\xFE", 2, "UTF-16LE"},
	                                        {"\xFE\xFF", 2, "UTF-16BE"}};

	for (size_t i = 0; i < GB_COUNT_OF(marks); i++)
		if (size >= marks[i].size && memcmp(bytes, marks[i].bytes, marks[i].size) == 0)
			return marks[i];
	return (byte_order_mark){0};
}

int gb_text_decode(const char **bytes, size_t *size, gb_buf *storage)
{
	const byte_order_mark mark = mark_of(*bytes, *size);

	if (mark.size == 0)
		return GB_OK;
	*bytes += mark.size;
	*size -= mark.size;
	if (mark.encoding == NULL)
		return GB_OK;
	gb_buf_truncate(storage, 0);
	if (!gb_utf8_convert(storage, *bytes, *size, mark.encoding) || storage->failed)
		return GB_ENOMEM;
	*bytes = gb_buf_text(storage);
	*size = storage->size;
	return GB_OK;
}

void gb_text_encode_like(gb_buf *out, const char *text, size_t size, const char *original,
                         size_t original_size)
{
	const byte_order_mark mark = mark_of(original, original_size);

	gb_buf_add(out, mark.bytes, mark.size);
	if (mark.encoding == NULL)
		gb_buf_add(out, text, size);
	else if (!convert(out, mark.encoding, text, size, "UTF-8"))
		out->failed = true;
}

/* A bad byte or a control character is shown as something, so it takes a column. */
static size_t width_of(const char *text, size_t size)
{
	size_t width = 0;

	for (size_t at = 0; at < size;) {
		uint32_t character;

		at += gb_utf8_next(&character, text + at, size - at);
		width += character < 0xA0 || character == GB_INVALID_UTF8
		             ? 1
		             : (size_t)utf8proc_charwidth((utf8proc_int32_t)character);
	}
	return width;
}

size_t gb_text_width(const char *text)
{
	return width_of(text, strlen(text));
}

/* A colour code runs from ESC to `m`. */
static size_t width_without_colors(const char *word, size_t size)
{
	const char *end = word + size;
	const char *code;
	size_t width = 0;

	while ((code = memchr(word, '\033', (size_t)(end - word))) != NULL) {
		const char *last = memchr(code, 'm', (size_t)(end - code));

		width += width_of(word, (size_t)(code - word));
		word = last != NULL ? last + 1 : end;
	}
	return width + width_of(word, (size_t)(end - word));
}

void gb_put_wrapped(gb_buf *out, size_t width, const char *text, size_t indent)
{
	size_t column = indent;

	while (*text != '\0') {
		const size_t size = strcspn(text, " \n");
		const size_t visible = width_without_colors(text, size);

		if (column > indent && column + 1 + visible > width) {
			gb_buf_putc(out, '\n');
			gb_buf_repeat(out, ' ', indent);
			column = indent;
		} else if (column > indent) {
			gb_buf_putc(out, ' ');
			column++;
		}
		gb_buf_add(out, text, size);
		column += visible;
		if (text[size] == '\n') {
			gb_buf_putc(out, '\n');
			column = indent;
		}
		text += size + (text[size] != '\0');
	}
	gb_buf_putc(out, '\n');
}
