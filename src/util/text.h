/* Small questions about strings, turning bytes into UTF-8, and measuring text for a terminal. */
#ifndef GB_UTIL_TEXT_H
#define GB_UTIL_TEXT_H

#include "util/buf.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GB_REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
#define GB_INVALID_UTF8 UINT32_MAX

static inline bool gb_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The same for the bytes from `at` up to `end`. */
bool gb_span_starts_with(const char *at, const char *end, const char *prefix);
bool gb_ends_with(const char *text, const char *suffix);
/* 0 to 15, or -1. */
int gb_hex_value(char digit);
/* Reads a whole string of decimal digits. */
bool gb_parse_count(uint64_t *out, const char *text);
/* "" for 1, else "s". */
const char *gb_plural(uint64_t count);

/* git's test: a NUL among the first 8,000 bytes. */
bool gb_looks_binary(const char *bytes, size_t size);

/* Decodes one character of `size` > 0 bytes and returns its length; a bad byte has length 1. */
size_t gb_utf8_next(uint32_t *character, const char *bytes, size_t size);
/* Appends `bytes` with each invalid one replaced by U+FFFD. */
void gb_utf8_repair(gb_buf *out, const char *bytes, size_t size);
/* Appends `bytes` converted from `encoding`, repaired likewise. False for an unknown encoding. */
bool gb_utf8_convert(gb_buf *out, const char *bytes, size_t size, const char *encoding);

/*
 * Makes *bytes and *size describe the text of a file without its byte order mark. UTF-16 and
 * UTF-32 are converted into `storage`, which the caller releases; anything else is not copied.
 */
int gb_text_decode(const char **bytes, size_t *size, gb_buf *storage);
/* The inverse: appends `text` with the mark and in the encoding of `original`. */
void gb_text_encode_like(gb_buf *out, const char *text, size_t size, const char *original,
                         size_t original_size);

/* How many columns of a terminal the text takes. The same in every locale, so output is too. */
size_t gb_text_width(const char *text);

/*
 * Appends `text`, breaking it at spaces, and ends the line. The caller has filled the first line up
 * to column `indent`, and each break is indented as far. Colour codes take no room.
 */
void gb_put_wrapped(gb_buf *out, size_t width, const char *text, size_t indent);

#endif
