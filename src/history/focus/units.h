/* A focused timeline on which conditions are evaluated. */
#ifndef GB_HISTORY_FOCUS_UNITS_H
#define GB_HISTORY_FOCUS_UNITS_H

#include "history/focus/store.h"

/* Makes a unit of a visited commit one of the roots. GB_EUNFOCUSED if the file is no unit. */
int gb_focus_add_root(gb_timeline *timeline, const gb_commit *commit, uint32_t unit, gb_error *err);

/* Gives a file that the commit has with those of its arcs that some root takes there. */
int gb_focus_walk(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                  uint32_t node, gb_error *err);

/* The same, with another root if that is needed to show an edge to `to`. */
int gb_focus_witness(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                     uint32_t from, uint32_t to, gb_error *err);

#endif
