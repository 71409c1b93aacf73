#include "output/csv.h"

#include "util/escape.h"

#include <string.h>

static bool starts_formula(const char *text)
{
	text += strspn(text, " ");
	return *text != '\0' && strchr("=+-@", *text) != NULL;
}

void gb_put_csv_cell(gb_buf *out, const char *text)
{
	gb_buf shown = {0};
	bool quoted;

	/* This also spells out the tabs and line breaks that could start a cell or a row. */
	gb_put_terminal(&shown, text);
	out->failed |= shown.failed;
	text = gb_buf_text(&shown);
	quoted = strpbrk(text, ",;\"") != NULL;
	gb_buf_repeat(out, '"', quoted);
	gb_buf_repeat(out, '\'', starts_formula(text));
	for (; *text != '\0'; text++)
		gb_buf_repeat(out, *text, *text == '"' ? 2 : 1);
	gb_buf_repeat(out, '"', quoted);
	gb_buf_release(&shown);
}
