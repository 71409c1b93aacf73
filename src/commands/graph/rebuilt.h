/* The translation units that a change of some files would rebuild. */
#ifndef GB_COMMANDS_GRAPH_REBUILT_H
#define GB_COMMANDS_GRAPH_REBUILT_H

#include "graph/subgraph.h"
#include "graph/weight.h"
#include "output/json.h"

/* Start one at {0}. Borrows the graph. */
typedef struct gb_rebuilt {
	const gb_graph *files;
	gb_weights project;
	gb_ids units;    /* by name */
	uint64_t weight; /* theirs */
} gb_rebuilt;

/* For the roots of a subgraph of `files`, whatever its depth. Release `out` also after a failure.
 */
int gb_rebuilt_find(gb_rebuilt *out, const gb_graph *files, const gb_subgraph *subgraph,
                    const gb_outside_weights *outside);
void gb_rebuilt_release(gb_rebuilt *rebuilt);

/* One line. */
void gb_write_rebuilt_summary(const gb_writer *writer, const gb_rebuilt *rebuilt);
/* A name a line, and nothing else. */
void gb_write_rebuilt_names(const gb_writer *writer, const gb_rebuilt *rebuilt);
/* Sets "units" and "weight" in the root. */
void gb_json_set_rebuilt(gb_json *json, const gb_rebuilt *rebuilt);

#endif
