#include "output/picture.h"

#include "draw/layout_input.h"
#include "draw/look.h"
#include "draw/render.h"
#include "graph/reach.h"
#include "output/commit.h"
#include "output/edge.h"
#include "output/html.h"
#include "util/escape.h"
#include "util/text.h"

#include <stdio.h>
#include <string.h>

/* Reads the `count` numbers that follow the first `opening` in `text`. */
static bool read_numbers(double *out, size_t count, const char *text, const char *opening)
{
	const char *at = strstr(text, opening);

	if (at == NULL)
		return false;
	at += strlen(opening);
	for (size_t i = 0; i < count; i++) {
		char *end;

		out[i] = strtod(at, &end);
		if (end == at)
			return false;
		at = end + (*end == ',');
	}
	return true;
}

void gb_html_begin_picture(const gb_writer *writer, const char *svg, const char *part)
{
	double frame[4];
	double corner[2];

	gb_buf_puts(writer->out, "<figure class=\"picture\" tabindex=\"0\"");
	/* Graphviz counts y from the bottom. */
	if (part != NULL && read_numbers(frame, 4, svg, " viewBox=\"") && frame[2] > 0 &&
	    frame[3] > 0 && read_numbers(corner, 2, part, " points=\""))
		gb_buf_printf(writer->out, " data-focus=\"%.3f %.3f\"", corner[0] / frame[2],
		              1 + corner[1] / frame[3]);
	gb_buf_putc(writer->out, '>');
}

void gb_html_legend(const gb_writer *writer, const char *lead, const gb_legend_entry *entries,
                    size_t count)
{
	if (count == 0)
		return;
	gb_html(writer, "<ul class=\"legend\"><li>%s</li>", lead);
	for (const gb_legend_entry *entry = entries; entry < entries + count; entry++) {
		const gb_paint paint = gb_edge_paint(
		    GB_LOOK_CLASSIC, &(const gb_layout_edge){.mark = entry->mark, .color = entry->color});
		const char *sample = gb_legend_sample(entry);

		gb_html(writer, "<li>");
		if (sample != NULL)
			gb_buf_printf(writer->out,
			              "<b class=\"ink\" aria-hidden=\"true\" style=\"color: %s\">%s</b> ",
			              paint.line, sample);
		gb_html(writer, "%s</li>", entry->text);
	}
	gb_html(writer, "</ul>");
}

void gb_html_picture_size(const gb_writer *writer, const char *svg)
{
	const double pixels_per_point = 4.0 / 3;
	double frame[4];

	if (read_numbers(frame, 4, svg, " viewBox=\""))
		gb_buf_printf(writer->out, " width=\"%.0f\" height=\"%.0f\"", frame[2] * pixels_per_point,
		              frame[3] * pixels_per_point);
}

const char *gb_svg_opening_part(const char *svg, bool has_marks)
{
	/* The grey of a root; or else the first box. */
	static const char *const roots[] = {"fill=\"#bfbfbf\"", "class=\"node\""};
	const char *found = NULL;

	for (gb_mark mark = GB_MARK_ADDED; has_marks && found == NULL && mark < GB_MARK_CONTEXT;
	     mark++) {
		const gb_paint paint =
		    gb_edge_paint(GB_LOOK_CLASSIC, &(const gb_layout_edge){.mark = mark});
		char stroke[sizeof "stroke=\"#rrggbb\""];

		snprintf(stroke, sizeof stroke, "stroke=\"%s\"", paint.line);
		found = strstr(svg, stroke);
	}
	for (size_t i = 0; found == NULL && i < GB_COUNT_OF(roots); i++)
		found = strstr(svg, roots[i]);
	return found;
}

/* Moves the text into the picture. */
static int keep(const char **out, gb_layout_input *picture, gb_buf *text)
{
	*out = gb_arena_take(&picture->strings, text);
	return GB_ALLOCATED(*out);
}

int gb_caption_link(const char **out, gb_layout_input *picture, const gb_writer *writer,
                    gb_link link)
{
	gb_buf url = {0};

	if (writer->links == NULL)
		return GB_OK;
	gb_put_link(&url, writer->links, link);
	return keep(out, picture, &url);
}

int gb_caption_add(const char **tooltip, gb_layout_input *picture, const char *format, ...)
{
	gb_buf line = {0};
	gb_buf text = {0};
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&line, format, arguments);
	va_end(arguments);
	if (*tooltip != NULL)
		gb_buf_printf(&text, "%s\n", *tooltip);
	gb_put_terminal(&text, gb_buf_text(&line));
	text.failed |= line.failed;
	gb_buf_release(&line);
	return keep(tooltip, picture, &text);
}

const char *gb_arrow_from(const gb_layout_input *picture, const gb_layout_edge *arrow)
{
	return picture->nodes.items[arrow->back ? arrow->head : arrow->tail].name;
}

const char *gb_arrow_to(const gb_layout_input *picture, const gb_layout_edge *arrow)
{
	return picture->nodes.items[arrow->back ? arrow->tail : arrow->head].name;
}

gb_remarks gb_arrow_marks(const gb_layout_edge *arrow)
{
	return gb_edge_marks(&(const gb_dependency){.kind = arrow->kind, .guessed = arrow->guessed});
}

int gb_caption_edge(gb_layout_edge *arrow, gb_layout_input *picture)
{
	const char *from = gb_arrow_from(picture, arrow);
	const char *to = gb_arrow_to(picture, arrow);
	const gb_remarks marks = gb_arrow_marks(arrow);

	arrow->anchor.tooltip = NULL;
	if (arrow->count != NULL)
		return gb_caption_add(&arrow->anchor.tooltip, picture, "%s -> %s (%s)%s", from, to,
		                      arrow->count, marks.text);
	return gb_caption_add(&arrow->anchor.tooltip, picture, "%s -> %s%s", from, to, marks.text);
}

int gb_caption_relations(gb_layout_input *picture)
{
	static const gb_legend_entry guess = {.text = "guessed", .sample = "&#8211; &#8211; &#9655;"};
	static const gb_legend_entry kinds[GB_EDGE_KINDS] = {
	    [GB_KIND_IMPORT] = {.text = "import", .sample = "&#8212;&#9670;"},
	    [GB_KIND_EMBED] = {.text = "embed", .sample = "&#8212;&#9632;"}};
	bool used[GB_COUNT_OF(kinds)] = {false};
	bool guessed = false;

	for (size_t i = 0; i < picture->edges.count; i++) {
		gb_layout_edge *arrow = &picture->edges.items[i];

		used[arrow->kind] = true;
		guessed |= arrow->guessed;
		if ((arrow->guessed || arrow->kind != GB_KIND_INCLUDE) &&
		    (arrow->anchor.tooltip == NULL || arrow->anchor.tooltip == arrow->count))
			GB_TRY(gb_caption_edge(arrow, picture));
	}
	for (size_t kind = GB_KIND_IMPORT; kind < GB_COUNT_OF(kinds); kind++) {
		if (used[kind] && kinds[kind].text != NULL)
			GB_TRY(GB_PUSH(&picture->legend, kinds[kind]));
	}
	return guessed ? GB_PUSH(&picture->legend, guess) : GB_OK;
}

int gb_caption_commit(gb_anchor *anchor, gb_layout_input *picture, const gb_writer *writer,
                      const char *verb, gb_commit *commit, gb_commit *merge, gb_error *err)
{
	const gb_commit_label label = {commit, GB_COMMIT_IN_FULL, merge, 0};
	const gb_writer at_home = gb_writer_for_commit(writer, commit);
	gb_buf text = {0};
	int rc;

	GB_TRY(gb_commit_label_load(label, writer->repo, err));
	gb_put_commit(&(const gb_writer){.out = &text}, GB_AS_TEXT, label);
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_caption_add(&anchor->tooltip, picture, "%s %s", verb, gb_buf_text(&text)));
	rc = gb_caption_link(&anchor->url, picture, &at_home,
	                     (gb_link){.kind = GB_LINK_COMMIT, .commit = &commit->id});
done:
	gb_buf_release(&text);
	return rc;
}

int gb_caption_legend(gb_layout_input *picture, const char *format, ...)
{
	gb_legend_entry entry = {0};
	gb_buf text = {0};
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&text, format, arguments);
	va_end(arguments);
	GB_TRY(keep(&entry.text, picture, &text));
	return GB_PUSH(&picture->legend, entry);
}

static gb_mark mark_of(uint32_t flags, gb_mark otherwise)
{
	if ((flags & GB_OVERLAY_ADDED) != 0)
		return GB_MARK_ADDED;
	if ((flags & GB_OVERLAY_REMOVED) != 0)
		return GB_MARK_REMOVED;
	return (flags & GB_OVERLAY_CHANGED) != 0 ? GB_MARK_CHANGED : otherwise;
}

static int mark_node(gb_layout_node *box, gb_layout_input *picture, const gb_graph *overlay,
                     const gb_graph_pair *change)
{
	const char **tooltip = &box->anchor.tooltip;

	box->mark =
	    mark_of(overlay->nodes.items[gb_graph_find(overlay, box->name)].flags, GB_MARK_NONE);
	if (box->mark == GB_MARK_CHANGED)
		return gb_caption_add(tooltip, picture, "was %s",
		                      gb_graph_pair_old_name(change, box->name));
	if (box->mark == GB_MARK_REMOVED)
		box->anchor.url = NULL;
	if (box->mark == GB_MARK_NONE)
		return GB_OK;
	return gb_caption_add(tooltip, picture, "%s", box->mark == GB_MARK_ADDED ? "added" : "removed");
}

static int show_old_count(gb_layout_edge *arrow, gb_layout_input *picture,
                          const gb_graph_pair *change)
{
	const gb_graph *graph = change->old_graph;
	const gb_edge *before = gb_graph_find_edge(
	    graph, gb_graph_find(graph, gb_graph_pair_old_name(change, gb_arrow_from(picture, arrow))),
	    gb_graph_find(graph, gb_graph_pair_old_name(change, gb_arrow_to(picture, arrow))));

	if (before == NULL)
		return GB_OK;
	return GB_ALLOCATED(arrow->count = gb_arena_printf(&picture->strings, "%u\xE2\x86\x92%u",
	                                                   before->count, arrow->edge->count));
}

static int mark_edge(gb_layout_edge *arrow, gb_layout_input *picture, const gb_graph_pair *change,
                     gb_commit *merge, const gb_writer *writer, gb_error *err)
{
	const gb_delta *delta = &change->diff->delta;
	const char *from = gb_arrow_from(picture, arrow);
	const char *to = gb_arrow_to(picture, arrow);
	const gb_dependency *listed;
	bool added;

	arrow->mark = mark_of(arrow->edge->flags, GB_MARK_CONTEXT);
	if (arrow->mark == GB_MARK_CHANGED)
		GB_TRY(show_old_count(arrow, picture, change));
	added = arrow->mark == GB_MARK_ADDED;
	if (!added && arrow->mark != GB_MARK_REMOVED)
		return gb_caption_edge(arrow, picture);
	listed = added ? gb_dependencies_find(&delta->added, from, to)
	               : gb_dependencies_find(&delta->removed, gb_graph_pair_old_name(change, from),
	                                      gb_graph_pair_old_name(change, to));
	if (listed != NULL) {
		arrow->kind = listed->kind;
		arrow->guessed = listed->guessed;
	}
	GB_TRY(gb_caption_edge(arrow, picture));
	if (listed == NULL || listed->commit == NULL)
		return gb_caption_add(&arrow->anchor.tooltip, picture, "%s", added ? "added" : "removed");
	return gb_caption_commit(&arrow->anchor, picture, writer, added ? "added by" : "removed by",
	                         listed->commit, merge, err);
}

static int add_legend(gb_layout_input *picture)
{
	const char *texts[] = {[GB_MARK_ADDED] = "added",
	                       [GB_MARK_REMOVED] = "removed",
	                       [GB_MARK_CHANGED] = "renamed",
	                       [GB_MARK_CONTEXT] = "unchanged"};
	bool used[GB_COUNT_OF(texts)] = {false};
	bool renamed = false;

	for (size_t i = 0; i < picture->edges.count; i++)
		used[picture->edges.items[i].mark] = true;
	for (size_t i = 0; i < picture->nodes.count; i++)
		renamed |= picture->nodes.items[i].mark == GB_MARK_CHANGED;
	if (used[GB_MARK_CHANGED])
		texts[GB_MARK_CHANGED] = renamed ? "renamed, or count changed" : "count changed";
	for (size_t i = 0; i < picture->nodes.count; i++)
		used[picture->nodes.items[i].mark] = true;
	for (gb_mark mark = GB_MARK_ADDED; mark <= GB_MARK_CONTEXT; mark++) {
		if (used[mark])
			GB_TRY(GB_PUSH(&picture->legend, (gb_legend_entry){.text = texts[mark], .mark = mark}));
	}
	return GB_OK;
}

int gb_layout_mark_change(gb_layout_input *picture, const gb_graph *overlay,
                          const gb_graph_pair *change, gb_commit *merge, const gb_writer *writer,
                          gb_error *err)
{
	picture->counts = GB_COUNTS_MIDWAY;
	picture->parts_opposites = true;
	for (size_t i = 0; i < picture->nodes.count; i++)
		GB_TRY(mark_node(&picture->nodes.items[i], picture, overlay, change));
	for (size_t i = 0; i < picture->edges.count; i++)
		GB_TRY(mark_edge(&picture->edges.items[i], picture, change, merge, writer, err));
	return add_legend(picture);
}

enum {
	DEFAULT_MAX_NODES = 60,
	EDGES_PER_NODE = 2 /* beyond this a picture is a thicket */
};

/* The includes of a new or deleted file are no surprise, nor is a count, so they come last. */
enum {
	RANK_OF_AN_EDGE,
	RANK_OF_A_FILE,
	RANK_OF_A_COUNT
};

typedef struct neighbourhood {
	gb_layout_input picture;
	const gb_graph *overlay;
	uint32_t *box_of; /* by node: the index in the picture plus 1, or 0 */
	uint32_t max_nodes;
	size_t changes;
	size_t hidden_context;
	size_t hidden_renames;
} neighbourhood;

static int add_box(neighbourhood *self, uint32_t node)
{
	const bool external = gb_graph_has_flag(self->overlay, node, GB_NODE_EXTERNAL);
	gb_layout_node box = {.name = gb_graph_name(self->overlay, node),
	                      .role = external ? GB_ROLE_EXTERNAL : GB_ROLE_FILE};
	uint32_t index;

	if (self->box_of[node] != 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(box.label = gb_layout_label_of(&self->picture, self->overlay, node)));
	GB_TRY(gb_caption_add(&box.anchor.tooltip, &self->picture, "%s", box.name));
	GB_TRY(gb_layout_add_node(&index, &self->picture, box));
	self->box_of[node] = index + 1;
	return GB_OK;
}

static int add_arrow(neighbourhood *self, const gb_edge *edge)
{
	GB_TRY(add_box(self, edge->from));
	GB_TRY(add_box(self, edge->to));
	return gb_layout_add_edge(&self->picture, self->box_of[edge->from] - 1,
	                          self->box_of[edge->to] - 1, edge);
}

static size_t missing_ends(const neighbourhood *self, const gb_edge *edge)
{
	return (size_t)(self->box_of[edge->from] == 0) +
	       (edge->to != edge->from && self->box_of[edge->to] == 0);
}

static bool has_room(const neighbourhood *self, size_t nodes, size_t edges)
{
	return self->picture.nodes.count + nodes <= self->max_nodes &&
	       self->picture.edges.count + edges <= (size_t)self->max_nodes * EDGES_PER_NODE;
}

static unsigned rank_of(const gb_graph *overlay, const gb_edge *edge)
{
	if ((edge->flags & GB_OVERLAY_CHANGED) != 0)
		return RANK_OF_A_COUNT;
	return gb_graph_has_flag(overlay, edge->from, GB_OVERLAY_ADDED | GB_OVERLAY_REMOVED)
	           ? RANK_OF_A_FILE
	           : RANK_OF_AN_EDGE;
}

typedef struct ranked_change {
	const gb_edge *edge;
	unsigned rank;
	uint64_t weight;
} ranked_change;

typedef GB_ARRAY(ranked_change) ranked_changes;

static int compare_changes(const void *left, const void *right)
{
	const ranked_change *a = left;
	const ranked_change *b = right;

	if (a->rank != b->rank)
		return GB_COMPARE(a->rank, b->rank);
	return a->weight != b->weight ? GB_COMPARE(b->weight, a->weight) : GB_COMPARE(a->edge, b->edge);
}

/* As in the text's digest, the files that most others reach come first; of directories, large
 * counts. */
static int rank_changes(ranked_changes *out, const gb_graph *overlay)
{
	gb_ids ones = {0};
	uint64_t *dependants = NULL;
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(overlay); node++)
		GB_STEP(GB_PUSH(&ones, 1));
	GB_STEP(gb_reach_sums(&dependants, overlay, GB_BACKWARD, ones.items));
	for (size_t i = 0; i < overlay->edges.count; i++) {
		const gb_edge *edge = &overlay->edges.items[i];

		if ((edge->flags & GB_OVERLAY_ANY) != 0)
			GB_STEP(GB_PUSH(
			    out, (ranked_change){edge, rank_of(overlay, edge),
			                         edge->count > 0 ? edge->count : dependants[edge->from]}));
	}
	GB_SORT(out, compare_changes);
done:
	free(dependants);
	GB_RELEASE(&ones);
	return rc;
}

static int add_changes(neighbourhood *self)
{
	ranked_changes changes = {0};
	int rc;

	GB_STEP(rank_changes(&changes, self->overlay));
	self->changes = changes.count;
	for (size_t i = 0; i < changes.count; i++) {
		const gb_edge *edge = changes.items[i].edge;

		if (has_room(self, missing_ends(self, edge), 1) &&
		    (changes.items[i].rank != RANK_OF_A_COUNT ||
		     self->picture.edges.count < self->max_nodes))
			GB_STEP(add_arrow(self, edge));
		else if (self->box_of[edge->from] != 0)
			self->picture.nodes.items[self->box_of[edge->from] - 1].has_more = true;
	}
done:
	GB_RELEASE(&changes);
	return rc;
}

static bool is_context(const neighbourhood *self, const gb_edge *edge)
{
	return (edge->flags & GB_OVERLAY_ANY) == 0 && missing_ends(self, edge) == 0;
}

/* All of it or none, so that a missing grey arrow never misleads. */
static int add_context(neighbourhood *self)
{
	const gb_graph *overlay = self->overlay;
	size_t count = 0;

	for (size_t i = 0; i < overlay->edges.count; i++)
		count += is_context(self, &overlay->edges.items[i]);
	if (count > self->max_nodes || !has_room(self, 0, count)) {
		self->hidden_context = count;
		return GB_OK;
	}
	for (size_t i = 0; i < overlay->edges.count; i++) {
		if (is_context(self, &overlay->edges.items[i]))
			GB_TRY(add_arrow(self, &overlay->edges.items[i]));
	}
	return GB_OK;
}

static int add_renamed(neighbourhood *self, const gb_renames *renamed)
{
	for (size_t i = 0; i < renamed->count; i++) {
		const uint32_t node = gb_graph_find(self->overlay, renamed->items[i].to);

		if (node == GB_NONE || self->box_of[node] != 0)
			continue;
		if (has_room(self, 1, 0))
			GB_TRY(add_box(self, node));
		else
			self->hidden_renames++;
	}
	return GB_OK;
}

static int add_summary(neighbourhood *self, size_t shown, size_t unknown)
{
	gb_layout_input *picture = &self->picture;

	if (self->changes == 0)
		GB_TRY(gb_caption_legend(picture, "no dependency changed"));
	if (shown < self->changes)
		GB_TRY(gb_caption_legend(picture,
		                         "%zu of %s changes; boxes with a solid red border have more",
		                         shown, gb_format_count(self->changes).text));
	if (self->hidden_renames > 0)
		GB_TRY(gb_caption_legend(picture, "%s more renamed",
		                         gb_format_count(self->hidden_renames).text));
	if (self->hidden_context > 0)
		GB_TRY(gb_caption_legend(picture, "%s unchanged edge%s not drawn",
		                         gb_format_count(self->hidden_context).text,
		                         gb_plural(self->hidden_context)));
	if (unknown > 0)
		GB_TRY(gb_caption_legend(picture, "%zu file%s could not be read", unknown,
		                         gb_plural(unknown)));
	return GB_OK;
}

int gb_write_change_picture(const gb_writer *writer, const gb_change_picture *request,
                            gb_error *err)
{
	const gb_graph_pair change = {request->old_graph, request->new_graph, request->diff};
	neighbourhood self = {.picture = {.title = request->title, .sideways = true, .wrap_width = 40},
	                      .max_nodes =
	                          request->max_nodes > 0 ? request->max_nodes : DEFAULT_MAX_NODES};
	gb_graph *overlay;
	size_t shown;
	int rc;

	GB_TRY(gb_overlay(&overlay, &change));
	self.overlay = overlay;
	GB_STEP(GB_ALLOCATED(self.box_of = gb_calloc(overlay->nodes.count, sizeof *self.box_of)));
	GB_STEP(add_changes(&self));
	shown = self.picture.edges.count;
	GB_STEP(add_renamed(&self, &request->diff->delta.renamed));
	GB_STEP(add_context(&self));
	GB_STEP(gb_layout_mark_change(&self.picture, overlay, &change, NULL, writer, err));
	GB_STEP(gb_caption_relations(&self.picture));
	GB_STEP(add_summary(&self, shown, request->diff->delta.unknown.count));
	rc = gb_layout_render(writer->out, &self.picture, GB_IMAGE_SVG, 0, err);
done:
	gb_layout_release(&self.picture);
	gb_graph_free(overlay);
	free(self.box_of);
	return rc;
}
