#include "source/preprocess/doxygen_reading.h"

#include "util/text.h"

#include <string.h>

enum {
	KNOWS_TRUE_SINCE = 10903,
	KNOWS_CMAKEDEFINE01_SINCE = 11000
};

static bool is(const gb_buf *name, const char *text)
{
	return strcmp(gb_buf_text(name), text) == 0;
}

static const char *past_blanks(const gb_lexer *lexer)
{
	const char *at = lexer->at;

	while (at < lexer->end && (*at == ' ' || *at == '\t'))
		at++;
	return at;
}

/* No comment or line splice may stand before the name of the header. */
static bool is_plain_include(const gb_lexer *lexer)
{
	const char *operand = past_blanks(lexer);

	return memchr(lexer->mark, '\\', (size_t)(operand - lexer->mark)) == NULL &&
	       operand < lexer->end && *operand != '/' && *operand != '\\';
}

static bool accept_if(gb_lexer *lexer)
{
	const char *word = past_blanks(lexer);
	const size_t size = strlen("if");

	if (!gb_span_starts_with(word, lexer->end, "if") || word + size == lexer->end ||
	    gb_is_identifier_byte(word[size]))
		return false;
	lexer->at = word + size;
	return true;
}

void gb_doxygen_read_directive(gb_buf *name, gb_lexer *lexer, unsigned version)
{
	const char *taken_for = NULL;

	if (*lexer->mark != '#' || is(name, "elifdef") || is(name, "elifndef") || is(name, "embed") ||
	    ((is(name, "include") || is(name, "import")) && !is_plain_include(lexer)))
		taken_for = "";
	else if (is(name, "elseif") || (is(name, "else") && accept_if(lexer)))
		taken_for = "elif";
	else if (is(name, "cmakedefine") ||
	         (is(name, "cmakedefine01") && version >= KNOWS_CMAKEDEFINE01_SINCE))
		taken_for = "define";
	else if (is(name, "ifdef") || is(name, "ifndef"))
		gb_lexer_accept(lexer, '(');
	if (taken_for == NULL)
		return;
	gb_buf_truncate(name, 0);
	gb_buf_puts(name, taken_for);
}

/* It is a keyword only before a blank or the end of the line, so `(true)` is an unknown name. */
void gb_doxygen_read_condition(gb_buf *condition, unsigned version)
{
	const size_t size = strlen("true");

	for (char *at = condition->data; at != NULL && (at = strstr(at, "true")) != NULL; at += size) {
		if ((at > condition->data && gb_is_identifier_byte(at[-1])) ||
		    gb_is_identifier_byte(at[size]))
			continue;
		memset(at, ' ', size);
		*at = version >= KNOWS_TRUE_SINCE && (at[size] == ' ' || at[size] == '\0') ? '1' : '0';
	}
}

void gb_doxygen_read_header_name(gb_buf *name)
{
	const size_t start = strspn(gb_buf_text(name), " \t");
	size_t end = name->size;

	while (end > start && (name->data[end - 1] == ' ' || name->data[end - 1] == '\t'))
		end--;
	if (start > 0)
		memmove(name->data, name->data + start, end - start);
	gb_buf_truncate(name, end - start);
}
