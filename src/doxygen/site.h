/*
 * The generated graphs of one folder, at a revision or on disk. Opening lists the files; each is
 * read when it is first needed. Sibling graphs and pages supply the names that a file lacks.
 * A site belongs to one thread, and uses the others itself.
 */
#ifndef GB_DOXYGEN_SITE_H
#define GB_DOXYGEN_SITE_H

#include "doxygen/doxygen_graph.h"
#include "doxygen/inputs.h"
#include "git/commit.h"
#include "git/tree.h"
#include "util/buf.h"

/* What sites share: a blob is parsed once for as long as any open site holds it. */
typedef struct gb_site_cache gb_site_cache;

/* `repo` may be NULL if every site is on disk. Both are borrowed. Free the sites first. */
int gb_site_cache_new(gb_site_cache **out, gb_repo *repo, const gb_runtime *runtime);
void gb_site_cache_free(gb_site_cache *cache);

gb_repo *gb_site_cache_repo(const gb_site_cache *cache);

typedef struct gb_site gb_site;

/* The files of one graph. It is read from the first that is readable, in this order. */
typedef enum gb_file_role {
	GB_FILE_SVG,
	GB_FILE_PLAIN_SVG, /* `_org.svg`, beside an interactive one */
	GB_FILE_DOT,
	GB_FILE_MAP,
	GB_FILE_PICTURE, /* PNG, JPEG or GIF; never read */
	GB_FILE_MD5,     /* of the DOT text; never read */
	GB_FILE_ROLES
} gb_file_role;

/* Whether the name is that of an .svg, .map or .dot file, other than Doxygen's legend and icons. */
bool gb_site_is_graph_file(const char *path);
/* Whether it is such a file, and has a name that Doxygen gives. */
bool gb_is_doxygen_graph_path(const char *path);
/* Whether it is a page, picture or script with a name that only Doxygen would give. */
bool gb_is_doxygen_output_path(const char *path);
/* Whether the name is that of an include, included-by or directory graph, or may be with
 * SHORT_NAMES. */
bool gb_is_dependency_graph_path(const char *path);
/* The kind that a file's name tells; GB_DOXYGEN_OTHER if only its content can. */
gb_doxygen_graph_kind gb_site_kind_of_path(const char *path);
/* How much of a graph file's path is its site's folder: CREATE_SUBDIRS' dX/dYY/ is not. */
size_t gb_site_folder_size(const char *path);

/* Adds to `out` the folder of every graph file that differs; a NULL `before` gives all. */
int gb_site_folders(gb_table *out, gb_repo *repo, const gb_oid *before, const gb_oid *after,
                    gb_error *err);

/* The same for all that lie in or below a folder on disk, as paths from there. */
int gb_site_folders_on_disk(gb_table *out, const char *folder, gb_error *err);

/* Visits the files below a folder on disk as gb_tree_diff() lists a tree, but without their ids. */
int gb_site_walk_disk(const char *root, const gb_tree_visitor *visitor, gb_error *err);

/* `tree` is a commit's. A folder that is not there, or a NULL `tree`, gives an empty site. */
int gb_site_open(gb_site **out, gb_site_cache *cache, const gb_oid *tree, const char *folder,
                 gb_error *err);
int gb_site_open_on_disk(gb_site **out, gb_site_cache *cache, const char *folder, gb_error *err);
/* A site of one file without siblings, so its text depends on nothing else. Borrows `bytes`. */
int gb_site_open_file(gb_site **out, gb_site_cache *cache, const char *name, const char *bytes,
                      size_t size, gb_error *err);
void gb_site_free(gb_site *site);

const char *gb_site_folder(const gb_site *site);

/* Graphs are numbered from 0, in the order of their file names. Some may prove to be no graphs. */
uint32_t gb_site_count(const gb_site *site);
/* With the site's folder in front. NULL if the graph has no such file. */
const char *gb_site_path(const gb_site *site, uint32_t graph, gb_file_role role);
/* The SVG's path if there is one, else the map's, the DOT file's or the picture's. */
const char *gb_site_main_path(const gb_site *site, uint32_t graph);
/* The graph that has a file with this path, or GB_NONE. `role` may be NULL. */
uint32_t gb_site_find_path(gb_file_role *role, const gb_site *site, const char *path);
/* The base name of its files without the extension, and the first graph with such a name. */
const char *gb_site_stem(const gb_site *site, uint32_t graph);
uint32_t gb_site_find_stem(const gb_site *site, const char *stem);
/* The same as gb_site_kind_of_path() of its files. */
gb_doxygen_graph_kind gb_site_named_kind(const gb_site *site, uint32_t graph);

/* The same as its gb_doxygen_graph's `leftover`, without reading the graph. */
int gb_site_is_leftover(bool *out, gb_site *site, uint32_t graph, gb_error *err);

/* The blob id of a file; zero if the graph has no such file. */
int gb_site_file_id(gb_oid *out, gb_site *site, uint32_t graph, gb_file_role role, gb_error *err);
/* Replaces the content of `out` with the bytes of a file that the graph has. */
int gb_site_file_bytes(gb_buf *out, gb_site *site, uint32_t graph, gb_file_role role,
                       gb_error *err);

/* Reads these graphs, or all if `graphs` is NULL, on all threads. It changes no result. */
int gb_site_preload(gb_site *site, const gb_ids *graphs, gb_error *err);
/* Likewise for every .svg, .dot and .map file of theirs, as marks need them. */
int gb_site_preload_files(gb_site *site, const gb_ids *graphs, gb_error *err);

/* Lives as long as the site. Bad content is no error: see gb_doxygen_graph_is_read(). */
int gb_site_graph(const gb_doxygen_graph **out, gb_site *site, uint32_t graph, gb_error *err);
/* One file of the graph, likewise. NULL if it has no such file. */
int gb_site_graph_file(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_file_role role,
                       gb_error *err);

/*
 * The graph of `site` with the kind and subject of `generated`, which is another site's; or
 * GB_NONE. An unreadable file of the same name counts as that graph.
 */
int gb_site_counterpart(uint32_t *out, gb_site *site, const gb_doxygen_graph *generated,
                        gb_error *err);

/* What a shape of one file means in the graph. */
typedef struct gb_shape_mark {
	const gb_shape *shape;
	uint32_t node; /* GB_NONE unless it draws a node; the frame of a parent directory is none */
	uint32_t edge; /* an index into the graph's edges, or GB_NONE */
} gb_shape_mark;

typedef GB_ARRAY(gb_shape_mark) gb_shape_marks;

/* Appends a mark for each shape of the file, in file order; none if it cannot be read. */
int gb_site_marks(gb_shape_marks *out, gb_site *site, uint32_t graph, gb_file_role role,
                  gb_error *err);

/* Whether the site has HTML pages at all, and whether it has this one: see gb_doxygen_graph_node.
 */
bool gb_site_has_pages(const gb_site *site);
bool gb_site_has_page(const gb_site *site, const char *page);
/* Whether some file has its source listed and no page of its own, as without EXTRACT_ALL. */
bool gb_site_has_undocumented_files(const gb_site *site);
/* Whether the list of files, which every run writes anew, leads to this page. */
int gb_site_lists_page(bool *out, gb_site *site, const char *page, gb_error *err);
/* Whether the site has a list of classes, and that lacks the page. */
int gb_site_omits_class(bool *out, gb_site *site, const char *page, gb_error *err);
/* Sets *out to how many includes the page of a file lists, or GB_NONE if it has no such page. */
int gb_site_listed_includes(uint32_t *out, gb_site *site, const char *page, gb_error *err);

/* Whether the site has the page, and that does not show the graph. */
int gb_site_page_lacks(bool *out, gb_site *site, const char *page, uint32_t graph, gb_error *err);

/* "1.9.4" as the site's pages say it, or "". Lives as long as the site. */
int gb_site_doxygen_version(const char **out, gb_site *site, gb_error *err);

/* Both leave *out alone if the pages do not say. The second takes the newest of any site. */
int gb_site_version(gb_doxygen_version *out, gb_site *site, gb_error *err);
int gb_committed_version(gb_doxygen_version *out, gb_repo *repo, const gb_commit *commit,
                         const gb_listing *listing, gb_error *err);

#endif
