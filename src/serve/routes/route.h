/*
 * What a route is given, and how it answers. Each src/serve/routes/route_NAME.c defines
 * `const gb_web_route gb_NAME_route`, and the build lists them. Routes run in worker processes, one
 * request at a time, so they may use the session, threads and Graphviz as a command does.
 */
#ifndef GB_SERVE_ROUTES_ROUTE_H
#define GB_SERVE_ROUTES_ROUTE_H

#include "cause/provenance.h"
#include "git/tree.h"
#include "output/html.h"
#include "serve/routes/message.h"
#include "session/session.h"

/* What the command line settled. */
typedef struct gb_serve_settings {
	gb_session *session;
	const char *title;
	const char *docs;             /* the spelling of --docs, or NULL */
	const char *sources;          /* the spelling of --sources, or NULL */
	gb_cause_options causes;      /* --sources, --sources-repo and --doxyfile */
	const gb_links *forge;        /* or NULL */
	const gb_links *source_forge; /* of --sources-repo; or NULL */
	gb_oid_text key;              /* random, and told only to our own pages */
} gb_serve_settings;

typedef struct gb_route_call {
	const gb_serve_settings *settings;
	gb_session *session;
	const gb_request *request;
	const char *rest; /* the path after the route's prefix */
	gb_pool pool;     /* that this worker belongs to */
	/* Starts as 200 and HTML, with headers that keep other origins from reading or framing it. */
	gb_response *response;
	gb_writer writer; /* into the body; its links lead to these routes */
	gb_arena arena;   /* lasts for the request */
	/* The route's own, kept in this worker. Released when a ref moves or an answer fails badly. */
	void **state;
	void **shared;     /* likewise, of all routes: see blaming.h */
	gb_pool next_pool; /* set by gb_route_pass() */
} gb_route_call;

typedef struct gb_web_route {
	const char *prefix; /* the longest that matches wins */
	/*
	 * A failure becomes a page with its message: 404 for GB_ENOTFOUND, 400 for GB_EINVALID, and
	 * else 500.
	 */
	int (*answer)(gb_route_call *call, gb_error *err);
	void (*release)(void *state); /* or NULL */
	const char *preload;          /* a path to ask for when the server starts; or NULL */
} gb_web_route;

/*
 * Has the request asked again in `pool`; return its result. What is answered there with 200 is
 * remembered until a ref moves.
 */
int gb_route_pass(gb_route_call *call, gb_pool pool);

typedef struct gb_route_place {
	const char *revision; /* as the address spells it */
	gb_commit *commit;
	bool is_change;   /* it was spelled REV^!, and `revision` is REV */
	const char *path; /* in the commit, without a slash at either end; "" for the top */
	gb_entry entry;   /* may be absent */
} gb_route_place;

/* Reads `call->rest` as REV/PATH, where REV may hold slashes. GB_ENOTFOUND for a bad revision. */
int gb_route_locate(gb_route_place *out, gb_route_call *call, gb_error *err);
/* GB_ENOTFOUND, with a message, if the path is absent. */
int gb_route_place_require(const gb_route_place *place, gb_error *err);

/* PREFIX + REV/PATH, percent-encoded; it lasts for the request. "" if memory runs out. */
const char *gb_route_address(gb_route_call *call, const char *prefix, const char *revision,
                             const char *path);
/*
 * The trail of a page: the start page, the revision, and each part of the path. The folders lead to
 * their listings. NULL if memory runs out.
 */
const gb_crumb *gb_route_trail(gb_route_call *call, const gb_route_place *place);

/* Answers with 302 and `address`, which is encoded and starts with one slash. */
int gb_route_redirect(gb_route_call *call, const char *address);

#endif
