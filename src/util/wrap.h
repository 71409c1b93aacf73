/* Word wrapping. */
#ifndef GB_UTIL_WRAP_H
#define GB_UTIL_WRAP_H

#include "util/buf.h"

/*
 * Appends `text`, breaking it at spaces, and ends the line. The caller has filled the first line up
 * to column `indent`, and each break is indented as far. Colour codes take no room.
 */
void gb_put_wrapped(gb_buf *out, size_t width, const char *text, size_t indent);

#endif
