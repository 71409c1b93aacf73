#include "commands/annotate/copy.h"

#include "commands/annotate/annotate.h"
#include "commands/blame/output.h"
#include "doxygen/annotation.h"
#include "draw/age.h"
#include "util/buf.h"
#include "util/escape.h"
#include "util/portable.h"
#include "util/text.h"

#include <string.h>

/* Makes additions to an XML text, from start to end, that doxygen/annotation.h can take out again.
 * None adds a line. */
typedef struct xml_splice {
	gb_buf *out;
	const char *done; /* the text before this is copied */
} xml_splice;

/* Text or a quoted attribute in ASCII alone, which is right in whatever encoding a file declares.
 */
static void put_ascii_xml(gb_buf *out, const char *text)
{
	for (size_t left = strlen(text); left > 0;) {
		uint32_t character = 0;
		size_t length = 0;

		while (length < left && (uint8_t)text[length] < 0x80)
			length++;
		if (length == 0)
			length = gb_utf8_next(&character, text, left);
		if (character == GB_INVALID_UTF8 || gb_is_control(character))
			gb_escape(out, GB_ESCAPE_XML, text, length);
		else
			gb_buf_printf(out, "&#%u;", character);
		text += length;
		left -= length;
	}
}

static void splice_attribute(xml_splice *splice, const char *name, const char *value)
{
	gb_buf_printf(splice->out, " %s=\"", name);
	put_ascii_xml(splice->out, value);
	gb_buf_putc(splice->out, '"');
}

static void splice_copy_to(xml_splice *splice, const char *end)
{
	if (end <= splice->done)
		return;
	gb_buf_add(splice->out, splice->done, (size_t)(end - splice->done));
	splice->done = end;
}

/*
 * Copies up to the end of the tag's attributes and starts the added ones. Those in `replaced`, a
 * list that ends with NULL, are kept under another name, so that they can be added anew.
 */
static void splice_into_tag(xml_splice *splice, const gb_markup_tag *tag,
                            const char *const *replaced)
{
	gb_markup_attribute attribute;

	for (const char *at = tag->name_end;
	     gb_markup_next_attribute(&attribute, at, tag->attributes_end);
	     at = attribute.value_end + 1) {
		for (const char *const *name = replaced; *name != NULL; name++) {
			if (!gb_markup_attribute_is(&attribute, *name))
				continue;
			splice_copy_to(splice, attribute.name);
			gb_buf_puts(splice->out, GB_ANNOTATION_WAS);
			/* With its colon, the name would claim a namespace that does not exist. */
			for (; splice->done < attribute.name_end; splice->done++)
				gb_buf_putc(splice->out, (char)(*splice->done == ':' ? '.' : *splice->done));
		}
	}
	splice_copy_to(splice, tag->attributes_end);
	splice_attribute(splice, GB_ANNOTATION_MARK, GB_ANNOTATION_VERSION);
}

enum {
	LEGEND_ROWS = 8
};

/* The colours of an annotated picture, and the key to them. */
typedef struct color_legend {
	gb_color_by color_by;
	gb_age_scale ages;
	const char *colors[LEGEND_ROWS];
	const char *labels[LEGEND_ROWS]; /* may point into `ages` */
	unsigned count;
} color_legend;

enum {
	ROW_HEIGHT = 14,
	CHARACTER_WIDTH = 6,
	MARGIN = 4,
	SWATCH_WIDTH = 18
};

/* Okabe and Ito's colours, which stay apart for the colour-blind; grey is for everyone else. */
static const char *const author_colors[LEGEND_ROWS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                       "#e69f00", "#56b4e9", "#000000", "#8c959f"};

static const gb_commit *commit_of(const gb_semantic_file *file, size_t shape)
{
	return file->meanings.items[file->shapes.items[shape].meaning].changed.source.commit;
}

static int make_ages(color_legend *legend, const gb_semantic_file *file)
{
	gb_date *dates = gb_calloc(file->shapes.count, sizeof *dates);

	GB_TRY(GB_ALLOCATED(dates));
	for (size_t i = 0; i < file->shapes.count; i++)
		dates[i] = commit_of(file, i)->details->author.date;
	gb_age_scale_make(&legend->ages, dates, file->shapes.count);
	free(dates);
	for (; legend->count < legend->ages.count; legend->count++) {
		legend->colors[legend->count] = legend->ages.bands[legend->count].color;
		legend->labels[legend->count] = legend->ages.bands[legend->count].text;
	}
	return GB_OK;
}

typedef struct author {
	const char *name;
	size_t shapes;
} author;

static int compare_authors(const void *left, const void *right)
{
	const author *a = left;
	const author *b = right;

	return a->shapes != b->shapes ? GB_COMPARE(b->shapes, a->shapes) : strcmp(a->name, b->name);
}

static int make_authors(color_legend *legend, const gb_semantic_file *file)
{
	GB_ARRAY(author) authors = {0};
	gb_table names = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < file->shapes.count; i++) {
		const char *name = commit_of(file, i)->details->author.name;
		uint32_t number;

		GB_STEP(gb_table_add_string(&number, &names, name));
		GB_STEP(GB_RESIZE(&authors, gb_table_count(&names)));
		authors.items[number] = (author){name, authors.items[number].shapes + 1};
	}
	GB_SORT(&authors, compare_authors);
	for (; legend->count < GB_MIN(authors.count, LEGEND_ROWS); legend->count++) {
		legend->colors[legend->count] = author_colors[legend->count];
		legend->labels[legend->count] = authors.items[legend->count].name;
	}
	if (authors.count > LEGEND_ROWS)
		legend->labels[LEGEND_ROWS - 1] = "others";
done:
	GB_RELEASE(&authors);
	gb_table_release(&names);
	return rc;
}

static int legend_make(color_legend *out, gb_color_by color_by, const gb_semantic_file *file)
{
	*out = (color_legend){.color_by = color_by};
	if (color_by == GB_COLOR_BY_NOTHING)
		return GB_OK;
	return color_by == GB_COLOR_BY_AGE ? make_ages(out, file) : make_authors(out, file);
}

static unsigned legend_row(const color_legend *legend, const gb_commit *commit)
{
	const gb_person *person = &commit->details->author;
	const bool by_age = legend->color_by == GB_COLOR_BY_AGE;
	const char *wanted = by_age ? gb_age_color(&legend->ages, person->date) : person->name;
	unsigned row = 0;

	while (row + 1 < legend->count &&
	       strcmp(by_age ? legend->colors[row] : legend->labels[row], wanted) != 0)
		row++;
	return row;
}

static const char *heading(const color_legend *legend)
{
	return legend->color_by == GB_COLOR_BY_AGE ? "Last changed" : "Last changed by";
}

/* In the units of the SVG. */
static unsigned legend_width(const color_legend *legend)
{
	size_t width = CHARACTER_WIDTH * strlen(heading(legend));

	for (unsigned row = 0; row < legend->count; row++) {
		const size_t needed = SWATCH_WIDTH + CHARACTER_WIDTH * gb_text_width(legend->labels[row]);

		width = GB_MAX(width, needed);
	}
	return (unsigned)GB_MIN(width, 1000) + 2 * MARGIN;
}

static unsigned legend_height(const color_legend *legend)
{
	return (legend->count + 1) * ROW_HEIGHT + 2 * MARGIN;
}

/* A style outranks the attributes that Graphviz writes. Borders stay: a red one has a meaning. */
static void put_style(gb_buf *out, const color_legend *legend)
{
	gb_buf_puts(out, "<style>");
	for (unsigned row = 0; row < legend->count; row++) {
		const char *color = legend->colors[row];

		gb_buf_printf(out,
		              ".node[data-blame-color='%u'] :is(polygon,ellipse,path){fill:%s;"
		              "fill-opacity:.3}.edge[data-blame-color='%u'] :is(polygon,path){stroke:%s}"
		              ".edge[data-blame-color='%u'] polygon:not([fill='none']){fill:%s}",
		              row, color, row, color, row, color);
	}
	gb_buf_puts(out, "</style>");
}

/* The key and the style that colours each group by its data-blame-color, on one line. */
static void put_legend(gb_buf *out, const color_legend *legend, double left, double top)
{
	gb_buf_printf(out,
	              "<g " GB_ANNOTATION_ADDED "=\"element\" class=\"graphblame-legend\" "
	              "transform=\"translate(%g %g)\" font-family=\"Helvetica,sans-serif\" "
	              "font-size=\"10\">",
	              left, top);
	put_style(out, legend);
	gb_buf_printf(out, "<rect width=\"%u\" height=\"%u\" fill=\"white\"/>", legend_width(legend),
	              legend_height(legend));
	gb_buf_printf(out, "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>", MARGIN, ROW_HEIGHT,
	              heading(legend));
	for (unsigned row = 0; row < legend->count; row++) {
		const unsigned baseline = (row + 2) * ROW_HEIGHT;

		gb_buf_printf(out,
		              "<rect x=\"%d\" y=\"%u\" width=\"12\" height=\"9\" fill=\"%s\" "
		              "fill-opacity=\".3\" stroke=\"%s\"/><text x=\"%d\" y=\"%u\">",
		              MARGIN, baseline - 8, legend->colors[row], legend->colors[row],
		              MARGIN + SWATCH_WIDTH, baseline);
		put_ascii_xml(out, legend->labels[row]);
		gb_buf_puts(out, "</text>");
	}
	gb_buf_puts(out, "</g>");
}

typedef struct annotator {
	const gb_authorship *blame;
	size_t index;
	const gb_semantic_file *meanings;
	const char *text; /* decoded, and without earlier annotations */
	const char *end;
	gb_buf original; /* holds `text` */
	gb_buf annotated;
	xml_splice splice;
	color_legend legend;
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
		splice_attribute(&self->splice, gb_buf_text(&self->scratch), values[i]);
	}
}

/* Moves the scratch text to a line of the tooltip. */
static void end_tooltip_line(annotator *self)
{
	if (self->tooltip.size > 0)
		gb_buf_puts(&self->tooltip, "&#10;");
	put_ascii_xml(&self->tooltip, gb_buf_text(&self->scratch));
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

static void add_group_tooltips(annotator *self, const gb_markup_tag *group, const char *end)
{
	static const char *const link_title[] = {"xlink:title", NULL};
	const char *closing = gb_find_last(group->start, '<', (size_t)(end - group->start));
	const char *wrapper = closing >= group->end ? wrapper_start(group, closing) : NULL;
	gb_markup_tag tag;

	if (wrapper != NULL) {
		splice_copy_to(&self->splice, wrapper);
		gb_buf_printf(self->splice.out,
		              "<g " GB_ANNOTATION_ADDED "=\"wrapper\"><title " GB_ANNOTATION_ADDED
		              "=\"element\">%s</title>",
		              gb_buf_text(&self->tooltip));
	}
	for (const char *at = group->end; gb_markup_next_tag(&tag, at, closing); at = tag.end) {
		if (is_graphviz_link(&tag)) {
			splice_into_tag(&self->splice, &tag, link_title);
			add_tooltip(self, &tag, "xlink:title");
		}
	}
	splice_copy_to(&self->splice, closing);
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

	splice_into_tag(&self->splice, tag, is_area ? area_title : nothing);
	splice_attribute(&self->splice, "data-blame-meaning", meaning->text);
	add_commit(self, "semantic", meaning->changed.source.commit, meaning->changed.or_older);
	add_commit(self, "since", meaning->since.source.commit, meaning->since.or_older);
	if (by_line != NULL)
		add_commit(self, "line", by_line, false);
	if (self->legend.count > 0)
		gb_buf_printf(self->splice.out, " data-blame-color=\"%u\"",
		              legend_row(&self->legend, meaning->changed.source.commit));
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
		add_group_tooltips(self, &tag, self->text + shape->place.end);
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
	const double width = GB_MAX(old->view[2], (double)legend_width(&self->legend));
	const double height = old->view[3] + legend_height(&self->legend);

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
		splice_into_tag(&self->splice, &tag, grows ? extent : nothing);
		splice_attribute(&self->splice, "data-blame-revision",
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
	splice_copy_to(&self->splice, last_tag);
	/* A zoomable picture fills its frame and has its controls in the top left corner. */
	put_legend(self->splice.out, &self->legend, grows ? old.view[0] : 70,
	           grows ? old.view[1] + old.view[3] : 4);
}

static int begin_copy(annotator *self, const gb_object *content)
{
	GB_TRY(gb_annotation_original(&self->original, content->data, content->size));
	self->text = gb_buf_text(&self->original);
	self->end = self->text + self->original.size;
	self->splice = (xml_splice){&self->annotated, self->text};
	return GB_OK;
}

/* Appends the copy unless `rc` is a failure, and releases the annotator. */
static int finish_copy(gb_buf *out, annotator *self, const gb_object *content, int rc)
{
	if (rc >= 0) {
		splice_copy_to(&self->splice, self->end);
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
                          gb_color_by color_by)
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
		GB_STEP(legend_make(&self.legend, color_by, self.meanings));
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
