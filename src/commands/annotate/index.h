/* The index of annotated files, with one row for each graph. */
#ifndef GB_COMMANDS_ANNOTATE_INDEX_H
#define GB_COMMANDS_ANNOTATE_INDEX_H

#include "commands/annotate/annotate.h"

/* What stands in <main>. Its script is blame_index.js. */
int gb_write_blame_index(const gb_writer *writer, const gb_authorship *blame, gb_error *err);

#endif
