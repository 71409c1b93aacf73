/* Doxygen's \cond and \endcond hide code from it, directives included. */
#ifndef GB_SOURCE_PREPROCESS_SECTIONS_H
#define GB_SOURCE_PREPROCESS_SECTIONS_H

#include "util/array.h"

/*
 * If the comment up to `comment_end` opens a section that is not enabled, returns the position past
 * its \endcond (or `end`), and says whether that lies in a block comment. Otherwise NULL.
 */
const char *gb_hidden_section_end(bool *in_block, const char *comment, const char *comment_end,
                                  const char *end, const gb_strings *enabled);

#endif
