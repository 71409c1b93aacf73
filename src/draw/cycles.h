/*
 * In a cycle some arrow has to point upward. Graphviz turns up those that lead back in a
 * depth-first walk along the order of the nodes, so that order decides whether they are the light
 * ones.
 */
#ifndef GB_DRAW_CYCLES_H
#define GB_DRAW_CYCLES_H

#include "draw/layout_input.h"

/* Reorders the nodes so that the arrows with large counts point down. */
int gb_layout_order_by_weight(gb_layout_input *picture);

#endif
