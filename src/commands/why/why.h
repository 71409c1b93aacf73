/* How one file or directory reaches another, since when, and what it takes to part them. */
#ifndef GB_COMMANDS_WHY_WHY_H
#define GB_COMMANDS_WHY_WHY_H

#include "session/session.h"

enum {
	GB_WHY_MOST_ROUTES = 1000
};

/* One end of the question: a node, or all that a directory or a pattern covers. */
typedef struct gb_endpoint {
	const char *name; /* in full */
	bool is_group;
	gb_ids nodes; /* empty for an external header that nothing includes */
} gb_endpoint;

/*
 * Finds what the user means by `given`: the repository path `path` that it spells (or NULL), an
 * external header, a pattern, or the unique file or directory whose name ends so. An ambiguous
 * name is GB_EINVALID and lists the candidates. Release `out->nodes` also after a failure.
 */
int gb_endpoint_find(gb_endpoint *out, gb_arena *strings, const gb_graph *graph, const char *given,
                     const char *path, gb_error *err);
/* The same, with the path as the session reads it. */
int gb_endpoint_read(gb_endpoint *out, gb_session *session, const gb_graph *graph,
                     const char *given, gb_error *err);

typedef struct gb_why_query {
	gb_commit *commit;
	const gb_graph *graph; /* of that commit */
	gb_endpoint from;
	gb_endpoint to;
	size_t most_routes;
} gb_why_query;

/* Borrows its names from the query. Edges have their origins. */
typedef struct gb_why {
	const gb_why_query *query;
	gb_graph *own_graph; /* as FROM sees it, if that differs; it then lends the names */
	GB_ARRAY(gb_dependencies) routes; /* shortest first; none if TO is out of reach */
	bool more_routes;
	gb_commit *since; /* NULL if it is out of reach, or an unreadable file hides the answer */
	gb_commit *completed_by; /* the same or, for a merge, the commit that completed the route */
	gb_dependencies cut;
	bool reverse;      /* out of reach, but TO reaches FROM */
	size_t unfollowed; /* out of reach, but so many includes or files on the way are unknown */
} gb_why;

/* Where one end lies within the other, the larger stands for the rest of it. Release `out` always.
 */
int gb_why_find(gb_why *out, gb_timeline *timeline, const gb_why_query *query, gb_error *err);
void gb_why_release(gb_why *why);

#endif
