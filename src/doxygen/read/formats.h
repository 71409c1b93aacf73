/* The parser of each format, and what they share. */
#ifndef GB_DOXYGEN_READ_FORMATS_H
#define GB_DOXYGEN_READ_FORMATS_H

#include "doxygen/graph_file.h"
#include "util/table.h"

#include <string.h>

typedef struct gb_slice {
	const char *bytes;
	size_t size;
} gb_slice;

static inline bool gb_slice_is(gb_slice slice, const char *text)
{
	return slice.size == strlen(text) && memcmp(slice.bytes, text, slice.size) == 0;
}

static inline bool gb_slice_has(gb_slice slice, const char *part)
{
	return memmem(slice.bytes, slice.size, part, strlen(part)) != NULL;
}

/* Each fails only with GB_ENOMEM, and rejects the graph file if the content is bad. */
int gb_read_svg(gb_graph_file *file, gb_slice text);
int gb_read_map(gb_graph_file *file, gb_slice text);
int gb_read_dot(gb_graph_file *file, gb_slice text);

/* Marks the file as foreign or broken, unless it has been rejected already. */
int gb_graph_file_reject(gb_graph_file *file, gb_graph_file_state state, const char *format, ...)
    GB_PRINTF(3, 4);
#define GB_BLANK_SHAPE(kind)                                                                       \
	((gb_shape){.type = (kind),                                                                    \
	            .id = "",                                                                          \
	            .name = "",                                                                        \
	            .label = "",                                                                       \
	            .href = "",                                                                        \
	            .tooltip = "",                                                                     \
	            .outline = "",                                                                     \
	            .tail = GB_NONE,                                                                   \
	            .head = GB_NONE})

/* Appends a blank shape. At the limit it still does, but rejects the graph file. */
int gb_graph_file_add_shape(gb_shape **out, gb_graph_file *file, gb_shape_type type);
/* Fills `out` with the index of each node, under its id or else under its DOT name. */
int gb_graph_file_index_nodes(gb_id_map *out, const gb_graph_file *file, bool by_id);
/* Adds coordinates to `layout`, whose value does not depend on their order. */
void gb_graph_file_add_layout(gb_graph_file *file, gb_slice coordinates);

/* GB_SHAPE_GREY and GB_SHAPE_RED, in every spelling that Doxygen and Graphviz have for them. */
uint32_t gb_flags_of_colours(gb_slice fill, gb_slice border);
/* Takes the next number off the front, passing over anything else. False if none is left. */
bool gb_slice_next_number(float *out, gb_slice *numbers);

/* Appends the byte at `at`, or the XML entity that starts there, and returns what follows. */
const char *gb_put_entity_or_byte(gb_buf *out, const char *at);

#endif
