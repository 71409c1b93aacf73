#include "draw/authors.h"

#include <string.h>

/* The first seven are Okabe and Ito's, which stay apart for the colour-blind. */
static const char *const colors[GB_AUTHOR_COLORS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#e69f00", "#56b4e9", "#000000", "#6f3fc4",
                                                     "#8a8a00", "#a4133c", "#7a4b20"};

int gb_author_scale_count(gb_author_scale *scale, const char *name)
{
	uint32_t id;

	GB_TRY(gb_table_add_string(&id, &scale->names, name));
	GB_TRY(GB_RESIZE(&scale->shapes, gb_table_count(&scale->names)));
	scale->shapes.items[id]++;
	return GB_OK;
}

static bool ranks_before(const gb_author_scale *scale, uint32_t a, uint32_t b)
{
	if (scale->shapes.items[a] != scale->shapes.items[b])
		return scale->shapes.items[a] > scale->shapes.items[b];
	return strcmp(gb_table_key(&scale->names, a), gb_table_key(&scale->names, b)) < 0;
}

void gb_author_scale_rank(gb_author_scale *scale)
{
	uint32_t last = GB_NONE;

	for (scale->count = 0; scale->count < GB_MIN(scale->shapes.count, GB_AUTHOR_COLORS);) {
		uint32_t next = GB_NONE;

		for (uint32_t id = 0; id < scale->shapes.count; id++)
			if ((last == GB_NONE || ranks_before(scale, last, id)) &&
			    (next == GB_NONE || ranks_before(scale, id, next)))
				next = id;
		scale->ranked[scale->count++] = gb_table_key(&scale->names, next);
		last = next;
	}
}

const char *gb_author_color(const gb_author_scale *scale, const char *name)
{
	for (size_t i = 0; i < scale->count; i++)
		if (strcmp(scale->ranked[i], name) == 0)
			return colors[i];
	return GB_OTHER_AUTHORS_COLOR;
}

void gb_author_scale_release(gb_author_scale *scale)
{
	gb_table_release(&scale->names);
	GB_RELEASE(&scale->shapes);
}
