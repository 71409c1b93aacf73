/*
 * What Graphviz is given to lay out: boxes, arrows and clusters, each with a role that the look
 * turns into colours. All text is given raw; wrapping and escaping happen when it is drawn. Strings
 * are borrowed, and must last until the input is rendered or submitted; `strings` is there to own
 * them. The order of the arrays decides the layout.
 */
#ifndef GB_DRAW_LAYOUT_INPUT_H
#define GB_DRAW_LAYOUT_INPUT_H

#include "graph/class_graphs.h"
#include "graph/visible.h"

/* Each look is named after the first Doxygen that has it. */
typedef enum gb_look {
	GB_LOOK_CLASSIC, /* white, with midnight blue arrows */
	GB_LOOK_1_9_3,   /* paler directories */
	GB_LOOK_1_9_5,   /* transparent, with steel blue arrows */
	GB_LOOK_1_9_7,   /* nodes and edges of include graphs have ids, and edges have areas */
	GB_LOOK_1_9_8    /* directory edges are links as a whole */
} gb_look;

typedef enum gb_role {
	GB_ROLE_FILE,
	GB_ROLE_ROOT,
	GB_ROLE_EXTERNAL,
	GB_ROLE_DIRECTORY,         /* outside the subject */
	GB_ROLE_FAR_DIRECTORY,     /* likewise, and its parent is not drawn */
	GB_ROLE_SUBJECT_DIRECTORY, /* a box, or a cluster if it has subdirectories */
	GB_ROLE_SUBJECT_NAME,      /* the bare name inside that cluster */
	GB_ROLE_SUBDIRECTORY,
	GB_ROLE_PARENT,    /* a cluster */
	GB_ROLE_TOP_PARENT /* a cluster for a directory without a parent */
} gb_role;

typedef enum gb_mark {
	GB_MARK_NONE,
	GB_MARK_ADDED,
	GB_MARK_REMOVED,
	GB_MARK_CHANGED, /* renamed, or with another count */
	GB_MARK_CONTEXT  /* unchanged among changes */
} gb_mark;

/* Where an element leads and what it says under the pointer. Any field may be NULL. */
typedef struct gb_anchor {
	const char *url;     /* percent-encoded where needed */
	const char *tooltip; /* may have several lines */
	bool doxygen_page;   /* a map has `$` before the URL */
	bool map_only;       /* an SVG has no link, as the page is not beside it */
} gb_anchor;

typedef struct gb_layout_node {
	const char *id;   /* letters, digits and `_`: the SVG's <title>. NULL gives Node<number>. */
	uint32_t number;  /* unique; gb_layout_add_node() turns 0 into the index plus 1 */
	const char *name; /* in the graph that it was made from */
	const char *label;
	gb_role role;
	gb_mark mark;
	bool has_more;    /* red border: it has hidden edges, or subdirectories */
	uint32_t cluster; /* index plus 1, or 0 */
	gb_anchor anchor;
} gb_layout_node;

typedef struct gb_layout_edge {
	uint32_t tail; /* index of the node that is laid out above */
	uint32_t head;
	bool back;           /* the arrow points at the tail */
	const gb_edge *edge; /* in the graph that it was made from, or NULL */
	const char *count;   /* the text at the head, or NULL. It carries the anchor. */
	gb_mark mark;
	gb_edge_kind kind; /* shapes the arrowhead */
	/* Of GB_EDGE_OF_CLASSES. The arrow points upward, and a base that is a member too gets two. */
	uint32_t class_flags;
	const char *label; /* beside a member's or an instance's arrow */
	bool guessed;      /* the arrowhead is hollow and, unless a mark styles it, the line dashed */
	const char *color; /* "#rrggbb" in place of the look's, or NULL */
	uint32_t emphasis; /* 1 is faint, more is thicker and straighter; 0 leaves it to the look */
	gb_anchor anchor;
} gb_layout_edge;

typedef struct gb_layout_cluster {
	const char *id; /* what follows "cluster" in the SVG's <title>. NULL gives the index. */
	const char *name;
	const char *label;
	gb_role role;
	uint32_t
	    parent; /* index plus 1, or 0. List each cluster before those inside it, depth first. */
	gb_anchor anchor;
} gb_layout_cluster;

typedef struct gb_legend_entry {
	const char *text;
	gb_mark mark;       /* the sample line is drawn as an edge with this mark... */
	const char *color;  /* ...or this colour. With neither there is only the text, */
	const char *sample; /* unless this gives a sample of its own, in Graphviz's HTML */
} gb_legend_entry;

typedef enum gb_count_place {
	GB_COUNTS_AT_HEAD, /* as in Doxygen, where the arrowhead may cover a long one */
	GB_COUNTS_NEAR_HEAD,
	GB_COUNTS_MIDWAY /* the layout makes room for them */
} gb_count_place;

typedef struct gb_layout_input {
	const char *title; /* the SVG's <title> and the map's id */
	gb_look look;
	gb_count_place counts;
	bool sideways;         /* left to right */
	bool parts_opposites;  /* two arrows between the same boxes keep apart, unlike Doxygen's */
	uint32_t wrap_width;   /* of file labels; 0 for Doxygen's default */
	const char *font_name; /* NULL for Helvetica */
	uint32_t font_size;    /* 0 for 10 */
	GB_ARRAY(gb_layout_node) nodes;
	GB_ARRAY(gb_layout_edge) edges;
	GB_ARRAY(gb_layout_cluster) clusters;
	GB_ARRAY(gb_legend_entry) legend; /* below the graph */
	gb_arena strings;
} gb_layout_input;

/* Start an input at {0}. */
int gb_layout_add_node(uint32_t *index, gb_layout_input *input, gb_layout_node node);
/* An arrow for a graph's edge, with its kind, and its count if it has one. */
int gb_layout_add_edge(gb_layout_input *input, uint32_t tail, uint32_t head, const gb_edge *edge);
void gb_layout_release(gb_layout_input *input);

typedef enum gb_labels {
	GB_LABELS_PATHS,
	/* Below the root of an include graph: the first spelling met in a depth-first walk. */
	GB_LABELS_SPELLINGS
} gb_labels;

/* A node's name, without the brackets of an external one. NULL when out of memory. */
const char *gb_layout_label_of(gb_layout_input *input, const gb_graph *graph, uint32_t node);

/*
 * The next two fill an empty input as Doxygen arranges its graphs. It then borrows from the graph.
 * They set no anchors: go through the elements, by `name` and `edge`, for that.
 */

/* An include or included-by graph. The title is the first root's name. */
int gb_layout_of_visible(gb_layout_input *input, const gb_visible_part *part, gb_labels labels);

/*
 * The graph of `subject`, from gb_directories_graph(), with its clusters. Set `look` first.
 * `id_of` gives an element's id from its path, and the order of the nodes; it may be NULL.
 */
typedef const char *(*gb_directory_id)(gb_arena *strings, const char *path);
int gb_layout_of_directory(gb_layout_input *input, const gb_graph *graph, const char *subject,
                           gb_directory_id id_of);

/* A class's graph, whose title is its name; or without `has_root` a tree of the hierarchy. */
int gb_layout_of_class_view(gb_layout_input *input, const gb_class_view *view, bool has_root);
/* Call with the final labels. Doxygen turns a graph sideways if one level has long ones. */
bool gb_class_layout_is_wide(const gb_layout_input *input, const gb_class_view *view);

/* Reorders the nodes so that, in a cycle, the arrows with large counts point down. */
int gb_layout_order_by_weight(gb_layout_input *input);

#endif
