#include "source/preprocess/token.h"

#include "util/text.h"

#include <string.h>

size_t gb_identifier_size(const char *text)
{
	size_t size = 0;

	while (gb_is_identifier_byte(text[size]))
		size++;
	return size;
}

static const char *end_of_number(const char *at)
{
	for (at++;; at++) {
		const bool exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]) != NULL;
		const bool separator = *at == '\'' && gb_is_identifier_byte(at[1]);

		if (!gb_is_identifier_byte(*at) && *at != '.' && !exponent_sign && !separator)
			return at;
	}
}

static const char *end_of_quoted(const char *at)
{
	const char quote = *at++;

	while (*at != '\0' && *at != quote)
		at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
	return at + (*at == quote);
}

static size_t punctuator_size(const char *at)
{
	if (gb_starts_with(at, "..."))
		return 3;
	if (at[1] == '=' && strchr("<>=!", at[0]) != NULL)
		return 2;
	return at[1] == at[0] && strchr("<>&|#", at[0]) != NULL ? 2 : 1;
}

static size_t encoding_prefix_size(const char *at)
{
	if (gb_starts_with(at, "u8"))
		return 2;
	return *at == 'u' || *at == 'U' || *at == 'L';
}

bool gb_token_next(gb_token *out, const char **text)
{
	const char *at = *text;
	const char *quote;
	const char *end;

	while (*at == ' ' || *at == '\t')
		at++;
	if (*at == '\0')
		return false;
	*out = (gb_token){.text = at, .spaced = at != *text};
	quote = at + encoding_prefix_size(at);
	if (*quote == '"' || *quote == '\'') {
		out->kind = *quote == '"' ? GB_TOKEN_STRING : GB_TOKEN_CHARACTER;
		end = end_of_quoted(quote);
	} else if (gb_is_digit(*at) || (*at == '.' && gb_is_digit(at[1]))) {
		out->kind = GB_TOKEN_NUMBER;
		end = end_of_number(at);
	} else if (gb_is_identifier_byte(*at)) {
		out->kind = GB_TOKEN_NAME;
		end = at + gb_identifier_size(at);
	} else {
		out->kind = GB_TOKEN_PUNCTUATOR;
		end = at + punctuator_size(at);
	}
	out->size = (uint32_t)(end - at);
	*text = end;
	return true;
}

int gb_tokenize(gb_tokens *out, const char *text)
{
	gb_token token;

	while (gb_token_next(&token, &text)) {
		if (out->count >= GB_MAX_TOKENS)
			return GB_ELIMIT;
		GB_TRY(GB_PUSH(out, token));
	}
	return GB_OK;
}

size_t gb_tokens_header_name(gb_buf *out, bool *angled, const gb_token *tokens, size_t count)
{
	gb_buf_truncate(out, 0);
	if (count == 0)
		return 0;
	*angled = gb_token_is(&tokens[0], "<");
	if (tokens[0].size > 2 && tokens[0].text[0] == '"' &&
	    tokens[0].text[tokens[0].size - 1] == '"') {
		gb_buf_add(out, tokens[0].text + 1, tokens[0].size - 2);
		return 1;
	}
	for (size_t i = 1; *angled && i < count && !gb_token_is_unknown(&tokens[i]); i++) {
		if (gb_token_is(&tokens[i], ">"))
			return i > 1 ? i + 1 : 0;
		if (i > 1 && tokens[i].spaced)
			gb_buf_putc(out, ' ');
		gb_buf_add(out, tokens[i].text, tokens[i].size);
	}
	return 0;
}
