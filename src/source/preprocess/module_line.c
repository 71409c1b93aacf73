#include "source/preprocess/module_line.h"

#include <string.h>

static bool is_word(const gb_buf *word, const char *text)
{
	return strcmp(gb_buf_text(word), text) == 0;
}

/* Appends `a.b.c`, if a word comes next. False if that is malformed. */
static bool add_dotted_name(gb_buf *name, gb_buf *word, gb_lexer *lexer)
{
	for (bool first = true;; first = false) {
		gb_lexer_word(word, lexer);
		if (word->size == 0 || gb_is_digit(word->data[0]))
			return first && word->size == 0;
		gb_buf_add(name, word->data, word->size);
		if (!gb_lexer_accept(lexer, '.'))
			return true;
		gb_buf_putc(name, '.');
	}
}

static bool read_module_name(gb_buf *name, gb_buf *word, gb_lexer *lexer)
{
	gb_buf_truncate(name, 0);
	if (!add_dotted_name(name, word, lexer))
		return false;
	if (!gb_lexer_accept(lexer, ':'))
		return true;
	gb_buf_putc(name, ':');
	return add_dotted_name(name, word, lexer) && word->size > 0;
}

/* Attributes may stand before the semicolon. */
static bool read_end(gb_buf *word, gb_lexer *lexer)
{
	if (!gb_lexer_accept(lexer, '['))
		return gb_lexer_accept(lexer, ';');
	gb_lexer_rest(word, lexer);
	return word->size > 0 && word->data[0] == '[' && word->data[word->size - 1] == ';';
}

bool gb_module_line_read(gb_module_line *out, gb_buf *name, gb_buf *word, gb_lexer *lexer)
{
	gb_lexer ahead = *lexer;

	gb_lexer_word(word, &ahead);
	*out = (gb_module_line){.is_exported = is_word(word, "export")};
	if (out->is_exported)
		gb_lexer_word(word, &ahead);
	out->is_import = is_word(word, "import");
	if (out->is_import)
		out->opener = gb_lexer_header_name(name, &ahead);
	else if (!is_word(word, "module"))
		return false;
	if ((out->opener == 0 && !read_module_name(name, word, &ahead)) ||
	    (out->is_import && name->size == 0) || !read_end(word, &ahead))
		return false;
	*lexer = ahead;
	return true;
}
