/* Where the lines of a blamed file best belong in the version before the commit that made them. */
#ifndef GB_COMMANDS_BLAME_EARLIER_LINES_H
#define GB_COMMANDS_BLAME_EARLIER_LINES_H

#include "commands/blame/authorship.h"

/* Lines count from 1, and 0 stands for none. */
typedef struct gb_earlier_lines {
	gb_ids by_line;    /* for each line, from index 1 */
	gb_ids by_meaning; /* for each region of the meanings */
} gb_earlier_lines;

/* Release `out` also after a failure. */
int gb_earlier_lines_find(gb_earlier_lines *out, const gb_authorship *blame, size_t file,
                          gb_error *err);
void gb_earlier_lines_release(gb_earlier_lines *lines);

#endif
