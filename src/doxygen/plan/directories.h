/* The half of a plan that is about directories. It needs the plan's files. */
#ifndef GB_DOXYGEN_PLAN_DIRECTORIES_H
#define GB_DOXYGEN_PLAN_DIRECTORIES_H

#include "doxygen/plan.h"

/* The order in which Doxygen finds two files: by INPUT entry, then by path. */
int gb_plan_compare_found(const gb_plan *plan, uint32_t a, uint32_t b);

/* Sets `tree`, `directories` and `pairs`, and appends the directory graphs. */
int gb_plan_add_directories(gb_plan *plan);

#endif
