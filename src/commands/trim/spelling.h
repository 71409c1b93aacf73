/* How a file can spell a new include so that its compiler finds the header. */
#ifndef GB_COMMANDS_TRIM_SPELLING_H
#define GB_COMMANDS_TRIM_SPELLING_H

#include "trim/project.h"

/* Sets `out` to "a.h" or <a.h>. `reading` is scratch. */
int gb_spell_include(gb_buf *out, gb_reading *reading, const gb_trim_project *project,
                     uint32_t file, uint32_t header);

#endif
