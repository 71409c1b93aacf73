/* The process that answers requests, and what it and the server send each other. */
#ifndef GB_SERVE_WORKER_H
#define GB_SERVE_WORKER_H

#include "serve/routes/router.h"

/* A worker is sent a size_t, and then that many bytes as this writes them. */
void gb_put_request(gb_buf *out, const gb_request *request);

/* What a worker sends back; the headers and the body follow. */
typedef struct gb_reply {
	uint64_t refs; /* their digest, unless a quick worker gave the answer */
	size_t headers_size;
	size_t body_size;
	uint32_t status;
	uint16_t next_pool; /* GB_POOL_QUICK if this is the answer */
	uint16_t is_last;   /* the worker has grown too large, or is unsound after a failure */
} gb_reply;

typedef struct gb_worker_task {
	const gb_serve_settings *settings;
	gb_pool pool;
} gb_worker_task;

/* For gb_child_start(): answers until the socket closes. */
void gb_worker_run(int socket, void *task);

#endif
