/* What the files behind the public headers share. */
#ifndef GB_API_INTERNAL_H
#define GB_API_INTERNAL_H

#include "graphblame/graphblame.h"
#include "session/session.h"

struct gb_repository {
	gb_session session;
	gb_source_view *other_view; /* for weights; while they are asked for, the usual one */
	void (*warning_handler)(void *context, const char *message);
	void *warning_context;
};

struct gb_snapshot {
	gb_graph *graph;
	gb_dependencies edges;
};

/* Free *out also after a failure. */
int gb_api_snapshot(gb_snapshot **out, gb_sources *sources, gb_commit *commit, gb_error *err);
/* Every commit that a result gives must be described. Accepts NULL. */
int gb_api_describe(gb_commit *commit, gb_repo *repo, gb_error *err);
int gb_api_describe_edges(const gb_dependencies *edges, gb_repo *repo, gb_error *err);
/* Resolves the revision, NULL being HEAD. */
int gb_api_resolve(gb_commit **out, gb_repository *repository, const char *revision, gb_error *err);
/* Ends every call: leaves the repository, if any, fit for the next one, and a message in `err`. */
int gb_api_result(gb_repository *repository, int rc, gb_error *err);

#endif
