#include "util/escape.h"

#include "util/array.h"
#include "util/text.h"

#include <string.h>

bool gb_is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
	       (character >= 0x2028 && character <= 0x202E) ||
	       (character >= 0x2066 && character <= 0x2069) || character == 0xFFFE ||
	       character == 0xFFFF;
}

static const char *xml_entity(uint32_t character)
{
	switch (character) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	case '\'':
		return "&#39;";
	default:
		return NULL;
	}
}

static bool is_alphanumeric(char byte)
{
	return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
	       (byte >= 'A' && byte <= 'Z');
}

static void escape_url_path(gb_buf *out, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (is_alphanumeric(bytes[i]) || (bytes[i] != '\0' && strchr("-._~/+", bytes[i]) != NULL))
			gb_buf_putc(out, bytes[i]);
		else
			gb_buf_printf(out, "%%%02X", (uint8_t)bytes[i]);
	}
}

static void escape_markdown_byte(gb_buf *out, const char *bytes, size_t at, size_t size)
{
	const char byte = bytes[at];
	const bool inside_word =
	    at > 0 && at + 1 < size && is_alphanumeric(bytes[at - 1]) && is_alphanumeric(bytes[at + 1]);

	if (byte == '<' || byte == '>' || byte == '&') {
		gb_buf_puts(out, xml_entity((uint8_t)byte));
		return;
	}
	if (strchr("\\`*[]|~#$", byte) != NULL || (byte == '_' && !inside_word))
		gb_buf_putc(out, '\\');
	gb_buf_putc(out, byte);
	/* Forges link these whatever the escaping, unless a zero-width space splits them. */
	if (byte == '@' || (byte == ':' && at + 1 < size && bytes[at + 1] == '/') ||
	    (byte == 'w' && at >= 2 && at + 1 < size && memcmp(bytes + at - 2, "www.", 4) == 0))
		gb_buf_puts(out, "&#8203;");
}

static bool is_plain(gb_escape_context context, char byte)
{
	if (byte == '\t')
		return context == GB_ESCAPE_TERMINAL_LINE || context == GB_ESCAPE_XML;
	if ((uint8_t)byte < 0x20 || (uint8_t)byte >= 0x7F || context == GB_ESCAPE_MARKDOWN)
		return false;
	return context != GB_ESCAPE_XML || xml_entity((uint8_t)byte) == NULL;
}

/* Returns the length of the character at `at`. */
static size_t escape_character(gb_buf *out, gb_escape_context context, const char *bytes, size_t at,
                               size_t size)
{
	uint32_t character;
	const size_t length = gb_utf8_next(&character, bytes + at, size - at);

	if (length == 1 && (character == GB_INVALID_UTF8 || gb_is_control(character)))
		gb_buf_printf(out, "\\x%02x", (uint8_t)bytes[at]);
	else if (gb_is_control(character))
		gb_buf_printf(out, "\\u%04x", character);
	else if (length > 1)
		gb_buf_add(out, bytes + at, length);
	else if (context == GB_ESCAPE_MARKDOWN)
		escape_markdown_byte(out, bytes, at, size);
	else
		gb_buf_puts(out, xml_entity(character));
	return length;
}

void gb_escape(gb_buf *out, gb_escape_context context, const char *bytes, size_t size)
{
	if (context == GB_ESCAPE_URL_PATH) {
		escape_url_path(out, bytes, size);
		return;
	}
	for (size_t at = 0; at < size;) {
		const size_t start = at;

		while (at < size && is_plain(context, bytes[at]))
			at++;
		gb_buf_add(out, bytes + start, at - start);
		if (at < size)
			at += escape_character(out, context, bytes, at, size);
	}
}

void gb_put_terminal(gb_buf *out, const char *text)
{
	gb_escape(out, GB_ESCAPE_TERMINAL, text, strlen(text));
}

void gb_put_xml(gb_buf *out, const char *text)
{
	gb_escape(out, GB_ESCAPE_XML, text, strlen(text));
}

void gb_put_markdown(gb_buf *out, const char *text)
{
	gb_escape(out, GB_ESCAPE_MARKDOWN, text, strlen(text));
}

void gb_put_url_path(gb_buf *out, const char *text)
{
	gb_escape(out, GB_ESCAPE_URL_PATH, text, strlen(text));
}

void gb_put_url_value(gb_buf *out, const char *text)
{
	for (size_t size; *text != '\0'; text += size + (text[size] == '+')) {
		size = strcspn(text, "+");
		gb_escape(out, GB_ESCAPE_URL_PATH, text, size);
		gb_buf_puts(out, text[size] == '+' ? "%2B" : "");
	}
}

void gb_put_markdown_code(gb_buf *out, const char *text)
{
	size_t longest_run = 0;
	size_t padding;

	for (const char *at = text; (at = strchr(at, '`')) != NULL; at += strspn(at, "`"))
		longest_run = GB_MAX(longest_run, strspn(at, "`"));
	padding = longest_run > 0 || *text == '\0' ? 1 : 0;
	gb_buf_repeat(out, '`', longest_run + 1);
	gb_buf_repeat(out, ' ', padding);
	gb_put_terminal(out, text);
	gb_buf_repeat(out, ' ', padding);
	gb_buf_repeat(out, '`', longest_run + 1);
}

void gb_put_git_path(gb_buf *out, const char *prefix, const char *path, bool quotes_high_bytes)
{
	static const char special[] = "\a\b\t\n\v\f\r\"\\";
	const size_t start = out->size;

	gb_buf_printf(out, "\"%s", prefix);
	for (const char *at = path; *at != '\0'; at++) {
		if (strchr(special, *at) != NULL)
			gb_buf_printf(out, "\\%c", "abtnvfr\"\\"[strchr(special, *at) - special]);
		else if ((uint8_t)*at < 0x20 || *at == 0x7F || ((uint8_t)*at >= 0x80 && quotes_high_bytes))
			gb_buf_printf(out, "\\%03o", (uint8_t)*at);
		else
			gb_buf_putc(out, *at);
	}
	if (out->size - start > 1 + strlen(prefix) + strlen(path)) {
		gb_buf_putc(out, '"');
		return;
	}
	gb_buf_truncate(out, start);
	gb_buf_printf(out, "%s%s", prefix, path);
}
