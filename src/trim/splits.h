/* The ways in which pasting could make the names that a file declares. */
#ifndef GB_TRIM_SPLITS_H
#define GB_TRIM_SPLITS_H

#include "trim/symbols.h"

/* The symbols with which a name starts and ends. GB_NONE is a number or a built-in type. */
typedef struct gb_split {
	uint32_t start;
	uint32_t end;
	const char *name;
} gb_split;

/* Start one at {0}. */
typedef struct gb_splits {
	GB_ARRAY(gb_split) list;
	bool is_known;
} gb_splits;

/* Does nothing the second time. The number past the last file stands for the standard's names. */
int gb_splits_find(gb_splits *out, const gb_symbols *symbols, uint32_t file);

#endif
