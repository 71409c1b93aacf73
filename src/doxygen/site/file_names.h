/* What the names of a site's files and links tell: a file's role, a graph's kind, a page. */
#ifndef GB_DOXYGEN_SITE_FILE_NAMES_H
#define GB_DOXYGEN_SITE_FILE_NAMES_H

#include "doxygen/site.h"

typedef struct gb_file_name {
	gb_file_role role;
	size_t stem_start; /* both count from the start of the path */
	size_t stem_end;
} gb_file_name;

/* False if it is no file of a graph. */
bool gb_file_name_parse(gb_file_name *out, const char *path);
/* Whether it is a graph file, or a picture that has the name of one of Doxygen's graphs. */
bool gb_makes_a_graph(const char *path);
bool gb_is_page_path(const char *path);
gb_doxygen_graph_kind gb_kind_of_stem(const char *stem, size_t size);
/* The same, but from the shapes if the name has no suffix: SHORT_NAMES, a cut name, a copy. */
gb_doxygen_graph_kind gb_kind_of_content(const gb_graph_file *file, const char *stem);

/* Appends the page that a graph with this stem belongs to; nothing if the stem does not tell. */
void gb_page_of_stem(gb_buf *out, const char *stem);
/* Appends the page of a link, and "#anchor" after it if it has one. */
void gb_page_of_link(gb_buf *out, const char *href);
/* Whether a link leads to another project's pages. */
bool gb_link_is_foreign(const char *href);
/* Whether `text` starts with "dir_" and 32 hex digits. */
bool gb_is_directory_page(const char *text);
/* Whether a link leads to the page of a directory edge, such as dir_000050_000001. */
bool gb_edge_page_numbers(uint32_t numbers[2], const char *href);

#endif
