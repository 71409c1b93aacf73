/* Which parts of a walk other walks may use. sharing.c explains it. */
#ifndef GB_SOURCE_LIVE_GRAPH_SHARING_H
#define GB_SOURCE_LIVE_GRAPH_SHARING_H

#include "source/live_graph/walked_files.h"

/* Call for each new program. `node` is GB_NONE for a file of the build. */
int gb_sharing_note_program(gb_walker *walker, const gb_program *program, uint32_t node);
/* Takes the macros that were consulted since the last call as tested by the open file. */
int gb_sharing_note_tests(gb_walker *walker);
/* Call when the open file tests what depends on `lacks_header`, and when a run ends with it set. */
void gb_sharing_test_lack(gb_walker *walker);
int gb_sharing_note_lack(gb_walker *walker);
/* For a file whose includes depend on the way by which it is reached. */
int gb_sharing_forbid(gb_walker *walker, uint32_t node);

/* Returns 1 if the open file's include of `node` has become a link, or 0 if that must be read. */
int gb_sharing_link(gb_walker *walker, uint32_t node);
/* Of the open file, at its end. */
bool gb_sharing_is_possible(const gb_walker *walker);
/* Call before the open file is left, unless it is the root. */
int gb_sharing_end_file(gb_walker *walker);

/* Unlists the walk and those above it. They stay true for the roots that link to them now. */
int gb_sharing_retire(gb_walker *walker, uint32_t id);

#endif
