#include "doxygen/names.h"

#include "util/array.h"
#include "util/digests.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
	LONGEST_NAME = 127,
	KEPT_OF_LONG_NAME = 96
};

/* The nth of these becomes _1 to _9, and the nth of the others _00 to _0l. */
static const char short_escapes[] = ":/<>*&|.!";
static const char long_escapes[] = ", {}?^%()+=$\\@][#\"~';`";
static const char long_codes[] = "0123456789abcdefghijkl";

static bool at_least(const gb_naming *naming, gb_doxygen_version version)
{
	return naming->version == 0 || naming->version >= version;
}

/* The character after "_0", or 0 if this version leaves the byte alone. */
static char long_code(const gb_naming *naming, char byte)
{
	const char *found = strchr(long_escapes, byte);
	const int code = found != NULL ? long_codes[found - long_escapes] : 0;

	if (code >= 'h' && !at_least(naming, GB_DOXYGEN(1, 9, 7)))
		return 0;
	if (code == 'g' && !at_least(naming, GB_DOXYGEN(1, 8, 18)))
		return 0;
	if (at_least(naming, GB_DOXYGEN(1, 8, 16)))
		return (char)code;
	return (char)(code >= 'e' ? 0 : toupper(code));
}

static void escape_byte(gb_buf *out, const gb_naming *naming, char byte)
{
	const unsigned char value = (unsigned char)byte;
	const char *is_short = strchr(short_escapes, byte);
	const char code = long_code(naming, byte);

	if (byte == '_')
		gb_buf_puts(out, "__");
	else if (is_short != NULL)
		gb_buf_printf(out, "_%d", (int)(is_short - short_escapes) + 1);
	else if (code != 0)
		gb_buf_printf(out, "_0%c", code);
	else if (value >= 0x80 && !naming->keep_unicode)
		gb_buf_printf(out, "_x%02X", value);
	else if (byte >= 'A' && byte <= 'Z' && naming->fold_case)
		gb_buf_printf(out, "_%c", tolower(value));
	else
		gb_buf_putc(out, byte);
}

static void cut_long_name(gb_buf *name)
{
	char hash[MD5_DIGEST_STRING_LENGTH];

	if (name->size <= LONGEST_NAME)
		return;
	MD5Data((const uint8_t *)name->data, name->size, hash);
	gb_buf_truncate(name, KEPT_OF_LONG_NAME);
	gb_buf_puts(name, hash);
}

static void put_subdirectory(gb_buf *out, const gb_naming *naming, const gb_buf *name)
{
	const unsigned mask = (1U << GB_MIN(naming->subdirectory_level, 8U)) - 1;
	uint8_t hash[MD5_DIGEST_LENGTH];
	MD5_CTX context;

	MD5Init(&context);
	MD5Update(&context, (const uint8_t *)gb_buf_text(name), name->size);
	MD5Final(hash, &context);
	gb_buf_printf(out, "d%x/d%02x/", hash[14] & 0xFU, hash[15] & mask);
}

void gb_page_name(gb_buf *out, const gb_naming *naming, const char *short_name, gb_page_kind kind)
{
	gb_buf name = {0};

	for (const char *next = short_name; *next != '\0'; next++)
		escape_byte(&name, naming, *next);
	if (kind == GB_PAGE_INCLUDE_GRAPH)
		gb_buf_puts(&name, "__incl");
	else if (kind == GB_PAGE_INCLUDED_BY_GRAPH)
		gb_buf_puts(&name, "__dep__incl");
	else if (kind == GB_PAGE_INHERITANCE_GRAPH)
		gb_buf_puts(&name, "__inherit__graph");
	else if (kind == GB_PAGE_COLLABORATION_GRAPH)
		gb_buf_puts(&name, "__coll__graph");
	cut_long_name(&name);
	if (naming->subdirectories)
		put_subdirectory(out, naming, &name);
	gb_buf_puts(out, gb_buf_text(&name));
	if (kind == GB_PAGE_SOURCE)
		gb_buf_puts(out, "_source");
	out->failed |= name.failed;
	gb_buf_release(&name);
}

/* The byte that "_xHH" stands for, or -1. */
static int escaped_byte(const char *text)
{
	if (!gb_starts_with(text, "_x") || gb_hex_value(text[2]) < 8 || gb_hex_value(text[3]) < 0 ||
	    islower((unsigned char)text[2]) || islower((unsigned char)text[3]))
		return -1;
	return gb_hex_value(text[2]) * 16 + gb_hex_value(text[3]);
}

/* Takes escaped bytes only where they form a UTF-8 character. Returns how much it took. */
static size_t decode_character(gb_buf *out, const char *text)
{
	char bytes[4];
	size_t count = 0;
	uint32_t character;

	while (count < sizeof bytes && escaped_byte(text + 4 * count) >= 0) {
		bytes[count] = (char)escaped_byte(text + 4 * count);
		count++;
	}
	if (count == 0)
		return 0;
	count = gb_utf8_next(&character, bytes, count);
	if (character == GB_INVALID_UTF8)
		return 0;
	gb_buf_add(out, bytes, count);
	return 4 * count;
}

/* `text` starts with an underscore. Returns how much it took. */
static size_t decode_escape(gb_buf *out, const char *text)
{
	const size_t taken = decode_character(out, text);
	const char *code = NULL;

	if (taken > 0)
		return taken;
	if (text[1] == '0' && text[2] != '\0')
		code = strchr(long_codes, tolower((unsigned char)text[2]));
	if (code != NULL) {
		gb_buf_putc(out, long_escapes[code - long_codes]);
		return 3;
	}
	if (text[1] >= '1' && text[1] <= '9') {
		gb_buf_putc(out, short_escapes[text[1] - '1']);
		return 2;
	}
	if (text[1] >= 'a' && text[1] <= 'z') {
		gb_buf_putc(out, (char)toupper((unsigned char)text[1]));
		return 2;
	}
	gb_buf_putc(out, '_');
	return text[1] == '_' ? 2 : 1;
}

void gb_page_name_decode(gb_buf *out, const char *page)
{
	while (*page != '\0') {
		const size_t plain = strcspn(page, "_");

		gb_buf_add(out, page, plain);
		page += plain > 0 ? plain : decode_escape(out, page);
	}
}

gb_directory_page gb_directory_page_name(const char *display_path)
{
	gb_directory_page page = {"dir_"};
	MD5_CTX context;

	MD5Init(&context);
	MD5Update(&context, (const uint8_t *)display_path, strlen(display_path));
	MD5Update(&context, (const uint8_t *)"/", 1);
	MD5End(&context, page.text + strlen(page.text));
	return page;
}

typedef struct named_path {
	const char *path;
	const char *base;
	size_t index;
} named_path;

static int compare_exactly(const void *a, const void *b)
{
	return strcmp(((const named_path *)a)->base, ((const named_path *)b)->base);
}

static int compare_folded(const void *a, const void *b)
{
	return strcasecmp(((const named_path *)a)->base, ((const named_path *)b)->base);
}

/* The length, slash included, of the deepest directory that holds all of them. */
static size_t shared_directory_size(const named_path *namesakes, size_t count)
{
	const char *first = namesakes[0].path;
	size_t size = (size_t)(namesakes[0].base - first);

	for (size_t i = 1; i < count; i++) {
		size_t same = 0;

		while (same < size && first[same] == namesakes[i].path[same])
			same++;
		size = same;
	}
	while (size > 0 && first[size - 1] != '/')
		size--;
	return size;
}

int gb_short_names(const char **out, const char *const *paths, size_t count,
                   const gb_naming *naming)
{
	int (*compare)(const void *, const void *) =
	    naming->fold_case ? compare_folded : compare_exactly;
	named_path *sorted = gb_calloc(count, sizeof *sorted);

	GB_TRY(GB_ALLOCATED(sorted));
	for (size_t i = 0; i < count; i++)
		sorted[i] = (named_path){paths[i], gb_path_basename(paths[i]), i};
	gb_sort(sorted, count, sizeof *sorted, compare);
	for (size_t start = 0, end = 0; start < count; start = end) {
		size_t shared;

		while (end < count && compare(&sorted[start], &sorted[end]) == 0)
			end++;
		shared = shared_directory_size(sorted + start, end - start);
		for (size_t i = start; i < end; i++)
			out[sorted[i].index] = sorted[i].path + shared;
	}
	free(sorted);
	return GB_OK;
}
