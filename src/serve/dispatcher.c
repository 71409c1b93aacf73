#include "serve/dispatcher.h"

#include "serve/cache.h"
#include "serve/worker.h"
#include "util/child.h"

#include <sys/wait.h>

/* The first idle worker of a pool gets the request, since it has read the most. */
static const gb_pool worker_pools[] = {GB_POOL_QUICK, GB_POOL_QUICK, GB_POOL_QUICK,
                                       GB_POOL_START, GB_POOL_BLAME, GB_POOL_BLAME,
                                       GB_POOL_GRAPH, GB_POOL_GRAPH, GB_POOL_REPORT};

typedef struct job {
	struct job *next;
	gb_buf request;
	void *client;
	gb_pool pool;
	uint64_t refs; /* as the quick worker saw them */
	bool is_running;
} job;

typedef struct worker_process {
	gb_child child;
	job *running; /* or NULL */
	gb_buf reply; /* what has arrived so far */
} worker_process;

struct gb_dispatcher {
	const gb_serve_settings *settings;
	gb_dispatcher_hooks hooks;
	worker_process workers[GB_COUNT_OF(worker_pools)];
	job *jobs; /* oldest first */
	gb_response_cache cache;
	bool has_delivered;
};

int gb_dispatcher_new(gb_dispatcher **out, const gb_serve_settings *settings,
                      gb_dispatcher_hooks hooks)
{
	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->settings = settings;
	(*out)->hooks = hooks;
	return GB_OK;
}

int gb_dispatcher_submit(gb_dispatcher *dispatcher, const gb_request *request, void *client)
{
	job **end = &dispatcher->jobs;
	gb_buf bytes = {0};

	while (*end != NULL)
		end = &(*end)->next;
	gb_put_request(&bytes, request);
	if (bytes.failed || (*end = malloc(sizeof **end)) == NULL) {
		gb_buf_release(&bytes);
		return GB_ENOMEM;
	}
	**end = (job){.request = bytes, .client = client};
	return GB_OK;
}

int gb_dispatcher_preload(gb_dispatcher *dispatcher, const char *origin)
{
	for (size_t i = 0; gb_web_routes[i] != NULL; i++) {
		const gb_request request = {origin, "", gb_web_routes[i]->preload, ""};

		if (request.path != NULL)
			GB_TRY(gb_dispatcher_submit(dispatcher, &request, NULL));
	}
	return GB_OK;
}

static void finish(gb_dispatcher *dispatcher, job *done, gb_response *response)
{
	job **link = &dispatcher->jobs;

	while (*link != done)
		link = &(*link)->next;
	*link = done->next;
	dispatcher->has_delivered = true;
	if (done->client != NULL)
		dispatcher->hooks.deliver(done->client, response);
	gb_response_release(response);
	gb_buf_release(&done->request);
	free(done);
}

static void fail(gb_dispatcher *dispatcher, job *failed, uint32_t status, const char *message)
{
	gb_response response = {0};

	gb_response_fail(&response, status, message, NULL);
	finish(dispatcher, failed, &response);
}

void gb_dispatcher_free(gb_dispatcher *dispatcher)
{
	if (dispatcher == NULL)
		return;
	for (size_t i = 0; i < GB_COUNT_OF(worker_pools); i++) {
		worker_process *worker = &dispatcher->workers[i];

		if (worker->running != NULL)
			gb_child_kill(&worker->child);
		gb_child_finish(&worker->child);
		gb_buf_release(&worker->reply);
	}
	while (dispatcher->jobs != NULL)
		fail(dispatcher, dispatcher->jobs, 503, "the server is stopping");
	gb_response_cache_release(&dispatcher->cache);
	free(dispatcher);
}

/* NULL if the job must wait: for a worker, or for the answer to the same request. */
static worker_process *find_idle(gb_dispatcher *dispatcher, const job *waiting)
{
	worker_process *idle = NULL;

	for (size_t i = GB_COUNT_OF(worker_pools); i-- > 0;) {
		const job *running = dispatcher->workers[i].running;

		if (worker_pools[i] != waiting->pool)
			continue;
		if (running == NULL)
			idle = &dispatcher->workers[i];
		else if (waiting->pool != GB_POOL_QUICK && running->request.size == waiting->request.size &&
		         memcmp(running->request.data, waiting->request.data, waiting->request.size) == 0)
			return NULL;
	}
	return idle;
}

/* A worker that died while idle is no fault of this request, so a new one gets a turn. */
static int send_job(gb_dispatcher *dispatcher, worker_process *worker, job *waiting, gb_error *err)
{
	gb_worker_task task = {dispatcher->settings, waiting->pool};
	const gb_buf *request = &waiting->request;
	bool is_new;

	do {
		is_new = worker->child.pid == 0;
		if (is_new)
			GB_TRY(gb_child_start(&worker->child, gb_worker_run, &task, err));
		if (worker->child.socket < FD_SETSIZE &&
		    gb_send_all(worker->child.socket, &request->size, sizeof request->size) &&
		    gb_send_all(worker->child.socket, request->data, request->size)) {
			worker->running = waiting;
			waiting->is_running = true;
			return GB_OK;
		}
		gb_child_kill(&worker->child);
	} while (!is_new);
	return GB_FAIL(err, GB_EIO, "a new process did not take the request");
}

static void try_to_start(gb_dispatcher *dispatcher, job *waiting)
{
	gb_response response = {0};
	worker_process *worker;
	gb_error err;

	if (waiting->pool != GB_POOL_QUICK &&
	    gb_response_cache_find(&response, &dispatcher->cache, &waiting->request, waiting->refs)) {
		finish(dispatcher, waiting, &response);
		return;
	}
	gb_response_release(&response);
	if (waiting->client != NULL && dispatcher->hooks.has_left(waiting->client))
		fail(dispatcher, waiting, 503, "the connection was closed");
	else if ((worker = find_idle(dispatcher, waiting)) != NULL &&
	         send_job(dispatcher, worker, waiting, &err) < 0)
		fail(dispatcher, waiting, 503, err.message);
}

bool gb_dispatcher_prepare(gb_dispatcher *dispatcher, fd_set *readable, int *highest)
{
	dispatcher->has_delivered = false;
	for (job *at = dispatcher->jobs, *next; at != NULL; at = next) {
		next = at->next;
		if (!at->is_running)
			try_to_start(dispatcher, at);
	}
	for (size_t i = 0; i < GB_COUNT_OF(worker_pools); i++) {
		const gb_child *child = &dispatcher->workers[i].child;

		if (child->pid != 0) {
			FD_SET(child->socket, readable);
			*highest = GB_MAX(*highest, child->socket);
		}
	}
	return dispatcher->has_delivered;
}

static void lose_worker(gb_dispatcher *dispatcher, worker_process *worker)
{
	const bool is_our_fault = worker->reply.failed;
	const int status = gb_child_kill(&worker->child);
	gb_error message;

	gb_error_format(&message, "the process that made this page ended (%s); reload to try again",
	                is_our_fault          ? "out of memory"
	                : WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
	                                      : "it gave up");
	if (worker->running != NULL)
		fail(dispatcher, worker->running, 500, message.message);
	worker->running = NULL;
	gb_buf_release(&worker->reply);
}

static void take_reply(gb_dispatcher *dispatcher, worker_process *worker, const gb_reply *reply)
{
	const char *headers = worker->reply.data + sizeof *reply;
	gb_response response = {.status = reply->status};
	job *done = worker->running;

	worker->running = NULL;
	done->is_running = false;
	if (reply->next_pool != GB_POOL_QUICK) {
		done->pool = (gb_pool)reply->next_pool;
		done->refs = reply->refs;
		return;
	}
	gb_buf_add(&response.headers, headers, reply->headers_size);
	gb_buf_add(&response.body, headers + reply->headers_size, reply->body_size);
	if (response.headers.failed || response.body.failed)
		gb_response_fail(&response, 500, "out of memory", NULL);
	if (done->pool != GB_POOL_QUICK && response.status == 200)
		gb_response_cache_add(&dispatcher->cache, &done->request, reply->refs, &response);
	finish(dispatcher, done, &response);
}

static void receive(gb_dispatcher *dispatcher, worker_process *worker)
{
	gb_reply reply;

	if (!gb_child_receive(&worker->reply, &worker->child) || worker->reply.failed ||
	    worker->running == NULL) {
		lose_worker(dispatcher, worker);
		return;
	}
	if (worker->reply.size < sizeof reply)
		return;
	memcpy(&reply, worker->reply.data, sizeof reply);
	if (worker->reply.size < sizeof reply + reply.headers_size + reply.body_size)
		return;
	take_reply(dispatcher, worker, &reply);
	gb_buf_release(&worker->reply);
	if (reply.is_last)
		gb_child_kill(&worker->child);
}

void gb_dispatcher_collect(gb_dispatcher *dispatcher, const fd_set *readable)
{
	for (size_t i = 0; i < GB_COUNT_OF(worker_pools); i++) {
		worker_process *worker = &dispatcher->workers[i];

		if (worker->child.pid != 0 && FD_ISSET(worker->child.socket, readable))
			receive(dispatcher, worker);
	}
}
