/*
 * A generated graph by its meaning. Nodes bear the model's names (a path, <spelling>, a qualified
 * name), and edges run from the dependant to what it depends on, however they are drawn.
 */
#ifndef GB_DOXYGEN_DOXYGEN_GRAPH_H
#define GB_DOXYGEN_DOXYGEN_GRAPH_H

#include "doxygen/graph_file.h"
#include "graph/graph.h"

typedef enum gb_doxygen_graph_kind {
	GB_DOXYGEN_DIRECTORY,
	GB_DOXYGEN_INCLUDES,
	GB_DOXYGEN_INCLUDED_BY,
	GB_DOXYGEN_INHERITANCE,
	GB_DOXYGEN_COLLABORATION,
	GB_DOXYGEN_HIERARCHY,
	GB_DOXYGEN_CALLS,
	GB_DOXYGEN_CALLERS,
	GB_DOXYGEN_OTHER, /* Graphviz output of another tool */
	GB_DOXYGEN_KINDS
} gb_doxygen_graph_kind;

/* Kinds whose nodes are the same sort of thing. */
typedef enum gb_family {
	GB_FAMILY_DIRECTORIES,
	GB_FAMILY_FILES,
	GB_FAMILY_CLASSES,
	GB_FAMILY_FUNCTIONS,
	GB_FAMILY_OTHER,
	GB_FAMILIES
} gb_family;

/* What an edge says. One edge of a class graph can say several. */
typedef enum gb_relation {
	GB_RELATION_DIRECTORY,
	GB_RELATION_INCLUDE,
	GB_RELATION_BASE,
	GB_RELATION_MEMBER,
	GB_RELATION_TEMPLATE, /* is an instance of */
	GB_RELATION_CALL,
	GB_RELATION_OTHER,
	GB_RELATIONS
} gb_relation;

typedef struct gb_doxygen_graph_node {
	const char *page; /* what it links to, without folders, `_source` or extension; or "" */
	const char *tooltip;
	/* Of a function without a scope whose page is a mere number: the file of that page. Else "". */
	const char *home;
	bool guessed; /* no file of the site gives the whole name */
	bool red;     /* truncated, and so GB_NODE_UNKNOWN; of a directory: has subdirectories */
	bool all_out; /* every edge that leaves it is drawn; never set on a directory */
	bool all_in;  /* likewise for those that enter it */
} gb_doxygen_graph_node;

typedef struct gb_doxygen_graph_edge {
	uint32_t relations; /* 1U << gb_relation; 0 where a map cannot tell base from member */
	const char *label;  /* member names, sorted and joined with ", "; or "" */
} gb_doxygen_graph_edge;

typedef struct gb_doxygen_graph {
	gb_doxygen_graph_kind kind;
	const char *title;   /* as written */
	const char *subject; /* the root's name; of a hierarchy tree, its first base class */
	const char *stem;    /* the file's base name without its extension */
	/* Its name is a number from an earlier run, and no page shows it. Its links may mislead. */
	bool leftover;
	/* The file it was read from. Unless that is GB_GRAPH_FILE_READ, the graph is empty and unknown.
	 */
	const gb_graph_file *file;

	gb_graph *graph;              /* sealed; a directory edge has its count */
	gb_doxygen_graph_node *nodes; /* numbered like the graph's nodes */
	gb_doxygen_graph_edge *edges; /* and edges */
	uint32_t root;                /* or GB_NONE */
	bool edges_known;   /* false for a map that has no edges, or whose ends cannot be told */
	uint32_t nameless;  /* how many nodes are left out because a map does not name them */
	uint32_t *meanings; /* for each shape of `file`, its node or edge; or GB_NONE */
	gb_arena arena;
} gb_doxygen_graph;

/* "includes", "included-by", "directory"... as JSON has them. */
const char *gb_doxygen_graph_kind_name(gb_doxygen_graph_kind kind);
gb_family gb_doxygen_graph_family(gb_doxygen_graph_kind kind);
/* "include", "base"... as JSON has them. */
const char *gb_relation_name(gb_relation relation);
gb_family gb_relation_family(gb_relation relation);

static inline bool gb_family_has_paths(gb_family family)
{
	return family == GB_FAMILY_DIRECTORIES || family == GB_FAMILY_FILES;
}

static inline bool gb_doxygen_graph_is_read(const gb_doxygen_graph *self)
{
	return self->file->state == GB_GRAPH_FILE_READ;
}

/* Whether it has a red node that hides others. */
bool gb_doxygen_graph_is_truncated(const gb_doxygen_graph *self);

/*
 * 0 unless the two can be one graph at different times. The higher, the surer: the same subject,
 * then the same file name, then more shared nodes.
 */
uint64_t gb_doxygen_graph_pairing_score(const gb_doxygen_graph *a, const gb_doxygen_graph *b);

/* The length of the a00042 of SHORT_NAMES that a page's or a file's name starts with, or 0. */
size_t gb_short_name_size(const char *name);
/* False for no page and for SHORT_NAMES' a00042, which the next run gives to something else. */
bool gb_page_is_stable(const char *page);
/* Whether two functions of one name, such as two `main`, are documented in the same place. */
bool gb_functions_share_page(const gb_doxygen_graph_node *a, const gb_doxygen_graph_node *b);

/*
 * The node of `other`, the same graph at another time, that is `node` of `self`; or GB_NONE.
 * It has the same name or else, as after a move, the same page.
 */
uint32_t gb_doxygen_graph_match_node(const gb_doxygen_graph *other, const gb_doxygen_graph *self,
                                     uint32_t node);
/* Likewise for the edge with this index. NULL if `other` does not draw it. */
const gb_edge *gb_doxygen_graph_match_edge(const gb_doxygen_graph *other,
                                           const gb_doxygen_graph *self, uint32_t edge);
/*
 * Whether `other` could lack that edge or node although it existed: it is unreadable or truncated
 * there, it is a map that cannot show it, or it shows a directory dependency without drawing it.
 */
bool gb_doxygen_graph_may_hide_edge(const gb_doxygen_graph *other, const gb_doxygen_graph *self,
                                    uint32_t edge);
bool gb_doxygen_graph_may_hide_node(const gb_doxygen_graph *other, const gb_doxygen_graph *self,
                                    uint32_t node);

/* Sets `all_out`, `all_in` and GB_NODE_UNKNOWN, which say where a missing edge means something. */
int gb_doxygen_graph_mark_complete_nodes(gb_doxygen_graph *self);
void gb_doxygen_graph_free(gb_doxygen_graph *self);

#endif
