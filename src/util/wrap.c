#include "util/wrap.h"

#include <stdint.h>
#include <string.h>

static size_t visible_size(const char *word, size_t size)
{
	bool in_color_code = false;
	size_t visible = 0;

	for (size_t i = 0; i < size; i++) {
		in_color_code |= word[i] == '\033';
		visible += !in_color_code && ((uint8_t)word[i] & 0xC0) != 0x80;
		in_color_code &= word[i] != 'm';
	}
	return visible;
}

void gb_put_wrapped(gb_buf *out, size_t width, const char *text, size_t indent)
{
	size_t column = indent;

	while (*text != '\0') {
		const size_t size = strcspn(text, " \n");
		const size_t visible = visible_size(text, size);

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
