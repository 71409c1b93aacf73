/*
 * How blame is stored inside an SVG or a map. People commit such files, so these rules hold for
 * every version of the format, and any release can take the additions of any other out again:
 *
 *   data-blame="VERSION"        this attribute and all after it in the tag were added
 *   data-blame-was-NAME="..."   was the attribute NAME, a dot standing for a colon
 *   data-blame-added="element"  the element was added with all that it holds
 *   data-blame-added="wrapper"  only its start and end tags were added
 */
#ifndef GB_DOXYGEN_ANNOTATION_H
#define GB_DOXYGEN_ANNOTATION_H

#include "util/buf.h"

#define GB_ANNOTATION_VERSION "1"
#define GB_ANNOTATION_MARK "data-blame"
#define GB_ANNOTATION_WAS "data-blame-was-"
#define GB_ANNOTATION_ADDED "data-blame-added"

/*
 * Makes *text and *size describe the text as it was before it was annotated, with every line where
 * it is now. Only an annotated text is copied, into `storage`, which the caller releases.
 */
int gb_annotation_strip(const char **text, size_t *size, gb_buf *storage);

#endif
