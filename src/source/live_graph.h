/*
 * An include graph that follows a changing tree. Put in the entries that differ, in any order and
 * towards any commit, then settle: only the files that those can affect are resolved again,
 * unchanged ones included. It starts as the empty tree. After a failure it can only be freed.
 *
 * A node is a number that stands for one name (a path or <spelling>) for the project's life.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_H
#define GB_SOURCE_LIVE_GRAPH_H

#include "git/tree.h"
#include "source/sources.h"

typedef struct gb_live_graph gb_live_graph;

/* Borrows `sources`, whose scans all its projects share. */
int gb_live_graph_new(gb_live_graph **out, gb_sources *sources);
void gb_live_graph_free(gb_live_graph *project);

/* Give it every entry that is not a tree, source or not; GB_ENTRY_ABSENT removes one.
 * `node` comes from gb_live_graph_intern(). */
int gb_live_graph_put_node(gb_live_graph *project, uint32_t node, const gb_entry *entry);
/* Puts all that differs between two trees; NULL is the empty tree. */
int gb_live_graph_put_diff(gb_live_graph *project, const gb_oid *before, const gb_oid *after,
                           gb_error *err);

typedef GB_ARRAY(gb_edge) gb_edges;

/* What one settling changed, in an order that is the same on every run. */
typedef struct gb_live_graph_update {
	gb_edges added;   /* by node pair: a moved or respelled include is in neither */
	gb_edges removed; /* with the line and spelling that they had */
	gb_ids files;     /* that came, went, or changed in size, flags or any detail of edges */
} gb_live_graph_update;

/* Brings the graph up to date. *out lasts until the next call; `out` may be NULL. */
int gb_live_graph_settle(const gb_live_graph_update **out, gb_live_graph *project, gb_error *err);

/* Numbers a name, whether or not it is in the tree. */
int gb_live_graph_intern(uint32_t *node, gb_live_graph *project, const char *name);
/* The node, or GB_NONE if the name was never seen. */
uint32_t gb_live_graph_find(const gb_live_graph *project, const char *name);
/* Every node is below this. */
uint32_t gb_live_graph_size(const gb_live_graph *project);

/* The rest describes the settled state. Names and spellings last as long as the project. */

/* Whether the node is in the graph: a source, an included file, or an included <spelling>. */
bool gb_live_graph_has(const gb_live_graph *project, uint32_t node);
/* Its name, flags and size. */
gb_node gb_live_graph_node(const gb_live_graph *project, uint32_t node);
/* Its entry in the tree. */
gb_entry gb_live_graph_entry(const gb_live_graph *project, uint32_t node);
/* The edges that leave it, by line, one for each target. Returns their count. */
size_t gb_live_graph_edges_of(const gb_edge **out, const gb_live_graph *project, uint32_t node);

/* A sealed copy, whose nodes have numbers of their own. */
int gb_live_graph_graph(gb_graph **out, const gb_live_graph *project);
int gb_live_graph_unresolved(gb_unresolved_list *out, gb_live_graph *project);

#endif
