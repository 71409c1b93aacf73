/*
 * A fact is something that a graph shows: itself, a node, an edge, or an edge's count. A group is
 * the facts of one blamed file that travel back through history together, with the version of the
 * graph that last showed them. Facts go on to the first parent that shows them too. If a parent
 * only cannot show them, they go on hidden and wait for an older version to confirm or deny them.
 */
#ifndef GB_HISTORY_SEMANTIC_FACT_GROUP_H
#define GB_HISTORY_SEMANTIC_FACT_GROUP_H

#include "history/semantic.h"
#include "history/semantic/earlier.h"

typedef enum gb_fact_type {
	GB_FACT_GRAPH,
	GB_FACT_NODE,
	GB_FACT_EDGE,
	GB_FACT_COUNT
} gb_fact_type;

typedef struct gb_fact {
	gb_fact_type type;
	uint32_t element; /* the node or edge in the group's version */
	gb_meaning *meaning;
} gb_fact;

typedef struct gb_fact_group {
	gb_file_role role;        /* of the blamed file */
	gb_graph_version version; /* the group is a holder of its site */
	GB_ARRAY(gb_fact) facts;
	gb_commit *hidden_before; /* the oldest commit that showed them, if the present one does not */
	gb_blame_source previous; /* the graph before the commit that last showed them */
} gb_fact_group;

typedef GB_ARRAY(gb_fact_group) gb_fact_groups;

/* A group without facts, which holds the version's site. */
gb_fact_group gb_fact_group_start(gb_file_role role, gb_graph_version version);
void gb_fact_group_release(gb_fact_group *group);
void gb_fact_groups_release(gb_fact_groups *groups);

/* The path of the group's kind of file in `version`, or of another file of the graph. */
const char *gb_fact_group_path(const gb_fact_group *group, const gb_graph_version *version);

/*
 * Move facts to `to`: those that its version shows, or those that `earlier` may be hiding. `nodes`
 * is from gb_earlier_match_nodes().
 */
int gb_fact_group_pass_shown(gb_fact_group *to, gb_fact_group *from, const gb_ids *nodes);
int gb_fact_group_pass_hidden(gb_fact_group *to, gb_fact_group *from,
                              const gb_doxygen_graph *earlier, const gb_ids *nodes);

/* Dates the facts that no parent of `commit` took. */
int gb_fact_group_settle(const gb_fact_group *group, gb_commit *commit, gb_table *strings,
                         gb_error *err);

/* Follows `groups`, which it empties, from `lines->commit` until every fact is dated. */
int gb_fact_groups_follow(gb_fact_groups *groups, gb_site_cache *cache, const gb_blame *lines,
                          const gb_semantic_options *options, gb_table *strings, gb_error *err);

#endif
