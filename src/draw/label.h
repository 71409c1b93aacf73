/* The text of a box: cleaned, shortened if absurdly long, and wrapped as Doxygen wraps it. */
#ifndef GB_DRAW_LABEL_H
#define GB_DRAW_LABEL_H

#include "util/buf.h"

#include <stdint.h>

enum {
	GB_DEFAULT_WRAP_WIDTH = 17,
	GB_MAX_LABEL_SIZE = 1000 /* bytes */
};

/* Appends valid UTF-8 whose only control character is a newline at each break. 0 does not wrap. */
void gb_label_wrap(gb_buf *out, const char *text, uint32_t wrap_width);

#endif
