/*
 * An SVG gets an attribute on each changed element and a style sheet, and is shown in an <img>,
 * where nothing of it runs. A PNG is put under an SVG of our own, drawn from the areas of its map.
 *
 * A map does not name a box without a link. Its size follows from its text, though, so one that has
 * no like on the other side came or went.
 */
#include "commands/review/pictures.h"

#include "commands/review/twins.h"
#include "doxygen/annotation.h"
#include "output/picture.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum {
	MOST_PICTURE_BYTES = 2 << 20,
	PNG_SIZE_AT = 16, /* the width and the height, of four bytes each */
	RING_GAP = 3,
	ROUNDING = 1 /* pixels by which a map's sizes of one box differ */
};

static const char marks_style[] =
    "<style>[data-review] path{stroke-width:3px}"
    "[data-review] text{font-weight:bold;stroke:#fff;stroke-width:3px;paint-order:stroke}"
    "[data-review=added] path,[data-review=added] polygon{stroke:#1a7f37}"
    "[data-review=removed] path,[data-review=removed] polygon{stroke:#cf222e}"
    "[data-review=removed] path{stroke-dasharray:2 4}"
    "[data-review=count] path,[data-review=count] polygon{stroke:#bf8700}</style>";

/* One side's picture. */
typedef struct marked_picture {
	const gb_doxygen_graph *drawn;
	bool is_new;
	gb_buf text;           /* of the SVG or the map, as the shapes' places count it */
	gb_shape_marks marks;  /* its shapes */
	const char **edges;    /* the verdict of each, or NULL */
	const char **nodes;    /* likewise, where no shape of an edge can tell of the change */
	const char **nameless; /* for each shape that is a box without a name */
	uint32_t focus;        /* the node to open on if nothing is marked, or GB_NONE */
} marked_picture;

static bool has_shape(const marked_picture *self, size_t edge)
{
	for (size_t i = 0; i < self->marks.count; i++) {
		if (self->marks.items[i].edge == edge)
			return true;
	}
	return false;
}

/* A change that only the sources show has their paths, which may be longer than the graph's. */
static uint32_t find_node(const gb_graph *graph, const char *name, bool is_path)
{
	uint32_t found = gb_graph_find(graph, name);

	for (uint32_t node = 0; is_path && found == GB_NONE && node < gb_graph_size(graph); node++) {
		if (gb_names_path(gb_graph_name(graph, node), name))
			found = node;
	}
	return found;
}

static bool is_nameless(const gb_shape_mark *mark)
{
	return mark->shape->type == GB_SHAPE_NODE && mark->node == GB_NONE &&
	       mark->shape->href[0] == '\0' && mark->shape->box.right > mark->shape->box.left;
}

/* For an end that the map does not name: with one such box, and none hidden, it is that one. */
static void note_only_nameless(marked_picture *self, const char *verdict)
{
	if (self->drawn->nameless != 1 || gb_doxygen_graph_is_truncated(self->drawn))
		return;
	for (size_t i = 0; i < self->marks.count; i++) {
		if (is_nameless(&self->marks.items[i]))
			self->nameless[i] = verdict;
	}
}

static void note_change(marked_picture *self, const gb_review_change *change)
{
	const gb_graph *graph = self->drawn->graph;
	const char *verdict = gb_review_verdict_name(change->verdict);
	const uint32_t from = find_node(graph, change->edge.from, change->graphs == 0);
	const uint32_t to = find_node(graph, change->edge.to, change->graphs == 0);
	const uint32_t far_end = to != self->drawn->root ? to : from;
	const gb_edge *edge = gb_graph_find_edge(graph, from, to);

	if (self->focus == GB_NONE)
		self->focus = far_end != GB_NONE ? far_end : from;
	if (change->verdict == (self->is_new ? GB_VERDICT_REMOVED : GB_VERDICT_ADDED))
		return;
	if (edge != NULL && has_shape(self, (size_t)(edge - graph->edges.items)))
		self->edges[edge - graph->edges.items] = verdict;
	else if (far_end != GB_NONE && (edge != NULL || !self->drawn->edges_known))
		self->nodes[far_end] = verdict;
	else if (from == self->drawn->root && to == GB_NONE && change->edge.to[0] == '<')
		note_only_nameless(self, verdict);
}

static bool is_renamed(const gb_review *review, const char *name, bool is_new)
{
	for (size_t i = 0; i < review->renames.count; i++) {
		if (strcmp(name, is_new ? review->renames.items[i].to : review->renames.items[i].from) == 0)
			return true;
	}
	return false;
}

static bool has_same_size(const gb_box *a, const gb_box *b)
{
	const float wider = (a->right - a->left) - (b->right - b->left);
	const float higher = (a->bottom - a->top) - (b->bottom - b->top);

	return GB_MAX(wider, -wider) <= ROUNDING && GB_MAX(higher, -higher) <= ROUNDING;
}

/* The box of the root; or NULL. */
static const gb_box *root_box(const gb_shape_marks *marks, uint32_t root)
{
	for (size_t i = 0; root != GB_NONE && i < marks->count; i++) {
		if (marks->items[i].node == root)
			return &marks->items[i].shape->box;
	}
	return NULL;
}

static bool has_nameless_like(const gb_shape_marks *marks, const gb_box *box)
{
	for (size_t i = 0; i < marks->count; i++) {
		if (is_nameless(&marks->items[i]) && has_same_size(&marks->items[i].shape->box, box))
			return true;
	}
	return false;
}

/* Sizes say nothing if the roots differ in theirs, as with another font. */
static int note_nameless(marked_picture *self, const gb_review_side *other,
                         const gb_doxygen_graph *there, gb_error *err)
{
	const gb_box *root = root_box(&self->marks, self->drawn->root);
	const gb_box *other_root;
	gb_shape_marks others = {0};
	int rc;

	if (root == NULL || self->drawn->nameless == 0 || gb_doxygen_graph_is_truncated(there))
		return GB_OK;
	GB_STEP(gb_site_marks(&others, other->site, other->graph, GB_FILE_MAP, err));
	other_root = root_box(&others, there->root);
	if (other_root == NULL || !has_same_size(root, other_root))
		goto done;
	for (size_t i = 0; i < self->marks.count; i++) {
		const gb_shape_mark *mark = &self->marks.items[i];

		if (is_nameless(mark) && !has_nameless_like(&others, &mark->shape->box))
			self->nameless[i] = self->is_new ? "added" : "removed";
	}
done:
	GB_RELEASE(&others);
	return rc;
}

/* In a map without edges, a node that came or went is all there is to see. */
static int note_nodes(marked_picture *self, const gb_review *review, const gb_review_side *other,
                      gb_error *err)
{
	const gb_doxygen_graph *there;

	if (other->path == NULL)
		return GB_OK;
	GB_TRY(gb_site_graph(&there, other->site, other->graph, err));
	GB_TRY(note_nameless(self, other, there, err));
	if (self->drawn->edges_known)
		return GB_OK;
	for (uint32_t node = 0; node < gb_graph_size(self->drawn->graph); node++) {
		if (gb_doxygen_graph_match_node(there, self->drawn, node) == GB_NONE &&
		    !is_renamed(review, gb_graph_name(self->drawn->graph, node), self->is_new) &&
		    !gb_doxygen_graph_may_hide_node(there, self->drawn, node))
			self->nodes[node] = self->is_new ? "added" : "removed";
	}
	return GB_OK;
}

static int read_text(gb_buf *out, const gb_review_side *side, gb_file_role role, gb_error *err)
{
	gb_buf bytes = {0};
	gb_buf decoded = {0};
	gb_buf plain = {0};
	const char *text;
	size_t size;
	int rc;

	GB_STEP(gb_site_file_bytes(&bytes, side->site, side->graph, role, err));
	text = gb_buf_text(&bytes);
	size = bytes.size;
	GB_STEP(gb_text_decode(&text, &size, &decoded));
	GB_STEP(gb_annotation_strip(&text, &size, &plain));
	gb_buf_add(out, text, size);
	rc = gb_buf_status(out);
done:
	gb_buf_release(&bytes);
	gb_buf_release(&decoded);
	gb_buf_release(&plain);
	return rc;
}

static int find_marks(marked_picture *self, const gb_review *review, const gb_review_graph *graph,
                      gb_file_role role, gb_error *err)
{
	const gb_review_side *side = self->is_new ? &graph->after : &graph->before;

	if (gb_site_path(side->site, side->graph, role) == NULL)
		return GB_OK;
	GB_TRY(read_text(&self->text, side, role, err));
	GB_TRY(gb_site_graph(&self->drawn, side->site, side->graph, err));
	GB_TRY(gb_site_marks(&self->marks, side->site, side->graph, role, err));
	GB_TRY(GB_ALLOCATED(self->edges = gb_calloc(self->drawn->graph->edges.count, sizeof(char *))));
	GB_TRY(GB_ALLOCATED(self->nodes = gb_calloc(self->drawn->graph->nodes.count, sizeof(char *))));
	GB_TRY(GB_ALLOCATED(self->nameless = gb_calloc(self->marks.count, sizeof(char *))));
	for (size_t i = 0; i < graph->changes.count; i++)
		note_change(self, &review->changes.items[graph->changes.items[i]]);
	for (size_t i = 0; i < review->unseen.count; i++) {
		if (gb_review_graph_hides(graph, &review->unseen.items[i].edge))
			note_change(self, &review->unseen.items[i]);
	}
	for (size_t i = 0; graph->changes.count == 0 && i < review->redrawn.count; i++) {
		const gb_dependency *edge = &review->redrawn.items[i].edge;
		const gb_graph *drawn = self->drawn->graph;

		if (gb_graph_find_edge(drawn, gb_graph_find(drawn, edge->from),
		                       gb_graph_find(drawn, edge->to)) != NULL)
			note_change(self, &review->redrawn.items[i]);
	}
	if (self->focus == GB_NONE)
		self->focus = self->drawn->root;
	return graph->status == GB_REVIEW_CHANGED
	           ? note_nodes(self, review, self->is_new ? &graph->before : &graph->after, err)
	           : GB_OK;
}

static const char *verdict_of(const marked_picture *self, const gb_shape_mark *mark)
{
	if (mark->shape->place.end > self->text.size)
		return NULL;
	if (mark->edge != GB_NONE)
		return self->edges[mark->edge];
	return mark->node != GB_NONE ? self->nodes[mark->node]
	                             : self->nameless[mark - self->marks.items];
}

/* The first shape that is marked, or else the node to open on; or NULL. */
static const gb_shape *opening_shape(const marked_picture *self)
{
	const gb_shape *found = NULL;

	for (size_t i = 0; i < self->marks.count; i++) {
		const gb_shape_mark *mark = &self->marks.items[i];

		if (verdict_of(self, mark) != NULL)
			return mark->shape;
		if (mark->node != GB_NONE && mark->node == self->focus &&
		    mark->shape->place.end <= self->text.size)
			found = mark->shape;
	}
	return found;
}

static void splice(gb_buf *out, const marked_picture *self)
{
	const char *svg = gb_buf_text(&self->text);
	size_t done = 0;

	for (size_t i = 0; i < self->marks.count; i++) {
		const gb_place *place = &self->marks.items[i].shape->place;
		const char *verdict = verdict_of(self, &self->marks.items[i]);

		if (verdict == NULL || place->start < done)
			continue;
		gb_buf_add(out, svg + done, place->start - done);
		if (done == 0)
			gb_buf_puts(out, marks_style);
		gb_buf_add(out, svg + place->start, place->tag_end - place->start);
		gb_buf_printf(out, " data-review=\"%s\"", verdict);
		done = place->tag_end;
	}
	gb_buf_add(out, svg + done, self->text.size - done);
}

static const char *description_of(const marked_picture *self)
{
	return self->is_new ? "The graph after the change" : "The graph before the change";
}

static void write_svg(const gb_writer *writer, const marked_picture *self)
{
	const gb_shape *opening = opening_shape(self);
	const char *svg = gb_buf_text(&self->text);
	gb_buf marked = {0};

	splice(&marked, self);
	gb_html_begin_picture(writer, svg, opening != NULL ? svg + opening->place.start : NULL);
	gb_html_inline_svg(writer, gb_buf_text(&marked), marked.size, description_of(self));
	writer->out->failed |= marked.failed;
	gb_buf_release(&marked);
}

/* A ring around a box or a count, or the outline of an arrow's area. */
static void write_area(const gb_writer *writer, const marked_picture *self, const gb_shape *area,
                       const char *name)
{
	static const char opening[] = "coords=\"";
	const gb_box *box = &area->box;
	const char *coords = memmem(self->text.data + area->place.start,
	                            area->place.end - area->place.start, opening, strlen(opening));

	if (box->right > box->left) {
		gb_buf_printf(
		    writer->out,
		    "<rect class=\"%s\" rx=\"4\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\"/>",
		    name, box->left - RING_GAP, box->top - RING_GAP, box->right - box->left + 2 * RING_GAP,
		    box->bottom - box->top + 2 * RING_GAP);
	} else if (coords != NULL) {
		coords += strlen(opening);
		gb_buf_printf(writer->out, "<polygon class=\"%s\" points=\"%.*s\"/>", name,
		              (int)strspn(coords, "0123456789-, "), coords);
	}
}

static unsigned read_png_number(const gb_buf *png, size_t at)
{
	const uint8_t *bytes = (const uint8_t *)png->data + at;

	return (unsigned)bytes[0] << 24 | (unsigned)bytes[1] << 16 | (unsigned)bytes[2] << 8 | bytes[3];
}

static void write_png(const gb_writer *writer, const marked_picture *self, const gb_buf *png)
{
	const unsigned width = read_png_number(png, PNG_SIZE_AT);
	const unsigned height = read_png_number(png, PNG_SIZE_AT + 4);
	const gb_shape *opening = opening_shape(self);

	gb_html(writer,
	        "<figure class=\"picture\" tabindex=\"0\"><svg class=\"marked\" role=\"img\" "
	        "aria-label=\"%s\" "
	        "width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\"><image width=\"%u\" height=\"%u\" "
	        "href=\"data:image/png;base64,",
	        description_of(self), width, height, width, height, width, height);
	gb_put_base64(writer->out, png->data, png->size);
	gb_html(writer, "\"/>");
	if (opening != NULL)
		write_area(writer, self, opening, "subject");
	for (size_t i = 0; i < self->marks.count; i++) {
		const char *verdict = verdict_of(self, &self->marks.items[i]);

		if (verdict != NULL)
			write_area(writer, self, self->marks.items[i].shape, verdict);
	}
	gb_html(writer, "</svg>");
}

/* An interactive SVG needs its scripts, so its plain copy comes first. */
static int choose_file(gb_file_role *out, const gb_review_side *side, gb_error *err)
{
	static const gb_file_role roles[] = {GB_FILE_PLAIN_SVG, GB_FILE_SVG};

	for (size_t i = 0; i < GB_COUNT_OF(roles); i++) {
		const gb_graph_file *drawing;

		*out = roles[i];
		GB_TRY(gb_site_graph_file(&drawing, side->site, side->graph, *out, err));
		if (drawing != NULL && drawing->state == GB_GRAPH_FILE_READ)
			return GB_OK;
	}
	*out = GB_FILE_PICTURE;
	return GB_OK;
}

static int write_figure(const gb_writer *writer, const gb_review *review,
                        const gb_review_graph *graph, bool is_new, gb_error *err)
{
	const gb_review_side *side = is_new ? &graph->after : &graph->before;
	marked_picture self = {.is_new = is_new, .focus = GB_NONE};
	gb_buf bitmap = {0};
	gb_file_role role;
	const char *path;
	int rc;

	GB_STEP(choose_file(&role, side, err));
	path = gb_site_path(side->site, side->graph, role);
	if (path != NULL && role == GB_FILE_PICTURE)
		GB_STEP(gb_site_file_bytes(&bitmap, side->site, side->graph, role, err));
	GB_STEP(find_marks(&self, review, graph, role == GB_FILE_PICTURE ? GB_FILE_MAP : role, err));
	if (path == NULL || GB_MAX(bitmap.size, self.text.size) > MOST_PICTURE_BYTES) {
		gb_html(writer, "<p class=\"faint\">%s</p>",
		        path == NULL ? "It has no picture." : "The picture is too large for this page.");
		goto done;
	}
	if (role != GB_FILE_PICTURE) {
		write_svg(writer, &self);
	} else if (bitmap.size >= PNG_SIZE_AT + 8 && gb_starts_with(bitmap.data, "\x89PNG")) {
		write_png(writer, &self, &bitmap);
	} else {
		gb_html_begin_picture(writer, NULL, NULL);
		gb_html_inline_image(writer, path, bitmap.data, bitmap.size, "");
	}
	gb_html(writer, "</figure>");
done:
	free((void *)self.edges);
	free((void *)self.nodes);
	free((void *)self.nameless);
	GB_RELEASE(&self.marks);
	gb_buf_release(&self.text);
	gb_buf_release(&bitmap);
	return rc;
}

static int write_side(const gb_writer *writer, const gb_review *review,
                      const gb_review_graph *graph, bool is_new, const char *label, gb_error *err)
{
	gb_html(writer, "<div><h4>%s <span class=\"faint\">%s</span></h4>", is_new ? "After" : "Before",
	        label);
	if ((is_new ? graph->after : graph->before).path == NULL)
		gb_html(writer, "<p class=\"faint\">There is no such graph.</p>");
	else
		GB_TRY(write_figure(writer, review, graph, is_new, err));
	gb_html(writer, "</div>\n");
	return GB_OK;
}

int gb_write_before_and_after(const gb_writer *writer, const gb_review *review,
                              const gb_review_graph *graph, const gb_review_view *view,
                              gb_error *err)
{
	gb_html(writer, "<div class=\"side-by-side\">\n");
	GB_TRY(write_side(writer, review, graph, false, view->before, err));
	GB_TRY(write_side(writer, review, graph, true, view->after, err));
	gb_html(writer, "</div>\n");
	return GB_OK;
}
