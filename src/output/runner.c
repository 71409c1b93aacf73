#include "output/runner.h"

#include "util/array.h"
#include "util/text.h"

#include <string.h>

/* What stands for the first colon and for the bracket; NULL leaves it. */
typedef struct respelling {
	const char *format;
	const char *colon;
	const char *bracket;
} respelling;

static respelling respelling_of(const char *format)
{
	/* Where there is no colon, no name can start a line. */
	static const respelling formats[] = {{"markdown", "\\:", "\\x5b"},
	                                     {"github", NULL, "\\x5b"},
	                                     {"json", NULL, "\\u005b"},
	                                     {"gitiles-json", NULL, "\\u005b"},
	                                     {"sarif", NULL, "\\u005b"},
	                                     {"html", NULL, "&#91;"},
	                                     {"svg", NULL, "&#91;"},
	                                     {"map", NULL, "&#91;"},
	                                     {"dot", NULL, "\\\n["},
	                                     {"porcelain", NULL, NULL},
	                                     {"line-porcelain", NULL, NULL},
	                                     {"patch", NULL, NULL},
	                                     {"png", NULL, NULL}};

	for (size_t i = 0; i < GB_COUNT_OF(formats); i++) {
		if (strcmp(formats[i].format, format) == 0)
			return formats[i];
	}
	return (respelling){format, "\\x3a", "\\x5b"};
}

/* The runner trims Unicode's spaces too, and its comparison may skip what has no width. */
static bool is_blank(uint32_t character)
{
	return character <= ' ' || character == 0x85 || character == 0xA0 || character == 0xAD ||
	       character == 0x1680 || (character >= 0x2000 && character <= 0x200F) ||
	       (character >= 0x2028 && character <= 0x202F) ||
	       (character >= 0x205F && character <= 0x2064) || character == 0x3000 ||
	       character == 0xFEFF;
}

static bool ends_prefix(const char *start, const char *at)
{
	static const char *const prefixes[] = {"##", "##vso", "##teamcity"};

	for (size_t i = 0; i < GB_COUNT_OF(prefixes); i++) {
		const size_t size = strlen(prefixes[i]);

		if ((size_t)(at - start) >= size && memcmp(at - size, prefixes[i], size) == 0)
			return true;
	}
	return false;
}

void gb_disarm_runner_commands(gb_buf *text, const char *format)
{
	const respelling with = respelling_of(format);
	const char *bytes = text->data;
	gb_buf safe = {0};
	size_t copied = 0;
	bool at_line_start = true;

	for (size_t at = 0, length; with.bracket != NULL && at < text->size; at += length) {
		uint32_t character = (uint8_t)bytes[at];
		const char *replacement = NULL;

		length = at_line_start ? gb_utf8_next(&character, bytes + at, text->size - at)
		                       : strcspn(bytes + at, "[\r\n");
		length += length == 0;
		if (character == ':' && at_line_start && bytes[at + 1] == ':')
			replacement = with.colon;
		else if (character == '[' && ends_prefix(bytes, bytes + at))
			replacement = with.bracket;
		at_line_start =
		    character == '\n' || character == '\r' || (at_line_start && is_blank(character));
		if (replacement != NULL) {
			gb_buf_add(&safe, bytes + copied, at - copied);
			gb_buf_puts(&safe, replacement);
			copied = at + 1;
		}
	}
	if (copied == 0)
		return;
	gb_buf_add(&safe, bytes + copied, text->size - copied);
	safe.failed |= text->failed;
	gb_buf_release(text);
	*text = safe;
}
