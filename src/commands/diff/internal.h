#ifndef GB_COMMANDS_DIFF_INTERNAL_H
#define GB_COMMANDS_DIFF_INTERNAL_H

#include "commands/diff/diff.h"

/*
 * Credits each added directory edge to the first commit that put a file edge behind it, and each
 * removed one to the commit that took the last away, by an edit or by moving a file.
 */
int gb_credit_directories(gb_diff_result *difference, uint32_t depth, gb_error *err);

#endif
