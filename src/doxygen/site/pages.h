/*
 * What HTML pages and sibling graphs say about the target of a link. Answers are kept in the site.
 * Each is NULL where they say nothing.
 */
#ifndef GB_DOXYGEN_SITE_PAGES_H
#define GB_DOXYGEN_SITE_PAGES_H

#include "doxygen/site/files.h"

/* The file that a graph is read from: see gb_file_role. */
int gb_site_best_file(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_error *err);

/* The path of the file or directory, or the name of the class or function, that has this page. */
int gb_site_name_of_page(const char **out, gb_site *site, gb_family family, const char *page,
                         gb_error *err);
/* Replaces `out` with the two column headings of a directory edge's page; empty if it has none. */
int gb_site_edge_headings(gb_buf out[2], gb_site *site, const char *page, gb_error *err);
/* The page of the directory with this number, worked out from the maps alone. */
int gb_site_page_of_number(const char **out, gb_site *site, uint32_t value, gb_error *err);

/* Keeps a copy of `text`, which may be NULL, under `key` in one of the site's indexes. */
int gb_site_remember(gb_site *site, gb_id_map *index, const char *key, const char *text);
const char *gb_site_recall(const gb_site *site, const gb_id_map *index, const char *key);

#endif
