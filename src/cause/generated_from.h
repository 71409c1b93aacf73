#ifndef GB_CAUSE_GENERATED_FROM_H
#define GB_CAUSE_GENERATED_FROM_H

#include "git/commit.h"

/* The sources of the last regeneration at or before `docs`. NULL if either is not known. */
int gb_generated_from(gb_commit **out, gb_repo *repo, gb_commit *docs, gb_error *err);

#endif
