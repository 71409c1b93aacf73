/* The grammar of the lines that declare and import C++20 modules. */
#ifndef GB_SOURCE_PREPROCESS_MODULE_LINE_H
#define GB_SOURCE_PREPROCESS_MODULE_LINE_H

#include "source/preprocess/lexer.h"

typedef struct gb_module_line {
	bool is_exported;
	bool is_import; /* otherwise it says `module` */
	char opener;    /* `<` or `"` for a header unit, else 0 */
} gb_module_line;

/*
 * Reads `[export] import NAME;` or `[export] module NAME;`. `name` becomes a header's name, `a.b`,
 * `a.b:part`, `:part` or nothing. For any other code it returns false and leaves the lexer as it
 * was. `word` is working memory.
 */
bool gb_module_line_read(gb_module_line *out, gb_buf *name, gb_buf *word, gb_lexer *lexer);

#endif
