/* Writes out the classes that a file defines through its own macros. */
#ifndef GB_SOURCE_NAMES_CLASS_MACROS_H
#define GB_SOURCE_NAMES_CLASS_MACROS_H

#include "util/buf.h"

/*
 * Replaces each call that starts a line, of a macro whose body defines a class, and keeps the
 * numbers of the lines. Leaves `out` empty if the file has no such macro.
 */
int gb_expand_class_macros(gb_buf *out, const char *bytes, size_t size);

#endif
