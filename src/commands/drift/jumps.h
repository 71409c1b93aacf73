/* The files whose reach a step changed, and the include that is responsible for each. */
#ifndef GB_COMMANDS_DRIFT_JUMPS_H
#define GB_COMMANDS_DRIFT_JUMPS_H

#include "commands/drift/result.h"

/* Appends those of the tracker's last step. */
int gb_jumps_add(gb_drift *drift, gb_tracker *tracker, size_t position);
/* Credits their includes, and sorts them. */
int gb_jumps_finish(gb_drift *drift, gb_timeline *timeline, gb_error *err);

#endif
