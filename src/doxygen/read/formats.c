#include "doxygen/read/formats.h"

#include "util/text.h"

#include <ctype.h>
#include <strings.h>
#include <xxhash.h>

int gb_graph_file_reject(gb_graph_file *file, gb_graph_file_state state, const char *format, ...)
{
	gb_buf text = {0};
	va_list arguments;

	if (file->state != GB_GRAPH_FILE_READ)
		return GB_OK;
	va_start(arguments, format);
	gb_buf_vprintf(&text, format, arguments);
	va_end(arguments);
	file->state = state;
	file->problem = gb_arena_take(&file->strings, &text);
	return GB_ALLOCATED(file->problem);
}

int gb_graph_file_add_shape(gb_shape **out, gb_graph_file *file, gb_shape_type type)
{
	GB_TRY(GB_PUSH(&file->shapes, GB_BLANK_SHAPE(type)));
	*out = &file->shapes.items[file->shapes.count - 1];
	if (file->shapes.count > GB_MAX_SHAPES)
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN,
		                            "past the limit of %d nodes and edges", GB_MAX_SHAPES);
	return GB_OK;
}

int gb_graph_file_index_nodes(gb_id_map *out, const gb_graph_file *file, bool by_id)
{
	for (uint32_t i = 0; i < file->shapes.count; i++) {
		const gb_shape *shape = &file->shapes.items[i];
		const char *key = by_id ? shape->id : shape->name;

		if (shape->type == GB_SHAPE_NODE && (by_id || key[0] != '\0'))
			GB_TRY(gb_id_map_put(out, key, strlen(key), i));
	}
	return GB_OK;
}

void gb_graph_file_add_layout(gb_graph_file *file, gb_slice coordinates)
{
	file->layout += XXH3_64bits(coordinates.bytes, coordinates.size);
}

static bool is_colour(gb_slice colour, const char *const *spellings)
{
	for (; *spellings != NULL; spellings++)
		if (colour.size == strlen(*spellings) &&
		    strncasecmp(colour.bytes, *spellings, colour.size) == 0)
			return true;
	return false;
}

uint32_t gb_flags_of_colours(gb_slice fill, gb_slice border)
{
	static const char *const greys[] = {"#bfbfbf", "#999999", "#999", "grey75", "grey60", NULL};
	static const char *const reds[] = {"red", "#ff0000", "#f00", NULL};

	return (is_colour(fill, greys) ? GB_SHAPE_GREY : 0U) |
	       (is_colour(border, reds) ? GB_SHAPE_RED : 0U);
}

/* By hand because strtof obeys the locale and needs a terminator. */
bool gb_slice_next_number(float *out, gb_slice *numbers)
{
	const char *at = numbers->bytes;
	const char *end = at + numbers->size;
	float value = 0;
	float scale = 1;

	while (at < end && !isdigit((unsigned char)*at) && *at != '.')
		at++;
	if (at == end)
		return false;
	if (at > numbers->bytes && at[-1] == '-')
		scale = -1;
	for (; at < end && isdigit((unsigned char)*at); at++)
		value = value * 10 + (float)(*at - '0');
	value *= scale;
	if (at < end && *at == '.')
		for (at++; at < end && isdigit((unsigned char)*at); at++)
			value += (scale /= 10) * (float)(*at - '0');
	*out = value;
	*numbers = (gb_slice){at, (size_t)(end - at)};
	return true;
}

const char *gb_put_entity_or_byte(gb_buf *out, const char *at)
{
	static const struct {
		const char *entity;
		char character;
	} entities[] = {{"&amp;", '&'},  {"&lt;", '<'},    {"&gt;", '>'},
	                {"&quot;", '"'}, {"&apos;", '\''}, {"&#39;", '\''}};

	for (size_t i = 0; *at == '&' && i < GB_COUNT_OF(entities); i++) {
		if (gb_starts_with(at, entities[i].entity)) {
			gb_buf_putc(out, entities[i].character);
			return at + strlen(entities[i].entity);
		}
	}
	gb_buf_putc(out, *at);
	return at + 1;
}
