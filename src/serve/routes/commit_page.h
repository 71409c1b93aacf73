/* The page of a commit: who made it, its message, and the files that it changed. */
#ifndef GB_SERVE_ROUTES_COMMIT_PAGE_H
#define GB_SERVE_ROUTES_COMMIT_PAGE_H

#include "serve/routes/route.h"

/* With a path, which is a folder in the commit or its first parent, only the files below that. */
int gb_write_commit_page(gb_route_call *call, const gb_route_place *place, gb_error *err);

#endif
