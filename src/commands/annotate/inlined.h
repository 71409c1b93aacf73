/*
 * The image maps that Doxygen copies into the pages of a PNG site. A browser reads those, and never
 * the .map files.
 */
#ifndef GB_COMMANDS_ANNOTATE_INLINED_H
#define GB_COMMANDS_ANNOTATE_INLINED_H

#include "commands/blame/authorship.h"

/* An <area> of a page, and the shape of a blamed map that it copies. */
typedef struct gb_inlined_area {
	size_t start; /* counts as in a gb_place */
	size_t file;
	size_t shape;
} gb_inlined_area;

typedef struct gb_inlining_page {
	const char *path;
	gb_oid id;
	GB_ARRAY(gb_inlined_area) areas; /* in the page's order */
} gb_inlining_page;

/* A page's text from an <img usemap> to the end of its <map>. Start one at {0}. */
typedef struct gb_mapped_picture {
	const char *start;
	const char *end;
	gb_buf map_path; /* of the file that Doxygen copied, which may not be committed */
} gb_mapped_picture;

/* The first in [from, end), a part of the page that has the path `page`. */
bool gb_next_mapped_picture(gb_mapped_picture *out, const char *page, const char *from,
                            const char *end);
/* Appends the picture's areas if `blame` has its map. Their starts count from `page_text`. */
int gb_inlined_areas_find(gb_inlining_page *page, const gb_authorship *blame,
                          const gb_mapped_picture *picture, const char *page_text);

/* Start one at {0}. */
typedef struct gb_inlining_pages {
	GB_ARRAY(gb_inlining_page) list;
	gb_arena strings;
} gb_inlining_pages;

/* Finds the pages that hold a copy of a map of `blame`, which has its meanings. */
int gb_inlining_pages_find(gb_inlining_pages *out, const gb_authorship *blame, gb_error *err);
void gb_inlining_pages_release(gb_inlining_pages *pages);

#endif
