/*
 * The one graph model. An edge runs from the dependant to what it depends on.
 *
 * Add nodes and edges in any order, then seal. Sealing numbers the nodes by name and sorts the
 * edges by (from, line, to), so that nothing later depends on the order of building:
 *
 *   edges leaving n:   edges.items[i]            for i in [out_start[n], out_start[n + 1])
 *   edges entering n:  edges.items[in_edges[i]]  for i in [in_start[n], in_start[n + 1])
 */
#ifndef GB_GRAPH_GRAPH_H
#define GB_GRAPH_GRAPH_H

#include "util/table.h"

enum {
	GB_NODE_EXTERNAL = 1U << 0, /* outside the repository; the name is <spelling> */
	GB_NODE_UNKNOWN = 1U << 1,  /* it may have edges that the graph lacks: unread or cut off */
	GB_NODE_UNIT = 1U << 2,     /* a translation unit */
	GB_NODE_PLAIN_C = 1U << 3,  /* a unit that is not C++ */
	GB_NODE_C_OR_CXX = 1U << 4  /* no unit, and its name does not say that it is C++ */
};

enum {
	GB_EDGE_CONDITIONAL = 1U << 0,
	GB_EDGE_GUESSED = 1U << 1, /* its target was chosen among several files that fit */
	GB_EDGE_IMPORT = 1U << 2,  /* a C++ import, not an #include */
	GB_EDGE_EMBED = 1U << 3,   /* an #embed */
	/* The toolchain's own macros rule it out in that language, so it has no weight there. */
	GB_EDGE_DEAD_IN_C = 1U << 4,
	GB_EDGE_DEAD_IN_CXX = 1U << 5,
	/* Between classes. */
	GB_EDGE_BASE = 1U << 6,
	GB_EDGE_MEMBER = 1U << 7,    /* a data member has that type */
	GB_EDGE_PROTECTED = 1U << 8, /* of a base */
	GB_EDGE_PRIVATE = 1U << 9,
	/* One edge may be both. Each comes and goes as a dependency of its own. */
	GB_EDGE_RELATIONS = GB_EDGE_BASE | GB_EDGE_MEMBER
};

typedef enum gb_edge_kind {
	GB_KIND_INCLUDE,
	GB_KIND_IMPORT,
	GB_KIND_EMBED,
	GB_KIND_BASE,
	GB_KIND_MEMBER,
	GB_KIND_CALL,
	GB_EDGE_KINDS
} gb_edge_kind;

typedef struct gb_skip {
	uint32_t from;
	uint32_t to;
} gb_skip;

/*
 * The edges that a translation unit does not take though it reads their files: only other units'
 * flags or macros bring them in. Sorted, and never empty.
 */
typedef struct gb_skips {
	uint32_t count;
	gb_skip items[];
} gb_skips;

static inline size_t gb_skips_size(size_t count)
{
	return sizeof(gb_skips) + count * sizeof(gb_skip);
}

void gb_skips_sort(gb_skip *items, size_t count);
void gb_skips_renumber(gb_skips *skips, const uint32_t *numbers);

/* Accepts NULL. */
static inline bool gb_skips_have(const gb_skips *skips, uint32_t from, uint32_t to)
{
	size_t at;

	if (skips == NULL)
		return false;
	GB_BISECT(at, skips->count,
	          skips->items[at].from < from ||
	              (skips->items[at].from == from && skips->items[at].to < to));
	return at < skips->count && skips->items[at].from == from && skips->items[at].to == to;
}

typedef enum gb_weighed_as {
	GB_WEIGHED_AS_C,
	GB_WEIGHED_AS_CXX,
	GB_WEIGHED_LANGUAGES
} gb_weighed_as;

/* The bytes of a file that are no comment, directive or blank; 0 unless weights were asked for. */
typedef struct gb_code_size {
	uint32_t as[GB_WEIGHED_LANGUAGES];
} gb_code_size;

typedef struct gb_node {
	const char *name;
	uint32_t flags;
	uint32_t size; /* of the file, in bytes; 0 if there is none */
	gb_code_size code;
	const gb_skips *skips; /* or NULL */
	const char *file;      /* that defines a class; else NULL */
} gb_node;

typedef struct gb_edge {
	uint32_t from;
	uint32_t to;
	uint32_t line;  /* of the #include in `from`; 0 if there is none */
	uint32_t count; /* of the file pairs behind a directory edge; 0 on other edges */
	uint32_t flags;
	const char *spelling; /* as written, without quotes or brackets; or NULL */
} gb_edge;

typedef GB_ARRAY(gb_edge) gb_edges;

typedef struct gb_graph {
	GB_ARRAY(gb_node) nodes;
	gb_edges edges;
	uint32_t *out_start;
	uint32_t *in_start;
	uint32_t *in_edges; /* within a node, by `from` */
	gb_table names;
	uint32_t *node_of_name; /* NULL until sealed: before that a name's id is its node */
	gb_arena spellings;     /* and skips and files */
} gb_graph;

int gb_graph_new(gb_graph **out);
void gb_graph_free(gb_graph *graph);

/* Finds or adds the node and gives it `flags` too. The id holds until the graph is sealed. */
int gb_graph_add_node(uint32_t *id, gb_graph *graph, const char *name, uint32_t flags);
/* The same with all that a node of another graph has; its skips keep their numbers. */
int gb_graph_copy_node(uint32_t *id, gb_graph *graph, const gb_node *node);
/* Copies the path, which may be NULL. */
int gb_graph_set_file(gb_graph *graph, uint32_t node, const char *file);
/* Copies the spelling. */
int gb_graph_add_edge(gb_graph *graph, gb_edge edge);

/* Copies the skips; `numbers` gives the graph's node for each of theirs, unless it is NULL. */
int gb_graph_set_skips(gb_graph *graph, uint32_t node, const gb_skips *skips,
                       const uint32_t *numbers);

/*
 * Call once. Edges between the same two nodes become one: their counts add up, and it keeps the
 * line of the first unconditional one or, if all are conditional, of the first.
 */
int gb_graph_seal(gb_graph *graph);

/* Ends the building of *graph, whose outcome is `rc`: seals it, or frees it and sets NULL. */
int gb_graph_finish(gb_graph **graph, int rc);

/* The node, or GB_NONE. */
uint32_t gb_graph_find(const gb_graph *graph, const char *name);
/* Sealed graphs only. NULL if there is no such edge, or if either end is GB_NONE. */
const gb_edge *gb_graph_find_edge(const gb_graph *graph, uint32_t from, uint32_t to);

static inline uint32_t gb_graph_size(const gb_graph *graph)
{
	return (uint32_t)graph->nodes.count;
}

static inline const char *gb_graph_name(const gb_graph *graph, uint32_t node)
{
	return graph->nodes.items[node].name;
}

static inline bool gb_graph_has_flag(const gb_graph *graph, uint32_t node, uint32_t flag)
{
	return (graph->nodes.items[node].flags & flag) != 0;
}

/* An edge apart from its graph, as results hold it and as JSON prints it. Borrows its names. */
typedef struct gb_dependency {
	const char *from;
	const char *to;
	uint32_t line;
	uint32_t count;
	bool conditional;
	bool guessed;
	gb_edge_kind kind;
	struct gb_commit *commit; /* the commit credited with it, or NULL */
	const char *file; /* that has the line, where `from` is a class or function; else NULL */
} gb_dependency;

/* The file that has the line. */
static inline const char *gb_dependency_file(const gb_dependency *edge)
{
	return edge->file != NULL ? edge->file : edge->from;
}

typedef GB_ARRAY(gb_dependency) gb_dependencies;

/* `flags` are an edge's. */
gb_dependency gb_dependency_of(const char *from, const char *to, uint32_t line, uint32_t flags);
gb_dependency gb_graph_dependency(const gb_graph *graph, const gb_edge *edge);
/* GB_EDGE_BASE or GB_EDGE_MEMBER, which an edge needs in order to be of that kind; else 0. */
static inline uint32_t gb_flag_of_kind(gb_edge_kind kind)
{
	return kind == GB_KIND_BASE ? GB_EDGE_BASE : kind == GB_KIND_MEMBER ? GB_EDGE_MEMBER : 0;
}

/* Appends what an edge with `flags` has and its counterpart, if there is one, lacks. */
int gb_dependencies_add_missing(gb_dependencies *out, gb_dependency edge, uint32_t flags,
                                const uint32_t *other_flags);
/* By `from`, then `to`; for GB_SORT. */
int gb_compare_dependencies(const void *left, const void *right);

/* The same, and then by kind. */
int gb_compare_relations(const void *left, const void *right);

/* Finds an edge among sorted ones, the first if it has two kinds; NULL if it is not there. */
const gb_dependency *gb_dependencies_find(const gb_dependencies *sorted, const char *from,
                                          const char *to);

#endif
