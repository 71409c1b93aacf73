#include "util/file.h"

#include "util/array.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_to_end(gb_buf *out, int descriptor, const char *path, gb_error *err)
{
	struct stat status;
	const size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;

	gb_buf_truncate(out, 0);
	while (GB_MAX(expected, out->size) <= GB_MAX_FILE_SIZE) {
		ssize_t count;

		if (!gb_buf_reserve(out, out->size < expected ? expected - out->size + 1 : 1))
			return GB_ENOMEM;
		count = read(descriptor, out->data + out->size, out->capacity - out->size - 1);
		if (count == 0)
			return GB_OK;
		if (count < 0 && errno != EINTR)
			return GB_FAIL_ERRNO(err, "cannot read '%s'", path);
		out->size += count > 0 ? (size_t)count : 0;
		out->data[out->size] = '\0';
	}
	return GB_FAIL(err, GB_ELIMIT, "'%s' is larger than the limit of %zu MiB", path,
	               GB_MAX_FILE_SIZE >> 20);
}

int gb_file_read(gb_buf *out, const char *path, gb_error *err)
{
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	int rc;

	if (descriptor < 0) {
		rc = errno == ENOENT || errno == ENOTDIR ? GB_ENOTFOUND : GB_EIO;
		gb_error_format_errno(err, "cannot read '%s'", path);
		return rc;
	}
	rc = read_to_end(out, descriptor, path, err);
	close(descriptor);
	return rc;
}

bool gb_write_all(int descriptor, const void *bytes, size_t size)
{
	for (size_t written = 0; written < size;) {
		const ssize_t count = write(descriptor, (const char *)bytes + written, size - written);

		if (count < 0 && errno != EINTR)
			return false;
		written += count > 0 ? (size_t)count : 0;
	}
	return true;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size)
{
	const bool written = gb_write_all(descriptor, bytes, size);
	const int cause = errno;

	if (close(descriptor) != 0)
		return false;
	errno = cause;
	return written;
}

/* Signals wait until the temporary file has been renamed or removed. Sets errno on failure. */
static bool replace_at(int directory, const char *name, const void *bytes, size_t size)
{
	char temporary[48];
	sigset_t all;
	sigset_t before;
	bool replaced = false;
	int descriptor;
	int cause;

	snprintf(temporary, sizeof temporary, ".graphblame-%ld.tmp", (long)getpid());
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	descriptor = openat(directory, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (descriptor >= 0)
		replaced = write_and_close(descriptor, bytes, size) &&
		           renameat(directory, temporary, directory, name) == 0;
	cause = errno;
	if (!replaced)
		unlinkat(directory, temporary, 0);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = cause;
	return replaced;
}

static int replace_path(const char *path, const void *bytes, size_t size, gb_error *err)
{
	char *real = realpath(path, NULL);
	const char *target = real != NULL ? real : path;
	const char *name = gb_path_basename(target);
	gb_buf parent = {0};
	int directory = -1;
	int rc;

	gb_buf_printf(&parent, "%.*s.", (int)(name - target), target);
	GB_STEP(gb_buf_status(&parent));
	directory = open(gb_buf_text(&parent), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (directory < 0 || (real != NULL && access(real, W_OK) != 0) ||
	    !replace_at(directory, name, bytes, size))
		rc = GB_FAIL_ERRNO(err, "cannot write '%s'", path);
done:
	if (directory >= 0)
		close(directory);
	gb_buf_release(&parent);
	free(real);
	return rc;
}

int gb_file_write(const char *path, const void *bytes, size_t size, gb_error *err)
{
	struct stat status;
	int descriptor;

	if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
		return replace_path(path, bytes, size, err);
	descriptor = open(path, O_WRONLY | O_CLOEXEC);
	if (descriptor < 0 || !write_and_close(descriptor, bytes, size))
		return GB_FAIL_ERRNO(err, "cannot write '%s'", path);
	return GB_OK;
}

int gb_folder_open(gb_folder *out, const char *path, gb_error *err)
{
	char *partial = strdup(path);
	int cause = 0;

	*out = (gb_folder){0};
	GB_TRY(GB_ALLOCATED(partial));
	for (size_t end = 1; end <= strlen(path); end++) {
		if (path[end] != '/' && path[end] != '\0')
			continue;
		partial[end] = '\0';
		if (mkdir(partial, 0777) != 0 && errno != EEXIST && cause == 0)
			cause = errno;
		partial[end] = path[end];
	}
	free(partial);
	out->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (out->descriptor < 0) {
		errno = cause != 0 ? cause : errno;
		return GB_FAIL_ERRNO(err, "cannot make the folder '%s'", path);
	}
	out->path = path;
	return GB_OK;
}

static bool stays_inside(const char *name)
{
	for (;;) {
		const size_t size = strcspn(name, "/");

		if (size <= 2 && strspn(name, ".") == size)
			return false;
		if (name[size] == '\0')
			return true;
		name += size + 1;
	}
}

int gb_folder_write(const gb_folder *folder, const char *name, const void *bytes, size_t size,
                    gb_error *err)
{
	int directory = folder->descriptor;
	char *components;
	char *component;
	char *slash;
	int rc = GB_OK;

	if (!stays_inside(name))
		return GB_FAIL(err, GB_EINVALID, "the name '%s' would lead outside '%s'", name,
		               folder->path);
	GB_TRY(GB_ALLOCATED(components = strdup(name)));
	for (component = components; directory >= 0 && (slash = strchr(component, '/')) != NULL;
	     component = slash + 1) {
		const int parent = directory;

		*slash = '\0';
		directory = mkdirat(parent, component, 0777) == 0 || errno == EEXIST
		                ? openat(parent, component, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
		                : -1;
		if (parent != folder->descriptor)
			close(parent);
	}
	if (directory < 0 || !replace_at(directory, component, bytes, size))
		rc = GB_FAIL_ERRNO(err, "cannot write '%s/%s'", folder->path, name);
	if (directory >= 0 && directory != folder->descriptor)
		close(directory);
	free(components);
	return rc;
}

void gb_folder_close(gb_folder *folder)
{
	if (folder->path != NULL)
		close(folder->descriptor);
	*folder = (gb_folder){0};
}
