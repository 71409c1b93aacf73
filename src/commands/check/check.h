/* Holding a revision, or what a branch changed, to the rules. */
#ifndef GB_COMMANDS_CHECK_CHECK_H
#define GB_COMMANDS_CHECK_CHECK_H

#include "commands/check/checker.h"
#include "commands/check/rules.h"
#include "git/revision.h"
#include "history/timeline.h"

/*
 * Without a base it finds all violations of the tip, which may be pending; with one, those that the
 * base does not have. Release `out` also after a failure.
 */
int gb_check(gb_check_result *out, gb_timeline *timeline, const gb_rules *rules, gb_range range,
             gb_error *err);
void gb_check_result_release(gb_check_result *result);

#endif
