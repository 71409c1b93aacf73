/* The only calls to Graphviz. They may exit, crash or never return: for worker processes only. */
#ifndef GB_DRAW_GRAPHVIZ_H
#define GB_DRAW_GRAPHVIZ_H

#include "util/buf.h"

typedef enum gb_image_format {
	GB_IMAGE_SVG,
	GB_IMAGE_MAP,
	GB_IMAGE_PNG,
	GB_IMAGE_FORMAT_COUNT
} gb_image_format;

/* For sets of formats: GB_IMAGE_BIT(GB_IMAGE_SVG) | GB_IMAGE_BIT(GB_IMAGE_MAP). */
#define GB_IMAGE_BIT(format) (1U << (format))

/*
 * Lays the graph out once, and appends to the image of each of the `formats`. After a failure
 * Graphviz is in no known state, and the process should end.
 */
int gb_graphviz_render(gb_buf images[GB_IMAGE_FORMAT_COUNT], const char *dot, unsigned formats,
                       gb_error *err);

/* Frees the last graph, which can crash too, so pass the images on first. False asks the process to
 * end. */
bool gb_graphviz_tidy(void);

#endif
