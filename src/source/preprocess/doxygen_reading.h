/* Where Doxygen's preprocessor reads a directive otherwise than a compiler. 1.9.4 is 10904. */
#ifndef GB_SOURCE_PREPROCESS_DOXYGEN_READING_H
#define GB_SOURCE_PREPROCESS_DOXYGEN_READING_H

#include "source/preprocess/lexer.h"

enum {
	GB_DOXYGEN_IMPORTS_SINCE = 10908
};

/*
 * `name` is the word that the lexer has just read after the `#`. Replaces it with the directive
 * that Doxygen takes the line for, or with nothing, and moves on to the operand.
 */
void gb_doxygen_read_directive(gb_buf *name, gb_lexer *lexer, unsigned version);

/* Replaces each `true` of a condition with the number that Doxygen takes it for. */
void gb_doxygen_read_condition(gb_buf *condition, unsigned version);

/* Takes the blanks off both ends of the name in an #include. */
void gb_doxygen_read_header_name(gb_buf *name);

#endif
