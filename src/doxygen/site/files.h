/*
 * The lowest layer of a site: which files it has, which of them make one graph, and their parsed
 * content. Above it, each using only those before it:
 *
 *   short_names.c                  which page shows a graph that has only a number
 *   pages.c, directory_numbers.c   what HTML pages and sibling graphs say about a link
 *   node_names.c                   the stable name of a shape
 *   graphs.c                       the gb_doxygen_graph of a file
 *   lookup.c                       its counterpart in another site, and the marks of its shapes
 */
#ifndef GB_DOXYGEN_SITE_FILES_H
#define GB_DOXYGEN_SITE_FILES_H

#include "doxygen/site/file_names.h"
#include "util/table.h"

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
	bool is_page;
} gb_site_file;

typedef struct gb_site_entry {
	const char *stem;
	gb_doxygen_graph_kind named_kind;
	uint32_t files[GB_FILE_ROLES]; /* GB_NONE where it has none */
	gb_doxygen_graph *generated;   /* NULL until asked for */
} gb_site_entry;

/* A graph that has been built, with hashes of its names. */
typedef struct gb_graph_key {
	uint32_t graph;
	uint32_t subject;
	uint32_t stem;
} gb_graph_key;

typedef GB_ARRAY(gb_graph_key) gb_graph_keys;

typedef enum gb_site_storage {
	GB_SITE_IN_GIT,
	GB_SITE_ON_DISK,
	GB_SITE_IN_MEMORY
} gb_site_storage;

/* What has been read of the pages that SHORT_NAMES numbers. */
typedef struct gb_short_pages {
	gb_table fresh;         /* those that the site's lists lead to */
	GB_ARRAY(bool) is_read; /* numbered like them */
	uint32_t next;          /* all before it are read */
	gb_id_map page_of_stem;
	gb_buf file_list; /* the text of that page, and of the one with the class trees */
	gb_buf hierarchy;
	bool has_read_lists;
} gb_short_pages;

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
	bool titles_have_paths;  /* that of some directory was seen to */
	gb_id_map label_of_page; /* from all included-by graphs */
	bool labels_known;
	gb_id_map page_of_number; /* of a directory, from all maps */
	bool numbers_known;
	const char *doxygen_version;
	gb_short_pages short_pages;
	gb_graph_keys keys[GB_DOXYGEN_KINDS]; /* of those that may be of a kind, once it is sought */
};

/* Replaces the content of `out` with the bytes of `site->files.items[file]`. */
int gb_site_read_file(gb_buf *out, gb_site *site, uint32_t file, gb_error *err);
/* Likewise for the page with this name and suffix. Leaves `out` empty if there is none. */
int gb_site_read_page(gb_buf *out, gb_site *site, const char *page, const char *suffix,
                      gb_error *err);
/* Preloads the graphs whose names tell this kind or none, and lists them in `out`. */
int gb_site_preload_kind(gb_ids *out, gb_site *site, gb_doxygen_graph_kind kind, gb_error *err);

#endif
