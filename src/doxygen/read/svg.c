/* Graphviz SVG: groups of class node, edge and cluster, at any depth. */
#include "doxygen/read/xml.h"

#include "util/portable.h"
#include "util/text.h"

#include <ctype.h>
#include <math.h>

enum {
	/* How many arrows or colons in an edge's title are tried as the boundary of a name. */
	MAX_CUTS = 16
};

typedef enum capture {
	CAPTURE_NOTHING,
	CAPTURE_TITLE,
	CAPTURE_TEXT
} capture;

/* A line of a node's label. */
typedef struct label_line {
	size_t start;
	float y;
} label_line;

typedef struct svg_reader {
	gb_graph_file *file;
	bool has_graph_class;
	bool has_title;

	gb_shape *shape; /* the open one, or NULL */
	uint32_t shape_depth;
	bool has_link;
	bool has_arrowhead;
	bool label_ended; /* by the rule under the name in a UML box */
	bool has_path;
	float path_ends[2][2];
	gb_buf label;
	gb_buf outline;
	GB_ARRAY(label_line) lines;

	capture capture;
	uint32_t capture_depth;
	gb_buf captured;
} svg_reader;

static bool has_class(gb_slice classes, const char *name)
{
	const size_t size = strlen(name);

	return classes.size >= size && memcmp(classes.bytes, name, size) == 0 &&
	       (classes.size == size || classes.bytes[size] == ' ');
}

static int open_group(svg_reader *self, const gb_xml_tag *tag)
{
	static const char *const classes[] = {
	    [GB_SHAPE_NODE] = "node", [GB_SHAPE_EDGE] = "edge", [GB_SHAPE_CLUSTER] = "cluster"};
	const gb_slice class = gb_xml_attribute(tag, "class");

	if (self->file->has_outlines && !self->has_graph_class && has_class(class, "graph"))
		GB_TRY(gb_xml_attribute_text(&self->file->transform, self->file, tag, "transform"));
	self->has_graph_class |= has_class(class, "graph");
	for (size_t type = 0; type < GB_COUNT_OF(classes); type++) {
		if (!has_class(class, classes[type]))
			continue;
		GB_TRY(gb_graph_file_add_shape(&self->shape, self->file, (gb_shape_type)type));
		self->shape->place =
		    (gb_place){.first_line = tag->comment_line ? tag->comment_line : tag->line,
		               .start = tag->start,
		               .tag_end = tag->tag_end};
		self->shape_depth = tag->depth;
		self->has_link = self->has_arrowhead = self->label_ended = self->has_path = false;
		gb_buf_truncate(&self->label, 0);
		gb_buf_truncate(&self->outline, 0);
		self->lines.count = 0;
		return gb_xml_attribute_text(&self->shape->id, self->file, tag, "id");
	}
	return GB_OK;
}

static int open_link(svg_reader *self, const gb_xml_tag *tag)
{
	gb_shape *shape = self->shape;

	if (self->has_link)
		return GB_OK;
	self->has_link = true;
	GB_TRY(gb_xml_attribute_text(&shape->href, self->file, tag, "href"));
	return gb_xml_attribute_text(&shape->tooltip, self->file, tag, "title");
}

static void read_path(svg_reader *self, gb_slice numbers)
{
	float point[2];

	for (size_t count = 0; gb_slice_next_number(&point[count % 2], &numbers); count++) {
		if (count == 1)
			memcpy(self->path_ends[0], point, sizeof point);
		if (count % 2 == 1) {
			memcpy(self->path_ends[1], point, sizeof point);
			self->has_path = true;
		}
	}
}

/* An SVG does not keep dir="back", but the arrowhead then lies at the start of the path. */
static void read_arrowhead(svg_reader *self, gb_slice numbers)
{
	float x;
	float y;

	if (gb_slice_next_number(&x, &numbers) && gb_slice_next_number(&y, &numbers) &&
	    hypotf(x - self->path_ends[0][0], y - self->path_ends[0][1]) <
	        hypotf(x - self->path_ends[1][0], y - self->path_ends[1][1]))
		self->shape->flags |= GB_SHAPE_BACK;
	self->has_arrowhead = true;
}

static bool is_doxygens_node(const gb_shape *shape)
{
	return shape->type == GB_SHAPE_NODE && gb_starts_with(shape->name, "Node");
}

/* In a UML box that is a table, the rules follow all the text. The name is above each of them. */
static void cut_at_rule(svg_reader *self, gb_slice numbers)
{
	float first[2];
	float point[2];

	if (!gb_slice_next_number(&first[0], &numbers) || !gb_slice_next_number(&first[1], &numbers))
		return;
	while (gb_slice_next_number(&point[0], &numbers) && gb_slice_next_number(&point[1], &numbers))
		if (fabsf(point[1] - first[1]) > 1)
			return;
	while (self->lines.count > 1 && self->lines.items[self->lines.count - 1].y > first[1])
		gb_buf_truncate(&self->label, self->lines.items[--self->lines.count].start);
}

static int open_text(svg_reader *self, const gb_xml_tag *tag)
{
	gb_slice numbers = gb_xml_attribute(tag, "y");
	label_line line = {.start = self->label.size};

	if (self->label_ended || !is_doxygens_node(self->shape) ||
	    !gb_slice_next_number(&line.y, &numbers))
		return GB_OK;
	return GB_PUSH(&self->lines, line);
}

/* Doxygen 1.9.5 and 1.9.6 draw the source text of a UML box: "{Name|+ member|}". */
static const char *name_in_box(gb_buf *label, const gb_shape *shape)
{
	if (!is_doxygens_node(shape) || label->data[0] != '{')
		return label->data;
	gb_buf_truncate(label, strcspn(label->data, "|}"));
	return label->data + 1;
}

static float number_in(const gb_xml_tag *tag, const char *name)
{
	gb_slice numbers = gb_xml_attribute(tag, name);
	float number;

	return gb_slice_next_number(&number, &numbers) ? number : 0;
}

/* An arrow's outline is its curve, without the head. */
static void add_outline(svg_reader *self, const gb_xml_tag *tag, gb_slice numbers)
{
	const bool is_edge = self->shape->type == GB_SHAPE_EDGE;
	const double width = number_in(tag, "rx");
	const double height = number_in(tag, "ry");

	if (strcmp(tag->name, "path") == 0)
		gb_buf_add(&self->outline, numbers.bytes, numbers.size);
	else if (!is_edge && strcmp(tag->name, "polygon") == 0 && numbers.size > 0)
		gb_buf_printf(&self->outline, "M%.*sZ", (int)numbers.size, numbers.bytes);
	else if (!is_edge && strcmp(tag->name, "ellipse") == 0)
		gb_buf_printf(&self->outline, "M%g,%ga%g,%g 0 0 0 %g,0a%g,%g 0 0 0 %g,0Z",
		              number_in(tag, "cx") - width, (double)number_in(tag, "cy"), width, height,
		              2 * width, width, height, -2 * width);
}

static void read_view_box(gb_box *out, gb_slice numbers)
{
	gb_box box;

	if (gb_slice_next_number(&box.left, &numbers) && gb_slice_next_number(&box.top, &numbers) &&
	    gb_slice_next_number(&box.right, &numbers) && gb_slice_next_number(&box.bottom, &numbers))
		*out = (gb_box){box.left, box.top, box.left + box.right, box.top + box.bottom};
}

static void open_figure(svg_reader *self, const gb_xml_tag *tag)
{
	const bool is_path = strcmp(tag->name, "path") == 0;
	const gb_slice numbers = gb_xml_attribute(tag, is_path ? "d" : "points");

	gb_graph_file_add_layout(self->file, numbers);
	if (self->file->has_outlines)
		add_outline(self, tag, numbers);
	if (self->shape->type != GB_SHAPE_EDGE) {
		self->shape->flags |=
		    gb_flags_of_colours(gb_xml_attribute(tag, "fill"), gb_xml_attribute(tag, "stroke"));
		self->label_ended = self->label.size > 0;
		cut_at_rule(self, numbers);
	} else if (is_path && !self->has_path) {
		read_path(self, numbers);
		if (gb_xml_attribute(tag, "stroke-dasharray").size > 0)
			self->shape->flags |= GB_SHAPE_DASHED;
	} else if (!is_path && self->has_path && !self->has_arrowhead) {
		read_arrowhead(self, numbers);
	}
}

static void start_capture(svg_reader *self, capture what, const gb_xml_tag *tag)
{
	self->capture = what;
	self->capture_depth = tag->depth;
	gb_buf_truncate(&self->captured, 0);
}

static int on_open(void *context, const gb_xml_tag *tag)
{
	svg_reader *self = context;

	if (tag->depth == 0 && strcmp(tag->name, "svg") != 0)
		return gb_graph_file_reject(self->file, GB_GRAPH_FILE_FOREIGN, "XML, but not an SVG");
	if (tag->depth == 0 && self->file->has_outlines)
		read_view_box(&self->file->view_box, gb_xml_attribute(tag, "viewBox"));
	if (self->capture != CAPTURE_NOTHING)
		return GB_OK;
	if (strcmp(tag->name, "title") == 0) {
		if (self->shape != NULL ? self->shape->name[0] == '\0' : !self->has_title)
			start_capture(self, CAPTURE_TITLE, tag);
	} else if (self->shape == NULL) {
		return strcmp(tag->name, "g") == 0 ? open_group(self, tag) : GB_OK;
	} else if (strcmp(tag->name, "a") == 0) {
		return open_link(self, tag);
	} else if (strcmp(tag->name, "text") == 0) {
		start_capture(self, CAPTURE_TEXT, tag);
		return open_text(self, tag);
	} else if (strcmp(tag->name, "g") != 0) {
		open_figure(self, tag);
	}
	return GB_OK;
}

static int on_text(void *context, gb_slice text)
{
	svg_reader *self = context;

	if (self->capture != CAPTURE_NOTHING)
		gb_buf_add(&self->captured, text.bytes, text.size);
	return gb_buf_status(&self->captured);
}

/* Graphviz writes no line break inside a text, so space around one was added by a formatter. */
static gb_slice without_indentation(const gb_buf *text)
{
	gb_slice slice = {gb_buf_text(text), text->size};

	if (memchr(slice.bytes, '\n', slice.size) == NULL)
		return slice;
	while (slice.size > 0 && isspace((unsigned char)slice.bytes[slice.size - 1]))
		slice.size--;
	while (slice.size > 0 && isspace((unsigned char)slice.bytes[0]))
		slice = (gb_slice){slice.bytes + 1, slice.size - 1};
	return slice;
}

static int end_capture(svg_reader *self)
{
	const gb_slice text = without_indentation(&self->captured);
	const capture what = self->capture;

	self->capture = CAPTURE_NOTHING;
	if (what == CAPTURE_TITLE) {
		const char **title = self->shape != NULL ? &self->shape->name : &self->file->title;

		self->has_title = true;
		return GB_ALLOCATED(*title = gb_arena_copy(&self->file->strings, text.bytes, text.size));
	}
	if (self->shape->type == GB_SHAPE_EDGE && self->label.size > 0)
		gb_buf_putc(&self->label, '\n');
	if (!self->label_ended)
		gb_buf_add(&self->label, text.bytes, text.size);
	return gb_buf_status(&self->label);
}

static int on_close(void *context, gb_xml_end end)
{
	svg_reader *self = context;
	gb_shape *shape = self->shape;

	if (self->capture != CAPTURE_NOTHING)
		return end.depth == self->capture_depth ? end_capture(self) : GB_OK;
	if (shape == NULL || end.depth != self->shape_depth)
		return GB_OK;
	self->shape = NULL;
	shape->place.end = end.offset;
	shape->place.last_line = end.line;
	if (self->file->has_outlines)
		GB_TRY(GB_ALLOCATED(shape->outline = gb_arena_take(&self->file->strings, &self->outline)));
	if (self->label.size == 0)
		return GB_OK;
	return GB_ALLOCATED(
	    shape->label = gb_arena_strdup(&self->file->strings, name_in_box(&self->label, shape)));
}

static int on_comment(void *context, const char *text)
{
	static const char intro[] = "Generated by graphviz version ";
	gb_graph_file *file = ((svg_reader *)context)->file;

	text += strspn(text, " \t\n");
	if (!gb_starts_with(text, intro) || file->graphviz[0] != '\0')
		return GB_OK;
	text += strlen(intro);
	return GB_ALLOCATED(file->graphviz =
	                        gb_arena_copy(&file->strings, text, strcspn(text, " \t\n")));
}

/* The node called `name`, which may have ":port" and ":side" after it. */
static uint32_t find_end(const gb_id_map *nodes, const char *name, size_t size)
{
	for (int cuts = 0; cuts < MAX_CUTS; cuts++) {
		const uint32_t node = gb_id_map_get(nodes, name, size);
		const char *colon = gb_find_last(name, ':', size);

		if (node != GB_NONE || colon == NULL)
			return node;
		size = (size_t)(colon - name);
	}
	return GB_NONE;
}

/* A node's name may hold an arrow itself, so each is tried. */
static bool split_title(gb_shape *edge, const gb_id_map *nodes, const char *arrow)
{
	const char *at = strstr(edge->name, arrow);

	for (int cuts = 0; at != NULL && cuts < MAX_CUTS; cuts++, at = strstr(at + 1, arrow)) {
		const uint32_t tail = find_end(nodes, edge->name, (size_t)(at - edge->name));
		const uint32_t head = find_end(nodes, at + 2, strlen(at + 2));

		if (tail != GB_NONE && head != GB_NONE) {
			edge->tail = tail;
			edge->head = head;
			return true;
		}
	}
	return false;
}

/* Whether it is another tool's diagram, by that tool's mark or by text together with arrows. */
static bool is_diagram(gb_slice text)
{
	static const char *const marks[] = {"<?plantuml",
	                                    "data-diagram-type=",
	                                    "@startuml",
	                                    "aria-roledescription=",
	                                    "mxfile",
	                                    "d2-version=",
	                                    "svg-source:excalidraw",
	                                    "Generated by graphviz"};

	for (size_t i = 0; i < GB_COUNT_OF(marks); i++)
		if (gb_slice_has(text, marks[i]))
			return true;
	return gb_slice_has(text, "<text") && gb_slice_has(text, "marker-end");
}

static int join_edges(gb_graph_file *file, gb_slice text, bool has_graph_class)
{
	gb_id_map nodes = {0};
	int rc;

	GB_STEP(gb_graph_file_index_nodes(&nodes, file, false));
	if (nodes.values.count == 0 && has_graph_class && file->shapes.count > 0)
		GB_STEP(gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN,
		                             "a graph whose <title> elements were stripped"));
	else if (nodes.values.count == 0 && !has_graph_class && is_diagram(text))
		GB_STEP(gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN,
		                             "a diagram, but not in Graphviz's form"));
	else if (nodes.values.count == 0 && !has_graph_class)
		GB_STEP(gb_graph_file_reject(file, GB_GRAPH_FILE_FOREIGN,
		                             "an icon or picture, not a Graphviz graph"));
	for (size_t i = 0; i < file->shapes.count; i++) {
		gb_shape *edge = &file->shapes.items[i];

		if (edge->type == GB_SHAPE_EDGE && !split_title(edge, &nodes, "->"))
			file->undirected |= split_title(edge, &nodes, "--");
	}
done:
	gb_id_map_release(&nodes);
	return rc;
}

int gb_read_svg(gb_graph_file *file, gb_slice text)
{
	static const gb_xml_handlers handlers = {on_open, on_close, on_text, on_comment};
	svg_reader self = {.file = file};
	const int rc = gb_xml_parse(file, text, false, &handlers, &self);

	gb_buf_release(&self.label);
	gb_buf_release(&self.outline);
	GB_RELEASE(&self.lines);
	gb_buf_release(&self.captured);
	GB_TRY(rc);
	return file->state == GB_GRAPH_FILE_READ ? join_edges(file, text, self.has_graph_class) : GB_OK;
}
