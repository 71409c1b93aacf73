/* Files that can be read in the tip and not in the base, such as Git LFS pointers. */
#ifndef GB_COMMANDS_CHECK_UNREAD_H
#define GB_COMMANDS_CHECK_UNREAD_H

#include "history/compare.h"

/* The base as it would be if those files had been what they are in the tip. */
typedef struct gb_assumed_base {
	gb_graph *graph; /* NULL if there is no such file */
	uint32_t *old_of_new;
	uint32_t *new_of_old;
} gb_assumed_base;

/* Start `out` at {0}, and release it also after a failure. */
int gb_assume_base(gb_assumed_base *out, const gb_comparison *comparison);
void gb_assumed_base_release(gb_assumed_base *base);

/* The base's name for the nearest such file that `from` reaches, or else for any. One must exist.
 */
int gb_unread_file_behind(const char **out, const gb_comparison *comparison, const char *from);

#endif
