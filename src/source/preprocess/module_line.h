/*
 * The grammar of the lines that declare and import C++20 modules. As in the standard, the keyword
 * starts a logical line and the `;` stands on that line.
 *
 * C and older C++ may use both keywords as names. So C, Objective-C and assembly have no imports,
 * and `module m;` counts only if nothing but `module;` and directives precedes it. Until a file has
 * shown that it uses modules, `import x;` after other code and `module x;` after an #include may
 * declare a variable, and count only if the repository declares the module x.
 */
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
