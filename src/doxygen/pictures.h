/* The picture of a planned graph, with Doxygen's labels, links and look. */
#ifndef GB_DOXYGEN_PICTURES_H
#define GB_DOXYGEN_PICTURES_H

#include "doxygen/plan.h"
#include "draw/layout_input.h"

/* Set `plan`, and use one for all its graphs. */
typedef struct gb_plan_artist {
	const gb_plan *plan;
	bool no_external;
	gb_layout_input picture; /* the last one drawn */
	gb_visible_part view;
	gb_graph *directory_graph;
} gb_plan_artist;

int gb_plan_draw(gb_plan_artist *artist, const gb_plan_graph *graph);
void gb_plan_artist_release(gb_plan_artist *artist);

#endif
