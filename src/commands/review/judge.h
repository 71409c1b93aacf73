/* The changes that one pair of graphs shows, and its status. */
#ifndef GB_COMMANDS_REVIEW_JUDGE_H
#define GB_COMMANDS_REVIEW_JUDGE_H

#include "commands/review/facts.h"

/* Whether both sides are read, and have the same nodes, edges and counts. */
bool gb_pair_is_alike(const gb_pair *pair);

/* Sets the status, reason and changes of `graph`. Unless the pair is alike, it needs the facts. */
int gb_judge_pair(gb_review_graph *graph, gb_site_review *self, const gb_pair *pair,
                  bool has_broken_file, gb_error *err);

#endif
