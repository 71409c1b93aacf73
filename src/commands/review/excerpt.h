/* How the text of a page changed, in a few short lines. */
#ifndef GB_COMMANDS_REVIEW_EXCERPT_H
#define GB_COMMANDS_REVIEW_EXCERPT_H

#include "util/arena.h"
#include "util/array.h"

enum {
	GB_EXCERPT_LINES = 3
};

/* Of each pair, the first is about the lines that went, and the second about those that came. */
typedef struct gb_excerpt {
	size_t counts[2];
	const char *lines[2][GB_EXCERPT_LINES]; /* shortened around the change; NULL after the last */
	bool only_moved; /* the same lines in another order; the first that moved stands as a new one */
} gb_excerpt;

/*
 * `texts` are the old and new lines of gb_page_text. `out` is empty if the texts differ only in
 * spaces and line breaks.
 */
int gb_excerpt_make(gb_excerpt *out, gb_arena *strings, const gb_buf *const texts[2]);

#endif
