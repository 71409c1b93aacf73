/*
 * Laying pictures out. Graphviz is not thread-safe and may exit, crash or never end, so it runs
 * only in worker processes. They end with the renderer, and with this process however that ends.
 * Call these while no other thread runs. The same picture always gives the same bytes.
 */
#ifndef GB_DRAW_RENDER_H
#define GB_DRAW_RENDER_H

#include "draw/graphviz.h"
#include "draw/layout_input.h"
#include "util/buf.h"
#include "util/runtime.h"

/* "svg", "map" or "png". */
const char *gb_image_suffix(gb_image_format format);

enum {
	GB_DEFAULT_TIME_LIMIT = 60, /* seconds for one picture */
	/* A larger picture takes longer than the reader of a served page will wait. */
	GB_MOST_SERVED_NODES = 300,
	GB_MOST_SERVED_EDGES = 900
};

typedef struct gb_rendering {
	const char *name;    /* as submitted */
	size_t index;        /* 0, 1, 2... in order of submission */
	const char *failure; /* why there are no images, such as "Graphviz crashed"; or NULL */
	gb_buf images[GB_IMAGE_FORMAT_COUNT];
} gb_rendering;

typedef struct gb_renderer_options {
	unsigned jobs;
	uint32_t time_limit; /* seconds; 0 for the default */
	/* Called in order of submission, from submit and finish. A failure here ends the run. */
	int (*deliver)(void *context, const gb_rendering *rendering, gb_error *err);
	void *context;
} gb_renderer_options;

typedef struct gb_renderer gb_renderer;

int gb_renderer_new(gb_renderer **out, const gb_renderer_options *options);
/* Waits for a free worker. Keeps nothing of `input` or `name`, so both may go at once. */
int gb_renderer_submit(gb_renderer *renderer, const gb_layout_input *input, unsigned formats,
                       const char *name, gb_error *err);
/* Waits until all is delivered. */
int gb_renderer_finish(gb_renderer *renderer, gb_error *err);
void gb_renderer_free(gb_renderer *renderer);

/* Appends one image of one picture. GB_EDRAW if Graphviz fails. */
int gb_layout_render(gb_buf *out, const gb_layout_input *input, gb_image_format format,
                     uint32_t time_limit, gb_error *err);

#endif
