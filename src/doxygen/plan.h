/*
 * What Doxygen would make of an include graph: its pages, its directories, its graph files and
 * their pictures.
 */
#ifndef GB_DOXYGEN_PLAN_H
#define GB_DOXYGEN_PLAN_H

#include "doxygen/comments.h"
#include "doxygen/doxygen_graph.h"
#include "doxygen/settings.h"
#include "draw/layout_input.h"
#include "graph/directories.h"
#include "graph/visible.h"

/* All zero for an external node. */
typedef struct gb_plan_file {
	const char *display; /* its path after STRIP_FROM_PATH */
	const char *short_name;
	const char *page; /* what a graph links to, without the extension; NULL if nothing */
	const char *brief;
	uint32_t rank;   /* its place in the plan's `found` */
	bool documented; /* it has a page of its own, and so graphs */
	gb_graph_switch include_graph;
	gb_graph_switch included_by_graph;
} gb_plan_file;

typedef struct gb_plan_directory {
	const char *path; /* in the repository */
	const char *display;
	gb_directory_page page;
	uint32_t number; /* as in the names of the pages of its edges */
	uint32_t parent; /* or GB_NONE */
	bool has_subdirectories;
} gb_plan_directory;

/* What a \dir comment says about the graph of the directory whose path ends with `name`. */
typedef struct gb_plan_switch {
	const char *name;
	gb_graph_switch choice;
} gb_plan_switch;

/* An include that directory edges count. */
typedef struct gb_plan_pair {
	uint32_t rank; /* in the order of counting; first, for gb_compare_ids() */
	uint32_t from; /* directories */
	uint32_t to;
} gb_plan_pair;

typedef struct gb_plan_graph {
	gb_doxygen_graph_kind kind;
	uint32_t subject; /* a node, or a directory */
	const char *name; /* from the root of the site, without the extension */
	/* Doxygen writes it unless one of these holds. */
	bool switched_off; /* by INCLUDE_GRAPH, CLASS_GRAPH or the like */
	bool too_big;      /* the subject alone has DOT_GRAPH_MAX_NODES neighbours */
} gb_plan_graph;

typedef struct gb_plan {
	const gb_doxygen_settings *settings;
	const gb_graph *includes;
	gb_graph *drawn;      /* the same nodes, without the edges of files that graphs leave out */
	gb_graph ordered;     /* `drawn`, but with `in_edges` in Doxygen's order */
	gb_plan_file *files;  /* by node */
	gb_ids found;         /* the files in the order in which Doxygen finds them */
	gb_directories *tree; /* its paths are keys for gb_plan_directory_of(), not for showing */
	GB_ARRAY(gb_plan_directory) directories; /* numbered like the tree's */
	GB_ARRAY(gb_plan_graph) graphs;          /* all that have something to show */
	GB_ARRAY(gb_plan_pair) pairs;
	GB_ARRAY(gb_plan_switch) switches;
	gb_arena strings;
} gb_plan;

typedef struct gb_plan_input {
	const gb_doxygen_settings *settings;
	const gb_graph *includes; /* sealed */
	gb_repo *repo;            /* for the files' comments */
	const gb_listing *listing;
	bool needs_briefs; /* otherwise comments are read only where they decide something */
} gb_plan_input;

/* Borrows the settings and the graph. Release `out` also after a failure. */
int gb_plan_make(gb_plan *out, const gb_plan_input *input, gb_error *err);
void gb_plan_release(gb_plan *plan);

/* The visible part of an include or included-by graph. */
int gb_plan_view(gb_visible_part *view, const gb_plan *plan, const gb_plan_graph *graph,
                 bool no_external);
/* A directory graph, whose nodes are named by keys. The caller frees it. */
int gb_plan_directory_graph(gb_graph **out, const gb_plan *plan, uint32_t directory);
/* The repository path of the file or directory that a graph is about. */
const char *gb_plan_subject_path(const gb_plan *plan, const gb_plan_graph *graph);

/* Set `plan`, and use one for all its graphs. */
typedef struct gb_plan_picture {
	const gb_plan *plan;
	bool no_external;
	gb_layout_input picture; /* the last one drawn */
	gb_visible_part view;
	gb_graph *directory_graph;
} gb_plan_picture;

int gb_plan_draw(gb_plan_picture *self, const gb_plan_graph *graph);
void gb_plan_picture_release(gb_plan_picture *self);

#endif
