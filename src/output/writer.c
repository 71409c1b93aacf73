#include "output/writer.h"

#include "util/escape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void gb_write_style(const gb_writer *writer, gb_style style)
{
	static const char *const codes[] = {
	    [GB_STYLE_PLAIN] = "\033[m",     [GB_STYLE_HEADING] = "\033[1m",
	    [GB_STYLE_COMMIT] = "\033[33m",  [GB_STYLE_ADDED] = "\033[32m",
	    [GB_STYLE_REMOVED] = "\033[31m", [GB_STYLE_NOTICE] = "\033[36m",
	    [GB_STYLE_FAINT] = "\033[2m"};

	if (writer->color)
		gb_buf_puts(writer->out, codes[style]);
}

GB_PRINTF(3, 0)
static void write_styled(const gb_writer *writer, gb_style style, const char *format,
                         va_list arguments)
{
	gb_buf text = {0};

	gb_buf_vprintf(&text, format, arguments);
	writer->out->failed |= text.failed;
	if (style != GB_STYLE_PLAIN)
		gb_write_style(writer, style);
	gb_put_terminal(writer->out, gb_buf_text(&text));
	if (style != GB_STYLE_PLAIN)
		gb_write_style(writer, GB_STYLE_PLAIN);
	gb_buf_release(&text);
}

void gb_write(const gb_writer *writer, gb_style style, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	write_styled(writer, style, format, arguments);
	va_end(arguments);
}

void gb_write_line(const gb_writer *writer, gb_style style, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	write_styled(writer, style, format, arguments);
	va_end(arguments);
	gb_buf_putc(writer->out, '\n');
}

void gb_put_escaped(gb_buf *out, gb_text_format format, const char *text)
{
	static const gb_escape_context contexts[] = {[GB_AS_TEXT] = GB_ESCAPE_TERMINAL,
	                                             [GB_AS_MARKDOWN] = GB_ESCAPE_MARKDOWN,
	                                             [GB_AS_HTML] = GB_ESCAPE_XML};

	gb_escape(out, contexts[format], text, strlen(text));
}

gb_number_text gb_format_count(uint64_t count)
{
	char digits[24];
	const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
	gb_number_text out = {{0}};
	size_t used = 0;

	for (int i = 0; i < length; i++) {
		if (i > 0 && (length - i) % 3 == 0)
			out.text[used++] = ',';
		out.text[used++] = digits[i];
	}
	return out;
}

gb_number_text gb_format_bytes(uint64_t bytes)
{
	static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
	double amount = (double)bytes;
	gb_number_text out;
	size_t unit = 0;

	for (; amount >= 999.5; unit++)
		amount /= 1000;
	snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0 && amount < 99.95, amount, units[unit]);
	return out;
}
