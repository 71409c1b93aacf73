#include "commands/annotate/legend.h"

#include "commands/annotate/splice.h"
#include "doxygen/annotation.h"
#include "util/width.h"

enum {
	ROW_HEIGHT = 14,
	CHARACTER_WIDTH = 6,
	MARGIN = 4,
	SWATCH_WIDTH = 18
};

/* Okabe and Ito's colours, which stay apart for the colour-blind; grey is for everyone else. */
static const char *const author_colors[GB_LEGEND_ROWS] = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c959f"};

static const gb_commit *commit_of(const gb_semantic_file *file, size_t shape)
{
	return file->meanings.items[file->shapes.items[shape].meaning].changed.source.commit;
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

static int make_authors(gb_legend *legend, const gb_semantic_file *file)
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
	for (; legend->count < GB_MIN(authors.count, GB_LEGEND_ROWS); legend->count++) {
		legend->colors[legend->count] = author_colors[legend->count];
		legend->labels[legend->count] = authors.items[legend->count].name;
	}
	if (authors.count > GB_LEGEND_ROWS)
		legend->labels[GB_LEGEND_ROWS - 1] = "others";
done:
	GB_RELEASE(&authors);
	gb_table_release(&names);
	return rc;
}

int gb_legend_make(gb_legend *out, gb_color_by color_by, const gb_semantic_file *file)
{
	*out = (gb_legend){.color_by = color_by};
	if (color_by == GB_COLOR_BY_NOTHING)
		return GB_OK;
	return color_by == GB_COLOR_BY_AGE ? make_ages(out, file) : make_authors(out, file);
}

unsigned gb_legend_row(const gb_legend *legend, const gb_commit *commit)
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

static const char *heading(const gb_legend *legend)
{
	return legend->color_by == GB_COLOR_BY_AGE ? "Last changed" : "Last changed by";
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
