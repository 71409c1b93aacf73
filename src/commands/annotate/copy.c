#include "commands/annotate/copy.h"

#include "commands/annotate/splice.h"
#include "commands/blame/output.h"
#include "util/portable.h"
#include "util/text.h"

#include <string.h>

typedef struct annotator {
	const gb_authorship *blame;
	size_t index;
	const gb_semantic_file *meanings;
	const char *text; /* decoded, and without earlier annotations */
	const char *end;
	gb_buf original; /* holds `text` */
	gb_buf annotated;
	gb_splice splice;
	gb_legend legend;
	gb_buf tooltip; /* of the present shape, escaped */
	gb_buf scratch;
} annotator;

static const char *const nothing[] = {NULL};

static void add_commit(annotator *self, const char *role, const gb_commit *commit, bool or_older)
{
	const char *const fields[] = {"commit", "author", "date", "or-older"};
	const gb_oid_text id = gb_oid_hex(&commit->id);
	const gb_date_text date = gb_commit_date(commit, GB_DATE_ISO);
	const char *const values[] = {id.text, commit->details->author.name, date.text, "true"};

	for (size_t i = 0; i < (or_older || commit->boundary ? 4U : 3U); i++) {
		gb_buf_truncate(&self->scratch, 0);
		gb_buf_printf(&self->scratch, "data-blame-%s-%s", role, fields[i]);
		gb_splice_attribute(&self->splice, gb_buf_text(&self->scratch), values[i]);
	}
}

/* Moves the scratch text to a line of the tooltip. */
static void end_tooltip_line(annotator *self)
{
	if (self->tooltip.size > 0)
		gb_buf_puts(&self->tooltip, "&#10;");
	gb_put_ascii_xml(&self->tooltip, gb_buf_text(&self->scratch));
	gb_buf_truncate(&self->scratch, 0);
}

static void put_credit(gb_buf *out, gb_commit *commit, unsigned flags)
{
	gb_put_commit(&(const gb_writer){.out = out}, GB_AS_TEXT,
	              (gb_commit_label){commit, flags | GB_COMMIT_GITILES, NULL, 0});
}

static void make_tooltip(annotator *self, uint32_t number, gb_commit *by_line)
{
	const gb_meaning *meaning = &self->meanings->meanings.items[number];
	const gb_causes *causes = gb_authorship_causes(self->blame, self->index, number);
	gb_commit *changed = meaning->changed.source.commit;

	gb_buf_truncate(&self->tooltip, 0);
	gb_buf_truncate(&self->scratch, 0);
	gb_buf_printf(&self->scratch, "%s: ", meaning->text);
	put_credit(&self->scratch, changed, GB_COMMIT_IN_FULL);
	end_tooltip_line(self);
	gb_put_meaning_history(&self->scratch, meaning);
	if (self->scratch.size > 0)
		end_tooltip_line(self);
	for (size_t i = 0; i < GB_MIN(causes->count, GB_SHOWN_CAUSES); i++) {
		gb_put_cause(&self->scratch, &causes->items[i]);
		if (causes->items[i].include.commit != NULL) {
			gb_buf_puts(&self->scratch, ", ");
			put_credit(&self->scratch, causes->items[i].include.commit, GB_COMMIT_AUTHOR);
		}
		end_tooltip_line(self);
	}
	if (causes->count > GB_SHOWN_CAUSES)
		gb_buf_printf(&self->tooltip, "&#10;and %zu more", causes->count - GB_SHOWN_CAUSES);
	if (by_line != NULL && by_line != changed) {
		gb_buf_puts(&self->scratch, "last redrawn ");
		put_credit(&self->scratch, by_line, GB_COMMIT_AUTHOR);
		end_tooltip_line(self);
	}
}

/* The tooltip that the tag had stays in front. It is escaped already, but perhaps for other quotes.
 */
static void add_tooltip(annotator *self, const gb_markup_tag *tag, const char *name)
{
	gb_buf *out = self->splice.out;
	gb_markup_attribute own;

	gb_buf_printf(out, " %s=\"", name);
	if (gb_markup_find_attribute(&own, tag, name) &&
	    own.value + strspn(own.value, " ") < own.value_end) {
		for (const char *at = own.value; at < own.value_end; at++) {
			if (*at == '"' || *at == '\n' || *at == '\r')
				gb_buf_puts(out, *at == '"' ? "&quot;" : " ");
			else
				gb_buf_putc(out, *at);
		}
		gb_buf_puts(out, "&#10;");
	}
	gb_buf_printf(out, "%s\"", gb_buf_text(&self->tooltip));
}

static bool is_graphviz_link(const gb_markup_tag *tag)
{
	gb_markup_attribute ignored;

	return gb_markup_tag_is(tag, "a") && (gb_markup_find_attribute(&ignored, tag, "xlink:title") ||
	                                      gb_markup_find_attribute(&ignored, tag, "xlink:href"));
}

static const char *after_title(const gb_markup_tag *group, const char *end)
{
	gb_markup_tag title;

	if (gb_markup_next_tag(&title, group->end, end) && gb_markup_tag_is(&title, "title") &&
	    (title.type == GB_TAG_EMPTY ||
	     (gb_markup_next_tag(&title, title.end, end) && title.type == GB_TAG_END)))
		return title.end;
	return group->end;
}

/*
 * Where a wrapper for the group's content would start: after the group's own title. NULL if none is
 * needed because all that it draws lies in links, which have tooltips of their own.
 */
static const char *wrapper_start(const gb_markup_tag *group, const char *end)
{
	const char *start = after_title(group, end);
	bool in_link = false;
	gb_markup_tag tag;

	for (const char *at = group->end; gb_markup_next_tag(&tag, at, end); at = tag.end) {
		if (gb_markup_tag_is(&tag, "a"))
			in_link = tag.type == GB_TAG_START && is_graphviz_link(&tag);
		else if (!gb_markup_tag_is(&tag, "title") && !gb_markup_tag_is(&tag, "g") && !in_link)
			return start;
	}
	return NULL;
}

/* An unseen, wide twin of an arrow's line. It stands beside it, and so has the same tooltip. */
static void add_wide_target(annotator *self, const gb_markup_tag *line)
{
	gb_markup_attribute course;
	size_t size;

	if (line->type != GB_TAG_EMPTY || !gb_markup_find_attribute(&course, line, "d"))
		return;
	size = strcspn(course.value, "\"'<\r\n");
	if (course.value + size != course.value_end)
		return;
	gb_splice_copy_to(&self->splice, line->end);
	gb_buf_puts(self->splice.out,
	            "<path " GB_ANNOTATION_ADDED "=\"element\" fill=\"none\" stroke-opacity=\"0\" "
	            "stroke-width=\"8\" pointer-events=\"stroke\" d=\"");
	gb_buf_add(self->splice.out, course.value, size);
	gb_buf_puts(self->splice.out, "\"/>");
}

static void add_group_tooltips(annotator *self, const gb_markup_tag *group, const char *end,
                               bool is_arrow)
{
	static const char *const link_title[] = {"xlink:title", NULL};
	const char *closing = gb_find_last(group->start, '<', (size_t)(end - group->start));
	const char *wrapper = closing >= group->end ? wrapper_start(group, closing) : NULL;
	gb_markup_tag tag;

	if (wrapper != NULL) {
		gb_splice_copy_to(&self->splice, wrapper);
		gb_buf_printf(self->splice.out,
		              "<g " GB_ANNOTATION_ADDED "=\"wrapper\"><title " GB_ANNOTATION_ADDED
		              "=\"element\">%s</title>",
		              gb_buf_text(&self->tooltip));
	}
	for (const char *at = group->end; gb_markup_next_tag(&tag, at, closing); at = tag.end) {
		if (is_graphviz_link(&tag)) {
			gb_splice_into_tag(&self->splice, &tag, link_title);
			add_tooltip(self, &tag, "xlink:title");
		} else if (is_arrow && gb_markup_tag_is(&tag, "path")) {
			add_wide_target(self, &tag);
		}
	}
	gb_splice_copy_to(&self->splice, closing);
	if (wrapper != NULL)
		gb_buf_puts(self->splice.out, "</g>");
}

/* Adds the attributes, and makes the tooltip, which an area gets at once. `by_line` may be NULL. */
static void add_blame(annotator *self, const gb_markup_tag *tag, uint32_t number,
                      gb_commit *by_line)
{
	static const char *const area_title[] = {"title", NULL};
	const gb_meaning *meaning = &self->meanings->meanings.items[number];
	const bool is_area = self->meanings->format == GB_GRAPH_FILE_MAP;

	gb_splice_into_tag(&self->splice, tag, is_area ? area_title : nothing);
	gb_splice_attribute(&self->splice, "data-blame-meaning", meaning->text);
	add_commit(self, "semantic", meaning->changed.source.commit, meaning->changed.or_older);
	add_commit(self, "since", meaning->since.source.commit, meaning->since.or_older);
	if (by_line != NULL)
		add_commit(self, "line", by_line, false);
	if (self->legend.count > 0)
		gb_buf_printf(self->splice.out, " data-blame-color=\"%u\"",
		              gb_legend_row(&self->legend, meaning->changed.source.commit));
	make_tooltip(self, number, by_line);
	if (is_area)
		add_tooltip(self, tag, "title");
}

static void annotate_shape(annotator *self, const gb_blamed_shape *shape)
{
	const gb_blame_region *region =
	    gb_blame_newest_region(&self->blame->lines.files.items[self->index].regions,
	                           shape->place.first_line, shape->place.last_line);
	gb_markup_tag tag;

	if (region == NULL || shape->place.end > (size_t)(self->end - self->text) ||
	    self->text + shape->place.start < self->splice.done ||
	    !gb_markup_next_tag(&tag, self->text + shape->place.start, self->text + shape->place.end))
		return;
	add_blame(self, &tag, shape->meaning, region->source.commit);
	if (self->meanings->format != GB_GRAPH_FILE_MAP)
		add_group_tooltips(self, &tag, self->text + shape->place.end,
		                   self->meanings->meanings.items[shape->meaning].type == GB_MEANING_EDGE);
}

/* The picture's extent: its view box, and its size in points or pixels. */
typedef struct canvas {
	double view[4];
	double size[2];
	const char *units[2];
} canvas;

static bool read_canvas(canvas *out, const gb_markup_tag *root)
{
	gb_markup_attribute attribute;
	char *next;

	if (!gb_markup_find_attribute(&attribute, root, "viewBox"))
		return false;
	next = (char *)attribute.value;
	for (size_t i = 0; i < 4; i++)
		out->view[i] = strtod(next + strspn(next, ", "), &next);
	for (size_t i = 0; i < 2; i++) {
		if (!gb_markup_find_attribute(&attribute, root, i == 0 ? "width" : "height"))
			return false;
		out->size[i] = strtod(attribute.value, &next);
		out->units[i] = gb_starts_with(next, "pt") ? "pt" : "px";
		if (next != attribute.value_end && !gb_starts_with(next, out->units[i]))
			return false;
	}
	return out->view[2] > 0 && out->view[3] > 0;
}

/* Adds room for the legend below the picture, which stays where it is and as large as it is. */
static void add_grown_canvas(annotator *self, const canvas *old)
{
	const double width = GB_MAX(old->view[2], (double)gb_legend_width(&self->legend));
	const double height = old->view[3] + gb_legend_height(&self->legend);

	gb_buf_printf(self->splice.out, " width=\"%g%s\" height=\"%g%s\" viewBox=\"%g %g %g %g\"",
	              old->size[0] * width / old->view[2], old->units[0],
	              old->size[1] * height / old->view[3], old->units[1], old->view[0], old->view[1],
	              width, height);
}

static void annotate_text(annotator *self)
{
	static const char *const extent[] = {"width", "height", "viewBox", NULL};
	const char *last_tag = self->end;
	bool grows = false;
	gb_markup_tag tag;
	canvas old;

	if (gb_markup_next_tag(&tag, self->text, self->end) && !gb_markup_tag_is(&tag, "area")) {
		grows = self->legend.count > 0 && read_canvas(&old, &tag);
		gb_splice_into_tag(&self->splice, &tag, grows ? extent : nothing);
		gb_splice_attribute(&self->splice, "data-blame-revision",
		                    gb_oid_hex(&self->blame->lines.commit->id).text);
		if (grows)
			add_grown_canvas(self, &old);
	}
	for (size_t i = 0; i < self->meanings->shapes.count; i++)
		annotate_shape(self, &self->meanings->shapes.items[i]);
	if (self->legend.count == 0)
		return;
	for (const char *at = self->splice.done; gb_markup_next_tag(&tag, at, self->end); at = tag.end)
		last_tag = tag.start;
	gb_splice_copy_to(&self->splice, last_tag);
	/* A zoomable picture fills its frame and has its controls in the top left corner. */
	gb_put_legend(self->splice.out, &self->legend, grows ? old.view[0] : 70,
	              grows ? old.view[1] + old.view[3] : 4);
}

static int begin_copy(annotator *self, const gb_object *content)
{
	GB_TRY(gb_annotation_original(&self->original, content->data, content->size));
	self->text = gb_buf_text(&self->original);
	self->end = self->text + self->original.size;
	self->splice = (gb_splice){&self->annotated, self->text};
	return GB_OK;
}

/* Appends the copy unless `rc` is a failure, and releases the annotator. */
static int finish_copy(gb_buf *out, annotator *self, const gb_object *content, int rc)
{
	if (rc >= 0) {
		gb_splice_copy_to(&self->splice, self->end);
		gb_text_encode_like(out, gb_buf_text(&self->annotated), self->annotated.size, content->data,
		                    content->size);
		if (self->annotated.failed || self->tooltip.failed || self->scratch.failed || out->failed)
			rc = GB_ENOMEM;
	}
	gb_buf_release(&self->original);
	gb_buf_release(&self->annotated);
	gb_buf_release(&self->tooltip);
	gb_buf_release(&self->scratch);
	return rc;
}

int gb_put_annotated_copy(gb_buf *out, const gb_authorship *blame, size_t file,
                          const gb_coloring *coloring)
{
	const gb_object *content = &blame->lines.files.items[file].content;
	annotator self = {
	    .blame = blame, .index = file, .meanings = gb_authorship_meanings(blame, file)};
	int rc;

	if (self.meanings == NULL || self.meanings->format == GB_GRAPH_FILE_DOT) {
		gb_buf_add(out, content->data, content->size);
		return gb_buf_status(out);
	}
	GB_STEP(begin_copy(&self, content));
	if (self.meanings->format == GB_GRAPH_FILE_SVG)
		GB_STEP(gb_legend_make(&self.legend, coloring, self.meanings));
	annotate_text(&self);
done:
	return finish_copy(out, &self, content, rc);
}

/* A page gets no blame by line and no revision: both would change once the copy is committed. */
int gb_put_annotated_page(gb_buf *out, const gb_authorship *blame, const gb_inlining_page *page,
                          const gb_object *content)
{
	annotator self = {.blame = blame};
	const int rc = begin_copy(&self, content);

	for (size_t i = 0; rc >= 0 && i < page->areas.count; i++) {
		const gb_inlined_area *area = &page->areas.items[i];
		gb_markup_tag tag;

		self.index = area->file;
		self.meanings = gb_authorship_meanings(blame, area->file);
		if (!gb_markup_next_tag(&tag, self.text + area->start, self.end))
			break;
		add_blame(&self, &tag, self.meanings->shapes.items[area->shape].meaning, NULL);
	}
	return finish_copy(out, &self, content, rc);
}
