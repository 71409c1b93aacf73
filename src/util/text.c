#include "util/text.h"

#include "util/array.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

bool gb_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gb_span_starts_with(const char *at, const char *end, const char *prefix)
{
	return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

bool gb_ends_with(const char *text, const char *suffix)
{
	const size_t size = strlen(text);
	const size_t suffix_size = strlen(suffix);

	return size >= suffix_size && memcmp(text + size - suffix_size, suffix, suffix_size) == 0;
}

int gb_hex_value(char digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	if (digit >= 'a' && digit <= 'f')
		return digit - 'a' + 10;
	return digit >= 'A' && digit <= 'F' ? digit - 'A' + 10 : -1;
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
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	const uint8_t lead = (uint8_t)bytes[0];
	const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
	uint32_t value = lead & (0x7FU >> length);

	*character = lead < 0x80 ? lead : GB_INVALID_UTF8;
	if (lead < 0xC0 || lead > 0xF4 || length > size)
		return 1;
	for (size_t i = 1; i < length; i++) {
		if (((uint8_t)bytes[i] & 0xC0) != 0x80)
			return 1;
		value = value << 6 | ((uint8_t)bytes[i] & 0x3FU);
	}
	if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
		return 1;
	*character = value;
	return length;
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
