/*
 * Hands requests to worker processes and collects their answers, without ever waiting for one.
 * Workers start when they are first needed, and one that fails takes only its own request along.
 */
#ifndef GB_SERVE_DISPATCHER_H
#define GB_SERVE_DISPATCHER_H

#include "serve/routes/route.h"

#include <sys/select.h>

typedef struct gb_dispatcher gb_dispatcher;

/* A `client` is whatever the caller knows a request by. */
typedef struct gb_dispatcher_hooks {
	/* Called once for each request. It may take the contents of `response`. */
	void (*deliver)(void *client, gb_response *response);
	bool (*has_left)(void *client);
} gb_dispatcher_hooks;

int gb_dispatcher_new(gb_dispatcher **out, const gb_serve_settings *settings,
                      gb_dispatcher_hooks hooks);
/* Ends the workers, and delivers a refusal for each open request. */
void gb_dispatcher_free(gb_dispatcher *dispatcher);

/* Only queues it. With a NULL client the answer is just remembered. */
int gb_dispatcher_submit(gb_dispatcher *dispatcher, const gb_request *request, void *client);
/* Submits what the routes want loaded from the start. */
int gb_dispatcher_preload(gb_dispatcher *dispatcher, const char *origin);

/* Starts what can start, and adds the sockets to wait for. True if it delivered a response. */
bool gb_dispatcher_prepare(gb_dispatcher *dispatcher, fd_set *readable, int *highest);
/* Reads from those that are ready. */
void gb_dispatcher_collect(gb_dispatcher *dispatcher, const fd_set *readable);

#endif
