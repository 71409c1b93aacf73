/* Since when one end has reached the other without a break, along first parents. */
#ifndef GB_COMMANDS_WHY_SINCE_H
#define GB_COMMANDS_WHY_SINCE_H

#include "commands/why/why.h"

/* Whether a node that both ends cover counts for FROM. */
static inline bool gb_why_from_is_inner(const gb_why_query *query)
{
	return query->from.nodes.count < query->to.nodes.count;
}

/* Sets `since` and `completed_by`. TO must be within reach at the query's commit. */
int gb_why_find_since(gb_why *why, gb_timeline *timeline, gb_error *err);

#endif
