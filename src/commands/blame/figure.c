/*
 * The committed picture stays an image, so nothing in it runs or loads. The links are an image map
 * on a bitmap, and on an SVG a layer of invisible outlines above it.
 */
#include "commands/blame/figure.h"

typedef struct figure {
	const gb_writer *writer;
	const gb_blame_section *section;
	const gb_semantic_file *meanings;
	gb_object picture;
	gb_graph_file *outlined;
	gb_line_ranges lines; /* by meaning; with a count of 0 where no shown line draws it */
} figure;

static int find_lines(figure *self)
{
	const gb_semantic_file *meanings = self->meanings;

	GB_TRY(GB_RESIZE(&self->lines, meanings->meanings.count));
	for (size_t i = meanings->regions.count; i-- > 0;) {
		const gb_blame_region *region = &meanings->regions.items[i];

		self->lines.items[meanings->region_meanings.items[i]] =
		    (gb_line_range){region->start, region->count};
	}
	return GB_OK;
}

static void write_tooltip(const figure *self, uint32_t number)
{
	const gb_meaning *meaning = &self->meanings->meanings.items[number];
	const gb_commit *commit = meaning->changed.source.commit;

	gb_html(self->writer, "%s", meaning->text);
	if (commit != NULL)
		gb_html(self->writer, "&#10;%s %s %s", gb_gitiles_id(commit).text,
		        gb_commit_date(commit, GB_DATE_DAY).text, commit->details->author.name);
}

static void write_area(const figure *self, const gb_blamed_shape *shape, const char *polygon)
{
	const gb_writer *writer = self->writer;

	if (*polygon != '\0')
		gb_html(writer, "<area shape=\"poly\" coords=\"%s\"", polygon);
	else if (shape->box.right > shape->box.left)
		gb_buf_printf(writer->out, "<area coords=\"%.0f,%.0f,%.0f,%.0f\"", shape->box.left,
		              shape->box.top, shape->box.right, shape->box.bottom);
	else
		return;
	gb_html(writer, " href=\"#%s%u\" alt=\"%s\" title=\"", self->section->anchor_prefix,
	        shape->place.first_line, self->meanings->meanings.items[shape->meaning].text);
	write_tooltip(self, shape->meaning);
	gb_html(writer, "\">");
}

static void write_image(const figure *self, const char *attributes)
{
	if (self->section->picture_href != NULL)
		gb_buf_printf(self->writer->out, "<img alt=\"The graph\"%s src=\"%s\">", attributes,
		              self->section->picture_href);
	else
		gb_html_inline_image(self->writer, self->meanings->picture_path, self->picture.data,
		                     self->picture.size, attributes);
}

static int write_mapped_image(figure *self)
{
	const gb_object *map = &self->section->blame->lines.files.items[self->section->file].content;
	const char *prefix = self->section->anchor_prefix;
	const size_t count = self->meanings->shapes.count;
	gb_buf attribute = {0};

	GB_TRY(gb_graph_file_read_outlines(&self->outlined, GB_GRAPH_FILE_MAP, map->data, map->size));
	gb_buf_printf(&attribute, " usemap=\"#%smap\"", prefix);
	write_image(self, gb_buf_text(&attribute));
	self->writer->out->failed |= attribute.failed;
	gb_buf_release(&attribute);
	gb_html(self->writer, "<map name=\"%smap\">", prefix);
	for (size_t i = 0; i < count; i++)
		write_area(self, &self->meanings->shapes.items[i],
		           self->outlined->shapes.count == count ? self->outlined->shapes.items[i].outline
		                                                 : "");
	gb_html(self->writer, "</map>");
	return GB_OK;
}

static void write_outline(const figure *self, const gb_shape *shape, uint32_t meaning)
{
	const gb_line_range lines = self->lines.items[meaning];
	const gb_writer *writer = self->writer;

	gb_html(writer, "<g class=\"%s%s\">", shape->type == GB_SHAPE_EDGE ? "edge" : "node",
	        (shape->flags & GB_SHAPE_GREY) != 0 ? " subject" : "");
	if (lines.count > 0)
		gb_html(writer, "<a href=\"#%s%u\" data-lines=\"%u\">", self->section->anchor_prefix,
		        lines.start, lines.count);
	gb_html(writer, "<title>");
	write_tooltip(self, meaning);
	gb_html(writer, "</title><path d=\"%s\"/>", shape->outline);
	gb_buf_puts(writer->out, lines.count > 0 ? "</a></g>" : "</g>");
}

/* The boxes lie above the arrows. */
static void write_outlines(const figure *self)
{
	static const gb_shape_type layers[] = {GB_SHAPE_EDGE, GB_SHAPE_NODE};

	gb_html(self->writer, "<g class=\"outlines\" transform=\"%s\">", self->outlined->transform);
	for (size_t layer = 0; layer < GB_COUNT_OF(layers); layer++) {
		for (size_t i = 0; i < self->outlined->shapes.count; i++) {
			const gb_shape *shape = &self->outlined->shapes.items[i];
			const uint32_t meaning = self->meanings->picture_meanings.items[i];

			if (shape->type == layers[layer] && meaning != 0 && *shape->outline != '\0')
				write_outline(self, shape, meaning);
		}
	}
	gb_html(self->writer, "</g>");
}

static int write_outlined_svg(figure *self)
{
	const gb_buf *copy = self->section->picture_copy;
	const gb_writer *writer = self->writer;
	gb_box box;

	GB_TRY(gb_graph_file_read_outlines(&self->outlined, GB_GRAPH_FILE_SVG,
	                                   copy != NULL ? gb_buf_text(copy) : self->picture.data,
	                                   copy != NULL ? copy->size : self->picture.size));
	box = self->outlined->view_box;
	if (box.right <= box.left || box.bottom <= box.top ||
	    self->outlined->shapes.count != self->meanings->picture_meanings.count) {
		write_image(self, "");
		return GB_OK;
	}
	GB_TRY(find_lines(self));
	gb_buf_printf(writer->out,
	              "<svg width=\"%gpt\" viewBox=\"%g %g %g %g\" role=\"group\" "
	              "aria-label=\"The graph\"><image x=\"%g\" y=\"%g\" width=\"100%%\" "
	              "height=\"100%%\" href=\"",
	              box.right - box.left, box.left, box.top, box.right - box.left,
	              box.bottom - box.top, box.left, box.top);
	if (self->section->picture_href != NULL) {
		gb_buf_puts(writer->out, self->section->picture_href);
	} else {
		gb_html(writer, "data:image/svg+xml;base64,");
		gb_put_base64(writer->out, self->picture.data, self->picture.size);
	}
	gb_html(writer, "\"/>");
	write_outlines(self);
	gb_html(writer, "</svg>");
	return GB_OK;
}

int gb_write_blame_figure(const gb_writer *writer, const gb_blame_section *section, gb_error *err)
{
	const gb_semantic_file *meanings = gb_authorship_meanings(section->blame, section->file);
	const bool is_svg = meanings->picture_meanings.count > 0;
	figure self = {.writer = writer, .section = section, .meanings = meanings};
	int rc = GB_OK;

	if (section->picture_href == NULL || is_svg)
		GB_TRY(gb_object_read(&self.picture, gb_repo_reader(writer->repo, 0), &meanings->picture,
		                      GB_OBJECT_BLOB, meanings->picture_path, err));
	gb_html(writer, "<figure class=\"picture blamed\" tabindex=\"0\">");
	if (is_svg)
		rc = write_outlined_svg(&self);
	else if (meanings->format == GB_GRAPH_FILE_MAP)
		rc = write_mapped_image(&self);
	else
		write_image(&self, "");
	gb_html(writer, "</figure>\n");
	gb_object_release(&self.picture);
	gb_graph_file_free(self.outlined);
	GB_RELEASE(&self.lines);
	return rc;
}
