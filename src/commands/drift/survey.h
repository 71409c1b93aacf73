/* The state at the end of the range: units, headers, costly includes, rebuilds and cycles. */
#ifndef GB_COMMANDS_DRIFT_SURVEY_H
#define GB_COMMANDS_DRIFT_SURVEY_H

#include "commands/drift/result.h"

/* Both walks stand at the end, and `drift` has its graph. */
int gb_drift_survey(gb_drift *drift, gb_tracker *tracker, const gb_weight_walk *weights,
                    gb_drift_wanted wanted, gb_error *err);

#endif
