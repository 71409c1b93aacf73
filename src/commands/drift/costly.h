/* The includes that cost anything at the end of the range, and their chains. */
#ifndef GB_COMMANDS_DRIFT_COSTLY_H
#define GB_COMMANDS_DRIFT_COSTLY_H

#include "commands/drift/result.h"

/* Needs only the drift's graph. The survey adds the origins. */
int gb_drift_find_costly(gb_drift *drift, const gb_timeline *timeline, const gb_pathspec *paths,
                         gb_error *err);

#endif
