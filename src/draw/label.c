#include "draw/label.h"

#include "util/escape.h"

#include <string.h>

static bool is_capital(char byte)
{
	return byte >= 'A' && byte <= 'Z';
}

static bool may_start_line(const char *text, size_t at)
{
	return strchr(" \\_/<({[:=-+@%#~?$", text[at]) != NULL &&
	       !(text[at] == ':' && at > 0 && text[at - 1] == ':');
}

static bool may_end_line(const char *text, size_t at)
{
	return strchr(">]),:;|", text[at]) != NULL && !(text[at] == ':' && text[at + 1] == ':');
}

/* Each break widens the lines after it, halfway to the length of the one just ended. */
static void wrap(gb_buf *out, const char *text, size_t size, size_t width)
{
	size_t run = 0;

	for (size_t at = 0; at < size; at++) {
		const size_t left = size - at;
		const bool due = run > width && left > width / 3;
		const bool overdue = run > width + width / 3 && left > 1 + width / 4;
		const bool before = due && may_start_line(text, at);
		const bool after =
		    !before && ((overdue && !is_capital(text[at]) && is_capital(text[at + 1])) ||
		                (due && may_end_line(text, at)));

		if (before)
			gb_buf_putc(out, '\n');
		gb_buf_putc(out, text[at]);
		if (after)
			gb_buf_putc(out, '\n');
		if (before || after)
			width = (width + run + 1) / 2;
		run = before ? 1 : after ? 0 : run + 1;
	}
}

void gb_label_wrap(gb_buf *out, const char *text, uint32_t wrap_width)
{
	gb_buf clean = {0};

	gb_put_terminal(&clean, text);
	if (clean.size > GB_MAX_LABEL_SIZE) {
		size_t size = GB_MAX_LABEL_SIZE;

		while (((uint8_t)clean.data[size] & 0xC0) == 0x80)
			size--;
		gb_buf_truncate(&clean, size);
		gb_buf_puts(&clean, "...");
	}
	if (wrap_width > 0)
		wrap(out, gb_buf_text(&clean), clean.size, wrap_width);
	else
		gb_buf_puts(out, gb_buf_text(&clean));
	out->failed |= clean.failed;
	gb_buf_release(&clean);
}
