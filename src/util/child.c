#include "util/child.h"

#include "util/array.h"
#include "util/portable.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef GB_HAVE_PRCTL
#include <sys/prctl.h>
#endif

enum {
	SEND_TIMEOUT_SECONDS = 10,
	RECEIVE_SIZE = 1 << 16
};

bool gb_send_all(int socket, const void *bytes, size_t size)
{
	for (size_t sent = 0; sent < size;) {
		const ssize_t count = send(socket, (const char *)bytes + sent, size - sent, MSG_NOSIGNAL);

		if (count < 0 && errno != EINTR)
			return false;
		sent += count > 0 ? (size_t)count : 0;
	}
	return true;
}

bool gb_receive_all(int socket, void *bytes, size_t size)
{
	for (size_t received = 0; received < size;) {
		const ssize_t count = recv(socket, (char *)bytes + received, size - received, 0);

		if (count == 0 || (count < 0 && errno != EINTR))
			return false;
		received += count > 0 ? (size_t)count : 0;
	}
	return true;
}

/* A socket that the child held open would hide from its other end that the parent closed it. */
static void close_other_sockets(int kept)
{
	struct stat status;

	for (int other = STDERR_FILENO + 1; other < FD_SETSIZE; other++) {
		if (other != kept && fstat(other, &status) == 0 && S_ISSOCK(status.st_mode))
			close(other);
	}
}

static void reset_signals(void)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
	sigset_t none;

	for (size_t i = 0; i < GB_COUNT_OF(signals); i++) {
		if (signal(signals[i], SIG_DFL) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

int gb_child_start(gb_child *out, void (*run)(int socket, void *context), void *context,
                   gb_error *err)
{
	const struct timeval timeout = {.tv_sec = SEND_TIMEOUT_SECONDS};
	const pid_t parent = getpid();
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
		return GB_FAIL_ERRNO(err, "cannot start a process");
	pid = fork();
	if (pid == 0) {
		const int socket = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

#ifdef GB_HAVE_PRCTL
		prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
		close(ends[0]);
		close_other_sockets(socket);
		reset_signals();
		if (getppid() == parent)
			run(socket, context);
		_exit(EXIT_SUCCESS);
	}
	if (pid < 0)
		gb_error_format_errno(err, "cannot start a process");
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return GB_EIO;
	}
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
	*out = (gb_child){.pid = pid, .socket = ends[0]};
	return GB_OK;
}

bool gb_child_receive(gb_buf *out, const gb_child *child)
{
	char bytes[RECEIVE_SIZE];
	const ssize_t count = recv(child->socket, bytes, sizeof bytes, MSG_DONTWAIT);

	if (count > 0)
		gb_buf_add(out, bytes, (size_t)count);
	return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

int gb_child_finish(gb_child *child)
{
	int status = 0;

	if (child->pid == 0)
		return status;
	close(child->socket);
	while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	*child = (gb_child){0};
	return status;
}

int gb_child_kill(gb_child *child)
{
	if (child->pid != 0)
		kill(child->pid, SIGKILL);
	return gb_child_finish(child);
}
