/* The two releases as the parts of the notes see them. */
#ifndef GB_COMMANDS_NOTES_RELEASE_PAIR_H
#define GB_COMMANDS_NOTES_RELEASE_PAIR_H

#include "commands/notes/notes.h"
#include "graph/reach.h"
#include "source/language.h"
#include "source/options.h"

typedef struct gb_release_side {
	const gb_commit *commit;
	const gb_graph *graph;
	const struct gb_release_side *other;
	uint32_t *twin;            /* by node: the same one in the other side, or GB_NONE */
	gb_visibility *visibility; /* by node */
	gb_oid *blobs;             /* by node; zero outside the repository */
	gb_ids public_headers;     /* the most included first */
	gb_reach reach;            /* for anyone's use */
	bool is_old;
} gb_release_side;

typedef struct gb_release_pair {
	gb_release_side before;
	gb_release_side after;
} gb_release_pair;

/* The same edge in the other side, or NULL. */
static inline const gb_edge *gb_side_twin_edge(const gb_release_side *side, const gb_edge *edge)
{
	return gb_graph_find_edge(side->other->graph, side->twin[edge->from], side->twin[edge->to]);
}

/* Whether the file can be read in this side alone, so that what changed in it is not known. */
static inline bool gb_side_reads_alone(const gb_release_side *side, uint32_t node)
{
	return side->twin[node] != GB_NONE && !gb_graph_has_flag(side->graph, node, GB_NODE_UNKNOWN) &&
	       gb_graph_has_flag(side->other->graph, side->twin[node], GB_NODE_UNKNOWN);
}

static inline uint32_t gb_side_includers(const gb_release_side *side, uint32_t node)
{
	return side->graph->in_start[node + 1] - side->graph->in_start[node];
}

static inline bool gb_side_is_public(const gb_release_side *side, uint32_t node)
{
	return side->visibility[node] == GB_VISIBILITY_PUBLIC;
}

/* Whether users get the file: it is public or internal. */
static inline bool gb_side_ships(const gb_release_side *side, uint32_t node)
{
	return side->visibility[node] != GB_VISIBILITY_PRIVATE;
}

static inline bool gb_side_is_private(const gb_release_side *side, uint32_t node)
{
	return !gb_side_ships(side, node) && !gb_graph_has_flag(side->graph, node, GB_NODE_EXTERNAL);
}

/*
 * Whether the other side has the same #include and only resolves it differently: to a file on
 * one side and to an external header on the other.
 */
bool gb_side_resolves_elsewhere(const gb_release_side *side, const gb_edge *edge);

/* Whether only this side has the edge; for the other's unreadable files that is not known. */
bool gb_side_has_alone(const gb_release_side *side, const gb_edge *edge);

/* Credits edges that only this side has, to the commits that added or removed them. */
int gb_side_credit(const gb_release_side *side, const gb_notes *notes, const gb_edge_list *edges,
                   const gb_credit_options *options, gb_error *err);

int gb_notes_group_losses(gb_notes *notes, const gb_release_side *after, bool all);
int gb_notes_find_exposures(gb_notes *notes, gb_release_pair *releases, gb_error *err);
int gb_notes_find_cycles(gb_notes *notes, gb_release_pair *releases, gb_error *err);
/* `headers` are new nodes that can be measured in both releases. */
int gb_notes_find_weights(gb_notes *notes, gb_release_pair *releases, const gb_ids *headers,
                          gb_error *err);
/* The external headers and directory dependencies that only `side` has. */
int gb_notes_find_added_or_removed(gb_added_or_removed *out, gb_notes *notes, gb_release_side *side,
                                   gb_error *err);

#endif
