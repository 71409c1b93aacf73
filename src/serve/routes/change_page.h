/* What a commit did to one file, against its first parent: the lines, and a graph's pictures. */
#ifndef GB_SERVE_ROUTES_CHANGE_PAGE_H
#define GB_SERVE_ROUTES_CHANGE_PAGE_H

#include "serve/routes/route.h"

/* Of a folder it is the commit's page. It may pass the request on. */
int gb_write_change_page(gb_route_call *call, const gb_route_place *place, gb_error *err);

#endif
