/* What the pages of commits, folders and files share. */
#ifndef GB_SERVE_ROUTES_OBJECT_PAGE_H
#define GB_SERVE_ROUTES_OBJECT_PAGE_H

#include "serve/routes/route.h"

/* Starts a page, titled "VERB - PATH", that gb_object_page_end() ends. */
int gb_object_page_begin(gb_route_call *call, const gb_route_place *place, const char *verb,
                         bool wide);
void gb_object_page_end(gb_route_call *call);

/* The page's heading: `words` and the path, or the repository's name for the top. */
void gb_write_path_heading(gb_route_call *call, const char *words, const gb_route_place *place);
/* A commit's id, date, author and subject. */
int gb_write_commit_line(gb_route_call *call, gb_commit *commit, gb_error *err);

/* Links to the place in its site, its graph and the forge, as far as it has them. */
int gb_find_other_views(const gb_crumb **out, gb_route_call *call, const gb_route_place *place,
                        gb_error *err);
/* [file], [log] and [blame] but for the one of `own_prefix`, and then those; each after a space. */
int gb_write_views(gb_route_call *call, const gb_route_place *place, const char *own_prefix,
                   gb_error *err);

typedef struct gb_shown_file {
	gb_object content; /* {0} unless it is a file or link of a size that is read */
	size_t size;
	const char *obstacle; /* NULL if its lines can be shown; else what it is: "a binary file" */
} gb_shown_file;

/* An absent entry is an empty text. Release `out->content`, also after a failure. */
int gb_shown_file_read(gb_shown_file *out, gb_route_call *call, const char *path,
                       const gb_entry *entry, gb_error *err);
/* Says what the file is in place of its lines, if it has an obstacle. */
void gb_write_obstacle(gb_route_call *call, const gb_route_place *place, const gb_shown_file *file);
/* Nothing unless the file is a picture. `caption` may be NULL. */
void gb_write_file_picture(gb_route_call *call, const char *path, const gb_shown_file *file,
                           const char *caption);

/* A long list is shown in pages, and ?s=N says how many items are passed over. */
typedef struct gb_pager {
	size_t start;
	size_t size;
	size_t count; /* of the items so far */
} gb_pager;

int gb_pager_start(gb_pager *out, const gb_route_call *call, size_t size, gb_error *err);
/* Counts an item, and returns whether the page shows it. */
bool gb_pager_next(gb_pager *pager);
/* The links to the pages before and after, which keep ?q= and ?renames. */
void gb_write_pager(gb_route_call *call, const gb_pager *pager);

#endif
