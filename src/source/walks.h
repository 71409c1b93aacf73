/*
 * Evaluated conditions. What a header includes depends on who includes it, so the preprocessor is
 * run over the scans, from each root through all that it includes: a walk. An include counts while
 * some walk takes it.
 *
 * The first roots are the translation units (with a database, those that it lists). Every other
 * source that none of them reaches is a root too, and its walk counts only for such files.
 * A file is read as a program (preprocess/program.h), so only an edit of that repeats its walks.
 * In Doxygen's dialect every input is a root, and a walk counts for the root alone.
 */
#ifndef GB_SOURCE_WALKS_H
#define GB_SOURCE_WALKS_H

#include "source/internal.h"

typedef struct gb_walks gb_walks;

int gb_walks_new(gb_walks **out, gb_live_graph *project);
void gb_walks_free(gb_walks *walks);

/* Repeats the walks that a stale file may change, and marks dirty what that may change. */
int gb_walks_update(gb_walks *walks, gb_error *err);
/* Appends the file's includes that count, by line. */
int gb_walks_link(gb_counted_includes *out, gb_walks *walks, uint32_t node);

#endif
