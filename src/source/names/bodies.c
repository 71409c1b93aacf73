/*
 * Most of a source file is the bodies of functions, which declare no types. Finding the end of one
 * takes a fraction of the time that its tokens would.
 */
#include "source/names/internal.h"

#include "source/preprocess/lexer.h"

enum {
	DEEPEST_BODY = 64
};

static const bool is_notable[256] = {
    ['{'] = true, ['}'] = true, ['('] = true,  [')'] = true, ['['] = true, [']'] = true,
    ['/'] = true, ['"'] = true, ['\''] = true, ['#'] = true, ['\\'] = true};

/* Past what starts with a slash or a quote; NULL if it may matter outside, or is hard to read. */
static const char *past_text(const char *at, const char *end)
{
	const char *next;

	if (*at != '/' && (gb_is_identifier_byte(at[-1]) || at[-1] == '.'))
		return NULL;
	next = gb_lexer_skip(at, at, end);
	if (next == at)
		return at + 1;
	return *at == '/' && next - at > 2 && (at[2] == '!' || at[2] == at[1]) ? NULL : next;
}

const char *gb_end_of_plain_body(const char *brace, const char *end)
{
	char closers[DEEPEST_BODY];
	size_t depth = 0;

	for (const char *at = brace; at != NULL && at < end;) {
		const char byte = *at;

		if (!is_notable[(uint8_t)byte]) {
			at++;
		} else if (byte == '{' || byte == '(' || byte == '[') {
			if (depth == DEEPEST_BODY)
				return NULL;
			closers[depth++] = (char)(byte == '{' ? '}' : byte == '(' ? ')' : ']');
			at++;
		} else if (byte == '}' || byte == ')' || byte == ']') {
			if (depth == 0 || closers[--depth] != byte)
				return NULL;
			if (depth == 0)
				return at;
			at++;
		} else {
			at = byte != '#' && byte != '\\' ? past_text(at, end) : NULL;
		}
	}
	return NULL;
}
