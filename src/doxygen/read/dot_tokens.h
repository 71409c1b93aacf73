/* The tokens of the DOT language. */
#ifndef GB_DOXYGEN_READ_DOT_TOKENS_H
#define GB_DOXYGEN_READ_DOT_TOKENS_H

#include "doxygen/read/formats.h"
#include "util/buf.h"

/* A punctuation mark is its own character. */
enum {
	GB_DOT_END = 256,
	GB_DOT_ERROR,
	GB_DOT_WORD, /* a name or number without quotes, so perhaps a keyword */
	GB_DOT_STRING,
	GB_DOT_HTML,
	GB_DOT_ARROW
};

/* Start at {.text, .line = 1}, and release `value`. */
typedef struct gb_dot_tokens {
	gb_slice text;
	size_t offset;
	uint32_t line;

	int token;
	gb_buf value; /* without quotes; of backslashes, only \" and a spliced line are undone */
	uint32_t token_start;
	uint32_t token_line;
	uint32_t previous_end;
	uint32_t previous_line;
} gb_dot_tokens;

void gb_dot_advance(gb_dot_tokens *tokens);

#endif
