/*
 * Which commit added or removed an edge, and which closed or broke a cycle. Every command asks
 * here. docs/history.md has the rules.
 *
 * The commit is NULL where it is unknown, as behind an unreadable file, or not made yet. One with
 * `boundary` set means "this one or older".
 */
#ifndef GB_HISTORY_CREDIT_H
#define GB_HISTORY_CREDIT_H

#include "git/revision.h"
#include "graph/reach.h"
#include "graph/subgraph.h"
#include "history/timeline.h"

/* The edges whose `commit` is to be set. One call for many is far quicker than many calls. */
typedef GB_ARRAY(gb_dependency *) gb_edge_list;

int gb_edge_list_add(gb_edge_list *list, gb_dependency *edges, size_t count);

typedef enum gb_presence {
	GB_ABSENT,
	GB_PRESENT,
	GB_UNKNOWABLE /* a file could not be read */
} gb_presence;

/* An edge of the list as it stands in a visited commit. Its timeline may be focused. */
typedef struct gb_edge_at {
	uint32_t index;
	gb_timeline *timeline;
	const gb_commit *commit;
	uint32_t from;
	uint32_t to;
} gb_edge_at;

/* {0} and NULL stand for edges between files. */
typedef struct gb_credit_options {
	bool directories;
	uint32_t depth;             /* of those directories, as for gb_rollup() */
	const gb_subgraph *nesting; /* or NULL: the graph whose directories stand for those below */
	bool same_names;            /* an edge lasts only while neither end moves */
	/* Or NULL. Edge number `index` is in a commit only if it passes this as it stands there. */
	bool (*counts)(void *context, size_t index, const gb_dependency *edge);
	/*
	 * Or NULL; for origins of edges between files. Returns the gb_presence that the edge has by
	 * what its files hold, and appends to `read` the files other than `from` on which that rests.
	 */
	int (*holds)(gb_ids *read, void *context, gb_edge_at edge, gb_error *err);
	void *context;
	bool names_pending; /* an origin that is not made yet is the pending commit, and not NULL */
	bool stays_whole;   /* the timeline has read nearly all, so a focused one would be slower */
	gb_range within;    /* unless its tip is NULL, an origin outside it is not searched for */
} gb_credit_options;

gb_credit_options gb_credit_options_of(const gb_subgraph *subgraph);

/* Credits edges of `tip` to their origins. */
int gb_credit_origins(const gb_edge_list *edges, gb_timeline *timeline, gb_commit *tip,
                      const gb_credit_options *options, gb_error *err);

/* Credits edges of `old_commit` to the commits that removed them on the way to `new_commit`. */
int gb_credit_removals(const gb_edge_list *edges, gb_timeline *timeline, gb_commit *old_commit,
                       gb_commit *new_commit, const gb_credit_options *options, gb_error *err);

/*
 * Credits edges that only the tip of the range has, or with `removed` only its base, which may be
 * NULL. An edge that differs by the base's own commits gets no commit.
 */
int gb_credit_changes(const gb_edge_list *edges, bool removed, gb_timeline *timeline,
                      gb_range range, const gb_credit_options *options, gb_error *err);

/* The same for all edges of a delta. */
int gb_credit_delta(gb_delta *delta, gb_timeline *timeline, gb_range range,
                    const gb_credit_options *options, gb_error *err);

/* What a commit changed against its first parent; a merge's edges name its branches' commits. */
int gb_commit_delta(gb_delta *out, gb_timeline *timeline, gb_commit *commit, gb_error *err);

/* Fills an empty `out` with the edges of a graph of `tip`, in its order and with their origins. */
int gb_credit_graph(gb_dependencies *out, const gb_graph *graph, gb_timeline *timeline,
                    gb_commit *tip, const gb_credit_options *options, gb_error *err);

/*
 * The order in which the commits of a range landed: a branch's commits come after the first parent
 * of their merge, whatever their dates. Start one with `repo` and `range`.
 */
typedef struct gb_landing {
	gb_repo *repo;
	gb_range range;
	gb_ids ranks; /* by commit index */
	uint32_t count;
} gb_landing;

/* Higher is later. A commit before the range has 0, and NULL counts as the last. */
int gb_landing_rank(uint32_t *out, gb_landing *landing, const gb_commit *commit, gb_error *err);
/* Sets *latest, which may be NULL, to `commit` if that landed later. */
int gb_landing_keep_latest(gb_commit **latest, gb_landing *landing, gb_commit *commit,
                           gb_error *err);
void gb_landing_release(gb_landing *landing);

/* What a commit has or lacks and no timeline holds, such as a call. */
typedef struct gb_fact {
	/*
	 * Returns the gb_presence. Unless `is_thorough`, it need look only where it has looked before,
	 * in any commit.
	 */
	int (*holds)(void *context, const gb_commit *commit, bool is_thorough, gb_error *err);
	/* Whether the commit may differ in it from its first parent. */
	int (*may_differ)(bool *out, void *context, gb_commit *commit, gb_error *err);
	void *context;
} gb_fact;

/* For a fact that the tip has, and for one that it lacks. The commit may be the pending one. */
int gb_credit_fact_origin(gb_commit **out, const gb_fact *fact, gb_commit *tip, gb_error *err);
int gb_credit_fact_removal(gb_commit **out, const gb_fact *fact, gb_landing *range, gb_error *err);

/*
 * Gives the commit that completed a route or loop of the range's tip: the origin that landed last.
 * A commit of the range that a hop has already counts too. History that landed before the range is
 * read only if none of these lies in it.
 */
int gb_credit_route(gb_commit **out, const gb_dependencies *route, gb_timeline *timeline,
                    gb_landing *landing, gb_error *err);

typedef GB_ARRAY(gb_dependencies) gb_loops;

typedef struct gb_cycle_query {
	const gb_graph *graph; /* of the range's tip or, with `removed`, of its base; a part will do */
	gb_range range;
	bool removed;
	gb_edge_filter changed; /* the edges that the other end of the range lacks */
	gb_edge_filter wanted;  /* those of them that a loop may be sought through */
	gb_credit_options options;
} gb_cycle_query;

/*
 * Appends a loop for each cycle with a wanted edge: the loop that closed first, or that broke last.
 * It starts with the edge that did so, and borrows its names from the graph.
 */
int gb_credit_cycles(gb_loops *out, const gb_cycle_query *query, gb_timeline *timeline,
                     gb_error *err);
/* Frees each loop and leaves none. */
void gb_loops_release(gb_loops *loops);

#endif
