/* A request and its response, as the server and its workers hand them to each other. */
#ifndef GB_SERVE_ROUTES_MESSAGE_H
#define GB_SERVE_ROUTES_MESSAGE_H

#include "output/html.h"

#include <stdint.h>

/* Workers are kept apart by what they read, so that a slow question holds up only its like. */
typedef enum gb_pool {
	GB_POOL_QUICK,  /* single objects and refs, never history; every request starts here */
	GB_POOL_START,  /* the start page, which must not wait for history */
	GB_POOL_BLAME,  /* the history of committed files */
	GB_POOL_GRAPH,  /* the history of the sources */
	GB_POOL_REPORT, /* one worker, which holds the report */
	GB_POOL_COUNT
} gb_pool;

/* All of it is decoded, and comes from outside. */
typedef struct gb_request {
	const char *origin;      /* "http://127.0.0.1:PORT", or with localhost */
	const char *destination; /* the header Sec-Fetch-Dest, such as "document"; or "" */
	const char *path;        /* starts with a slash */
	const char *query;       /* names and values in turn, each with its NUL; then an empty name */
} gb_request;

/* The first value of a name in the query, or NULL. */
const char *gb_request_value(const gb_request *request, const char *name);

typedef struct gb_response {
	uint32_t status;
	gb_buf headers; /* names and values in turn, each with its NUL */
	gb_buf body;
} gb_response;

/* Empties it, and makes it a page that no other origin may read or frame. */
void gb_response_reset(gb_response *response, uint32_t status);
/* Replaces it with a page that gives the message, and the links `ways` unless that is NULL. */
void gb_response_fail(gb_response *response, uint32_t status, const char *message,
                      const gb_crumb *ways);
/* Replaces the header of that name; a NULL value removes it. */
void gb_response_set(gb_response *response, const char *name, const char *value);
void gb_response_release(gb_response *response);

#endif
