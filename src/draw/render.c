#include "draw/render.h"

#include "draw/dot.h"
#include "draw/worker.h"
#include "util/parallel.h"
#include "util/text.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <time.h>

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
	gb_worker workers[GB_MAX_JOBS];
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
		gb_worker_stop(&renderer->workers[i]);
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

static int keep_images(job *done, const gb_worker_image images[GB_IMAGE_FORMAT_COUNT])
{
	done->finished = true;
	for (size_t format = 0; format < GB_IMAGE_FORMAT_COUNT; format++) {
		const gb_worker_image *image = &images[format];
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
	gb_worker *worker = &renderer->workers[slot];

	do {
		waiting->on_used_worker = worker->pid != 0;
		if (worker->pid == 0)
			GB_TRY(gb_worker_start(worker, renderer->workers, renderer->options.jobs, err));
		if (gb_worker_send(worker, &waiting->dot, waiting->formats)) {
			renderer->running[slot] = waiting;
			return GB_OK;
		}
		gb_worker_stop(worker);
	} while (waiting->on_used_worker);
	return lose(waiting, "Graphviz did not take the graph");
}

static int attend(gb_renderer *renderer, unsigned slot, bool readable, gb_error *err)
{
	const uint32_t limit = renderer->options.time_limit;
	gb_worker *worker = &renderer->workers[slot];
	job *running = renderer->running[slot];
	gb_worker_image images[GB_IMAGE_FORMAT_COUNT];
	gb_error cause;
	int state = 0;

	if (readable) {
		state = gb_worker_receive(images, worker, &cause);
	} else if (running->milliseconds > (uint64_t)limit * 1000) {
		gb_worker_stop(worker);
		state = GB_FAIL(&cause, GB_ELIMIT, "Graphviz ran past the time limit of %u second%s", limit,
		                gb_plural(limit));
	}
	if (state == 0 || state == GB_ENOMEM)
		return state;
	renderer->running[slot] = NULL;
	/* An earlier picture may have done the damage. Which came earlier must not decide the result.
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

/* Time is counted tick by tick, so that a pause by Ctrl-Z costs a picture no more than one. */
static int wait_a_tick(gb_renderer *renderer, gb_error *err)
{
	const unsigned count = renderer->options.jobs;
	const uint64_t start = now_in_milliseconds();
	struct pollfd sockets[GB_MAX_JOBS];
	uint64_t waited;

	for (unsigned i = 0; i < count; i++)
		sockets[i] =
		    (struct pollfd){.fd = renderer->running[i] != NULL ? renderer->workers[i].socket : -1,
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

int gb_renderer_submit(gb_renderer *renderer, const gb_layout_input *picture, unsigned formats,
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
	GB_TRY(gb_layout_write_dot(&added->dot, picture, &added->inserts));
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

int gb_layout_render(gb_buf *out, const gb_layout_input *picture, gb_image_format format,
                     uint32_t time_limit, gb_error *err)
{
	const gb_renderer_options options = {
	    .jobs = 1, .time_limit = time_limit, .deliver = append_image, .context = out};
	gb_renderer *renderer;
	int rc;

	GB_TRY(gb_renderer_new(&renderer, &options));
	rc = gb_renderer_submit(renderer, picture, GB_IMAGE_BIT(format), "", err);
	if (rc == GB_OK)
		rc = gb_renderer_finish(renderer, err);
	gb_renderer_free(renderer);
	return rc;
}
