/*
 * What the roots of a changing graph reach, kept true at the cost of each change: for each node how
 * many roots reach it, and for each root the sum of the sizes that it reaches.
 *
 * Put the nodes that differ, then update. Until the next put, the graph before the update can be
 * asked about too.
 */
#ifndef GB_GRAPH_REACH_TOTALS_H
#define GB_GRAPH_REACH_TOTALS_H

#include "graph/reach_masks.h"

/* A node with either is a root. */
enum {
	GB_ROLE_UNIT = 1U << 0,   /* it counts in gb_reach_totals_behind() */
	GB_ROLE_COUNTED = 1U << 1 /* it counts in `sources` and `total` */
};

/* Start one at {0}. The arrays are by node. */
typedef struct gb_reach_totals {
	bool keeps_sums;
	uint64_t total; /* the sums of the counted roots, added up */
	GB_ARRAY(uint64_t) sums;
	gb_ids sources[2];                /* by gb_side: the counted roots that reach the node */
	GB_ARRAY(gb_outline) outlines[2]; /* by gb_side */
	gb_node_set changed;              /* whose outlines differ */
	gb_node_set recounted;            /* whose sources may differ */

	/* The rest is private. */
	bool is_updated;
	bool has_skips;
	uint64_t inclusions; /* all `sources`, added up */
	uint64_t root_count; /* of the counted */
	gb_ids readers;      /* all the roots that reach the node */
	gb_ids sizes;        /* as they stand in the sums */
	GB_ARRAY(gb_ids) dependants;
	GB_ARRAY(gb_ids) own_reaches; /* of the roots that have skips; ascending */
	gb_ids skipped;               /* see gb_may_be_skipped() */
	gb_edge_changes edge_changes;
	gb_reach_masks masks;
	GB_ARRAY(uint64_t) old_masks; /* by place in `shifted` */
	gb_node_set rewired;
	gb_node_set shifted;
	gb_node_set doubted;
	gb_node_set scratch[2];
	gb_ids lost;
	gb_ids gained;
} gb_reach_totals;

/* Makes room for the nodes below `count`. */
int gb_reach_totals_reserve(gb_reach_totals *self, size_t count);
/* Copies the outline. */
int gb_reach_totals_put(gb_reach_totals *self, uint32_t node, gb_outline outline);
int gb_reach_totals_update(gb_reach_totals *self);
void gb_reach_totals_release(gb_reach_totals *self);

/* Makes `out`, which has room, the node and all that it reaches on one side. */
void gb_reach_totals_from(gb_node_set *out, const gb_reach_totals *self, gb_side side,
                          uint32_t node, const gb_skips *skips);

/* Adds to each of `out` the sums of the units that reach that one of `nodes`. */
int gb_reach_totals_behind(uint64_t *out, gb_reach_totals *self, const uint32_t *nodes,
                           size_t count);

#endif
