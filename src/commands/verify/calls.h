/*
 * Call and caller graphs against the names in the sources. Without types it cannot be known which
 * calls Doxygen would add, so only a function that is gone, or a callee that its caller no longer
 * names, makes a graph stale.
 */
#ifndef GB_COMMANDS_VERIFY_CALLS_H
#define GB_COMMANDS_VERIFY_CALLS_H

#include "commands/verify/identify.h"

/* Appends the stale ones of `check->call_graphs` to the verification, and counts them all. */
int gb_site_check_calls(gb_site_check *check, gb_verified_site *site, gb_error *err);

#endif
