/* The worker processes: what is lost when one fails, and that none is left behind. */
#include "support/harness.h"

#include "draw/render.h"
#include "util/file.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	ENDLESS = 3000 /* nodes; Graphviz needs many minutes for so many at random */
};

static int submit_random(gb_renderer *renderer, uint64_t seed, uint32_t size, gb_error *err)
{
	gb_layout_input picture = {0};
	gb_table joined = {0};
	uint32_t index;
	int rc;

	for (uint32_t i = 0; i < size; i++) {
		const char *label = gb_arena_printf(&picture.strings, "f%u.h", test_random(&seed, 100000));

		GB_STEP(gb_layout_add_node(&index, &picture, (gb_layout_node){.label = label}));
	}
	for (uint32_t i = 0; i < size * (size < ENDLESS ? 2 : 5); i++) {
		const uint32_t tail = test_random(&seed, size);
		const uint32_t ends[] = {tail, test_random(&seed, size)};

		GB_STEP(gb_table_add(&index, &joined, ends, sizeof ends));
		if (index == picture.edges.count)
			GB_STEP(GB_PUSH(&picture.edges, (gb_layout_edge){.tail = ends[0], .head = ends[1]}));
	}
	rc = gb_renderer_submit(renderer, &picture, GB_IMAGE_BIT(GB_IMAGE_SVG), "picture", err);
done:
	gb_table_release(&joined);
	gb_layout_release(&picture);
	return rc;
}

static int log_outcome(void *log, const gb_rendering *rendering, gb_error *err)
{
	(void)err;
	gb_buf_printf(log, "%zu %s\n", rendering->index,
	              rendering->failure != NULL ? rendering->failure : "drawn");
	return GB_OK;
}

static int log_image(void *log, const gb_rendering *rendering, gb_error *err)
{
	(void)err;
	assert_null(rendering->failure);
	gb_buf_puts(log, rendering->images[GB_IMAGE_SVG].data);
	return GB_OK;
}

/* The first child of a process, or 0. */
static pid_t child_of(pid_t parent)
{
	gb_buf children = {0};
	char path[64];
	gb_error err;
	pid_t child;

	snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
	assert_ok(gb_file_read(&children, path, &err), &err);
	child = (pid_t)strtol(gb_buf_text(&children), NULL, 10);
	gb_buf_release(&children);
	return child;
}

static void finish(gb_renderer *renderer)
{
	gb_error err;

	assert_ok(gb_renderer_finish(renderer, &err), &err);
	gb_renderer_free(renderer);
	assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
	assert_int_equal(errno, ECHILD);
}

static void the_bytes_are_the_same_for_any_number_of_jobs(void **state)
{
	gb_buf logs[2] = {{0}};
	gb_error err;

	(void)state;
	for (unsigned run = 0; run < 2; run++) {
		const gb_renderer_options options = {
		    .jobs = 1 + 4 * run, .deliver = log_image, .context = &logs[run]};
		gb_renderer *renderer;

		assert_ok(gb_renderer_new(&renderer, &options), &err);
		for (uint32_t i = 0; i < 40; i++)
			assert_ok(submit_random(renderer, i, 1 + i * 7 % 25, &err), &err);
		finish(renderer);
	}
	assert_string_equal(logs[0].data, logs[1].data);
	gb_buf_release(&logs[0]);
	gb_buf_release(&logs[1]);
}

static void assert_loses_one(int signal_number, uint32_t time_limit, const char *expected)
{
	gb_buf log = {0};
	const gb_renderer_options options = {
	    .jobs = 1, .time_limit = time_limit, .deliver = log_outcome, .context = &log};
	gb_renderer *renderer;
	gb_error err;

	assert_ok(gb_renderer_new(&renderer, &options), &err);
	assert_ok(submit_random(renderer, 1, ENDLESS, &err), &err);
	assert_int_not_equal(child_of(getpid()), 0);
	assert_int_equal(kill(child_of(getpid()), signal_number), 0);
	assert_ok(submit_random(renderer, 2, 1, &err), &err);
	finish(renderer);
	assert_string_equal(log.data, expected);
	gb_buf_release(&log);
}

static void a_killed_worker_loses_one_picture(void **state)
{
	(void)state;
	assert_loses_one(SIGKILL, 0, "0 Graphviz was killed\n1 drawn\n");
}

static void a_crash_of_a_new_worker_loses_one_picture(void **state)
{
	(void)state;
	assert_loses_one(SIGUSR1, 0, "0 Graphviz crashed (User defined signal 1)\n1 drawn\n");
}

static void a_hanging_worker_loses_one_picture(void **state)
{
	(void)state;
	assert_loses_one(SIGSTOP, 3, "0 Graphviz ran past the time limit of 3 seconds\n1 drawn\n");
}

/* Draws one picture, and gives the worker that did it. */
static pid_t use_a_worker(gb_renderer **renderer, gb_buf *log)
{
	const gb_renderer_options options = {.jobs = 1, .deliver = log_outcome, .context = log};
	gb_error err;

	assert_ok(gb_renderer_new(renderer, &options), &err);
	assert_ok(submit_random(*renderer, 1, 5, &err), &err);
	assert_ok(gb_renderer_finish(*renderer, &err), &err);
	assert_int_not_equal(child_of(getpid()), 0);
	return child_of(getpid());
}

static void a_worker_that_dies_while_idle_loses_nothing(void **state)
{
	gb_buf log = {0};
	gb_renderer *renderer;
	const pid_t worker = use_a_worker(&renderer, &log);
	siginfo_t ended;
	gb_error err;

	(void)state;
	assert_int_equal(kill(worker, SIGKILL), 0);
	assert_int_equal(waitid(P_PID, (id_t)worker, &ended, WEXITED | WNOWAIT), 0);
	assert_ok(submit_random(renderer, 2, 5, &err), &err);
	finish(renderer);
	assert_string_equal(log.data, "0 drawn\n1 drawn\n");
	gb_buf_release(&log);
}

static void a_crash_of_a_used_worker_is_tried_again(void **state)
{
	gb_buf log = {0};
	gb_renderer *renderer;
	const pid_t worker = use_a_worker(&renderer, &log);
	gb_error err;

	(void)state;
	assert_int_equal(kill(worker, SIGSTOP), 0);
	assert_ok(submit_random(renderer, 2, 5, &err), &err);
	assert_int_equal(kill(worker, SIGUSR1), 0);
	assert_int_equal(kill(worker, SIGCONT), 0);
	finish(renderer);
	assert_string_equal(log.data, "0 drawn\n1 drawn\n");
	gb_buf_release(&log);
}

static void an_error_of_graphviz_is_passed_on(void **state)
{
	gb_layout_input picture = {0};
	gb_buf svg = {0};
	uint32_t index;
	gb_error err;

	(void)state;
	assert_ok(gb_layout_add_node(&index, &picture, (gb_layout_node){.id = "]"}), &err);
	assert_int_equal(gb_layout_render(&svg, &picture, GB_IMAGE_SVG, 0, &err), GB_EDRAW);
	assert_non_null(strstr(err.message, "syntax error"));
	assert_int_equal(svg.size, 0);
	gb_layout_release(&picture);
}

static void a_busy_worker_ends_with_its_parent(void **state)
{
	int status;
	pid_t parent;

	(void)state;
	assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
	parent = fork();
	if (parent == 0) {
		gb_renderer *renderer;
		gb_error err;

		if (gb_renderer_new(&renderer, &(const gb_renderer_options){.jobs = 1}) == GB_OK &&
		    submit_random(renderer, 1, ENDLESS, &err) == GB_OK)
			raise(SIGKILL);
		_exit(EXIT_FAILURE);
	}
	assert_int_equal(waitpid(parent, &status, 0), parent);
	assert_true(WIFSIGNALED(status));
	/* The orphan is now this process's child. If it lived on, the test would time out here. */
	assert_true(wait(&status) > 0);
	assert_int_equal(child_of(getpid()), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(the_bytes_are_the_same_for_any_number_of_jobs),
	    cmocka_unit_test(a_killed_worker_loses_one_picture),
	    cmocka_unit_test(a_crash_of_a_new_worker_loses_one_picture),
	    cmocka_unit_test(a_crash_of_a_used_worker_is_tried_again),
	    cmocka_unit_test(a_hanging_worker_loses_one_picture),
	    cmocka_unit_test(a_worker_that_dies_while_idle_loses_nothing),
	    cmocka_unit_test(an_error_of_graphviz_is_passed_on),
	    cmocka_unit_test(a_busy_worker_ends_with_its_parent)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
