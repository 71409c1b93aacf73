/* The pictures of a graph over a range. Nothing is written until all of them are drawn. */
#ifndef GB_COMMANDS_GRAPH_SERIES_OUTPUT_H
#define GB_COMMANDS_GRAPH_SERIES_OUTPUT_H

#include "commands/graph/series.h"
#include "draw/render.h"
#include "output/doubts.h"
#include "output/writer.h"
#include "util/file.h"

typedef struct gb_series_frame {
	gb_station station;
	size_t nodes;
	size_t added;
	size_t removed;
	size_t changed; /* renames and counts */
	                /* The commits behind the changed edges, but for the station's own. */
	gb_commits work;
	const char *name;     /* of its files, without the suffix */
	const char *changes;  /* HTML */
	const char *in_brief; /* likewise */
	const char *failure;  /* why it has no images; or NULL */
	const char *images[GB_IMAGE_FORMAT_COUNT];
	size_t image_sizes[GB_IMAGE_FORMAT_COUNT];
} gb_series_frame;

/* The caller sets the first group, and the rest to zero. */
typedef struct gb_series {
	const gb_writer *writer;
	gb_doubts *doubts; /* gets the changed edges; the page tells of them once it is resolved */
	const char *range_name;
	uint32_t max_nodes;
	uint32_t time_limit;
	bool png; /* beside the SVG and the map */

	GB_ARRAY(gb_series_frame) frames; /* newest first; the last is the start, and has no files */
	bool by_tags;
	gb_renderer *renderer;
	gb_arena arena;
} gb_series;

/* Sets the visitor of `walk`, and walks. */
int gb_series_draw(gb_series *series, gb_timeline *timeline, gb_series_query *walk, gb_error *err);
/* Refuses a folder whose index.html is another program's. */
int gb_series_check_folder(const char *path, gb_error *err);
int gb_series_write(const gb_series *series, const gb_query *query, const gb_folder *folder,
                    gb_error *err);
/* What was written, for the terminal. */
int gb_write_series_text(const gb_series *series, const char *folder, gb_error *err);
void gb_series_release(gb_series *series);

#endif
