/* Graphviz's cmapx: one <area> for each node, edge, edge label and cluster that has a link or tip.
 */
#include "doxygen/read/xml.h"

#include "util/text.h"

#include <ctype.h>

typedef struct map_reader {
	gb_graph_file *file;
	gb_shape *area; /* the open one, or NULL */
	uint32_t area_depth;
} map_reader;

static bool is_numbered(const char *id, const char *word)
{
	return gb_starts_with(id, word) && isdigit((unsigned char)id[strlen(word)]);
}

static gb_shape_type type_of(const gb_shape *area, bool is_polygon)
{
	if (is_numbered(area->id, "clust") || is_numbered(area->id, "graph"))
		return GB_SHAPE_CLUSTER;
	if (is_numbered(area->id, "edge") || (area->id[0] == '\0' && is_polygon && !area->href[0]))
		return GB_SHAPE_EDGE;
	return GB_SHAPE_NODE;
}

static int open_area(map_reader *self, const gb_xml_tag *tag)
{
	gb_slice numbers = gb_xml_attribute(tag, "coords");
	const bool is_polygon = gb_slice_is(gb_xml_attribute(tag, "shape"), "poly");
	gb_shape *area;
	gb_box box;

	GB_TRY(gb_graph_file_add_shape(&area, self->file, GB_SHAPE_NODE));
	self->area = area;
	self->area_depth = tag->depth;
	area->place = (gb_place){.first_line = tag->line, .start = tag->start, .tag_end = tag->tag_end};
	GB_TRY(gb_xml_attribute_text(&area->id, self->file, tag, "id"));
	GB_TRY(gb_xml_attribute_text(&area->href, self->file, tag, "href"));
	GB_TRY(gb_xml_attribute_text(&area->tooltip, self->file, tag, "title"));
	area->type = type_of(area, is_polygon);
	gb_graph_file_add_layout(self->file, numbers);
	if (!is_polygon && gb_slice_next_number(&box.left, &numbers) &&
	    gb_slice_next_number(&box.top, &numbers) && gb_slice_next_number(&box.right, &numbers) &&
	    gb_slice_next_number(&box.bottom, &numbers))
		area->box = box;
	if (is_polygon && self->file->has_outlines)
		return gb_xml_attribute_text(&area->outline, self->file, tag, "coords");
	return GB_OK;
}

static int on_open(void *context, const gb_xml_tag *tag)
{
	map_reader *self = context;
	gb_graph_file *file = self->file;

	if (tag->depth > 0)
		return self->area == NULL && strcmp(tag->name, "area") == 0 ? open_area(self, tag) : GB_OK;
	if (strcmp(tag->name, "map") != 0)
		return gb_graph_file_reject(file, GB_GRAPH_FILE_FOREIGN, "XML, but not an image map");
	GB_TRY(gb_xml_attribute_text(&file->title, file, tag, "id"));
	return file->title[0] ? GB_OK : gb_xml_attribute_text(&file->title, file, tag, "name");
}

static int on_close(void *context, gb_xml_end end)
{
	map_reader *self = context;

	if (self->area != NULL && end.depth == self->area_depth) {
		self->area->place.end = end.offset;
		self->area->place.last_line = end.line;
		self->area = NULL;
	}
	return GB_OK;
}

/* From Doxygen 1.9.7 an edge's id names its ends: edge3_Node000001_Node000004. */
static void find_ends(gb_shape *edge, const gb_id_map *nodes)
{
	const char *first = strchr(edge->id, '_');
	const char *second = first != NULL ? strchr(first + 1, '_') : NULL;

	if (second == NULL)
		return;
	edge->tail = gb_id_map_get(nodes, first + 1, (size_t)(second - first - 1));
	edge->head = gb_id_map_get(nodes, second + 1, strcspn(second + 1, "-"));
	if (edge->tail == GB_NONE || edge->head == GB_NONE)
		edge->tail = edge->head = GB_NONE;
}

static int join_edges(gb_graph_file *file)
{
	gb_id_map nodes = {0};
	const int rc = gb_graph_file_index_nodes(&nodes, file, true);

	for (size_t i = 0; rc == GB_OK && i < file->shapes.count; i++)
		if (file->shapes.items[i].type == GB_SHAPE_EDGE)
			find_ends(&file->shapes.items[i], &nodes);
	gb_id_map_release(&nodes);
	return rc;
}

int gb_read_map(gb_graph_file *file, gb_slice text)
{
	static const gb_xml_handlers handlers = {.open = on_open, .close = on_close};
	map_reader self = {.file = file};
	const char *first_tag = memchr(text.bytes, '<', text.size);
	const bool lacks_root = first_tag != NULL && text.bytes + text.size - first_tag > 5 &&
	                        memcmp(first_tag, "<area", 5) == 0;

	GB_TRY(gb_xml_parse(file, text, lacks_root, &handlers, &self));
	return file->state == GB_GRAPH_FILE_READ ? join_edges(file) : GB_OK;
}
