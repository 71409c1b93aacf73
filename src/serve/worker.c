#include "serve/worker.h"

#include "git/revision.h"
#include "serve/routes/blaming.h"
#include "util/child.h"
#include "util/text.h"

#include <sys/resource.h>

#define GB_ROUTE(name) extern const gb_web_route gb_##name##_route;
#include "route_list.inc"
#undef GB_ROUTE

#define GB_ROUTE(name) &gb_##name##_route,
const gb_web_route *const gb_web_routes[] = {
#include "route_list.inc"
    NULL};

enum {
	MOST_GROWTH = 512 << 20, /* bytes, beyond what the first answer took */
	BACKGROUND_NICENESS = 10
};

typedef struct worker {
	gb_serve_settings settings;
	gb_pool pool;
	void *states[GB_COUNT_OF(gb_web_routes)];
	void *shared;
	uint64_t refs;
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

static void release_states(worker *self)
{
	for (size_t i = 0; gb_web_routes[i] != NULL; i++) {
		if (self->states[i] != NULL && gb_web_routes[i]->release != NULL)
			gb_web_routes[i]->release(self->states[i]);
		self->states[i] = NULL;
	}
	gb_blaming_release(self->shared);
	self->shared = NULL;
}

static int follow_refs(worker *self, gb_error *err)
{
	gb_cause_options *causes = &self->settings.causes;
	gb_repo *repo = self->settings.session->repo;
	uint64_t own;
	uint64_t of_sources = 0;

	GB_TRY(gb_refs_digest(&own, repo, err));
	if (causes->repo != NULL)
		GB_TRY(gb_refs_digest(&of_sources, causes->repo, err));
	if (own + of_sources == self->refs)
		return GB_OK;
	release_states(self);
	if (self->settings.sources != NULL)
		GB_TRY(gb_revision_resolve(&causes->sources, causes->repo != NULL ? causes->repo : repo,
		                           self->settings.sources, err));
	self->refs = own + of_sources;
	return GB_OK;
}

/* The start page's prefix fits every path. */
static size_t find_route(const char *path)
{
	size_t found = 0;
	size_t longest = 0;

	for (size_t i = 0; gb_web_routes[i] != NULL; i++) {
		const char *prefix = gb_web_routes[i]->prefix;

		if (strlen(prefix) > longest && gb_starts_with(path, prefix)) {
			longest = strlen(prefix);
			found = i;
		}
	}
	return found;
}

static int call_route(gb_reply *reply, gb_response *response, worker *self,
                      const gb_request *request, gb_error *err)
{
	static const gb_links own_links = {GB_FORGE_GITILES, ""};
	const gb_serve_settings *settings = &self->settings;
	const size_t number = find_route(request->path);
	gb_route_call call = {.settings = settings,
	                      .session = settings->session,
	                      .request = request,
	                      .rest = request->path + strlen(gb_web_routes[number]->prefix),
	                      .pool = self->pool,
	                      .response = response,
	                      .writer = {.out = &response->body,
	                                 .repo = settings->session->repo,
	                                 .links = &own_links,
	                                 .source_links = settings->source_forge},
	                      .state = &self->states[number],
	                      .shared = &self->shared};
	int rc = GB_OK;

	gb_response_reset(response, 200);
	/* Most quick requests are for a site's files, which no ref but their own concerns. */
	if (call.pool != GB_POOL_QUICK || *call.state != NULL)
		GB_STEP(follow_refs(self, err));
	GB_STEP(gb_web_routes[number]->answer(&call, err));
	GB_STEP(gb_buf_status(&response->headers));
	GB_STEP(gb_buf_status(&response->body));
	if (call.pool == GB_POOL_QUICK && call.next_pool != GB_POOL_QUICK) {
		GB_STEP(follow_refs(self, err));
		reply->next_pool = (uint16_t)call.next_pool;
	}
	reply->refs = self->refs;
done:
	gb_arena_release(&call.arena);
	return rc;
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
	gb_reply reply = {0};
	gb_error err = {{0}};
	const int rc = call_route(&reply, &response, self, request, &err);
	const uint32_t status = rc == GB_ENOTFOUND ? 404 : rc == GB_EINVALID ? 400 : 500;
	bool sent;

	if (rc < 0)
		gb_response_fail(&response, status, gb_error_text(&err, rc));
	/* A walk that failed half-way leaves its timeline unsound. */
	reply.is_last = has_outgrown(self) || (rc < 0 && status == 500 && rc != GB_EDRAW);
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
	worker self = {.settings = *given->settings, .pool = given->pool};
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
	release_states(&self);
	exit(EXIT_SUCCESS);
#endif
}
