/* The colours of an annotated picture, and the key to them. */
#ifndef GB_COMMANDS_ANNOTATE_LEGEND_H
#define GB_COMMANDS_ANNOTATE_LEGEND_H

#include "commands/annotate/annotate.h"
#include "draw/age.h"

enum {
	GB_LEGEND_ROWS = 8
};

typedef struct gb_legend {
	gb_color_by color_by;
	gb_age_scale ages;
	const char *colors[GB_LEGEND_ROWS];
	const char *labels[GB_LEGEND_ROWS]; /* may point into `ages` */
	unsigned count;
} gb_legend;

int gb_legend_make(gb_legend *out, gb_color_by color_by, const gb_semantic_file *file);
unsigned gb_legend_row(const gb_legend *legend, const gb_commit *commit);

/* In the units of the SVG. */
unsigned gb_legend_width(const gb_legend *legend);
unsigned gb_legend_height(const gb_legend *legend);
/* The key and the style that colours each group by its data-blame-color, on one line. */
void gb_put_legend(gb_buf *out, const gb_legend *legend, double left, double top);

#endif
