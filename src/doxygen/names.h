/*
 * The names of Doxygen's files, without their extension. A file's short name is its base name or,
 * among namesakes, as much of its path as tells them apart. That is escaped ("." is _8, "/" is _2,
 * "_" is __, and with CASE_SENSE_NAMES = NO "S" is _s), and cut with a hash if it is long.
 *
 *   path              short name     page            graphs
 *   core/Shape.h      Shape.h        _shape_8h       _shape_8h__incl, _shape_8h__dep__incl
 *   app/config.h      app/config.h   app_2config_8h  (there is a lib/config.h too)
 *   core (directory)                 dir_<md5>       dir_<md5>_dep
 *
 * So adding a namesake renames the pages of a file that did not change.
 */
#ifndef GB_DOXYGEN_NAMES_H
#define GB_DOXYGEN_NAMES_H

#include "doxygen/version.h"
#include "util/buf.h"

typedef struct gb_naming {
	gb_doxygen_version version;  /* 0: the newest */
	bool fold_case;              /* CASE_SENSE_NAMES = NO */
	bool keep_unicode;           /* ALLOW_UNICODE_NAMES */
	bool subdirectories;         /* CREATE_SUBDIRS */
	unsigned subdirectory_level; /* CREATE_SUBDIRS_LEVEL, 0 to 8 */
} gb_naming;

typedef enum gb_page_kind {
	GB_PAGE_FILE,
	GB_PAGE_SOURCE,
	GB_PAGE_INCLUDE_GRAPH,
	GB_PAGE_INCLUDED_BY_GRAPH,
	GB_PAGE_INHERITANCE_GRAPH, /* the short name of a class is like "structa::B" */
	GB_PAGE_COLLABORATION_GRAPH
} gb_page_kind;

/*
 * Sets out[i] to the short name of paths[i]: its base name or, among namesakes, its path below the
 * deepest directory that they share. Each points into its path.
 */
int gb_short_names(const char **out, const char *const *paths, size_t count,
                   const gb_naming *naming);

/* Appends a name from the root of the site: escaped, cut if long, and in its subdirectory. */
void gb_page_name(gb_buf *out, const gb_naming *naming, const char *short_name, gb_page_kind kind);

/*
 * Appends the short name that a page name, without folder and extension, most likely stands for.
 * It is a guess (`_x86` is "X86" or a byte): where the paths are known, encode them and compare.
 */
void gb_page_name_decode(gb_buf *out, const char *page);

typedef struct gb_directory_page {
	char text[sizeof "dir_" + 32];
} gb_directory_page;

/* "dir_<md5>" for a directory as Doxygen displays it, given without a trailing slash. */
gb_directory_page gb_directory_page_name(const char *display_path);

#endif
