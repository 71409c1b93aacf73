/* The colours of an annotated picture, and the key to them. */
#ifndef GB_COMMANDS_ANNOTATE_LEGEND_H
#define GB_COMMANDS_ANNOTATE_LEGEND_H

#include "commands/annotate/annotate.h"
#include "draw/age.h"
#include "draw/authors.h"

/* What the pictures of one run share. */
typedef struct gb_coloring {
	gb_color_by by;
	gb_author_scale authors;
} gb_coloring;

/* Release `out` also after a failure. */
int gb_coloring_make(gb_coloring *out, gb_color_by by, const gb_authorship *blame);
void gb_coloring_release(gb_coloring *coloring);

typedef struct gb_legend {
	const gb_coloring *coloring;
	gb_age_scale ages;
	const char *colors[GB_AUTHOR_COLORS + 1];
	const char *labels[GB_AUTHOR_COLORS + 1]; /* may point into `ages` */
	unsigned count;
} gb_legend;

/* It has no rows if `coloring` is NULL, or by nothing. */
int gb_legend_make(gb_legend *out, const gb_coloring *coloring, const gb_semantic_file *file);
unsigned gb_legend_row(const gb_legend *legend, const gb_commit *commit);
/* In the units of the SVG. */
unsigned gb_legend_width(const gb_legend *legend);
unsigned gb_legend_height(const gb_legend *legend);
/* The key and the style that colours each group by its data-blame-color, on one line. */
void gb_put_legend(gb_buf *out, const gb_legend *legend, double left, double top);

#endif
