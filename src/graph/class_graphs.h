/*
 * The graphs of one class, and the hierarchy, with the nodes and edges that Doxygen chooses. They
 * are taken from a sealed graph of all classes, whose edges are bases and members.
 */
#ifndef GB_GRAPH_CLASS_GRAPHS_H
#define GB_GRAPH_CLASS_GRAPHS_H

#include "graph/visible.h"

/* Flags of nodes, beside those of graph/graph.h. */
enum {
	GB_NODE_STRUCT = 1U << 10,
	GB_NODE_UNION = 1U << 11,
	GB_NODE_OUTSIDE_CLASS = 1U << 12, /* the project does not define it */
	GB_NODE_INSTANCE = 1U << 13,      /* of a template */
	GB_NODE_NO_PAGE = 1U << 14,
	GB_NODE_UNLISTED = 1U << 15 /* the hierarchy leaves it out */
};

enum {
	GB_EDGE_INSTANCE = 1U << 15, /* from an instance to its template, spelled "< int >" */
	GB_EDGE_OF_CLASSES =
	    GB_EDGE_BASE | GB_EDGE_MEMBER | GB_EDGE_INSTANCE | GB_EDGE_PROTECTED | GB_EDGE_PRIVATE
};

/* What a Doxyfile says about classes. {0} shows all that the project defines. */
typedef struct gb_class_settings {
	bool hides_private;        /* EXTRACT_PRIVATE = NO */
	bool hides_local;          /* EXTRACT_LOCAL_CLASSES = NO */
	bool hides_undocumented;   /* HIDE_UNDOC_CLASSES = YES without EXTRACT_ALL */
	bool names_unnamed;        /* EXTRACT_ANON_NSPACES = YES */
	bool shows_any_type;       /* HIDE_UNDOC_RELATIONS = NO */
	bool knows_std;            /* BUILTIN_STL_SUPPORT = YES */
	bool typedef_hides_struct; /* TYPEDEF_HIDES_STRUCT = YES */
	gb_strings excluded;       /* EXCLUDE_SYMBOLS */
} gb_class_settings;

typedef struct gb_class_query {
	bool collaboration; /* bases and members; otherwise bases and derived classes */
	uint32_t depth;     /* 0 for no limit */
	uint32_t max_nodes; /* 0 for no limit */
	uint32_t left_out;  /* flags of the nodes that are not drawn */
	bool repeats_root;  /* an edge that leads back to the root gets a second box of it */
	/* By edge: the alias under which a base is written, which gets a box of its own. Or NULL. */
	const char *const *aliases;
} gb_class_query;

typedef struct gb_class_box {
	uint32_t node;
	const char *alias; /* or NULL */
	uint32_t depth;
	bool is_below; /* it derives from the root */
	bool is_cut;   /* the limits leave out some of its edges */
} gb_class_box;

typedef struct gb_class_arrow {
	uint32_t from; /* the box of the dependant */
	uint32_t to;
	uint32_t flags; /* the edge's, with only one of base, member and instance */
	const gb_edge *edge;
} gb_class_arrow;

/* Start one at {0}. It can be filled again. */
typedef struct gb_class_view {
	const gb_graph *graph;        /* borrowed */
	GB_ARRAY(gb_class_box) boxes; /* the root comes first */
	GB_ARRAY(gb_class_arrow) arrows;
	uint32_t root_degree; /* shown or not */
} gb_class_view;

int gb_class_view_fill(gb_class_view *view, const gb_graph *classes, uint32_t root,
                       const gb_class_query *query);
void gb_class_view_release(gb_class_view *view);
/* Adds its nodes and edges to a graph that is being built. */
int gb_class_view_copy(gb_graph *graph, const gb_class_view *view, bool collaboration);

/* The same as a sealed graph of its own, in which a node that lost edges has GB_NODE_CUT. */
int gb_class_graph(gb_graph **out, const gb_graph *classes, uint32_t root,
                   const gb_class_query *query);

/*
 * The bases among the listed classes, sealed. A class without a page is there only for the sake of
 * one that derives from it, and one from outside has no template arguments.
 */
int gb_class_hierarchy(gb_graph **out, const gb_graph *classes);
/* The tree of the hierarchy that has the node. */
int gb_class_view_of_tree(gb_class_view *view, const gb_graph *hierarchy, uint32_t node);

#endif
