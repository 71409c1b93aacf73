/*
 * A site's graphs against the plan: those that differ, are left over, or are not there. What
 * Doxygen's limits hid is no difference.
 */
#ifndef GB_COMMANDS_VERIFY_COMPARE_H
#define GB_COMMANDS_VERIFY_COMPARE_H

#include "commands/verify/identify.h"

/* Appends the site's stale graphs to the verification, and counts the checked ones. */
int gb_site_check_compare(gb_site_check *check, gb_verified_site *site, gb_error *err);

#endif
