#include "doxygen/read/dot_tokens.h"

#include <ctype.h>

/* The byte `ahead` places on, or -1 past the end. */
static int peek(const gb_dot_tokens *self, size_t ahead)
{
	return self->offset + ahead < self->text.size
	           ? (unsigned char)self->text.bytes[self->offset + ahead]
	           : -1;
}

static char take(gb_dot_tokens *self)
{
	const char byte = self->text.bytes[self->offset++];

	self->line += byte == '\n';
	return byte;
}

static void skip_block_comment(gb_dot_tokens *self)
{
	self->offset += 2;
	while (peek(self, 0) >= 0 && (peek(self, 0) != '*' || peek(self, 1) != '/'))
		take(self);
	self->offset = GB_MIN(self->offset + 2, self->text.size);
}

static void skip_space(gb_dot_tokens *self)
{
	for (int byte; (byte = peek(self, 0)) >= 0;) {
		if (isspace(byte))
			take(self);
		else if (byte == '/' && peek(self, 1) == '*')
			skip_block_comment(self);
		else if (byte == '#' || (byte == '/' && peek(self, 1) == '/'))
			while (peek(self, 0) >= 0 && peek(self, 0) != '\n' && peek(self, 0) != '\r')
				take(self);
		else
			return;
	}
}

static void read_escape(gb_dot_tokens *self)
{
	take(self);
	if (peek(self, 0) == '\r' && peek(self, 1) == '\n')
		take(self);
	if (peek(self, 0) == '\n') {
		take(self);
		return;
	}
	if (peek(self, 0) != '"')
		gb_buf_putc(&self->value, '\\');
	if (peek(self, 0) >= 0)
		gb_buf_putc(&self->value, take(self));
}

/* Moves to the opening quote of a string that `+` joins to this one, if there is one. */
static bool continues(gb_dot_tokens *self)
{
	const size_t offset = self->offset;
	const uint32_t line = self->line;

	skip_space(self);
	if (peek(self, 0) == '+') {
		take(self);
		skip_space(self);
		if (peek(self, 0) == '"')
			return true;
	}
	self->offset = offset;
	self->line = line;
	return false;
}

static int read_string(gb_dot_tokens *self)
{
	do {
		take(self);
		while (peek(self, 0) != '"') {
			if (peek(self, 0) < 0)
				return GB_DOT_END;
			if (peek(self, 0) == '\\')
				read_escape(self);
			else
				gb_buf_putc(&self->value, take(self));
		}
		take(self);
	} while (continues(self));
	return GB_DOT_STRING;
}

static int read_html(gb_dot_tokens *self)
{
	take(self);
	for (size_t depth = 1; peek(self, 0) >= 0;) {
		const char byte = take(self);

		depth += byte == '<';
		if (byte == '>' && --depth == 0)
			return GB_DOT_HTML;
		gb_buf_putc(&self->value, byte);
	}
	return GB_DOT_END;
}

static bool is_word_byte(int byte)
{
	return byte >= 0x80 || (byte >= 0 && (isalnum(byte) || byte == '_' || byte == '.'));
}

static int read_token(gb_dot_tokens *self)
{
	const int byte = peek(self, 0);

	if (byte < 0)
		return GB_DOT_END;
	if (byte == '"')
		return read_string(self);
	if (byte == '<')
		return read_html(self);
	if (byte == '-' && (peek(self, 1) == '>' || peek(self, 1) == '-')) {
		self->offset += 2;
		return GB_DOT_ARROW;
	}
	if (byte == '-' || is_word_byte(byte)) {
		do
			gb_buf_putc(&self->value, take(self));
		while (is_word_byte(peek(self, 0)));
		return GB_DOT_WORD;
	}
	take(self);
	return byte != 0 && strchr("{}[]=;,:", byte) != NULL ? byte : GB_DOT_ERROR;
}

void gb_dot_advance(gb_dot_tokens *tokens)
{
	tokens->previous_end = (uint32_t)tokens->offset;
	tokens->previous_line = tokens->line;
	skip_space(tokens);
	tokens->token_start = (uint32_t)tokens->offset;
	tokens->token_line = tokens->line;
	gb_buf_truncate(&tokens->value, 0);
	tokens->token = read_token(tokens);
}
