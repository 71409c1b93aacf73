/* Whether an edge or a graph that one site has exists on the other side. */
#ifndef GB_COMMANDS_REVIEW_PRESENCE_H
#define GB_COMMANDS_REVIEW_PRESENCE_H

#include "commands/review/facts.h"

/* An edge that `side` draws, under that side's names. */
typedef struct gb_drawn_edge {
	gb_side side;
	gb_relation relation;
	uint32_t from;
	uint32_t to;
	bool ruled_out; /* the other side's version of this graph would have to draw it */
} gb_drawn_edge;

/* Sets `partial` and `unreadable` from the graphs that one side lacks or cannot read. */
void gb_note_missing_graphs(gb_site_review *self);

/*
 * Sets *out to GB_REASON_NONE if the other side is known to lack the edge, to GB_REASON_REDRAWN if
 * it has it, and otherwise to why that is unknown.
 */
int gb_find_on_other_side(gb_review_reason *out, gb_site_review *self, gb_drawn_edge drawn,
                          gb_error *err);

/* Whether Doxygen may have dropped, at its node limit, a graph that only `side` has. */
int gb_may_be_dropped(bool *out, gb_site_review *self, gb_side side,
                      const gb_doxygen_graph *generated, gb_error *err);

#endif
