/* From a file on disk to what `git add` would store, as far as no other program is needed. */
#ifndef GB_GIT_CONVERSION_H
#define GB_GIT_CONVERSION_H

#include "git/index.h"

/*
 * Undoes a working-tree encoding, CRLF and $Id$. `stored` is the file's id in the index, or zero.
 * Behind a filter, or in an unknown encoding, the content becomes GB_UNKNOWN_CONVERTED.
 */
int gb_convert_to_stored(gb_buf *content, gb_repo *repo, const gb_attributes *attributes,
                         const gb_oid *stored, gb_error *err);

#endif
