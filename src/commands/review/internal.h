/*
 * A review compares two sites at a time, in four steps:
 *
 *   pairing.c    which graph of the old site is which of the new
 *   facts.c      what each whole site draws, where it draws everything, and what was renamed
 *   presence.c   whether an edge that one site draws exists on the other side
 *   judge.c      the changes that each pair shows, and its status
 */
#ifndef GB_COMMANDS_REVIEW_INTERNAL_H
#define GB_COMMANDS_REVIEW_INTERNAL_H

#include "commands/review/review.h"

#include <string.h>

typedef enum gb_side {
	GB_OLD,
	GB_NEW
} gb_side;

static inline gb_side gb_other_side(gb_side side)
{
	return side == GB_OLD ? GB_NEW : GB_OLD;
}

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
	bool unreadable;      /* its own graph cannot be read */
	bool names_all; /* `all_out` or `all_in` comes from a file that names unlinked nodes too */
	const char *page;
	const char *tooltip;
	uint32_t all_out; /* the relations of which every edge is drawn somewhere */
	uint32_t all_in;
	uint32_t degrees[2];            /* out and in */
	bool has_edges[2];              /* likewise; a map without edges tells that much */
	const gb_doxygen_graph *own[2]; /* its graph of what it uses, and of what uses it; or NULL */
	uint32_t twin;                  /* the name that it has on the other side */
} gb_node_facts;

typedef struct gb_edge_facts {
	uint32_t from;
	uint32_t to;
	uint32_t relations;
	uint32_t count;
	bool vague; /* a map draws it without telling base from member */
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
	uint32_t least_limit; /* Doxygen's node limit is no lower: the largest graph, or its setting */
} gb_facts;

/* Each numbers one of the review's lists, across all its sites. */
typedef struct gb_finding_keys {
	gb_table changes;
	gb_table doubts;
	gb_table renames;
	gb_table reaches;
	gb_buf key;
} gb_finding_keys;

/* The review of one pair of sites. */
typedef struct gb_site_review {
	gb_review *review;
	gb_finding_keys *keys;
	gb_repo *repo;
	gb_commit *commits[2]; /* NULL for a side that is none */
	gb_commit *sources[2]; /* likewise, and until they are sought */
	bool has_sought_sources;
	uint32_t node_limits[2]; /* of their Doxyfiles; 0 if not known */
	gb_site *sites[2];
	bool folder_moved;
	bool partial[2]; /* graphs are missing from it that Doxygen would have written */
	bool doxygen_changed;
	bool recent_doxygen; /* newer than 1.13 on either side */
	GB_ARRAY(gb_pair) pairs;
	gb_facts facts[GB_FAMILIES];
} gb_site_review;

/* folders.c: opens the sites, and appends them to the review's in pairs: old, new. */
int gb_review_open_sites(gb_review *review, gb_site_cache *cache, const gb_review_input inputs[2],
                         gb_error *err);

/* pairing.c */
int gb_pair_graphs(gb_site_review *self, gb_error *err);
int gb_same_file(bool *out, gb_site_review *self, const gb_pair *pair, gb_file_role role,
                 gb_error *err);

/* facts.c */
int gb_facts_load(gb_site_review *self, gb_family family, gb_error *err);
void gb_facts_release(gb_facts *facts);
/* The name of a node of a graph that the facts were loaded from. */
uint32_t gb_facts_name(const gb_facts *facts, const gb_doxygen_graph *generated, uint32_t node);
/* NULL if that side draws no such edge. */
const gb_edge_facts *gb_facts_edge(const gb_facts *facts, gb_side side, uint32_t from, uint32_t to);
/* The node of `generated`, on the other side, that is `side`'s name `name`; or GB_NONE. */
uint32_t gb_facts_find_twin(const gb_facts *facts, gb_side side, uint32_t name,
                            const gb_doxygen_graph *generated);

static inline gb_node_facts *gb_facts_node(const gb_facts *facts, gb_side side, uint32_t name)
{
	return &facts->sides[side].nodes.items[name];
}

/* Which of a node's `own` graphs has this kind. */
static inline bool gb_kind_shows_users(gb_doxygen_graph_kind kind)
{
	return kind == GB_DOXYGEN_INCLUDED_BY || kind == GB_DOXYGEN_CALLERS ||
	       kind == GB_DOXYGEN_INHERITANCE;
}

/* renames.c: sets every `twin`. */
int gb_facts_find_renames(gb_site_review *self, gb_facts *facts);
/* Whether only this side has the name, and it has no twin yet. */
bool gb_facts_is_unmatched(const gb_facts *facts, gb_side side, uint32_t name);
void gb_facts_join(gb_facts *facts, uint32_t old_name, uint32_t new_name);
/* Whether the twin is a real rename, not another guess at the same name. */
bool gb_facts_is_renamed(const gb_facts *facts, gb_side side, uint32_t name);

/* sources.c */
/* Sets `sources`. Returns 1 if both are known. */
int gb_review_find_sources(gb_site_review *self);
/* Raises `least_limit` to what the Doxyfiles say, or every graph of a small site would be near it.
 */
int gb_facts_raise_limit(gb_site_review *self, gb_facts *facts);

/* source_renames.c */
int gb_facts_follow_sources(gb_site_review *self, gb_facts *facts);
/* Whether a graph's `name`, which may be stripped or absolute, can be the repository's `path`. */
bool gb_names_path(const char *name, const char *path);

/* moves.c */
int gb_facts_find_moves(gb_facts *facts);
/* Pairs the graphs that only the facts show to have one subject. */
int gb_pair_moved_graphs(gb_site_review *self);

/* presence.c */

/* An edge that `side` draws, under that side's names. */
typedef struct gb_drawn_edge {
	gb_side side;
	gb_relation relation;
	uint32_t from;
	uint32_t to;
	bool ruled_out; /* the same graph would have to draw it on the other side, and does not */
} gb_drawn_edge;

/*
 * Sets *out to GB_REASON_NONE if the other side is known to lack the edge, to GB_REASON_REDRAWN if
 * it has it, and otherwise to why that is unknown.
 */
int gb_find_on_other_side(gb_review_reason *out, gb_site_review *self, gb_drawn_edge drawn,
                          gb_error *err);
/* Whether Doxygen may have dropped, at its node limit, a graph that only `side` has. */
int gb_may_be_dropped(bool *out, gb_site_review *self, gb_side side,
                      const gb_doxygen_graph *generated, gb_error *err);
/* Sets `partial` and `unreadable` from the graphs that one side lacks or cannot read. */
void gb_note_missing_graphs(gb_site_review *self);

/* directories.c: the same for a directory edge that the other side does not draw. */
gb_review_reason gb_find_directory_edge(const gb_site_review *self, gb_drawn_edge drawn);

/* judge.c: sets the status, reason and changes of `graph`. */
int gb_judge_pair(gb_review_graph *graph, gb_site_review *self, const gb_pair *pair,
                  bool has_broken_file, gb_error *err);

/* noise.c */
/* Whether both sides are read, and have the same nodes, edges and counts. */
bool gb_pair_is_alike(const gb_pair *pair);
/* Why the files of a graph differ although it shows no change; or why that is not known. */
int gb_explain_noise(gb_review_reason *out, gb_site_review *self, const gb_pair *pair,
                     gb_error *err);

/* findings.c: the review's lists, in which each distinct entry stands once. */
int gb_add_change(gb_site_review *self, gb_review_graph *graph, gb_review_change change);
int gb_add_doubt(gb_site_review *self, gb_review_doubt doubt);
int gb_add_rename(gb_site_review *self, gb_review_rename rename);
int gb_add_reach(gb_site_review *self, gb_review_reach reach);
/* Sorts the lists and sets the totals. */
int gb_finish_findings(gb_review *review);

#endif
