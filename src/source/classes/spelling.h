/* The text of C++ types: its parts, and the spacing that Doxygen gives it. */
#ifndef GB_SOURCE_CLASSES_SPELLING_H
#define GB_SOURCE_CLASSES_SPELLING_H

#include "util/array.h"
#include "util/buf.h"

typedef struct gb_type_part {
	const char *start;
	size_t size;
} gb_type_part;

/* Appends the type as in "const A< B *, 2 > &". */
void gb_type_spell(gb_buf *out, const char *text, size_t size);

/* Each of these finds the next part from *at on, and moves past it. False at the end. */

/* A name with its qualifiers, up to any template arguments. */
bool gb_type_next_name(gb_type_part *out, const char **at);
/* What stands before the next `::` or `,` outside brackets, trimmed. */
bool gb_type_next_part(gb_type_part *out, const char **at, const char *separator);

/* The size of the <...> that `text` starts with, or 0. */
size_t gb_type_arguments_size(const char *text);
/* Where the <...> that ends the type starts; or its end. */
const char *gb_type_last_arguments(const char *type);

/* Takes "class T=int" apart. What it lacks has the size 0. */
void gb_template_parameter_read(gb_type_part *name, gb_type_part *fallback, gb_type_part parameter);

#endif
