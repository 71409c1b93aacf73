/* The stages of gb_pairing_solve() that have files of their own. */
#ifndef GB_HISTORY_RENAMES_INTERNAL_H
#define GB_HISTORY_RENAMES_INTERNAL_H

#include "history/renames.h"
#include "history/renames/likeness.h"

/* `deleted` and `added` are indexed like the pairing's lists, and set for the unpaired. */
int gb_pair_by_likeness(gb_pairing *pairing, const gb_likeness *deleted, const gb_likeness *added,
                        unsigned jobs, gb_error *err);

int gb_pair_by_directory(gb_pairing *pairing);

#endif
