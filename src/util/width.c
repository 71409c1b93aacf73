#include "util/width.h"

#include "util/array.h"
#include "util/text.h"

#include <string.h>

static size_t character_width(uint32_t character)
{
	static const struct {
		uint32_t first;
		uint32_t last;
		size_t width;
	} ranges[] = {{0x0300, 0x036F, 0},  {0x1100, 0x115F, 2}, {0x200B, 0x200F, 0},
	              {0x2E80, 0xA4CF, 2},  {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2},
	              {0xFE00, 0xFE0F, 0},  {0xFF01, 0xFF60, 2}, {0x1F300, 0x1FAFF, 2},
	              {0x20000, 0x3FFFD, 2}};

	for (size_t i = 0; i < GB_COUNT_OF(ranges) && character >= ranges[i].first; i++) {
		if (character <= ranges[i].last)
			return ranges[i].width;
	}
	return 1;
}

size_t gb_text_width(const char *text)
{
	const size_t size = strlen(text);
	size_t width = 0;

	for (size_t at = 0; at < size;) {
		uint32_t character;

		at += gb_utf8_next(&character, text + at, size - at);
		width += character_width(character);
	}
	return width;
}
