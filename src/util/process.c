#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

enum {
	STREAMS = 3, /* indexed by the child's descriptor */
	READ_SIZE = 65536
};

typedef struct child {
	pid_t id;
	int ours[STREAMS];
	int theirs[STREAMS];
} child;

/* macOS has no pipe2(), so no other thread may spawn until new pipes are marked close-on-exec. */
static pthread_mutex_t spawning = PTHREAD_MUTEX_INITIALIZER;

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static int find_program(gb_buf *out, const char *name, gb_error *err)
{
	const char *folders = getenv("PATH");

	if (strchr(name, '/') != NULL) {
		gb_buf_puts(out, name);
		return is_program(name) ? gb_buf_status(out)
		                        : GB_FAIL(err, GB_ENOTFOUND, "there is no program '%s'", name);
	}
	for (const char *at = folders != NULL ? folders : "/usr/bin:/bin"; *at != '\0';) {
		const size_t size = strcspn(at, ":");

		gb_buf_truncate(out, 0);
		gb_buf_printf(out, "%.*s/%s", (int)size, at, name);
		GB_TRY(gb_buf_status(out));
		if (*at == '/' && is_program(out->data))
			return GB_OK;
		at += size + (at[size] == ':');
	}
	return GB_FAIL(err, GB_ENOTFOUND, "there is no program '%s' on the PATH", name);
}

static size_t count_strings(const char *const *strings)
{
	size_t count = 0;

	while (strings != NULL && strings[count] != NULL)
		count++;
	return count;
}

static bool is_changed(const char *variable, const char *const *changes, size_t count)
{
	const size_t size = strcspn(variable, "=");

	for (size_t i = 0; i < count; i++)
		if (strcspn(changes[i], "=") == size && memcmp(changes[i], variable, size) == 0)
			return true;
	return false;
}

/* The strings are borrowed. NULL without memory. */
static const char **changed_environment(const char *const *changes)
{
	const size_t inherited = count_strings((const char *const *)environ);
	const size_t count = count_strings(changes);
	const char **variables = calloc(inherited + count + 1, sizeof *variables);
	size_t used = 0;

	if (variables == NULL)
		return NULL;
	for (size_t i = 0; i < inherited; i++)
		if (!is_changed(environ[i], changes, count))
			variables[used++] = environ[i];
	for (size_t i = 0; i < count; i++)
		if (strchr(changes[i], '=') && !is_changed(changes[i], changes + i + 1, count - i - 1))
			variables[used++] = changes[i];
	return variables;
}

static void close_end(int *descriptor)
{
	if (*descriptor >= 0)
		close(*descriptor);
	*descriptor = -1;
}

/* Returns 0 or an errno value. The ends are moved above 2, in case our own streams are closed. */
static int open_pipe(int *reading, int *writing)
{
	int ends[2];
	int cause;

	if (pipe(ends) != 0)
		return errno;
	*reading = fcntl(ends[0], F_DUPFD_CLOEXEC, STREAMS);
	*writing = fcntl(ends[1], F_DUPFD_CLOEXEC, STREAMS);
	cause = *reading < 0 || *writing < 0 ? errno : 0;
	close(ends[0]);
	close(ends[1]);
	return cause;
}

/* Returns 0 or an errno value. */
static int spawn(child *self, const char *program, const char *const *arguments,
                 const char *const *variables)
{
	posix_spawn_file_actions_t actions;
	int cause = posix_spawn_file_actions_init(&actions);

	if (cause != 0)
		return cause;
	pthread_mutex_lock(&spawning);
	for (int i = 0; cause == 0 && i < STREAMS; i++) {
		cause = i == STDIN_FILENO ? open_pipe(&self->theirs[i], &self->ours[i])
		                          : open_pipe(&self->ours[i], &self->theirs[i]);
		if (cause == 0)
			cause = posix_spawn_file_actions_adddup2(&actions, self->theirs[i], i);
	}
	if (cause == 0 && fcntl(self->ours[STDIN_FILENO], F_SETFL, O_NONBLOCK) != 0)
		cause = errno;
	if (cause == 0)
		cause = posix_spawn(&self->id, program, &actions, NULL, (char *const *)arguments,
		                    (char *const *)variables);
	pthread_mutex_unlock(&spawning);
	posix_spawn_file_actions_destroy(&actions);
	return cause;
}

static int collect(gb_buf *out, int *descriptor, gb_error *err)
{
	char bytes[READ_SIZE];
	const ssize_t size = read(*descriptor, bytes, sizeof bytes);

	if (size < 0)
		return errno == EINTR ? GB_OK : GB_FAIL_ERRNO(err, "cannot read a program's output");
	if (size == 0)
		close_end(descriptor);
	gb_buf_add(out, bytes, (size_t)size);
	return gb_buf_status(out);
}

/* We keep the reading end of the input open too, so that writing can never raise SIGPIPE. */
static int exchange(child *self, gb_process *process, gb_error *err)
{
	int *const ours = self->ours;
	size_t sent = 0;

	close_end(&self->theirs[STDOUT_FILENO]);
	close_end(&self->theirs[STDERR_FILENO]);
	while (ours[STDOUT_FILENO] >= 0 || ours[STDERR_FILENO] >= 0) {
		struct pollfd waits[STREAMS];

		if (sent == process->input_size)
			close_end(&ours[STDIN_FILENO]);
		for (int i = 0; i < STREAMS; i++)
			waits[i] = (struct pollfd){ours[i], i == STDIN_FILENO ? POLLOUT : POLLIN, 0};
		if (poll(waits, STREAMS, -1) < 0 && errno != EINTR)
			return GB_FAIL_ERRNO(err, "cannot wait for a program");
		if (waits[STDIN_FILENO].revents != 0) {
			const ssize_t size =
			    write(ours[STDIN_FILENO], process->input + sent, process->input_size - sent);

			if (size < 0 && errno != EINTR && errno != EAGAIN)
				return GB_FAIL_ERRNO(err, "cannot write to a program");
			sent += size > 0 ? (size_t)size : 0;
		}
		if (waits[STDOUT_FILENO].revents != 0)
			GB_TRY(collect(&process->output, &ours[STDOUT_FILENO], err));
		if (waits[STDERR_FILENO].revents != 0)
			GB_TRY(collect(&process->errors, &ours[STDERR_FILENO], err));
	}
	return GB_OK;
}

static int reap(int *out, pid_t id, gb_error *err)
{
	int status;

	while (waitpid(id, &status, 0) < 0)
		if (errno != EINTR)
			return GB_FAIL_ERRNO(err, "cannot learn how a program ended");
	*out = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	return GB_OK;
}

int gb_process_run(gb_process *process, gb_error *err)
{
	child self = {0, {-1, -1, -1}, {-1, -1, -1}};
	const char **variables = NULL;
	gb_buf program = {0};
	int cause;
	int rc;

	gb_process_release(process);
	GB_STEP(find_program(&program, process->arguments[0], err));
	GB_STEP(GB_ALLOCATED(variables = changed_environment(process->environment)));
	cause = spawn(&self, program.data, process->arguments, variables);
	if (cause != 0) {
		self.id = 0;
		errno = cause;
		GB_STEP(cause == ENOMEM ? GB_ENOMEM : GB_FAIL_ERRNO(err, "cannot run '%s'", program.data));
	}
	rc = exchange(&self, process, err);
done:
	for (int i = 0; i < STREAMS; i++) {
		close_end(&self.ours[i]);
		close_end(&self.theirs[i]);
	}
	if (self.id > 0 && rc < 0) {
		kill(self.id, SIGKILL);
		reap(&process->status, self.id, &(gb_error){0});
	} else if (self.id > 0) {
		rc = reap(&process->status, self.id, err);
	}
	free((void *)variables);
	gb_buf_release(&program);
	return rc;
}

void gb_process_release(gb_process *process)
{
	gb_buf_release(&process->output);
	gb_buf_release(&process->errors);
}
