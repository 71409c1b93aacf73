/*
 * The files of a committed site, each with the headers of the sandbox.
 *
 * A sandboxed page has no origin, so its styles, scripts and pictures must be open to every origin.
 * They are so only below /+site/.KEY/COMMIT/, and no other web site can learn the key.
 */
#ifndef GB_SERVE_ROUTES_SITE_CONTENT_H
#define GB_SERVE_ROUTES_SITE_CONTENT_H

#include "serve/routes/route.h"

/* "/+site/.KEY/COMMIT/". No revision starts with a dot. */
const char *gb_site_content_address(gb_route_call *call, const gb_commit *commit);
/* Takes ".KEY/" off the start of `call->rest`, if it is there and right. */
bool gb_site_take_key(gb_route_call *call);

/*
 * For the frame. A page or SVG may run scripts, and gets site_inside.js before its own. An absent
 * file is a page that says so.
 */
int gb_site_send_framed(gb_route_call *call, const gb_route_place *place, gb_error *err);
int gb_site_send_script(gb_route_call *call, const gb_commit *commit);
/* Lets the frame's content load the present response. */
void gb_site_open_to_sandbox(gb_route_call *call, const gb_commit *commit);

/* For any other client: no script runs, and graphs hold their blame as `annotate` writes it. */
int gb_site_send_annotated(gb_route_call *call, const gb_route_place *place, gb_error *err);

#endif
