/* All graphs of a family taken together: what one graph leaves out, another may show. */
#ifndef GB_COMMANDS_REVIEW_FACTS_H
#define GB_COMMANDS_REVIEW_FACTS_H

#include "commands/review/findings.h"
#include "graph/diff.h"

/* One graph whose files differ. A side that lacks it has GB_NONE and NULL. */
typedef struct gb_pair {
	uint32_t graphs[2];
	const gb_doxygen_graph *generated[2];
} gb_pair;

/* What one site says about one name. */
typedef struct gb_node_facts {
	bool drawn;
	bool external;
	bool guessed;
	bool red;
	bool built_elsewhere; /* its twin differs only by the folder that Doxygen ran in */
	bool reuses_page;     /* on the other side, its page is that of another file */
	bool unreadable;      /* its own graph cannot be read */
	bool names_all;       /* `all_out` or `all_in` holds for unlinked neighbours too */
	const char *page;
	const char *tooltip;
	uint32_t all_out; /* the relations of which every edge is drawn somewhere */
	uint32_t all_in;
	uint32_t degrees[2];            /* out and in */
	bool has_edges[2];              /* likewise; known even from a map without edges */
	const gb_doxygen_graph *own[2]; /* its graph of what it uses, and of what uses it; or NULL */
	uint32_t twin;                  /* the name that it has on the other side */
} gb_node_facts;

typedef struct gb_edge_facts {
	uint32_t from;
	uint32_t to;
	uint32_t relations;
	uint32_t count;
	bool vague; /* a map draws it, and cannot tell base from member */
} gb_edge_facts;

typedef struct gb_site_facts {
	GB_ARRAY(gb_node_facts) nodes; /* by name */
	gb_table edge_keys;
	GB_ARRAY(gb_edge_facts) edges;
	gb_table pages;
	GB_ARRAY(const gb_doxygen_graph *) graphs;
	uint32_t kinds;           /* 1U << kind, of those that it has */
	uint32_t loops;           /* edges from a node to itself */
	bool draws_outside_edges; /* as directory graphs did up to Doxygen 1.9.2 */
} gb_site_facts;

/* Both sites' graphs of one family. */
typedef struct gb_facts {
	gb_family family;
	bool loaded;
	gb_table names;
	gb_site_facts sides[2];
	uint32_t least_limit; /* a lower bound on DOT_GRAPH_MAX_NODES */
} gb_facts;

/* The review of one pair of sites. */
typedef struct gb_site_review {
	gb_review *review;
	gb_repo *repo;
	gb_commit *commits[2]; /* NULL for a side that is none */
	const gb_cause_options *options;
	gb_commit *sources[2]; /* likewise, and until they are sought */
	bool has_sought_sources;
	uint32_t node_limits[2]; /* of their Doxyfiles; 0 if not known */
	gb_site *sites[2];
	bool folder_moved;
	bool partial[2]; /* graphs are missing from it that Doxygen would have written */
	bool doxygen_changed;
	bool recent_doxygen; /* newer than 1.13 on either side */
	GB_ARRAY(gb_pair) pairs;
	const char *only; /* NULL, or the path of a file of the one graph to review */
	gb_table near;    /* then: the pages whose graphs are asked about its changes */
	bool paths_only;  /* leave out the graphs that are named as those of classes or functions */
	gb_facts facts[GB_FAMILIES];
} gb_site_review;

static inline gb_node_facts *gb_facts_node(const gb_facts *facts, gb_side side, uint32_t name)
{
	return &facts->sides[side].nodes.items[name];
}

static inline const char *gb_facts_text(const gb_facts *facts, uint32_t name)
{
	return gb_table_key(&facts->names, name);
}

static inline uint32_t gb_facts_twin(const gb_facts *facts, gb_side side, uint32_t name)
{
	return gb_facts_node(facts, side, name)->twin;
}

/* Whether the kind shows what uses its root. This is the index into a node's `own`. */
static inline bool gb_kind_shows_users(gb_doxygen_graph_kind kind)
{
	return kind == GB_DOXYGEN_INCLUDED_BY || kind == GB_DOXYGEN_CALLERS ||
	       kind == GB_DOXYGEN_INHERITANCE;
}

/* Reads both sites' graphs of one family. Every name starts as its own twin. */
int gb_facts_load(gb_site_review *self, gb_family family, gb_error *err);
void gb_facts_release(gb_facts *facts);

/* The name of a node of a graph that the facts were loaded from. */
uint32_t gb_facts_name(const gb_facts *facts, const gb_doxygen_graph *generated, uint32_t node);
/* NULL if that side draws no such edge. */
const gb_edge_facts *gb_facts_edge(const gb_facts *facts, gb_side side, uint32_t from, uint32_t to);
/* The same edge on the other side, given by the names of `side`; or NULL. */
const gb_edge_facts *gb_facts_twin_edge(const gb_facts *facts, gb_side side, uint32_t from,
                                        uint32_t to);
/* The node of `generated`, a graph of the other side, that `side` calls `name`; or GB_NONE. */
uint32_t gb_facts_find_twin(const gb_facts *facts, gb_side side, uint32_t name,
                            const gb_doxygen_graph *generated);

/* Sets `sources`. Returns 1 if both are known. A review never requires them. */
int gb_review_find_sources(gb_site_review *self);

#endif
