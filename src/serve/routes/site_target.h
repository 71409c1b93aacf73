/* Where a path leads in a commit, and which Doxygen site it lies in. */
#ifndef GB_SERVE_ROUTES_SITE_TARGET_H
#define GB_SERVE_ROUTES_SITE_TARGET_H

#include "serve/routes/route.h"

#define GB_SITE_PREFIX "/+site/"
#define GB_SITE_CARDS_PREFIX "/+site-cards/"
#define GB_SITE_SWITCH_PREFIX "/+site-switch/"

/* The strings last for the request. */
typedef struct gb_site_target {
	const char *path;  /* without symbolic links or dots */
	gb_entry entry;    /* may be absent */
	const char *site;  /* the site's folder, "" for the top; NULL if the path is in none */
	const char *index; /* the name of the index page, if `entry` is a folder with one; else NULL */
} gb_site_target;

/* A path or symbolic link that leaves the commit's tree, or runs in a circle, is GB_ENOTFOUND. */
int gb_site_target_find(gb_site_target *out, gb_route_call *call, const gb_commit *commit,
                        const char *path, gb_error *err);

/* The address of a folder, with its last slash. */
const char *gb_site_folder_address(gb_route_call *call, const char *prefix, const char *revision,
                                   const char *folder);

#endif
