#include "doxygen/read/dot_label.h"

#include "util/array.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

const char *gb_put_entity_or_byte(gb_buf *out, const char *at)
{
	static const struct {
		const char *entity;
		char character;
	} entities[] = {{"&amp;", '&'},  {"&lt;", '<'},    {"&gt;", '>'},
	                {"&quot;", '"'}, {"&apos;", '\''}, {"&#39;", '\''}};

	for (size_t i = 0; *at == '&' && i < GB_COUNT_OF(entities); i++) {
		if (gb_starts_with(at, entities[i].entity)) {
			gb_buf_putc(out, entities[i].character);
			return at + strlen(entities[i].entity);
		}
	}
	gb_buf_putc(out, *at);
	return at + 1;
}

static void put_html(gb_buf *out, const char *at, const char *line_break)
{
	while (*at != '\0' && strncasecmp(at, "<HR", strlen("<HR")) != 0) {
		if (*at == '\n' || *at == '\r') {
			at++;
		} else if (*at != '<') {
			at = gb_put_entity_or_byte(out, at);
		} else {
			if (strncasecmp(at, "<BR", strlen("<BR")) == 0)
				gb_buf_puts(out, line_break);
			at += strcspn(at, ">");
			at += *at != '\0';
		}
	}
}

void gb_dot_label(gb_buf *out, const char *value, bool is_html, const char *line_break)
{
	const bool is_record = value[0] == '{' && gb_ends_with(value, "}");
	const char *at = value + is_record;

	if (is_html) {
		put_html(out, value, line_break);
		return;
	}
	while (*at != '\0' && !(is_record && (*at == '|' || *at == '}'))) {
		if (at[0] != '\\' || at[1] == '\0') {
			at = gb_put_entity_or_byte(out, at);
			continue;
		}
		if (strchr("lnr", at[1]) != NULL)
			gb_buf_puts(out, line_break);
		else
			gb_buf_putc(out, at[1]);
		at += 2;
	}
}
