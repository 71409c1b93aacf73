#include "draw/worker.h"

#include "draw/graphviz.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
	SEND_TIMEOUT_SECONDS = 10,
	RECEIVE_SIZE = 1 << 16
};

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

static bool send_all(int socket, const void *bytes, size_t size)
{
	for (size_t sent = 0; sent < size;) {
		const ssize_t count = send(socket, (const char *)bytes + sent, size - sent, MSG_NOSIGNAL);

		if (count < 0 && errno != EINTR)
			return false;
		sent += count > 0 ? (size_t)count : 0;
	}
	return true;
}

static bool receive_all(int socket, void *bytes, size_t size)
{
	for (size_t received = 0; received < size;) {
		const ssize_t count = recv(socket, (char *)bytes + received, size - received, 0);

		if (count == 0 || (count < 0 && errno != EINTR))
			return false;
		received += count > 0 ? (size_t)count : 0;
	}
	return true;
}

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
	sent =
	    send_all(socket, &header, sizeof header) && send_all(socket, failure, header.failure_size);
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; i++) {
		sent = sent && send_all(socket, images[i].data, header.image_sizes[i]);
		gb_buf_release(&images[i]);
	}
	return sent && rc == GB_OK && gb_graphviz_tidy();
}

static void serve(int socket)
{
	request header;
	bool healthy = true;

	while (healthy && receive_all(socket, &header, sizeof header)) {
		char *dot = gb_calloc(header.size + 1, 1);

		healthy = dot != NULL && receive_all(socket, dot, header.size) &&
		          answer(socket, dot, (unsigned)header.formats);
		free(dot);
	}
}

static void exit_at_once(void)
{
	_exit(EXIT_FAILURE);
}

/* Nothing that Graphviz prints, and none of the parent's handlers, may reach the user from here. */
static void detach_from(pid_t parent)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
	const int nowhere = open("/dev/null", O_RDWR);

#ifdef __linux__
	prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
	if (getppid() != parent || atexit(exit_at_once) != 0)
		exit_at_once();
	for (size_t i = 0; i < GB_COUNT_OF(signals); i++) {
		if (signal(signals[i], SIG_DFL) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	}
	for (int stream = 0; stream <= STDERR_FILENO && nowhere >= 0; stream++)
		dup2(nowhere, stream);
}

int gb_worker_start(gb_worker *worker, const gb_worker *others, size_t other_count, gb_error *err)
{
	const struct timeval timeout = {.tv_sec = SEND_TIMEOUT_SECONDS};
	const pid_t parent = getpid();
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
		return GB_FAIL_ERRNO(err, "cannot start a process for Graphviz");
	pid = fork();
	if (pid == 0) {
		const int socket = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);

		close(ends[0]);
		for (size_t i = 0; i < other_count; i++) {
			if (others[i].pid != 0)
				close(others[i].socket);
		}
		detach_from(parent);
		serve(socket);
		_exit(EXIT_SUCCESS);
	}
	if (pid < 0)
		gb_error_format_errno(err, "cannot start a process for Graphviz");
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return GB_EIO;
	}
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
	*worker = (gb_worker){.pid = pid, .socket = ends[0]};
	return GB_OK;
}

bool gb_worker_send(gb_worker *worker, const gb_buf *dot, unsigned formats)
{
	const request header = {.size = dot->size, .formats = formats};

	gb_buf_truncate(&worker->reply, 0);
	return send_all(worker->socket, &header, sizeof header) &&
	       send_all(worker->socket, dot->data, dot->size);
}

int gb_worker_stop(gb_worker *worker)
{
	int status = 0;

	if (worker->pid == 0)
		return status;
	kill(worker->pid, SIGKILL);
	while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	close(worker->socket);
	gb_buf_release(&worker->reply);
	*worker = (gb_worker){0};
	return status;
}

static int report_death(gb_worker *worker, gb_error *err)
{
	const int status = gb_worker_stop(worker);

	if (!WIFSIGNALED(status))
		return GB_FAIL(err, GB_EDRAW, "Graphviz gave up");
	if (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM)
		return GB_FAIL(err, GB_EIO, "Graphviz was killed");
	return GB_FAIL(err, GB_EDRAW, "Graphviz crashed (%s)", strsignal(WTERMSIG(status)));
}

static int unpack(gb_worker_image images[GB_IMAGE_FORMAT_COUNT], gb_worker *worker, gb_error *err)
{
	size_t end = sizeof(reply);
	reply header;

	if (worker->reply.size < end)
		return 0;
	memcpy(&header, worker->reply.data, sizeof header);
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; end += header.image_sizes[i++]) {
		if (header.image_sizes[i] > worker->reply.size - end)
			return 0;
		images[i] = (gb_worker_image){worker->reply.data + end, header.image_sizes[i]};
	}
	if (header.failure_size > worker->reply.size - end)
		return 0;
	if (header.failure_size == 0)
		return 1;
	gb_error_format(err, "%s", worker->reply.data + end);
	gb_worker_stop(worker);
	return GB_EDRAW;
}

int gb_worker_receive(gb_worker_image images[GB_IMAGE_FORMAT_COUNT], gb_worker *worker,
                      gb_error *err)
{
	char bytes[RECEIVE_SIZE];
	const ssize_t count = recv(worker->socket, bytes, sizeof bytes, MSG_DONTWAIT);

	if (count < 0 && (errno == EINTR || errno == EAGAIN))
		return 0;
	if (count <= 0)
		return report_death(worker, err);
	gb_buf_add(&worker->reply, bytes, (size_t)count);
	GB_TRY(gb_buf_status(&worker->reply));
	return unpack(images, worker, err);
}
