/* The half of a plan that is about directories. It needs the plan's files. */
#ifndef GB_DOXYGEN_PLAN_DIRECTORIES_H
#define GB_DOXYGEN_PLAN_DIRECTORIES_H

#include "doxygen/plan.h"

/* Sets `tree`, `directories` and `pairs`, and appends the directory graphs. */
int gb_plan_add_directories(gb_plan *plan);

const gb_plan_directory *gb_plan_directory_of(const gb_plan *plan, const char *key);
/* Whether the graph of `subject` shows what is inside this directory. Both are keys. */
bool gb_plan_opens(const gb_plan *plan, const char *subject, const char *key);
/* "dir_<md5>" for a key, or NULL when out of memory. */
const char *gb_plan_directory_id(gb_arena *strings, const char *key);

#endif
