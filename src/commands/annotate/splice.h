/*
 * Makes additions to an XML text, from start to end, that doxygen/annotation.h can take out again.
 * None adds a line.
 */
#ifndef GB_COMMANDS_ANNOTATE_SPLICE_H
#define GB_COMMANDS_ANNOTATE_SPLICE_H

#include "doxygen/annotation.h"

typedef struct gb_splice {
	gb_buf *out;
	const char *done; /* the text before this is copied */
} gb_splice;

/* Text or a quoted attribute in ASCII alone, which is right whatever encoding a file declares. */
void gb_put_ascii_xml(gb_buf *out, const char *text);

void gb_splice_copy_to(gb_splice *splice, const char *end);
/*
 * Copies up to the end of the tag's attributes and starts the added ones. Those in `replaced`, a
 * list that ends with NULL, are kept under another name, so that they can be added anew.
 */
void gb_splice_into_tag(gb_splice *splice, const gb_markup_tag *tag, const char *const *replaced);
void gb_splice_attribute(gb_splice *splice, const char *name, const char *value);

#endif
