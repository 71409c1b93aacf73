/* The stable name of a node. Its label, number and id change between runs; its link seldom does. */
#ifndef GB_DOXYGEN_SITE_NODE_NAMES_H
#define GB_DOXYGEN_SITE_NODE_NAMES_H

#include "doxygen/site.h"

typedef struct gb_node_name {
	const char *name; /* NULL if the file does not tell */
	const char *page;
	const char *home; /* or NULL */
	bool guessed;
	bool external;
} gb_node_name;

/*
 * Both keep their strings in the graph or the site. Name the root first; `shown_on` is the page
 * that shows a graph with a short name, or NULL.
 */
int gb_name_root(gb_node_name *out, gb_site *site, gb_doxygen_graph *generated,
                 const char *shown_on, gb_error *err);
int gb_name_node(gb_node_name *out, gb_site *site, gb_doxygen_graph *generated,
                 const gb_shape *shape, gb_error *err);

#endif
