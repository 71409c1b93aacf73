/* The address of a graph's page in `serve`. */
#ifndef GB_COMMANDS_GRAPH_ADDRESS_H
#define GB_COMMANDS_GRAPH_ADDRESS_H

#include "graph/subgraph.h"
#include "output/writer.h"

#define GB_GRAPH_PREFIX "/+graph/"

/* What is left at its first value below is left out of the address, and to the page. */
typedef struct gb_graph_address {
	const char *revision;
	const char *path;       /* a file, a directory, "" for the project, or <header> */
	const char *class_name; /* NULL, or the subject in place of the path */
	const char *kind;       /* NULL, or as gb_query_kind_name() has it */
	uint32_t depth;         /* GB_NONE, or as in a query */
	uint32_t nodes;         /* GB_NONE, or how many to show; 0 for all */
	const char *from;       /* NULL, or with `to` the directory edge whose includes are listed */
	const char *to;
	const char *step; /* NULL, "previous" or "next" */
} gb_graph_address;

/* Percent-encoded, and not escaped for HTML. */
void gb_put_graph_address(gb_buf *out, const gb_graph_address *address);
/* A link with `attributes`, which are markup or "". */
void gb_html_graph_link(const gb_writer *writer, const gb_graph_address *address,
                        const char *attributes, const char *label);

/* The same view of another node of a graph of that kind; `file` defines a class, or is NULL. */
gb_graph_address gb_graph_address_of(const gb_graph_address *here, gb_query_kind kind,
                                     const char *name, const char *file);

#endif
