/* The Gitiles blame page, in the pieces that `blame --format html` and `annotate` share. */
#ifndef GB_COMMANDS_BLAME_PAGE_H
#define GB_COMMANDS_BLAME_PAGE_H

#include "commands/blame/authorship.h"
#include "output/html.h"

extern const gb_asset gb_blame_assets[];

typedef struct gb_blame_section {
	const gb_authorship *blame;
	size_t file;
	const char *anchor_prefix; /* before a line's number in its anchor */
	const char *picture_href;  /* of a picture to show instead of the committed one; or NULL */
	const char *copy_href;     /* of the annotated copy; or NULL */
} gb_blame_section;

/* The switch between the two attributions. It acts on the sections that follow it. */
void gb_write_blame_switch(const gb_writer *writer);
/* A file's links, picture and table. */
int gb_write_blame_section(const gb_writer *writer, const gb_blame_section *section, gb_error *err);

#endif
