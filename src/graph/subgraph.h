/* The graph that a user asks for, taken from the whole graph of a revision's files or classes. */
#ifndef GB_GRAPH_SUBGRAPH_H
#define GB_GRAPH_SUBGRAPH_H

#include "graph/pattern.h"
#include "graph/visible.h"

typedef enum gb_query_kind {
	GB_QUERY_INCLUDES,
	GB_QUERY_INCLUDED_BY,
	GB_QUERY_DIRECTORIES,
	GB_QUERY_INHERITANCE,  /* of the graph of classes: what one derives from, and what derives from
	                          it */
	GB_QUERY_COLLABORATION /* likewise: its bases and the types of its members, and so on */
} gb_query_kind;

static inline bool gb_query_is_of_classes(gb_query_kind kind)
{
	return kind == GB_QUERY_INHERITANCE || kind == GB_QUERY_COLLABORATION;
}

typedef struct gb_query {
	gb_query_kind kind;
	/* Files, directories, patterns or <spellings> to start from; for directories, one or none. */
	gb_pathspec paths;
	/* Steps from the start or, for the whole project's directories, their levels. 0: all. */
	uint32_t depth;
	bool no_external;
	uint32_t fold_to; /* in place of `depth`: about so many of the project's directories; or 0 */
} gb_query;

typedef struct gb_subgraph {
	gb_query_kind kind;
	uint32_t depth;
	bool whole_project;
	bool folded;           /* by `fold_to`, some directories stand for those below them too */
	const char *subject;   /* the path, if just one was asked for; else NULL */
	const gb_graph *graph; /* sealed; `owned`, or the graph that it was taken from */
	gb_graph *owned;
	/*
	 * Where its trees start; empty if the paths match nothing. For all files of the project these
	 * are the ones that nothing leads to, and one of each cycle that they do not reach.
	 */
	gb_ids roots;
} gb_subgraph;

/* Borrows `files` and the query's strings. Release `out` also after a failure. */
int gb_subgraph_take(gb_subgraph *out, const gb_graph *files, const gb_query *query);
void gb_subgraph_release(gb_subgraph *subgraph);

/* A view of all that is selected. */
int gb_subgraph_show_all(gb_visible_part *view, const gb_subgraph *subgraph);

/*
 * Keeps `max_nodes` at most, or all for 0, and gives GB_NODE_CUT to those that lose edges. The
 * `favoured` nodes (or NULL) come first, each with its way from a root. Borrows from `subgraph`.
 */
int gb_subgraph_cut(gb_subgraph *out, const gb_subgraph *subgraph, uint32_t max_nodes,
                    const gb_ids *favoured);

/* As the command line and JSON have it. */
const char *gb_query_kind_name(gb_query_kind kind);

#endif
