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

typedef struct gb_project gb_project;

/* Borrows `sources`, whose scans all its projects share. */
int gb_project_new(gb_project **out, gb_sources *sources);
void gb_project_free(gb_project *project);

/* Give it every entry that is not a tree, source or not; GB_ENTRY_ABSENT removes one.
 * `node` comes from gb_project_intern(). */
int gb_project_put_node(gb_project *project, uint32_t node, const gb_entry *entry);
/* Puts all that differs between two trees; NULL is the empty tree. */
int gb_project_put_diff(gb_project *project, const gb_oid *before, const gb_oid *after,
                        gb_error *err);

typedef GB_ARRAY(gb_edge) gb_project_edges;

/* What one settling changed, in an order that is the same on every run. */
typedef struct gb_project_delta {
	gb_project_edges added;   /* by node pair: a moved or respelled include is in neither */
	gb_project_edges removed; /* with the line and spelling that they had */
	gb_ids files; /* that came, went, or changed in size, flags or any detail of edges */
} gb_project_delta;

/* Brings the graph up to date. *out lasts until the next call; `out` may be NULL. */
int gb_project_settle(const gb_project_delta **out, gb_project *project, gb_error *err);

/* Numbers a name, whether or not it is in the tree. */
int gb_project_intern(uint32_t *node, gb_project *project, const char *name);
/* The node, or GB_NONE if the name was never seen. */
uint32_t gb_project_find(const gb_project *project, const char *name);
/* Every node is below this. */
uint32_t gb_project_size(const gb_project *project);

/* The rest describes the settled state. Names and spellings last as long as the project. */

/* Whether the node is in the graph: a source, an included file, or an included <spelling>. */
bool gb_project_has(const gb_project *project, uint32_t node);
/* Its name, flags and size. */
gb_node gb_project_node(const gb_project *project, uint32_t node);
/* Its entry in the tree. */
gb_entry gb_project_entry(const gb_project *project, uint32_t node);
/* The edges that leave it, by line, one for each target. Returns their count. */
size_t gb_project_edges_of(const gb_edge **out, const gb_project *project, uint32_t node);

/* A sealed copy, whose nodes have numbers of their own. */
int gb_project_graph(gb_graph **out, const gb_project *project);
int gb_project_unresolved(gb_unresolved_list *out, gb_project *project);

#endif
