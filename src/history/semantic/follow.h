/*
 * A fact is something that a graph shows: itself, a node, an edge, or an edge's count. A group is
 * the facts of one blamed file that are followed back through history together, with the version of
 * the graph that last showed them.
 */
#ifndef GB_HISTORY_SEMANTIC_FOLLOW_H
#define GB_HISTORY_SEMANTIC_FOLLOW_H

#include "history/semantic/earlier.h"

typedef enum gb_graph_fact_type {
	GB_FACT_GRAPH,
	GB_FACT_NODE,
	GB_FACT_EDGE,
	GB_FACT_COUNT
} gb_graph_fact_type;

typedef struct gb_graph_fact {
	gb_graph_fact_type type;
	uint32_t element; /* the node or edge in the group's version */
	gb_meaning *meaning;
} gb_graph_fact;

typedef struct gb_fact_group {
	gb_file_role role;        /* of the blamed file */
	gb_graph_version version; /* the group is a holder of its site */
	GB_ARRAY(gb_graph_fact) facts;
	gb_commit *hidden_before; /* the oldest commit that showed them, if the present one does not */
	gb_blame_source previous; /* the graph before the commit that last showed them */
} gb_fact_group;

typedef GB_ARRAY(gb_fact_group) gb_fact_groups;

/* A group without facts, which holds the version's site. */
gb_fact_group gb_fact_group_start(gb_file_role role, gb_graph_version version);
void gb_fact_groups_release(gb_fact_groups *groups);

/* Follows `groups`, which it empties, from `lines->commit` until every fact is dated. */
int gb_fact_groups_follow(gb_fact_groups *groups, gb_site_cache *cache, const gb_blame *lines,
                          const gb_semantic_options *options, gb_table *strings, gb_error *err);

#endif
