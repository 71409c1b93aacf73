/* Questions about one declaration, which its own file answers. */
#ifndef GB_TRIM_DECLARATIONS_H
#define GB_TRIM_DECLARATIONS_H

#include "source/names/names.h"

/* The identifier that a declaration brings into being, without qualifiers; its size may be 0. */
const char *gb_declared_word(size_t *size, const gb_declaration *declaration);
/* Whether code outside every class can name it. */
bool gb_is_top_level(const gb_names *names, const gb_declaration *declaration);
/* Whether it stands in `namespace std`. */
bool gb_is_in_std(const gb_names *names, const gb_declaration *declaration);
/* Whether a stream is only declared to be there, for which <iosfwd> is enough. */
bool gb_is_in_mere_declaration(const gb_names *names, const gb_mention *mention);
/* Of a macro, that is whether it has such a parameter. */
bool gb_is_in_signature(const gb_declaration *declaration, const char *name);
bool gb_is_in_template(const gb_names *names, const gb_declaration *declaration);
/* Whether whoever has an object of the class may use this member without naming it. */
bool gb_comes_with_class(const gb_declaration *member);
/* Other systems' C headers have names that the table lacks, such as strlcpy and _stricmp. */
bool gb_may_be_of_c(const gb_mention *mention, bool is_own);
/* The body or the value of something that is declared elsewhere: `int A::f() {...}`. */
bool gb_is_out_of_line(const gb_declaration *declaration);

#endif
