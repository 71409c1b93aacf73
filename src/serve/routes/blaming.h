/* Blame for the routes of GB_POOL_BLAME, with what a worker keeps between their requests. */
#ifndef GB_SERVE_ROUTES_BLAMING_H
#define GB_SERVE_ROUTES_BLAMING_H

#include "commands/blame/earlier_lines.h"
#include "serve/routes/route.h"

typedef enum gb_blame_depth {
	GB_BLAME_LINES,
	GB_BLAME_CAUSES, /* with the meanings; the same as the lines unless it is a graph file */
	GB_BLAME_EARLIER_LINES
} gb_blame_depth;

typedef struct gb_kept_blame {
	gb_authorship blame; /* of one file, number 0; it may be deeper than was asked */
	gb_earlier_lines earlier;
	const char *problem; /* NULL, or a sentence on why meanings or causes are missing */
} gb_kept_blame;

/*
 * Blames the file at `path` as the command does, blame.ignoreRevsFile included. The result lasts
 * until the next call of a function of this file. A folder or a binary file is GB_EINVALID.
 */
int gb_route_blame(const gb_kept_blame **out, gb_route_call *call, gb_commit *commit,
                   const char *path, gb_blame_depth depth, gb_error *err);

/* The worker's finder, which lasts likewise. */
int gb_route_cause_finder(gb_cause_finder **out, gb_route_call *call);

/* Of `*call->shared`. Accepts NULL. */
void gb_blaming_release(void *shared);

#endif
