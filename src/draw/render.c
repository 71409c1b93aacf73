#include "draw/render.h"

#include "draw/dot.h"
#include "draw/graphviz.h"
#include "util/child.h"
#include "util/runtime.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* One process that turns DOT text into images, and the socket to it. {0} is a stopped worker. */
typedef struct worker_process {
	gb_child child;
	gb_buf reply; /* what has arrived so far */
} worker_process;

typedef struct worker_image {
	const char *bytes;
	size_t size;
} worker_image;

/* Followed by the DOT text. */
typedef struct request {
	size_t size;
	size_t formats;
} request;

/* Followed by the failure's text or by the images. */
typedef struct reply {
	size_t failure_size;
	size_t image_sizes[GB_IMAGE_FORMAT_COUNT];
} reply;

static bool answer(int socket, const char *dot, unsigned formats)
{
	gb_buf images[GB_IMAGE_FORMAT_COUNT] = {{0}};
	gb_error err = {{0}};
	const int rc = gb_graphviz_render(images, dot, formats, &err);
	const char *failure = rc < 0 ? gb_error_text(&err, rc) : "";
	reply header = {.failure_size = strlen(failure)};
	bool sent;

	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT && rc == GB_OK; i++)
		header.image_sizes[i] = images[i].size;
	sent = gb_send_all(socket, &header, sizeof header) &&
	       gb_send_all(socket, failure, header.failure_size);
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; i++) {
		sent = sent && gb_send_all(socket, images[i].data, header.image_sizes[i]);
		gb_buf_release(&images[i]);
	}
	return sent && rc == GB_OK && gb_graphviz_tidy();
}

static void serve(int socket)
{
	request header;
	bool healthy = true;

	while (healthy && gb_receive_all(socket, &header, sizeof header)) {
		char *dot = gb_calloc(header.size + 1, 1);

		healthy = dot != NULL && gb_receive_all(socket, dot, header.size) &&
		          answer(socket, dot, (unsigned)header.formats);
		free(dot);
	}
}

static void exit_at_once(void)
{
	_exit(EXIT_FAILURE);
}

/* Nothing that Graphviz prints, and none of the parent's exit handlers, may reach the user. */
static void run_worker(int socket, void *context)
{
	const int nowhere = open("/dev/null", O_RDWR);

	(void)context;
	if (atexit(exit_at_once) != 0)
		return;
	for (int stream = 0; stream <= STDERR_FILENO && nowhere >= 0; stream++)
		dup2(nowhere, stream);
	serve(socket);
}

static int start_worker(worker_process *worker, gb_error *err)
{
	const int rc = gb_child_start(&worker->child, run_worker, NULL, err);

	if (rc < 0)
		gb_error_prefix(err, "Graphviz");
	return rc;
}

/* False if the worker is gone. */
static bool send_to_worker(worker_process *worker, const gb_buf *dot, unsigned formats)
{
	const request header = {.size = dot->size, .formats = formats};

	gb_buf_truncate(&worker->reply, 0);
	return gb_send_all(worker->child.socket, &header, sizeof header) &&
	       gb_send_all(worker->child.socket, dot->data, dot->size);
}

/* Ends the process and returns its wait status. */
static int stop_worker(worker_process *worker)
{
	gb_buf_release(&worker->reply);
	return gb_child_kill(&worker->child);
}

static int report_death(worker_process *worker, gb_error *err)
{
	const int status = stop_worker(worker);

	if (!WIFSIGNALED(status))
		return GB_FAIL(err, GB_EDRAW, "Graphviz gave up");
	if (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM)
		return GB_FAIL(err, GB_EIO, "Graphviz was killed");
	return GB_FAIL(err, GB_EDRAW, "Graphviz crashed (%s)", strsignal(WTERMSIG(status)));
}

static int unpack(worker_image images[GB_IMAGE_FORMAT_COUNT], worker_process *worker, gb_error *err)
{
	size_t end = sizeof(reply);
	reply header;

	if (worker->reply.size < end)
		return 0;
	memcpy(&header, worker->reply.data, sizeof header);
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; end += header.image_sizes[i++]) {
		if (header.image_sizes[i] > worker->reply.size - end)
			return 0;
		images[i] = (worker_image){worker->reply.data + end, header.image_sizes[i]};
	}
	if (header.failure_size > worker->reply.size - end)
		return 0;
	if (header.failure_size == 0)
		return 1;
	gb_error_format(err, "%s", worker->reply.data + end);
	stop_worker(worker);
	return GB_EDRAW;
}

/*
 * Reads what has arrived. Returns 0 while more is due, and 1 with images that last until the next
 * send. On GB_EDRAW, or GB_EIO if it was killed, the worker has stopped and `err` says why.
 */
static int receive_from_worker(worker_image images[GB_IMAGE_FORMAT_COUNT], worker_process *worker,
                               gb_error *err)
{
	if (!gb_child_receive(&worker->reply, &worker->child))
		return report_death(worker, err);
	GB_TRY(gb_buf_status(&worker->reply));
	return unpack(images, worker, err);
}

enum {
	TICK_MILLISECONDS = 100
};

/* A picture from its submission to its delivery. */
typedef struct job {
	struct job *next;
	gb_inserts inserts; /* its arena also holds the name and the failure */
	gb_buf dot;
	unsigned formats;
	gb_rendering rendering;
	bool on_used_worker;
	uint64_t milliseconds; /* waited for so far */
	bool finished;
} job;

struct gb_renderer {
	gb_renderer_options options;
	worker_process workers[GB_MAX_JOBS];
	job *running[GB_MAX_JOBS]; /* by worker; NULL while it is idle */
	job *oldest;
	job *newest;
	size_t submitted;
};

const char *gb_image_suffix(gb_image_format format)
{
	static const char *const suffixes[] = {
	    [GB_IMAGE_SVG] = "svg", [GB_IMAGE_MAP] = "map", [GB_IMAGE_PNG] = "png"};

	return suffixes[format];
}

int gb_renderer_new(gb_renderer **out, const gb_renderer_options *options)
{
	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->options = *options;
	(*out)->options.jobs = GB_MIN(GB_MAX(options->jobs, 1), GB_MAX_JOBS);
	if (options->time_limit == 0)
		(*out)->options.time_limit = GB_DEFAULT_TIME_LIMIT;
	return GB_OK;
}

static void drop_oldest(gb_renderer *renderer)
{
	job *oldest = renderer->oldest;

	renderer->oldest = oldest->next;
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; i++)
		gb_buf_release(&oldest->rendering.images[i]);
	gb_inserts_release(&oldest->inserts);
	gb_buf_release(&oldest->dot);
	free(oldest);
}

void gb_renderer_free(gb_renderer *renderer)
{
	if (renderer == NULL)
		return;
	for (unsigned i = 0; i < renderer->options.jobs; i++)
		stop_worker(&renderer->workers[i]);
	while (renderer->oldest != NULL)
		drop_oldest(renderer);
	free(renderer);
}

static int deliver_finished(gb_renderer *renderer, gb_error *err)
{
	while (renderer->oldest != NULL && renderer->oldest->finished) {
		GB_TRY(renderer->options.deliver(renderer->options.context, &renderer->oldest->rendering,
		                                 err));
		drop_oldest(renderer);
	}
	return GB_OK;
}

static int lose(job *lost, const char *cause)
{
	lost->finished = true;
	return GB_ALLOCATED(lost->rendering.failure = gb_arena_strdup(&lost->inserts.texts, cause));
}

static int keep_images(job *done, const worker_image images[GB_IMAGE_FORMAT_COUNT])
{
	done->finished = true;
	for (size_t format = 0; format < GB_IMAGE_FORMAT_COUNT; format++) {
		const worker_image *image = &images[format];
		gb_buf *kept = &done->rendering.images[format];

		if (image->size == 0)
			continue;
		if (format == GB_IMAGE_PNG)
			gb_buf_add(kept, image->bytes, image->size);
		else
			GB_TRY(gb_inserts_apply(kept, &done->inserts, image->bytes, image->size,
			                        format == GB_IMAGE_MAP));
		GB_TRY(gb_buf_status(kept));
	}
	return GB_OK;
}

/* A worker that died while idle is no fault of this picture, so a new one gets a turn. */
static int start_job(gb_renderer *renderer, unsigned slot, job *waiting, gb_error *err)
{
	worker_process *worker = &renderer->workers[slot];

	do {
		waiting->on_used_worker = worker->child.pid != 0;
		if (worker->child.pid == 0)
			GB_TRY(start_worker(worker, err));
		if (send_to_worker(worker, &waiting->dot, waiting->formats)) {
			renderer->running[slot] = waiting;
			return GB_OK;
		}
		stop_worker(worker);
	} while (waiting->on_used_worker);
	return lose(waiting, "Graphviz did not take the graph");
}

static int attend(gb_renderer *renderer, unsigned slot, bool readable, gb_error *err)
{
	const uint32_t limit = renderer->options.time_limit;
	worker_process *worker = &renderer->workers[slot];
	job *running = renderer->running[slot];
	worker_image images[GB_IMAGE_FORMAT_COUNT] = {{0}};
	gb_error cause;
	int state = 0;

	if (readable) {
		state = receive_from_worker(images, worker, &cause);
	} else if (running->milliseconds > (uint64_t)limit * 1000) {
		stop_worker(worker);
		state = GB_FAIL(&cause, GB_ELIMIT, "Graphviz ran past the time limit of %u second%s", limit,
		                gb_plural(limit));
	}
	if (state == 0 || state == GB_ENOMEM)
		return state;
	renderer->running[slot] = NULL;
	/* An earlier picture may have damaged the worker, so try once more on a new one.
	 */
	if (state == GB_EDRAW && running->on_used_worker)
		return start_job(renderer, slot, running, err);
	gb_buf_release(&running->dot);
	return state < 0 ? lose(running, cause.message) : keep_images(running, images);
}

static uint64_t now_in_milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* Time is counted in ticks, so that a pause by Ctrl-Z uses up only one of them. */
static int wait_a_tick(gb_renderer *renderer, gb_error *err)
{
	const unsigned count = renderer->options.jobs;
	const uint64_t start = now_in_milliseconds();
	struct pollfd sockets[GB_MAX_JOBS];
	uint64_t waited;

	for (unsigned i = 0; i < count; i++)
		sockets[i] = (struct pollfd){
		    .fd = renderer->running[i] != NULL ? renderer->workers[i].child.socket : -1,
		    .events = POLLIN};
	if (poll(sockets, count, TICK_MILLISECONDS) < 0 && errno != EINTR)
		return GB_FAIL_ERRNO(err, "cannot wait for Graphviz");
	waited = now_in_milliseconds() - start;
	for (unsigned i = 0; i < count; i++) {
		if (renderer->running[i] == NULL)
			continue;
		renderer->running[i]->milliseconds += GB_MIN(waited, TICK_MILLISECONDS);
		GB_TRY(attend(renderer, i, sockets[i].revents != 0, err));
	}
	return GB_OK;
}

static int find_idle(unsigned *slot, gb_renderer *renderer, gb_error *err)
{
	for (;;) {
		for (*slot = 0; *slot < renderer->options.jobs; ++*slot) {
			if (renderer->running[*slot] == NULL)
				return GB_OK;
		}
		GB_TRY(wait_a_tick(renderer, err));
	}
}

int gb_renderer_submit(gb_renderer *renderer, const gb_layout_input *input, unsigned formats,
                       const char *name, gb_error *err)
{
	job *added = calloc(1, sizeof *added);
	unsigned slot;

	GB_TRY(GB_ALLOCATED(added));
	added->formats = formats;
	*(renderer->oldest != NULL ? &renderer->newest->next : &renderer->oldest) = added;
	renderer->newest = added;
	added->rendering.index = renderer->submitted++;
	GB_TRY(GB_ALLOCATED(added->rendering.name = gb_arena_strdup(&added->inserts.texts, name)));
	GB_TRY(gb_layout_write_dot(&added->dot, input, &added->inserts));
	GB_TRY(find_idle(&slot, renderer, err));
	GB_TRY(start_job(renderer, slot, added, err));
	return deliver_finished(renderer, err);
}

int gb_renderer_finish(gb_renderer *renderer, gb_error *err)
{
	while (renderer->oldest != NULL) {
		if (!renderer->oldest->finished)
			GB_TRY(wait_a_tick(renderer, err));
		GB_TRY(deliver_finished(renderer, err));
	}
	return GB_OK;
}

static int append_image(void *out, const gb_rendering *rendering, gb_error *err)
{
	if (rendering->failure != NULL)
		return GB_FAIL(err, GB_EDRAW, "cannot draw the picture: %s", rendering->failure);
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; i++) {
		if (rendering->images[i].size > 0)
			gb_buf_add(out, rendering->images[i].data, rendering->images[i].size);
	}
	return gb_buf_status(out);
}

int gb_layout_render(gb_buf *out, const gb_layout_input *input, gb_image_format format,
                     uint32_t time_limit, gb_error *err)
{
	const gb_renderer_options options = {
	    .jobs = 1, .time_limit = time_limit, .deliver = append_image, .context = out};
	gb_renderer *renderer;
	int rc;

	GB_TRY(gb_renderer_new(&renderer, &options));
	rc = gb_renderer_submit(renderer, input, GB_IMAGE_BIT(format), "", err);
	if (rc == GB_OK)
		rc = gb_renderer_finish(renderer, err);
	gb_renderer_free(renderer);
	return rc;
}
