/*
 * Finds the directives in source text as a compiler's first three phases do. It never looks at
 * ordinary code: it hops between the few bytes that can start a comment, a literal or a directive.
 */
#ifndef GB_SOURCE_PREPROCESS_LEXER_H
#define GB_SOURCE_PREPROCESS_LEXER_H

#include "source/preprocess/token.h"
#include "util/array.h"
#include "util/buf.h"

#include <stdint.h>

typedef struct gb_lexer {
	const char *at;
	const char *end;
	const char *horizon; /* no `#` starts a directive at or after it */
	const char *keyword; /* the next `import`, `module` or `export` to look at, or `end` */
	bool at_line_start;  /* only blanks and comments stand before `at` on its line */
	const char *mark;    /* the `#` or the keyword of the present directive */
	const char *counted; /* lines are counted on demand, and are known up to here */
	uint32_t line;
	const char *code_start; /* where code is counted from; NULL if it is not */
	size_t
	    code; /* the bytes passed that are no blank, comment or directive; the user may clear it */
	const gb_strings *sections; /* see gb_scan_options */
} gb_lexer;

typedef enum gb_line_kind {
	GB_LINE_NONE,
	GB_LINE_HASH,   /* the lexer stands past the `#` */
	GB_LINE_KEYWORD /* it stands at a word that may open a line of C++ modules */
} gb_line_kind;

/* With `sections` it passes over what \cond hides from Doxygen. */
gb_lexer gb_lexer_start(const char *bytes, size_t size, const gb_strings *sections, bool keywords);
gb_line_kind gb_lexer_next_directive(gb_lexer *lexer);
/* Has `code` counted from here on. Each `#` line must then be ended by the second function. */
void gb_lexer_count_code(gb_lexer *lexer);
void gb_lexer_end_directive(gb_lexer *lexer);
/* The first byte that is no blank, comment or, if so asked, directive; or the end. */
const char *gb_first_token(const char *bytes, size_t size, bool skip_directives);
/* The line of the present directive. */
uint32_t gb_lexer_line(gb_lexer *lexer);

/*
 * `at` is a slash, backslash, quote or apostrophe, in code that begins at `start`. Returns the
 * position past the comment, splices or literal there; or `at` if there is none.
 */
const char *gb_lexer_skip(const char *at, const char *start, const char *end);

/* Moves past `punctuator` if that comes next in the directive. */
bool gb_lexer_accept(gb_lexer *lexer, char punctuator);

/* Each of these reads on within the directive, and replaces the content of `out`. */

/* An identifier, or nothing. */
void gb_lexer_word(gb_buf *out, gb_lexer *lexer);
/* Returns `<` or `"` after reading a name so delimited; otherwise 0, having read nothing. */
char gb_lexer_header_name(gb_buf *out, gb_lexer *lexer);
/* The rest of the line, trimmed and unspliced, with one space for each comment or run of blanks. */
void gb_lexer_rest(gb_buf *out, gb_lexer *lexer);

#endif
