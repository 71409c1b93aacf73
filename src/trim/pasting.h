/* Which names of the files that one file reads, and of the standard, its macros may paste. */
#ifndef GB_TRIM_PASTING_H
#define GB_TRIM_PASTING_H

#include "trim/splits.h"

/* Start one at {0}. One serves many files in turn. */
typedef struct gb_pasting {
	gb_ids found; /* by the last call */

	const gb_node_set *read;
	gb_splits declared;
	gb_splits standard;
	gb_ids places; /* by file: where it last stood in `read`; 0 until its names are split */
} gb_pasting;

/* Borrows `read`, whose first file is the one in hand. */
int gb_pasting_start(gb_pasting *self, const gb_symbols *symbols, const gb_node_set *read);
/* The symbols that the words could not make at the last call, as the files declare them. */
int gb_pasting_find(gb_pasting *self, const gb_node_set *words);
/* All of the standard's spellings that they can make, in order. */
int gb_pasting_find_standard(gb_pasting *self, const gb_node_set *words);
void gb_pasting_release(gb_pasting *self);

#endif
