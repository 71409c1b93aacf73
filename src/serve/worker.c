#include "serve/worker.h"

#include "util/child.h"

#include <sys/resource.h>

enum {
	MOST_GROWTH = 512 << 20, /* bytes, beyond what the first answer took */
	BACKGROUND_NICENESS = 10
};

typedef struct worker {
	gb_router router;
	gb_pool pool;
	uint64_t memory_limit; /* 0 until the first answer */
} worker;

void gb_put_request(gb_buf *out, const gb_request *request)
{
	const char *end = request->query;

	while (*end != '\0') {
		end += strlen(end) + 1;
		end += strlen(end) + 1;
	}
	gb_buf_add(out, request->origin, strlen(request->origin) + 1);
	gb_buf_add(out, request->destination, strlen(request->destination) + 1);
	gb_buf_add(out, request->path, strlen(request->path) + 1);
	gb_buf_add(out, request->query, (size_t)(end - request->query) + 1);
}

static gb_request take_request(const char *bytes)
{
	gb_request request = {.origin = bytes};

	request.destination = request.origin + strlen(request.origin) + 1;
	request.path = request.destination + strlen(request.destination) + 1;
	request.query = request.path + strlen(request.path) + 1;
	return request;
}

static bool has_outgrown(worker *self)
{
	struct rusage usage = {0};
	uint64_t peak;

	getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
	peak = (uint64_t)usage.ru_maxrss;
#else
	peak = (uint64_t)usage.ru_maxrss * 1024;
#endif
	if (self->memory_limit == 0)
		self->memory_limit = peak + MOST_GROWTH;
	return peak > self->memory_limit;
}

static bool answer(int socket, worker *self, const gb_request *request)
{
	gb_response response = {0};
	gb_pool pool = self->pool;
	const int rc = gb_router_answer(&response, &pool, &self->router, request);
	gb_reply reply = {.refs = self->router.refs,
	                  .next_pool = (uint16_t)(pool != self->pool ? pool : GB_POOL_QUICK)};
	bool sent;

	/* A walk that failed half-way leaves its timeline unsound. */
	reply.is_last = has_outgrown(self) || (rc < 0 && response.status == 500 && rc != GB_EDRAW);
	reply.status = response.status;
	reply.headers_size = response.headers.size;
	reply.body_size = response.body.size;
	sent = gb_send_all(socket, &reply, sizeof reply) &&
	       gb_send_all(socket, response.headers.data, response.headers.size) &&
	       gb_send_all(socket, response.body.data, response.body.size);
	gb_response_release(&response);
	return sent;
}

void gb_worker_run(int socket, void *task)
{
	const gb_worker_task *given = task;
	worker self = {.router.settings = *given->settings, .pool = given->pool};
	bool is_open = true;
	size_t size;

	/* The report loads unasked, and must not slow the pages that are asked for. */
	if (self.pool == GB_POOL_REPORT)
		setpriority(PRIO_PROCESS, 0, BACKGROUND_NICENESS);
	while (is_open && gb_receive_all(socket, &size, sizeof size)) {
		char *bytes = malloc(size);

		is_open = bytes != NULL && gb_receive_all(socket, bytes, size);
		if (is_open) {
			const gb_request request = take_request(bytes);

			is_open = answer(socket, &self, &request);
		}
		free(bytes);
	}
#ifdef __SANITIZE_ADDRESS__
	/* Only this way out has the process checked for leaks. */
	gb_router_release(&self.router);
	exit(EXIT_SUCCESS);
#endif
}
