/*
 * Makes the Markdown of documents fit a comment on a forge. It works on the rendered text, in which
 * each block is one line, because one result may be several documents.
 *
 * First the later parts go, which start at a heading of level 2. Then each list keeps an equal
 * share, from its top, and counts the rest. Only then do the last sections go.
 */
#ifndef GB_OUTPUT_COMMENT_H
#define GB_OUTPUT_COMMENT_H

#include "util/buf.h"

/* In bytes. GitHub takes 65,536 characters, and the tools that post a comment add a few. */
enum {
	GB_COMMENT_SIZE = 65000
};

/*
 * Leaves text of up to `room` bytes as it is. Longer text is cut to that, and then ends in a note
 * with `advice`, a sentence of Markdown on how to get the whole.
 */
int gb_fit_comment(gb_buf *markdown, size_t room, const char *advice);

#endif
