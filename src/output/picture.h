/*
 * What pictures share: tooltips, links and legend texts, each of which lives as long as its
 * picture, and the marks that show additions and removals in one layout.
 */
#ifndef GB_OUTPUT_PICTURE_H
#define GB_OUTPUT_PICTURE_H

#include "assets.h"
#include "draw/layout_input.h"
#include "graph/overlay.h"
#include "output/edge.h"
#include "output/links.h"
#include "output/writer.h"

/* For the list of assets of a page with pictures; assets/picture.js says what they do. */
/* clang-format off */
#define GB_PICTURE_ASSETS \
	{"picture.css", gb_asset_picture_css}, {"query.js", gb_asset_query_js}, {"picture.js", gb_asset_picture_js}
/* After those, for tables that sort. */
#define GB_TABLE_ASSETS {"table.css", gb_asset_table_css}, {"table.js", gb_asset_table_js}
/* clang-format on */

/*
 * Writes the opening tag of a figure. It opens on the first polygon at or after `part`, which
 * points into Graphviz's `svg`, or is NULL.
 */
void gb_html_begin_picture(const gb_writer *writer, const char *svg, const char *part);

/* The legend as a list for a caption, where it wraps and stays in view. `lead` may be "". */
void gb_html_legend(const gb_writer *writer, const char *lead, const gb_legend_entry *entries,
                    size_t count);

/* The attributes that keep room for an <img> of Graphviz's `svg` until it has loaded. */
void gb_html_picture_size(const gb_writer *writer, const char *svg);
/* For an SVG of our own: the element to open on, which is a marked one or else the root; or NULL.
 */
const char *gb_svg_opening_part(const char *svg, bool has_marks);

/* Leaves *out alone if no forge is known. */
int gb_caption_link(const char **out, gb_layout_input *picture, const gb_writer *writer,
                    gb_link link);

/* Adds a line to a tooltip, which may be NULL. */
int gb_caption_add(const char **tooltip, gb_layout_input *picture, const char *format, ...)
    GB_PRINTF(3, 4);
/* Starts the arrow's tooltip with its two ends and its marks. */
int gb_caption_edge(gb_layout_edge *arrow, gb_layout_input *picture);
/* Explains the arrows that are guessed or no includes: in the legend, and by a tooltip if they have
 * none. */
int gb_caption_relations(gb_layout_input *picture);
/* Adds "VERB 1a2b3c4d 2019-11-28 Author: subject" to the tooltip, and links to the commit. `merge`
 * is as in a gb_commit_label. */
int gb_caption_commit(gb_anchor *anchor, gb_layout_input *picture, const gb_writer *writer,
                      const char *verb, gb_commit *commit, gb_commit *merge, gb_error *err);

/* Adds a text without a sample to the legend. */
int gb_caption_legend(gb_layout_input *picture, const char *format, ...) GB_PRINTF(2, 3);

/* The names of the dependant and of what it depends on. */
const char *gb_arrow_from(const gb_layout_input *picture, const gb_layout_edge *arrow);
const char *gb_arrow_to(const gb_layout_input *picture, const gb_layout_edge *arrow);
/* As gb_edge_marks(). */
gb_remarks gb_arrow_marks(const gb_layout_edge *arrow);

typedef struct gb_change_picture {
	const char *title;
	const gb_graph *old_graph;
	const gb_graph *new_graph;
	const gb_graph_diff *diff; /* its lists may be filtered, and their edges credited */
	uint32_t max_nodes;        /* 0 for the default */
} gb_change_picture;

/* An SVG of just the changed edges, their ends, and the edges that stay between those. */
int gb_write_change_picture(const gb_writer *writer, const gb_change_picture *request,
                            gb_error *err);

/*
 * Gives marks, tooltips and a legend to a picture that was made from `overlay`, which is the
 * change's overlay or a part of it. `merge` brought the change in, or is NULL.
 */
int gb_layout_mark_change(gb_layout_input *picture, const gb_graph *overlay,
                          const gb_graph_pair *change, gb_commit *merge, const gb_writer *writer,
                          gb_error *err);

#endif
