/* How many columns of a terminal a text takes. The same in every locale, so that output is too. */
#ifndef GB_UTIL_WIDTH_H
#define GB_UTIL_WIDTH_H

#include <stddef.h>

/* Exact for Latin, Greek, Cyrillic and the East Asian scripts; otherwise a column a character. */
size_t gb_text_width(const char *text);

#endif
