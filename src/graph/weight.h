/*
 * Weight: the non-blank bytes that the compiler gets after preprocessing. A unit's is estimated as
 * the code of each repository file that it reaches, plus the union of the toolchain's files that
 * its outside headers bring. The graph must come from sources that were opened for weighing.
 */
#ifndef GB_GRAPH_WEIGHT_H
#define GB_GRAPH_WEIGHT_H

#include "graph/dominators.h"

/* What a toolchain's headers bring in one language. Start one at {0}. */
typedef struct gb_outside_headers {
	gb_table names;          /* as included, without brackets; numbers `brings` */
	GB_ARRAY(gb_ids) brings; /* the parts that each header reads, ascending */
	gb_ids sizes;            /* by part: some of the toolchain's files that always come together */
} gb_outside_headers;

/* Indexed by gb_weighed_as. */
typedef struct gb_outside_weights {
	gb_outside_headers as[GB_WEIGHED_LANGUAGES];
} gb_outside_weights;

/* The parts behind a node called <spelling>, or NULL if it is unweighed. */
const gb_ids *gb_outside_parts(const gb_outside_headers *headers, const char *node_name);

/* False for an unread file, and for an outside header that the toolchain lacks. */
bool gb_node_is_weighed(const gb_graph *graph, uint32_t node, const gb_outside_weights *outside);

/* Whether the preprocessor reads what an edge with these flags leads to. */
static inline bool gb_edge_is_weighed(uint32_t flags, gb_weighed_as language)
{
	return (flags & (GB_EDGE_IMPORT | GB_EDGE_EMBED | (uint32_t)GB_EDGE_DEAD_IN_C << language)) ==
	       0;
}

/* How many more of the units are C than C++. */
int64_t gb_lead_of_c(const gb_graph *graph);
/* The language in which a file with these flags is weighed by itself. A .h goes with most units. */
gb_weighed_as gb_own_language(uint32_t flags, int64_t lead_of_c);

typedef struct gb_weights {
	uint64_t *of_node; /* each file as if it were compiled by itself, and each outside header */
	uint64_t total;    /* of the units */
	uint32_t units;
	gb_ids unweighed; /* the outside nodes that some unit reads and the toolchain lacks, by name */
} gb_weights;

/* Release `out` also after a failure. */
int gb_weigh(gb_weights *out, const gb_graph *graph, const gb_outside_weights *outside);
void gb_weights_release(gb_weights *weights);

/*
 * A sealed graph whose nodes' `size` is their weight in one language, and in which each outside
 * header leads to its parts. It has all of the graph's nodes, by name, and only that language's
 * units. The caller frees it.
 */
int gb_weight_graph(gb_graph **out, const gb_graph *graph, const gb_outside_weights *outside,
                    gb_weighed_as language);

/* For each edge, the weight that units read only through it. The caller frees *out. */
int gb_edge_weights(gb_edge_cost **out, const gb_graph *graph, const gb_outside_weights *outside,
                    unsigned jobs, gb_error *err);

#endif
