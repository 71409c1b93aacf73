/*
 * One generated file (Graphviz SVG, cmapx or DOT) as it is written, before any meaning is given to
 * it: doxygen/site.h does that. No DTD or entity is ever loaded.
 */
#ifndef GB_DOXYGEN_GRAPH_FILE_H
#define GB_DOXYGEN_GRAPH_FILE_H

#include "util/arena.h"
#include "util/array.h"

enum {
	GB_MAX_GRAPH_FILE_SIZE = 64 << 20,
	GB_MAX_NESTING = 200, /* of XML elements and of DOT subgraphs */
	GB_MAX_SHAPES = 1000000
};

typedef enum gb_graph_file_format {
	GB_GRAPH_FILE_SVG,
	GB_GRAPH_FILE_MAP,
	GB_GRAPH_FILE_DOT
} gb_graph_file_format;

/*
 * Where a shape stands. Offsets count in the text that gb_text_decode() and then
 * gb_annotation_strip() give. Lines count from 1.
 */
typedef struct gb_place {
	uint32_t first_line; /* of Graphviz's comment before an SVG group, if there is one */
	uint32_t last_line;
	uint32_t start;   /* the `<` of its <g> or <area>, or the first byte of a DOT statement */
	uint32_t end;     /* just past its end tag or statement */
	uint32_t tag_end; /* the `>` or `/>` that ends the start tag; 0 in DOT */
} gb_place;

typedef enum gb_shape_type {
	GB_SHAPE_NODE,
	GB_SHAPE_EDGE, /* in a map also the area of an edge's label */
	GB_SHAPE_CLUSTER
} gb_shape_type;

enum {
	GB_SHAPE_GREY = 1U << 0, /* filled as Doxygen fills a root */
	GB_SHAPE_RED = 1U << 1,  /* with a red border */
	GB_SHAPE_DASHED = 1U << 2,
	GB_SHAPE_BACK = 1U << 3 /* an edge with its arrowhead at the tail */
};

typedef struct gb_box {
	float left, top, right, bottom;
} gb_box;

/* Strings are UTF-8, and "" where the file does not say. */
typedef struct gb_shape {
	gb_shape_type type;
	uint32_t flags;
	const char *id;    /* the id attribute, which a map and its SVG share */
	const char *name;  /* in DOT; of an edge in an SVG, "tail->head" */
	const char *label; /* a node's lines joined with nothing, an edge's with newlines */
	const char *href;
	const char *tooltip;
	/* Only if asked for: SVG path data, or the coordinates of a map's polygon. Not checked. */
	const char *outline;
	uint32_t tail; /* of an edge: the indexes of its ends among the shapes, or GB_NONE */
	uint32_t head;
	gb_box box; /* of a rectangle in a map */
	gb_place place;
} gb_shape;

typedef enum gb_graph_file_state {
	GB_GRAPH_FILE_READ,
	GB_GRAPH_FILE_FOREIGN, /* something else under such a name: an icon, a linker map */
	GB_GRAPH_FILE_BROKEN   /* may be a graph: ill-formed, cut off, too large, an LFS pointer */
} gb_graph_file_state;

typedef struct gb_graph_file {
	gb_graph_file_state state;
	const char *problem; /* unless read, what the file is: "a linker map" */
	gb_graph_file_format format;
	const char *title;
	const char *graphviz; /* the version that an SVG names, or "" */
	bool undirected;
	bool has_outlines;
	gb_box view_box;           /* with outlines, of an SVG; empty if it has none */
	const char *transform;     /* from the outlines' coordinates to those; not checked */
	uint64_t layout;           /* a hash of the coordinates */
	GB_ARRAY(gb_shape) shapes; /* in file order; none unless read */
	gb_arena strings;
} gb_graph_file;

/* Whether the name ends in .svg, .map, .cmapx, .dot or .gv. */
bool gb_graph_file_format_of(gb_graph_file_format *out, const char *path);

/* Fails only with GB_ENOMEM: bad content is told by `state`. Any thread may call it. */
int gb_graph_file_read(gb_graph_file **out, gb_graph_file_format format, const char *bytes,
                       size_t size);
/* The same shapes with their outlines, to point at them. Their places count in annotations too. */
int gb_graph_file_read_outlines(gb_graph_file **out, gb_graph_file_format format, const char *bytes,
                                size_t size);
void gb_graph_file_free(gb_graph_file *file);

#endif
