/* A site's inheritance, collaboration and hierarchy graphs against the classes of the sources. */
#ifndef GB_COMMANDS_VERIFY_CLASSES_H
#define GB_COMMANDS_VERIFY_CLASSES_H

#include "commands/verify/identify.h"

/* Appends the stale ones to the verification, and counts the checked and the unchecked. */
int gb_site_check_classes(gb_site_check *check, gb_verified_site *site, gb_error *err);

#endif
