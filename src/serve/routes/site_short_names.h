/* SHORT_NAMES numbers a site's pages anew in each run, so only its title tells which page is which.
 */
#ifndef GB_SERVE_ROUTES_SITE_SHORT_NAMES_H
#define GB_SERVE_ROUTES_SITE_SHORT_NAMES_H

#include "serve/routes/route.h"

/*
 * The path of the page, in the folder of `place`, that is about what the page `other` is about.
 * NULL if there is none; `place->path` if `other` has no short name or no title.
 */
int gb_site_find_same_page(const char **out, gb_route_call *call, const gb_route_place *place,
                           const gb_route_place *other, gb_error *err);

#endif
