/* Which headers a profile measures. */
#ifndef GB_COMMANDS_CALIBRATE_HEADERS_H
#define GB_COMMANDS_CALIBRATE_HEADERS_H

#include "graph/graph.h"

typedef struct gb_wanted_header {
	const char *name; /* without brackets */
	bool is_included; /* by the project */
	bool suits_c;
} gb_wanted_header;

typedef GB_ARRAY(gb_wanted_header) gb_wanted_headers;

/* The common ones and the graph's outside headers, by name. `graph` may be NULL. */
int gb_wanted_headers_list(gb_wanted_headers *out, gb_arena *arena, const gb_graph *graph);

#endif
