#include "source/preprocess/lexer.h"

#include "source/preprocess/sections.h"
#include "util/portable.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
	LONGEST_RAW_DELIMITER = 16,
	KEYWORD_SIZE = 6
};

/* Compilers take a NUL for a blank. Ctrl-Z ends files from DOS. */
static bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v' || byte == '\0' ||
	       byte == '\x1A';
}

static bool is_newline(char byte)
{
	return byte == '\n' || byte == '\r';
}

/* The first of the bytes in `set`, or `end`. Inlined, its comparisons are with constants. */
static inline __attribute__((always_inline)) const char *find_any(const char *at, const char *end,
                                                                  const char *set, size_t count)
{
#ifdef __SSE2__
	for (; end - at >= 16; at += 16) {
		const __m128i bytes = _mm_loadu_si128((const __m128i *)at);
		__m128i hits = _mm_setzero_si128();
		unsigned mask;

#pragma GCC unroll 8
		for (size_t i = 0; i < count; i++)
			hits = _mm_or_si128(hits, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(set[i])));
		mask = (unsigned)_mm_movemask_epi8(hits);
		if (mask != 0)
			return at + __builtin_ctz(mask);
	}
#endif
	for (; at < end; at++)
		for (size_t i = 0; i < count; i++)
			if (*at == set[i])
				return at;
	return end;
}

#define FIND_ANY(at, end, set) find_any((at), (end), (set), sizeof(set) - 1)

static const char *past_newline(const char *at, const char *end)
{
	return at + (at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1);
}

/* Like gcc and clang, this allows blanks between the backslash and the end of the line. */
static const char *skip_splices(const char *at, const char *end)
{
	while (at < end && *at == '\\') {
		const char *next = at + 1;

		while (next < end && is_blank(*next))
			next++;
		if (next == end || !is_newline(*next))
			break;
		at = past_newline(next, end);
	}
	return at;
}

/* The position of the character after the one at `at`. */
static const char *step(const char *at, const char *end)
{
	return skip_splices(at + 1, end);
}

/* The backslash that splices the line ending whose last byte is at `newline`, or NULL. */
static const char *splice_before(const char *newline, const char *start)
{
	const char *at = newline;

	if (at > start && at[0] == '\n' && at[-1] == '\r')
		at--;
	while (at > start && is_blank(at[-1]))
		at--;
	return at > start && at[-1] == '\\' ? at - 1 : NULL;
}

static const char *end_of_line(const char *at, const char *end)
{
	for (;;) {
		const char *newline = FIND_ANY(at, end, "\n\r");

		if (newline == end || splice_before(newline, at) == NULL)
			return newline;
		at = past_newline(newline, end);
	}
}

static const char *end_of_block_comment(const char *at, const char *end)
{
	const char *const start = at;

	for (; (at = FIND_ANY(at, end, "/")) < end; at++) {
		const char *before = at;

		while (before != NULL && before > start && is_newline(before[-1]))
			before = splice_before(before - 1, start);
		if (before != NULL && before > start && before[-1] == '*')
			return at + 1;
	}
	return end;
}

/* Past the comment that the slash at `at` opens, or `at` if it opens none. */
static const char *skip_comment(const char *at, const char *end)
{
	const char *next = step(at, end);

	if (next < end && *next == '*')
		return end_of_block_comment(next + 1, end);
	return next < end && *next == '/' ? end_of_line(next + 1, end) : at;
}

/* A literal that is not closed ends with its line. */
static const char *skip_quoted(const char *at, const char *end)
{
	const char quote = *at++;

	while ((at = FIND_ANY(at, end, "\"'\\\n\r")) < end && !is_newline(*at)) {
		const char *unspliced = skip_splices(at, end);

		if (*at == quote)
			return at + 1;
		if (unspliced != at) {
			at = unspliced;
		} else if (*at == '\\') {
			at = step(at, end);
			at += at < end && !is_newline(*at);
		} else {
			at++;
		}
	}
	return at;
}

static bool has_raw_prefix(const char *quote, const char *start)
{
	const char *at = quote;

	if (at == start || *--at != 'R')
		return false;
	if (at - start >= 2 && at[-2] == 'u' && at[-1] == '8')
		at -= 2;
	else if (at > start && (at[-1] == 'u' || at[-1] == 'U' || at[-1] == 'L'))
		at--;
	return at == start || !gb_is_identifier_byte(at[-1]);
}

static const char *skip_raw_string(const char *quote, const char *end)
{
	char closer[LONGEST_RAW_DELIMITER + 2] = ")";
	const char *at = quote + 1;
	size_t size = 1;

	while (at < end && size <= LONGEST_RAW_DELIMITER && *at > ' ' && strchr("()\\", *at) == NULL)
		closer[size++] = *at++;
	if (at == end || *at != '(')
		return skip_quoted(quote, end);
	closer[size++] = '"';
	at = memmem(at, (size_t)(end - at), closer, size);
	return at != NULL ? at + size : end;
}

static bool is_digit_separator(const char *apostrophe, const char *start, const char *end)
{
	const char *first = apostrophe;

	while (first > start && gb_is_identifier_byte(first[-1]))
		first--;
	if (first - start >= 2 && first[-1] == '.' && !gb_is_digit(*first))
		for (first--; first > start && gb_is_identifier_byte(first[-1]);)
			first--;
	return gb_is_digit(*first) && apostrophe + 1 < end && gb_is_identifier_byte(apostrophe[1]);
}

static const char *skip_number(const char *at, const char *end)
{
	while (at < end && (gb_is_identifier_byte(*at) || *at == '.' ||
	                    (*at == '\'' && at + 1 < end && gb_is_identifier_byte(at[1]))))
		at++;
	return at;
}

/* Past whatever the quote or apostrophe at `at` belongs to. Code from `start` on leads up to it. */
static const char *skip_literal(const char *at, const char *start, const char *end)
{
	if (*at == '"')
		return has_raw_prefix(at, start) ? skip_raw_string(at, end) : skip_quoted(at, end);
	return is_digit_separator(at, start, end) ? skip_number(at, end) : skip_quoted(at, end);
}

static bool starts_line(const gb_lexer *lexer, const char *at)
{
	for (;;) {
		while (at > lexer->at && is_blank(at[-1]))
			at--;
		if (at == lexer->at)
			return lexer->at_line_start;
		if (!is_newline(at[-1]))
			return false;
		at = splice_before(at - 1, lexer->at);
		if (at == NULL)
			return true;
	}
}

/* Past the last `byte` that might start a directive. Most sources have theirs near the top. */
static const char *past_last_candidate(const char *start, const char *end, char byte)
{
	const char *at = end;

	while (at > start && (at = gb_find_last(start, byte, (size_t)(at - start))) != NULL) {
		const char *before = at;

		while (before > start && is_blank(before[-1]))
			before--;
		if (before == start || is_newline(before[-1]) || before[-1] == '/')
			return at + 1;
	}
	return start;
}

static bool may_be_keyword(const char *at, const char *start, const char *end)
{
	const char *before = at;

	if ((memcmp(at, "import", KEYWORD_SIZE) != 0 && memcmp(at, "module", KEYWORD_SIZE) != 0 &&
	     memcmp(at, "export", KEYWORD_SIZE) != 0) ||
	    (at + KEYWORD_SIZE < end && gb_is_identifier_byte(at[KEYWORD_SIZE])))
		return false;
	while (before > start && is_blank(before[-1]))
		before--;
	return before == start || is_newline(before[-1]) || before[-1] == '/';
}

/* Every file is searched to its end, so three letters of the words sift 16 places at once. */
static const char *find_keyword(const char *start, const char *end)
{
	const char *at = start;

#ifdef __SSE2__
#define HAS(offset, letter)                                                                        \
	_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(at + (offset))), _mm_set1_epi8(letter))
	for (; end - at >= 16 + KEYWORD_SIZE; at += 16) {
		const __m128i port = _mm_and_si128(_mm_and_si128(HAS(2, 'p'), HAS(3, 'o')), HAS(5, 't'));
		const __m128i dule = _mm_and_si128(_mm_and_si128(HAS(2, 'd'), HAS(3, 'u')), HAS(5, 'e'));

		for (unsigned mask = (unsigned)_mm_movemask_epi8(_mm_or_si128(port, dule)); mask != 0;
		     mask &= mask - 1)
			if (may_be_keyword(at + __builtin_ctz(mask), start, end))
				return at + __builtin_ctz(mask);
	}
#undef HAS
#endif
	for (; end - at >= KEYWORD_SIZE; at++)
		if (may_be_keyword(at, start, end))
			return at;
	return end;
}

static size_t count_non_blanks(const char *at, const char *end)
{
	size_t count = 0;

#ifdef __SSE2__
	for (; end - at >= 16; at += 16) {
		const __m128i above =
		    _mm_subs_epu8(_mm_loadu_si128((const __m128i *)at), _mm_set1_epi8(' '));
		const __m128i sums =
		    _mm_sad_epu8(_mm_min_epu8(above, _mm_set1_epi8(1)), _mm_setzero_si128());

		count += (size_t)(_mm_cvtsi128_si32(sums) + _mm_extract_epi16(sums, 4));
	}
#endif
	for (; at < end; at++)
		count += (uint8_t)*at > ' ';
	return count;
}

/* Counts the code up to `stop`, and goes on counting from `next`. */
static void pass_code(gb_lexer *lexer, const char *stop, const char *next)
{
	if (lexer->code_start == NULL)
		return;
	lexer->code += count_non_blanks(lexer->code_start, stop);
	lexer->code_start = next;
}

void gb_lexer_count_code(gb_lexer *lexer)
{
	lexer->horizon = lexer->end;
	lexer->code_start = lexer->at;
}

void gb_lexer_end_directive(gb_lexer *lexer)
{
	const char *const start = lexer->at;
	const char *at = start;

	while ((at = FIND_ANY(at, lexer->end, "/\"'\\\n\r")) < lexer->end && !is_newline(*at)) {
		const char *next = gb_lexer_skip(at, start, lexer->end);

		at = next != at ? next : at + 1;
	}
	lexer->at = lexer->code_start = at;
}

gb_lexer gb_lexer_start(const char *bytes, size_t size, const gb_strings *sections, bool keywords)
{
	const char *end = bytes + size;

	return (gb_lexer){.at = bytes,
	                  .end = end,
	                  .horizon =
	                      past_last_candidate(past_last_candidate(bytes, end, '#'), end, '%'),
	                  .keyword = keywords ? find_keyword(bytes, end) : end,
	                  .at_line_start = true,
	                  .counted = bytes,
	                  .line = 1,
	                  .sections = sections};
}

/* Past the `#` or `%:` at `at`, or NULL if it is a plain percent sign. */
static const char *skip_hash(const char *at, const char *end)
{
	if (*at == '#')
		return at + 1;
	at = step(at, end);
	return at < end && *at == ':' ? at + 1 : NULL;
}

/* Past the comment from `at` to `next` or, if it opens a hidden section, the one that closes it. */
static const char *skip_hidden_section(const gb_lexer *lexer, const char *at, const char *next)
{
	bool in_block;
	const char *closed = gb_hidden_section_end(&in_block, at, next, lexer->end, lexer->sections);

	if (closed == NULL)
		return next;
	return in_block ? end_of_block_comment(closed, lexer->end) : end_of_line(closed, lexer->end);
}

/* Where the search for the next directive may stop. */
static const char *next_stop(gb_lexer *lexer)
{
	if (lexer->keyword < lexer->at)
		lexer->keyword = find_keyword(lexer->at, lexer->end);
	return lexer->keyword < lexer->end ? lexer->keyword : GB_MAX(lexer->horizon, lexer->at);
}

static gb_line_kind open_directive(gb_lexer *lexer, const char *mark, const char *next)
{
	pass_code(lexer, mark, mark);
	lexer->mark = mark;
	lexer->at = next;
	lexer->at_line_start = false;
	return next == mark ? GB_LINE_KEYWORD : GB_LINE_HASH;
}

gb_line_kind gb_lexer_next_directive(gb_lexer *lexer)
{
	for (;;) {
		const char *stop = next_stop(lexer);
		const char *at = FIND_ANY(lexer->at, stop, "/\"'#%");
		const char *next;
		bool still_at_start = false;

		if (at == stop && lexer->keyword == lexer->end) {
			pass_code(lexer, at, at);
			return GB_LINE_NONE;
		}
		if (at == stop) {
			if (starts_line(lexer, at))
				return open_directive(lexer, at, at);
			next = at + KEYWORD_SIZE;
		} else if (*at == '/') {
			next = skip_comment(at, lexer->end);
			still_at_start = next != at && starts_line(lexer, at);
			if (lexer->sections != NULL)
				next = skip_hidden_section(lexer, at, next);
			if (next != at)
				pass_code(lexer, at, next);
			next += next == at;
		} else if (*at == '"' || *at == '\'') {
			next = skip_literal(at, lexer->at, lexer->end);
		} else if (starts_line(lexer, at) && (next = skip_hash(at, lexer->end)) != NULL) {
			return open_directive(lexer, at, next);
		} else {
			next = at + 1;
		}
		lexer->at = next;
		lexer->at_line_start = still_at_start;
	}
}

uint32_t gb_lexer_line(gb_lexer *lexer)
{
	const char *at = lexer->counted;

	for (; (at = FIND_ANY(at, lexer->mark, "\n\r")) < lexer->mark; lexer->line++)
		at = past_newline(at, lexer->mark);
	lexer->counted = lexer->mark;
	return lexer->line;
}

static const char *skip_space(const char *at, const char *end)
{
	while ((at = skip_splices(at, end)) < end) {
		const char *next = is_blank(*at) ? at + 1 : *at == '/' ? skip_comment(at, end) : at;

		if (next == at)
			break;
		at = next;
	}
	return at;
}

const char *gb_first_token(const char *bytes, size_t size, bool skip_directives)
{
	const char *const end = bytes + size;
	const char *at = bytes;
	bool in_directive = false;

	while ((at = skip_space(at, end)) < end) {
		in_directive = !is_newline(*at) && (in_directive || (skip_directives && *at == '#'));
		if (!in_directive && !is_newline(*at))
			break;
		at = *at == '"' ? skip_quoted(at, end) : at + 1;
	}
	return at;
}

bool gb_lexer_accept(gb_lexer *lexer, char punctuator)
{
	const char *at = skip_space(lexer->at, lexer->end);

	if (at == lexer->end || *at != punctuator)
		return false;
	lexer->at = at + 1;
	return true;
}

static void add_unspliced(gb_buf *out, const char *at, const char *end)
{
	while ((at = skip_splices(at, end)) < end) {
		const char *stop = FIND_ANY(at + 1, end, "\\\0");

		if (*at == '\0') {
			gb_buf_putc(out, ' ');
			at++;
		}
		gb_buf_add(out, at, (size_t)(stop - at));
		at = stop;
	}
}

void gb_lexer_word(gb_buf *out, gb_lexer *lexer)
{
	const char *at = skip_space(lexer->at, lexer->end);

	gb_buf_truncate(out, 0);
	while (at < lexer->end && gb_is_identifier_byte(*at)) {
		const char *start = at;

		while (at < lexer->end && gb_is_identifier_byte(*at))
			at++;
		gb_buf_add(out, start, (size_t)(at - start));
		at = skip_splices(at, lexer->end);
	}
	lexer->at = at;
}

char gb_lexer_header_name(gb_buf *out, gb_lexer *lexer)
{
	const char *open = skip_space(lexer->at, lexer->end);
	const char *close;

	gb_buf_truncate(out, 0);
	if (open == lexer->end || (*open != '<' && *open != '"'))
		return 0;
	close = memchr(open + 1, *open == '<' ? '>' : '"',
	               (size_t)(end_of_line(open, lexer->end) - open - 1));
	if (close == NULL)
		return 0;
	add_unspliced(out, open + 1, close);
	lexer->at = close + 1;
	return *open;
}

void gb_lexer_rest(gb_buf *out, gb_lexer *lexer)
{
	const char *at = skip_space(lexer->at, lexer->end);

	gb_buf_truncate(out, 0);
	while (at < lexer->end && !is_newline(*at)) {
		const char *stop = at;

		while (stop < lexer->end && gb_is_identifier_byte(*stop))
			stop++;
		if (stop < lexer->end && (*stop == '"' || *stop == '\''))
			stop = skip_literal(stop, at, lexer->end);
		stop += stop == at;
		if (stop == at + 1)
			gb_buf_putc(out, *at);
		else
			add_unspliced(out, at, stop);
		stop = skip_splices(stop, lexer->end);
		at = skip_space(stop, lexer->end);
		if (at != stop && at < lexer->end && !is_newline(*at))
			gb_buf_putc(out, ' ');
	}
	lexer->at = at;
}

const char *gb_lexer_skip(const char *at, const char *start, const char *end)
{
	return *at == '/'    ? skip_comment(at, end)
	       : *at == '\\' ? skip_splices(at, end)
	                     : skip_literal(at, start, end);
}
