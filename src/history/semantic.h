/*
 * Blame by meaning: each line of a graph file goes to the commit that last changed the node or edge
 * that it draws, whatever happened to coordinates, ids and file names since. semantic/follow.c has
 * the algorithm and an example.
 */
#ifndef GB_HISTORY_SEMANTIC_H
#define GB_HISTORY_SEMANTIC_H

#include "doxygen/site.h"
#include "git/blame.h"

/* The oldest commit of an unbroken run that shows something. */
typedef struct gb_first_seen {
	gb_blame_source source;
	gb_blame_source previous; /* the same graph before that commit; NULLs if there was none */
	uint32_t line;            /* where `source` draws it */
	bool or_older;            /* the graph before could not show it: truncated, unreadable, a map */
} gb_first_seen;

typedef enum gb_meaning_type {
	GB_MEANING_GRAPH,
	GB_MEANING_NODE,
	GB_MEANING_EDGE,
	GB_MEANING_UNNAMED /* a shape that the file does not identify: only its line can be dated */
} gb_meaning_type;

typedef struct gb_meaning {
	gb_meaning_type type;
	const char *text;      /* with short names: "functions -> core (212)" */
	const char *name;      /* of the graph's subject or of a node */
	gb_dependency edge;    /* without a commit */
	gb_first_seen changed; /* it appeared, or got this count */
	gb_first_seen since;   /* it appeared */
	uint32_t old_count;    /* before `changed`, or 0 */
	/* An edge's ends as they were named at `changed`. */
	const char *from_then;
	const char *to_then;
} gb_meaning;

typedef struct gb_blamed_shape {
	gb_place place;
	gb_box box;
	uint32_t meaning;
} gb_blamed_shape;

typedef struct gb_semantic_file {
	const char *problem; /* what the file is, if it is no readable graph; then the rest is empty */
	bool is_doxygen_asset; /* an icon or the legend, which every Doxygen site has */
	gb_doxygen_graph_kind kind;
	gb_graph_file_format format;
	const char *picture_path; /* of the graph's SVG or PNG; or NULL */
	gb_oid picture;
	gb_ids picture_meanings; /* of each shape, if that is an SVG; 0 for one that means nothing */

	GB_ARRAY(gb_meaning) meanings;    /* the graph, its nodes, its edges, then unnamed shapes */
	GB_ARRAY(gb_blamed_shape) shapes; /* in file order */
	gb_blame_regions regions;         /* one for each run of wanted lines with one meaning */
	gb_ids region_meanings;
} gb_semantic_file;

typedef struct gb_semantic_blame {
	GB_ARRAY(gb_semantic_file) files; /* numbered like those of the line blame */
	gb_table strings;
} gb_semantic_blame;

/* The names of nodes that one commit changed. Start one at {0}. */
typedef struct gb_renamings {
	gb_table new_names; /* numbers `old_names` */
	gb_strings old_names;
	gb_arena strings;
} gb_renamings;

int gb_renamings_add(gb_renamings *renamings, const char *old_name, const char *new_name);

typedef struct gb_committed_folder {
	gb_commit *commit;
	const char *folder;
} gb_committed_folder;

typedef struct gb_semantic_options {
	bool first_parent;
	/* Slow: it compares two whole sites. Called only where a path may have been renamed. */
	int (*find_renamings)(gb_renamings *out, gb_site_cache *cache, gb_committed_folder before,
	                      gb_committed_folder after, const void *context, gb_error *err);
	const void *context;
	/* NULL if the lines have been blamed. Else only files with unnamed shapes are, like this. */
	const gb_blame_options *line_options;
} gb_semantic_options;

/* Describes every commit that it names. Release `out` also after a failure. */
int gb_semantic_blame_run(gb_semantic_blame *out, gb_blame *lines,
                          const gb_semantic_options *options, gb_error *err);
void gb_semantic_blame_release(gb_semantic_blame *blame);

/* "graph", "node"... as JSON has them. */
const char *gb_meaning_type_name(gb_meaning_type type);

#endif
