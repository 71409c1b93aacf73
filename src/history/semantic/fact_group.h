/*
 * A fact is something that a graph shows: itself, a node, an edge, or an edge's count. A trail is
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
	uint32_t element; /* the node or edge in the trail's version */
	gb_meaning *meaning;
} gb_fact;

typedef struct gb_trail {
	gb_file_role role;        /* of the blamed file */
	gb_graph_version version; /* the trail is a holder of its site */
	GB_ARRAY(gb_fact) facts;
	gb_commit *hidden_before; /* the oldest commit that showed them, if the present one does not */
	gb_blame_source previous; /* the graph before the commit that last showed them */
} gb_trail;

typedef GB_ARRAY(gb_trail) gb_trails;

/* A trail without facts, which holds the version's site. */
gb_trail gb_trail_start(gb_file_role role, gb_graph_version version);
void gb_trail_release(gb_trail *trail);
void gb_trails_release(gb_trails *trails);

/* The path of the trail's kind of file in `version`, or of another file of the graph. */
const char *gb_trail_path(const gb_trail *trail, const gb_graph_version *version);

/*
 * Move facts to `to`: those that its version shows, or those that `earlier` may be hiding. `nodes`
 * is from gb_earlier_match_nodes().
 */
int gb_trail_pass_shown(gb_trail *to, gb_trail *from, const gb_ids *nodes);
int gb_trail_pass_hidden(gb_trail *to, gb_trail *from, const gb_diagram *earlier,
                         const gb_ids *nodes);

/* Dates the facts that no parent of `commit` took. */
int gb_trail_settle(const gb_trail *trail, gb_commit *commit, gb_table *strings, gb_error *err);

/* Follows `trails`, which it empties, from `lines->commit` until every fact is dated. */
int gb_trails_follow(gb_trails *trails, gb_site_cache *cache, const gb_blame *lines,
                     const gb_semantic_options *options, gb_table *strings, gb_error *err);

#endif
