/* What the files of this folder share. */
#ifndef GB_DOXYGEN_SITE_INTERNAL_H
#define GB_DOXYGEN_SITE_INTERNAL_H

#include "doxygen/site.h"

#include <string.h>

typedef struct gb_cached_file {
	gb_graph_file *parsed; /* NULL while no site holds it */
	uint32_t holders;
} gb_cached_file;

struct gb_site_cache {
	gb_repo *repo;
	const gb_runtime *runtime;
	gb_table keys; /* blob id and format; numbers `held` */
	GB_ARRAY(gb_cached_file) held;
};

typedef struct gb_site_file {
	const char *path;
	gb_oid id;     /* on disk, zero until the file is hashed */
	uint32_t held; /* its graph file in the cache, or GB_NONE */
} gb_site_file;

typedef struct gb_site_entry {
	const char *stem;
	gb_doxygen_graph_kind named_kind;
	uint32_t files[GB_FILE_ROLES]; /* GB_NONE where it has none */
	gb_doxygen_graph *generated;   /* NULL until asked for */
} gb_site_entry;

/* A table of strings with a number for each. The first number given for a string stands. */
typedef struct gb_id_map {
	gb_table keys;
	gb_ids values;
} gb_id_map;

int gb_id_map_put(gb_id_map *index, const char *key, size_t size, uint32_t value);
/* The number, or GB_NONE. */
uint32_t gb_id_map_get(const gb_id_map *index, const char *key, size_t size);
void gb_id_map_release(gb_id_map *index);

typedef enum gb_site_storage {
	GB_SITE_IN_GIT,
	GB_SITE_ON_DISK,
	GB_SITE_IN_MEMORY
} gb_site_storage;

struct gb_site {
	gb_site_cache *cache;
	gb_site_storage place;
	const char *folder;
	const char *bytes; /* of the one file of a site in memory */
	size_t size;
	gb_arena arena;

	GB_ARRAY(gb_site_file) files;
	GB_ARRAY(gb_site_entry) graphs;
	gb_id_map graph_of_path; /* the path without its extension */
	gb_id_map graph_of_stem;
	gb_id_map file_of_page;

	/* What has been found out so far. The values of the indexes count in `texts`. */
	gb_strings texts;
	gb_id_map name_of_page;
	gb_id_map label_of_page; /* from all included-by graphs */
	bool labels_known;
	gb_id_map page_of_number; /* of a directory, from all maps */
	bool numbers_known;
	const char *doxygen_version;
};

/* file_names.c: what the name of a file or a link tells. */

typedef struct gb_file_name {
	gb_file_role role;
	size_t stem_start; /* both count from the start of the path */
	size_t stem_end;
} gb_file_name;

/* False if it is no file of a graph. */
bool gb_file_name_parse(gb_file_name *out, const char *path);
bool gb_is_page_path(const char *path);
gb_doxygen_graph_kind gb_kind_of_stem(const char *stem, size_t size);
/* Appends the page that a graph with this stem belongs to; nothing if the stem does not tell. */
void gb_page_of_stem(gb_buf *out, const char *stem);
/* Appends the page of a link, and "#anchor" after it if it has one. */
void gb_page_of_link(gb_buf *out, const char *href);
/* Whether a link leads to another project's pages. */
bool gb_link_is_foreign(const char *href);
/* Whether `text` is "dir_" and 32 hex digits, and maybe more. */
bool gb_is_directory_page(const char *text);
/* Whether a link leads to the page of a directory edge, dir_000050_000001. */
bool gb_edge_page_numbers(uint32_t numbers[2], const char *href);

/* files.c */

int gb_site_read_file(gb_buf *out, gb_site *site, uint32_t file, gb_error *err);
void gb_site_release_files(gb_site *site);
/* The file that a graph is read from: see gb_file_role. */
int gb_site_best_file(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_error *err);
/* Preloads the graphs whose names tell this kind or none, and lists them in `out`. */
int gb_site_preload_kind(gb_ids *out, gb_site *site, gb_doxygen_graph_kind kind, gb_error *err);

/* pages.c: what siblings and HTML pages say. Each gives NULL where they say nothing. */

int gb_site_remember(gb_site *site, gb_id_map *index, const char *key, const char *text);
const char *gb_site_recall(const gb_site *site, const gb_id_map *index, const char *key);
/* The path of the file or directory, or the name of the function, that has this page. */
int gb_site_name_of_page(const char **out, gb_site *site, gb_family family, const char *page,
                         gb_error *err);
/* Replaces `out` with the two column headings of a directory edge's page; empty if it has none. */
int gb_site_edge_headings(gb_buf out[2], gb_site *site, const char *page, gb_error *err);

/* directory_numbers.c: the page of the directory with this number, as the maps alone give it. */
int gb_site_page_of_number(const char **out, gb_site *site, uint32_t value, gb_error *err);

/* kinds.c */
gb_doxygen_graph_kind gb_kind_of_content(const gb_graph_file *parsed, const char *stem);

/* node_names.c */

typedef struct gb_node_name {
	const char *name; /* NULL if the file does not tell */
	const char *page;
	bool guessed;
	bool external;
} gb_node_name;

/* These keep their strings in the graph's arena. The root is named first. */
int gb_name_root(gb_node_name *out, gb_doxygen_graph *generated);
int gb_name_node(gb_node_name *out, gb_site *site, gb_doxygen_graph *generated,
                 const gb_shape *shape, gb_error *err);

/* completeness.c: sets `all_out`, `all_in` and GB_NODE_UNKNOWN. */
int gb_doxygen_graph_mark_complete_nodes(gb_doxygen_graph *generated);

/* build.c */
int gb_doxygen_graph_build(gb_doxygen_graph **out, gb_site *site, uint32_t graph,
                           const gb_graph_file *parsed, gb_error *err);
void gb_doxygen_graph_free(gb_doxygen_graph *generated);

#endif
