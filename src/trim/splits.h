/*
 * The names that pasting could make from the words that have come up. Each way to split a name
 * stands under the longer of its two parts, so a search looks only at splits that are half met.
 */
#ifndef GB_TRIM_SPLITS_H
#define GB_TRIM_SPLITS_H

#include "trim/symbols.h"

/* What the caller knows a name by. */
typedef struct gb_pasted_name {
	uint32_t file;
	uint32_t index;
	uint32_t id;
} gb_pasted_name;

typedef GB_ARRAY(struct gb_split) gb_split_list;

/* Start one at {0}. */
typedef struct gb_splits {
	GB_ARRAY(gb_pasted_name) found; /* by the last call, in no order, and some more than once */

	GB_ARRAY(gb_pasted_name) names;
	gb_ids list_of_symbol; /* from 1; or 0 */
	GB_ARRAY(gb_split_list) lists;
	gb_ids starts;
	gb_split_list waiting; /* for their other part */
	uint32_t searched;     /* how many of the words */
} gb_splits;

/* A part is a word that some file mentions, a number or a built-in type; one must be a word. */
int gb_splits_add(gb_splits *self, const gb_symbols *symbols, const char *text,
                  gb_pasted_name name);

/* Starts a search. Within one, the files stay the same and the words can only grow. */
void gb_splits_restart(gb_splits *self);
/* Finds what the words of the search could not make before; only in `files`, unless that is NULL.
 */
int gb_splits_find(gb_splits *self, const gb_node_set *words, const gb_node_set *files);
void gb_splits_release(gb_splits *self);

#endif
