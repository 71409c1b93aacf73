/* What `graph` is asked for: its options and paths as a query, and why a path gives nothing. */
#ifndef GB_CLI_GRAPH_QUERY_H
#define GB_CLI_GRAPH_QUERY_H

#include "cli/arguments.h"
#include "graph/subgraph.h"
#include "source/sources.h"

enum {
	CLI_DEFAULT_MAX_NODES = 50
};

typedef struct cli_graph_request {
	const char *revision; /* as spelled */
	gb_query query;
	uint32_t max_nodes; /* of a picture; 0 for no limit */
	uint32_t time_limit;
} cli_graph_request;

/* The caller releases `query.paths`, also after a failure. */
int cli_read_graph_request(cli_graph_request *out, cli_invocation *call, gb_error *err);

/* Fails, with the likely cause, unless each path names something in `files`. */
int cli_check_graph_paths(cli_graph_request *request, cli_invocation *call, const gb_graph *files,
                          const gb_sources *sources, const gb_commit *commit, gb_error *err);

#endif
