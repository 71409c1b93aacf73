#include "commands/annotate/legend.h"

#include "commands/annotate/splice.h"
#include "util/text.h"

#include <string.h>

enum {
	ROW_HEIGHT = 14,
	CHARACTER_WIDTH = 6,
	MARGIN = 4,
	SWATCH_WIDTH = 18
};

static const gb_commit *commit_of(const gb_semantic_file *file, size_t shape)
{
	return file->meanings.items[file->shapes.items[shape].meaning].changed.source.commit;
}

int gb_coloring_make(gb_coloring *out, gb_color_by by, const gb_authorship *blame)
{
	*out = (gb_coloring){.by = by};
	for (size_t i = 0; by == GB_COLOR_BY_AUTHOR && i < blame->lines.files.count; i++) {
		const gb_semantic_file *file = gb_authorship_meanings(blame, i);

		if (file == NULL || file->format != GB_GRAPH_FILE_SVG)
			continue;
		for (size_t shape = 0; shape < file->shapes.count; shape++)
			GB_TRY(
			    gb_author_scale_count(&out->authors, commit_of(file, shape)->details->author.name));
	}
	gb_author_scale_rank(&out->authors);
	return GB_OK;
}

void gb_coloring_release(gb_coloring *coloring)
{
	gb_author_scale_release(&coloring->authors);
}

static const char *color_of(const gb_legend *legend, const gb_commit *commit)
{
	const gb_person *author = &commit->details->author;

	return legend->coloring->by == GB_COLOR_BY_AGE
	           ? gb_age_color(&legend->ages, author->date)
	           : gb_author_color(&legend->coloring->authors, author->name);
}

static int make_ages(gb_legend *legend, const gb_semantic_file *file)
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

/* A row for each colour that the picture has, in the order of the scale. */
static void make_authors(gb_legend *legend, const gb_semantic_file *file)
{
	const gb_author_scale *scale = &legend->coloring->authors;

	for (size_t rank = 0; rank <= scale->count; rank++) {
		const char *label = rank < scale->count ? scale->ranked[rank] : "others";
		const char *color =
		    rank < scale->count ? gb_author_color(scale, label) : GB_OTHER_AUTHORS_COLOR;
		bool is_used = false;

		for (size_t i = 0; i < file->shapes.count && !is_used; i++)
			is_used = strcmp(color_of(legend, commit_of(file, i)), color) == 0;
		if (is_used) {
			legend->colors[legend->count] = color;
			legend->labels[legend->count++] = label;
		}
	}
}

int gb_legend_make(gb_legend *out, const gb_coloring *coloring, const gb_semantic_file *file)
{
	*out = (gb_legend){.coloring = coloring};
	if (coloring != NULL && coloring->by == GB_COLOR_BY_AUTHOR)
		make_authors(out, file);
	return coloring != NULL && coloring->by == GB_COLOR_BY_AGE ? make_ages(out, file) : GB_OK;
}

unsigned gb_legend_row(const gb_legend *legend, const gb_commit *commit)
{
	const char *color = color_of(legend, commit);
	unsigned row = 0;

	while (row + 1 < legend->count && strcmp(legend->colors[row], color) != 0)
		row++;
	return row;
}

static const char *heading(const gb_legend *legend)
{
	return legend->coloring->by == GB_COLOR_BY_AGE ? "Last changed" : "Last changed by";
}

unsigned gb_legend_width(const gb_legend *legend)
{
	size_t width = CHARACTER_WIDTH * strlen(heading(legend));

	for (unsigned row = 0; row < legend->count; row++) {
		const size_t needed = SWATCH_WIDTH + CHARACTER_WIDTH * gb_text_width(legend->labels[row]);

		width = GB_MAX(width, needed);
	}
	return (unsigned)GB_MIN(width, 1000) + 2 * MARGIN;
}

unsigned gb_legend_height(const gb_legend *legend)
{
	return (legend->count + 1) * ROW_HEIGHT + 2 * MARGIN;
}

/* A style outranks the attributes that Graphviz writes. Borders stay: a red one has a meaning. */
static void put_style(gb_buf *out, const gb_legend *legend)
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

void gb_put_legend(gb_buf *out, const gb_legend *legend, double left, double top)
{
	gb_buf_printf(out,
	              "<g " GB_ANNOTATION_ADDED "=\"element\" class=\"graphblame-legend\" "
	              "transform=\"translate(%g %g)\" font-family=\"Helvetica,sans-serif\" "
	              "font-size=\"10\">",
	              left, top);
	put_style(out, legend);
	gb_buf_printf(out, "<rect width=\"%u\" height=\"%u\" fill=\"white\"/>", gb_legend_width(legend),
	              gb_legend_height(legend));
	gb_buf_printf(out, "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>", MARGIN, ROW_HEIGHT,
	              heading(legend));
	for (unsigned row = 0; row < legend->count; row++) {
		const unsigned baseline = (row + 2) * ROW_HEIGHT;

		gb_buf_printf(out,
		              "<rect x=\"%d\" y=\"%u\" width=\"12\" height=\"9\" fill=\"%s\" "
		              "fill-opacity=\".3\" stroke=\"%s\"/><text x=\"%d\" y=\"%u\">",
		              MARGIN, baseline - 8, legend->colors[row], legend->colors[row],
		              MARGIN + SWATCH_WIDTH, baseline);
		gb_put_ascii_xml(out, legend->labels[row]);
		gb_buf_puts(out, "</text>");
	}
	gb_buf_puts(out, "</g>");
}
