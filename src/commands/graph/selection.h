/* The steps from a revision and a query to one graph, its origins and its picture. */
#ifndef GB_COMMANDS_GRAPH_SELECTION_H
#define GB_COMMANDS_GRAPH_SELECTION_H

#include "commands/graph/output.h"
#include "session/session.h"

enum {
	GB_DEFAULT_MAX_NODES = 50 /* of a picture */
};

/* GB_EINVALID, with the choices, unless `name` is that of a kind. */
int gb_query_kind_parse(gb_query_kind *out, const char *name, gb_error *err);

/* Set the first group and `result.commit`, and the rest to zero. Release it also after a failure.
 */
typedef struct gb_graph_selection {
	gb_session *session;
	const char *revision; /* as spelled */
	gb_query query;

	gb_sources *sources;
	gb_graph *files;
	gb_subgraph subgraph;
	gb_unresolved_list unresolved;
	gb_dependencies origins;
	gb_rebuilt rebuilt;
	gb_graph_result result;
	gb_arena strings;
} gb_graph_selection;

/* Sets `sources` and `files`. */
int gb_graph_selection_read(gb_graph_selection *self, gb_error *err);
/* Whether a node matches the pattern or, with `literally`, lies at or below that path. */
bool gb_graph_selection_names_something(const gb_graph_selection *self, const char *pattern,
                                        bool literally);
/*
 * Fails, with the likely cause, unless each path names something in the revision's graph. For the
 * directory graph, it puts its directory in the place of a file.
 */
int gb_graph_selection_check_paths(gb_graph_selection *self, gb_error *err);
/* Sets `subgraph` and `result`. */
int gb_graph_selection_take(gb_graph_selection *self, gb_error *err);
/* Sets the result's origins, for the edges of `part`; only for those in `drawn`, unless it is NULL.
 */
int gb_graph_selection_find_origins(gb_graph_selection *self, const gb_subgraph *part,
                                    const gb_layout_input *drawn, gb_error *err);
void gb_graph_selection_release(gb_graph_selection *self);

#endif
