/* The edges by which one committed class graph surely differs from the sources. */
#ifndef GB_COMMANDS_VERIFY_CLASS_EDGES_H
#define GB_COMMANDS_VERIFY_CLASS_EDGES_H

#include "commands/verify/class_index.h"
#include "commands/verify/findings.h"

/* A drawn node among the classes. */
typedef struct gb_drawn_class {
	uint32_t now; /* or GB_NONE */
	uint32_t then;
	gb_class_word words[2]; /* of its label, and of the class behind it */
} gb_drawn_class;

typedef struct gb_class_judge {
	const gb_doxygen_setup *setup;
	gb_name_store *names;
	gb_class_index now;
	gb_class_index then; /* when the graphs were generated; empty unless that is another revision */

	const gb_doxygen_graph *generated; /* the present graph, */
	GB_ARRAY(gb_drawn_class) drawn;    /* and its nodes */
	gb_class_view view;
} gb_class_judge;

void gb_class_judge_release(gb_class_judge *judge);

/* Makes it the present graph. */
int gb_class_judge_take(gb_class_judge *judge, const gb_doxygen_graph *generated);
/* Whether the sources had the drawn class, and surely lack it now. */
int gb_class_judge_is_gone(bool *out, const gb_class_judge *judge, uint32_t node, gb_error *err);
/* Fills `missing` and `extra`, which borrow their names. The node is the root, or one of a tree. */
int gb_class_judge_edges(gb_stale_graph *stale, gb_class_judge *judge, uint32_t node,
                         gb_error *err);
/* Likewise for a graph that is not there: those edges of its subject that are new. */
int gb_class_judge_absent(gb_stale_graph *stale, gb_class_judge *judge, const gb_plan_graph *graph);

#endif
