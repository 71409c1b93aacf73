/* Gives a request to the route that its path names, and holds what the routes keep. */
#ifndef GB_SERVE_ROUTES_ROUTER_H
#define GB_SERVE_ROUTES_ROUTER_H

#include "serve/routes/route.h"

enum {
#define GB_ROUTE(name) GB_ROUTE_NUMBER_##name,
#include "route_list.inc"
#undef GB_ROUTE
	GB_ROUTE_COUNT
};

/* Every route, and then NULL. */
extern const gb_web_route *const gb_web_routes[];

/* Start one with its settings. */
typedef struct gb_router {
	gb_serve_settings settings;
	void *states[GB_ROUTE_COUNT];
	void *shared;
	uint64_t refs; /* their digest when they were last looked at */
} gb_router;

/*
 * Answers as a worker of `*pool`, or else sets that to the pool which must. A failure is returned,
 * and is a page in `out` too.
 */
int gb_router_answer(gb_response *out, gb_pool *pool, gb_router *self, const gb_request *request);
/* It may be used again. */
void gb_router_release(gb_router *self);

#endif
