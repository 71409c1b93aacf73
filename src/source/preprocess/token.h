/* The tokens of one directive's text, as the scanner keeps it: no comments, no splices. */
#ifndef GB_SOURCE_PREPROCESS_TOKEN_H
#define GB_SOURCE_PREPROCESS_TOKEN_H

#include "util/array.h"
#include "util/buf.h"

#include <string.h>

typedef enum gb_token_kind {
	GB_TOKEN_NAME,
	GB_TOKEN_NUMBER,
	GB_TOKEN_CHARACTER,
	GB_TOKEN_STRING,
	GB_TOKEN_PUNCTUATOR,
	GB_TOKEN_UNSURE, /* stands for a macro whose definition is not known */
	GB_TOKEN_END     /* inside the expander: the end of a macro's replacement */
} gb_token_kind;

typedef struct gb_token {
	const char *text; /* borrowed, and not terminated */
	uint32_t size;
	uint8_t kind;
	bool spaced;  /* a blank precedes it */
	bool painted; /* a name met inside its own replacement, which is never replaced */
} gb_token;

typedef GB_ARRAY(gb_token) gb_tokens;

/* The length of the run of letters, digits and underscores that `text` starts with. */
size_t gb_identifier_size(const char *text);
/* Reads the token at *text and moves past it; false at the end. */
bool gb_token_next(gb_token *out, const char **text);
/* Appends the tokens of `text`. GB_ELIMIT if that makes more than GB_MAX_TOKENS. */
int gb_tokenize(gb_tokens *out, const char *text);

/*
 * Reads "name" or <name> from the start of `tokens` into `out`. Returns how many tokens that took,
 * or 0 if they are neither.
 */
size_t gb_tokens_header_name(gb_buf *out, bool *angled, const gb_token *tokens, size_t count);

enum {
	GB_MAX_TOKENS = 1 << 16
};

static inline bool gb_token_is(const gb_token *token, const char *text)
{
	return token->size == strlen(text) && memcmp(token->text, text, token->size) == 0;
}

/* The suffix of a number that is only a lower bound, such as the version of an unknown compiler. */
#define GB_OR_MORE "_or_more"

static inline bool gb_token_is_bound(const gb_token *token)
{
	const size_t size = strlen(GB_OR_MORE);

	return token->kind == GB_TOKEN_NUMBER && token->size > size &&
	       memcmp(token->text + token->size - size, GB_OR_MORE, size) == 0;
}

/* Whether its text is not what a compiler would have in its place. */
static inline bool gb_token_is_unknown(const gb_token *token)
{
	return token->kind == GB_TOKEN_UNSURE || gb_token_is_bound(token);
}

static inline bool gb_is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool gb_is_identifier_byte(char byte)
{
	return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || gb_is_digit(byte) || byte == '_' ||
	       byte == '$' || (byte & 0x80) != 0;
}

#endif
