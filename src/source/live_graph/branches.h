/* Whether a walk takes a branch of an #if in its open file. */
#ifndef GB_SOURCE_LIVE_GRAPH_BRANCHES_H
#define GB_SOURCE_LIVE_GRAPH_BRANCHES_H

#include "source/live_graph/walked_files.h"

int gb_branch_test(gb_truth *out, gb_walker *self, const gb_instruction *branch);
/* Warns if an expansion was cut short since the last call. */
int gb_branch_report_limit(gb_walker *self);

#endif
