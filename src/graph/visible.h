/*
 * The part of a sealed graph that one tree or picture shows: what some roots reach, breadth first,
 * up to a depth and a number of nodes. Start one at {0}. Filling it again from the same graph
 * costs only as much as the part, so one of these serves thousands of pictures.
 */
#ifndef GB_GRAPH_VISIBLE_H
#define GB_GRAPH_VISIBLE_H

#include "graph/graph.h"

/* A node flag in the result of gb_visible_graph(): some of its edges were left out. */
enum {
	GB_NODE_CUT = 1U << 9
};

typedef struct gb_visible_options {
	bool backward;      /* follow edges to their dependants: "included by" */
	bool no_external;   /* leave out external nodes */
	uint32_t depth;     /* steps from a root; 0 for no limit */
	uint32_t max_nodes; /* 0 for no limit. Of too many roots, the files with most edges stay. */
	/*
	 * Cut at `depth` as Doxygen does: distances are those that a depth-first walk finds, and the
	 * deepest nodes keep their edges to other shown nodes.
	 */
	bool doxygen_depth;
	const bool *left_out; /* by edge: those not to follow; or NULL */
} gb_visible_options;

typedef struct gb_visible_node {
	uint32_t node;             /* in the graph */
	uint32_t depth;            /* 0 for a root */
	uint32_t hidden;           /* how many of its edges the limits leave out */
	const gb_edge *reached_by; /* on a shortest way from a root; NULL for a root */
} gb_visible_node;

typedef struct gb_visible_part {
	const gb_graph *graph; /* borrowed */
	gb_visible_options options;
	GB_ARRAY(gb_visible_node) nodes; /* roots first, then breadth first */
	gb_ids places;                   /* by graph node: its index in `nodes` plus 1, or 0 */
} gb_visible_part;

int gb_visible_fill(gb_visible_part *part, const gb_graph *graph, const uint32_t *roots,
                    size_t root_count, const gb_visible_options *options);
void gb_visible_release(gb_visible_part *part);

/* The index in `nodes`, or GB_NONE if the node is not shown. */
static inline uint32_t gb_visible_place(const gb_visible_part *part, uint32_t node)
{
	return part->places.items[node] - 1;
}

/* A node's edges in the part's direction, shown or not: in source order, or backward by name. */
uint32_t gb_visible_degree(const gb_visible_part *part, uint32_t node);
const gb_edge *gb_visible_edge(const gb_visible_part *part, uint32_t node, uint32_t number);
static inline bool gb_visible_follows(const gb_visible_part *part, const gb_edge *edge)
{
	return part->options.left_out == NULL ||
	       !part->options.left_out[edge - part->graph->edges.items];
}

/* The end of the edge that is away from the root, and the other end. */
uint32_t gb_visible_child(const gb_visible_part *part, const gb_edge *edge);
uint32_t gb_visible_parent(const gb_visible_part *part, const gb_edge *edge);
bool gb_visible_shows(const gb_visible_part *part, const gb_edge *edge);

/* What is shown, as a sealed graph of its own with all flags. */
int gb_visible_graph(gb_graph **out, const gb_visible_part *part);

/* A depth-first walk along the edges of a view, with a stack of its own. Start one at {view}. */

typedef struct gb_walk_frame {
	uint32_t node;
	uint32_t next_edge;
} gb_walk_frame;

typedef struct gb_walk {
	const gb_visible_part *view;
	GB_ARRAY(gb_walk_frame) stack;
} gb_walk;

/* The node's edges come next, shown or not. */
int gb_walk_enter(gb_walk *walk, uint32_t node);
/* NULL at the end. After it, the size of the stack is the depth of the edge's child. */
const gb_edge *gb_walk_next(gb_walk *walk);
void gb_walk_release(gb_walk *walk);

#endif
