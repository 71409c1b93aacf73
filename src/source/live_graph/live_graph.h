/*
 * An include graph that follows a changing tree. It starts as the empty tree. Put in the entries
 * that differ, in any order and towards any commit, then call gb_live_graph_refresh() to update it.
 * After a failure it can only be freed.
 *
 * A node is a number that stands for one name (a path or <spelling>) as long as the graph lives.
 * With the option `classes`, the entries are put in all the same, and the graph is that of classes.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_LIVE_GRAPH_H
#define GB_SOURCE_LIVE_GRAPH_LIVE_GRAPH_H

#include "git/tree.h"
#include "graph/graph.h"
#include "source/cache.h"
#include "source/live_graph/classes.h"

typedef struct gb_live_graph gb_live_graph;

/* Borrows the last four; `names` is for classes only. Others use gb_live_graph_new(). */
int gb_live_graph_open(gb_live_graph **out, gb_repo *repo, const gb_source_options *options,
                       gb_scan_cache *cache, gb_name_store *names);
void gb_live_graph_free(gb_live_graph *live);

/* Give it every entry that is not a tree, source or not; GB_ENTRY_ABSENT removes one.
 * `node` comes from gb_live_graph_intern(). A file with a zero id can be included, but is not read.
 */
int gb_live_graph_put_node(gb_live_graph *live, uint32_t node, const gb_entry *entry);
/* Puts a file that counts as a source from now on, whatever its name. Not for classes. */
int gb_live_graph_put_source(gb_live_graph *live, uint32_t node, const gb_oid *blob);
/* Call it first. Then there are no other sources, and a file is read only while one reaches it. */
void gb_live_graph_read_on_demand(gb_live_graph *live);
/* Puts all that differs between two trees; NULL is the empty tree. */
int gb_live_graph_put_diff(gb_live_graph *live, const gb_oid *before, const gb_oid *after,
                           gb_error *err);

/* What one update changed, in an order that is the same on every run. */
typedef struct gb_live_graph_update {
	gb_ids files; /* that came, went, or changed in size, flags, skips or edges; maybe twice */
} gb_live_graph_update;

/* Brings the graph up to date. *out lasts until the next call; `out` may be NULL. */
int gb_live_graph_refresh(const gb_live_graph_update **out, gb_live_graph *live, gb_error *err);

/* Numbers a name, whether or not it is in the tree. */
int gb_live_graph_intern(uint32_t *node, gb_live_graph *live, const char *name);
/* The node, or GB_NONE if the name was never seen. */
uint32_t gb_live_graph_find(const gb_live_graph *live, const char *name);
/* Every node is below this. */
uint32_t gb_live_graph_size(const gb_live_graph *live);

/* The rest describes the graph as of the last update. Names and spellings last as long as it. */

/* Whether the node is in the graph: a source, an included file, or an included <spelling>. */
bool gb_live_graph_has(const gb_live_graph *live, uint32_t node);
/* Its name, flags, size and skips. The skips last until the next update. */
gb_node gb_live_graph_node(const gb_live_graph *live, uint32_t node);
/* {0} for a file, and for a class from outside. */
gb_class_place gb_live_graph_place(const gb_live_graph *live, uint32_t node);
/* Its entry in the tree; of a class, that of the file which has its lines. */
gb_entry gb_live_graph_entry(const gb_live_graph *live, uint32_t node);
/* The edges that leave it, by line, one for each target. Returns their count. */
size_t gb_live_graph_edges_of(const gb_edge **out, const gb_live_graph *live, uint32_t node);

/* A sealed copy, whose nodes have numbers of their own. */
int gb_live_graph_graph(gb_graph **out, const gb_live_graph *live);
typedef enum gb_unresolved_reason {
	GB_UNRESOLVED_AMBIGUOUS, /* several files fit equally well; any edge goes to <spelling> */
	GB_UNRESOLVED_MACRO,     /* `#include NAME`; there is no edge */
	GB_UNRESOLVED_GUESSED,   /* the edge goes to the likeliest of several files */
	GB_UNRESOLVED_GENERATED  /* the build makes it from a template; the edge goes to <spelling> */
} gb_unresolved_reason;

typedef struct gb_unresolved {
	const char *file;
	uint32_t line;
	gb_unresolved_reason reason;
	const char *spelling;          /* without quotes or brackets */
	const char *chosen;            /* of a guessed include; else NULL */
	const char *const *candidates; /* the files that fit, or the templates; sorted; shared */
	size_t candidate_count;
} gb_unresolved;

/* Start one at {0}. */
typedef struct gb_unresolved_list {
	GB_ARRAY(gb_unresolved) includes; /* by file, then line */
	gb_arena strings;
} gb_unresolved_list;

void gb_unresolved_list_release(gb_unresolved_list *list);

/* Appends the includes that lead to no certain file. */
int gb_live_graph_unresolved(gb_unresolved_list *out, gb_live_graph *live);

#endif
