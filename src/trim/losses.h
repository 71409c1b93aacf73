/* Takes one include out of the project, and gives every file back what it needs. */
#ifndef GB_TRIM_LOSSES_H
#define GB_TRIM_LOSSES_H

#include "trim/additions.h"

enum {
	GB_MOST_ADDITIONS = 100000
};

/*
 * Changes the project, and fills the additions of `out` and its doubt, unless it has one. Returns 1
 * or, if the file turns out to use the include, 0.
 */
int gb_losses_remove(gb_losses *self, gb_removal *out, uint32_t from, uint32_t to);
/* Puts the project back as it was before the last removal. */
void gb_losses_undo(gb_losses *self);
void gb_losses_release(gb_losses *self);

#endif
