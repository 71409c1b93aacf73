/* What one include says by itself: whether its file uses it, and whether to leave it alone. */
#ifndef GB_TRIM_CANDIDATES_H
#define GB_TRIM_CANDIDATES_H

#include "trim/needs.h"

/* Set `symbols` and `needs`, and start the rest at zero. */
typedef struct gb_trim_candidates {
	const gb_symbols *symbols;
	gb_needs *needs;
	gb_reading reading;
	GB_ARRAY(int8_t) umbrellas; /* by file: 1 or -1 once it is known */
	bool needs_all_files;       /* the last verdict may differ once all are read */
} gb_trim_candidates;

/* Returns 0 if the file uses the include. Else 1, having set the doubt of `out` if there is one. */
int gb_trim_candidates_examine(gb_trim_candidates *self, gb_removal *out, uint32_t from,
                               const gb_trim_edge *edge);
void gb_trim_candidates_release(gb_trim_candidates *self);

#endif
