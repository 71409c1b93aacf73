/* The tooltips, links and legend texts of pictures. Each string lives as long as its picture. */
#ifndef GB_OUTPUT_PICTURES_CAPTIONS_H
#define GB_OUTPUT_PICTURES_CAPTIONS_H

#include "draw/layout_input.h"
#include "output/links.h"
#include "output/writer.h"

/* Leaves *out alone if no forge is known. */
int gb_caption_link(const char **out, gb_layout_input *picture, const gb_writer *writer,
                    gb_link link);

/* Adds a line to a tooltip, which may be NULL. */
int gb_caption_add(const char **tooltip, gb_layout_input *picture, const char *format, ...)
    GB_PRINTF(3, 4);
/* Starts the arrow's tooltip with its two ends. */
int gb_caption_edge(gb_layout_edge *arrow, gb_layout_input *picture);
/* Adds "VERB 1a2b3c4d 2019-11-28 Author: subject" to the tooltip, and links to the commit. */
int gb_caption_commit(gb_anchor *anchor, gb_layout_input *picture, const gb_writer *writer,
                      const char *verb, gb_commit *commit, gb_error *err);

/* Adds a text without a sample to the legend. */
int gb_caption_legend(gb_layout_input *picture, const char *format, ...) GB_PRINTF(2, 3);

/* The names of the dependant and of what it depends on. */
const char *gb_arrow_from(const gb_layout_input *picture, const gb_layout_edge *arrow);
const char *gb_arrow_to(const gb_layout_input *picture, const gb_layout_edge *arrow);

#endif
