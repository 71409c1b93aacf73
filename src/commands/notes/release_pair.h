/* The two releases as the parts of the notes see them. */
#ifndef GB_COMMANDS_NOTES_RELEASE_PAIR_H
#define GB_COMMANDS_NOTES_RELEASE_PAIR_H

#include "commands/notes/notes.h"
#include "graph/reach.h"
#include "source/language.h"

typedef struct gb_edition {
	const gb_graph *graph;
	const struct gb_edition *other;
	uint32_t *twin;        /* by node: the same one in the other edition, or GB_NONE */
	bool *is_public;       /* by node */
	gb_ids public_headers; /* the most included first */
	gb_reach reach;        /* for anyone's use */
	/* gb_credit_added or gb_credit_removed, for the edges that only this edition has. */
	int (*credit)(gb_dependency *edges, size_t count, const gb_comparison *comparison,
	              gb_error *err);
} gb_edition;

typedef struct gb_editions {
	gb_edition before;
	gb_edition after;
} gb_editions;

static inline bool gb_is_header_node(const gb_graph *graph, uint32_t node)
{
	return !gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) &&
	       gb_is_header_path(gb_graph_name(graph, node));
}

/* The same edge in the other edition, or NULL. */
static inline const gb_edge *gb_edition_twin_edge(const gb_edition *edition, const gb_edge *edge)
{
	return gb_graph_find_edge(edition->other->graph, edition->twin[edge->from],
	                          edition->twin[edge->to]);
}

static inline bool gb_edition_is_private(const gb_edition *edition, uint32_t node)
{
	return !edition->is_public[node] && !gb_graph_has_flag(edition->graph, node, GB_NODE_EXTERNAL);
}

/*
 * Whether the other edition has the same #include and only resolves it differently: to a file on
 * one side and to an external header on the other.
 */
bool gb_edition_resolves_elsewhere(const gb_edition *edition, const gb_edge *edge);

/* Whether only this edition has the edge; for the other's unreadable files that is not known. */
bool gb_edition_has_alone(const gb_edition *edition, const gb_edge *edge);

/* Credits the gb_dependency that stands every `stride` bytes from `first`. */
int gb_edition_credit(const gb_edition *edition, const gb_notes *notes, gb_dependency *first,
                      size_t count, size_t stride, gb_error *err);

/* Credits the causes of losses whose include is still there, now under a condition. */
int gb_notes_credit_conditions(gb_notes *notes, gb_error *err);

int gb_notes_pair_namesakes(gb_editions *editions);
int gb_notes_find_departures(gb_notes *notes, const gb_editions *editions);
int gb_notes_find_losses(gb_notes *notes, gb_editions *editions, gb_error *err);
int gb_notes_group_losses(gb_notes *notes, bool all);
int gb_notes_find_exposures(gb_notes *notes, gb_editions *editions, gb_error *err);
int gb_notes_find_cycles(gb_notes *notes, gb_editions *editions, gb_error *err);
/* The external headers and directory dependencies that only `edition` has. */
int gb_notes_find_turnover(gb_turnover *out, gb_notes *notes, gb_edition *edition, gb_error *err);

#endif
