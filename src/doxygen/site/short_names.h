/* With SHORT_NAMES a file's name says nothing. The page that shows a graph says what it is. */
#ifndef GB_DOXYGEN_SITE_SHORT_NAMES_H
#define GB_DOXYGEN_SITE_SHORT_NAMES_H

#include "doxygen/site/files.h"

typedef struct gb_graph_place {
	const char *page;   /* NULL if none is known to show it; lives as long as the site */
	bool kind_is_known; /* else only the content can tell */
	gb_doxygen_graph_kind kind;
	bool leftover;
} gb_graph_place;

/* All zero for a graph whose name is no mere number. */
int gb_site_place(gb_graph_place *out, gb_site *site, uint32_t graph, gb_error *err);
/* An include or class graph that this page shows, or GB_NONE. */
int gb_site_graph_of_short_page(uint32_t *out, gb_site *site, const char *page, gb_error *err);
/* Whether the list of files has this base name more than once. */
int gb_site_lists_namesakes(bool *out, gb_site *site, const char *name, gb_error *err);

#endif
