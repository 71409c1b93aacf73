/* A folder of blame: annotated copies of the files, the page of each, and an index. */
#ifndef GB_COMMANDS_ANNOTATE_ANNOTATE_H
#define GB_COMMANDS_ANNOTATE_ANNOTATE_H

#include "commands/annotate/inlined.h"
#include "output/html.h"

/* A file's page is its path with this added, and the index has this name; both after the prefix. */
#define GB_BLAME_PAGE_SUFFIX ".html"
#define GB_BLAME_INDEX_NAME "index.html"
/* The index's name where the other would take the place of a site's home page. */
#define GB_BLAME_SIDE_INDEX_NAME "graphblame-index.html"
/* Only such an index holds this text. */
#define GB_BLAME_INDEX_MARK "<!-- graphblame annotate -->"

typedef enum gb_color_by {
	GB_COLOR_BY_NOTHING,
	GB_COLOR_BY_AGE,
	GB_COLOR_BY_AUTHOR
} gb_color_by;

typedef struct gb_annotate_options {
	const char *prefix; /* "" or a folder such as "blame/" */
	gb_crumb home;      /* where the trail starts, by a URL from the top of the folder; or {0} */
	gb_color_by color_by;
	bool pages_only;                   /* no annotated copies; each page then holds its picture */
	bool beside_home_page;             /* the index has GB_BLAME_SIDE_INDEX_NAME */
	const gb_inlining_pages *inlining; /* the site's pages to annotate; or NULL */
} gb_annotate_options;

static inline const char *gb_blame_index_name(const gb_annotate_options *options)
{
	return options->beside_home_page ? GB_BLAME_SIDE_INDEX_NAME : GB_BLAME_INDEX_NAME;
}

/* Whether the top of the blamed revision has a home page that annotate did not write. */
int gb_has_home_page(bool *out, const gb_blame *lines, gb_error *err);

/* `blame` has its meanings. Nothing is added to writer->out. */
int gb_write_annotated(const gb_folder *folder, const gb_writer *writer, const gb_authorship *blame,
                       const gb_annotate_options *options, gb_error *err);

#endif
