#include "util/file.h"

#include "util/array.h"
#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MOST_LINKS = 40,
	MOST_TEMPORARY_NAMES = 1000
};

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

		/* Whoever shares the descriptor may have made it non-blocking. */
		if (count < 0 && errno == EAGAIN)
			poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
		else if (count < 0 && errno != EINTR)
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

/* A name may be left by a killed run, or be in use in a container with the same process ids. */
static int open_temporary(char *name, size_t size, int directory, mode_t mode)
{
	for (unsigned attempt = 0;; attempt++) {
		int descriptor;

		snprintf(name, size, ".graphblame-%ld-%u.tmp", (long)getpid(), attempt);
		descriptor = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		if (descriptor >= 0 || errno != EEXIST || attempt == MOST_TEMPORARY_NAMES)
			return descriptor;
	}
}

/* As far as the user's rights and the file system allow. */
static void copy_access(int descriptor, const struct stat *old)
{
	const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
	                        fchown(descriptor, (uid_t)-1, old->st_gid) == 0;

	fchmod(descriptor, old->st_mode & (same_group ? 07777 : 0777));
}

/* Signals wait until the temporary file has been renamed or removed. Sets errno on failure. */
static bool replace_at(int directory, const char *name, const void *bytes, size_t size)
{
	struct stat old;
	const bool replaces =
	    fstatat(directory, name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode);
	char temporary[64];
	sigset_t all;
	sigset_t before;
	bool replaced = false;
	int descriptor;
	int cause;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	descriptor = open_temporary(temporary, sizeof temporary, directory, replaces ? 0600 : 0666);
	if (descriptor >= 0 && replaces)
		copy_access(descriptor, &old);
	if (descriptor >= 0)
		replaced = write_and_close(descriptor, bytes, size) &&
		           renameat(directory, temporary, directory, name) == 0;
	cause = errno;
	if (descriptor >= 0 && !replaced)
		unlinkat(directory, temporary, 0);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = cause;
	return replaced;
}

static bool write_in_place(const char *path, int flags, const void *bytes, size_t size)
{
	const int descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC | flags);

	return descriptor >= 0 && write_and_close(descriptor, bytes, size);
}

/* Where a path leads. */
typedef struct destination {
	gb_buf path;
	char *folder;       /* resolved */
	uint64_t number;    /* of the descriptor */
	bool is_descriptor; /* as in /dev/fd/1 */
} destination;

/* Follows links, also to a file that is not there yet, but not past a descriptor. */
static bool follow_links(destination *to)
{
	for (unsigned links = 0; !to->path.failed; links++) {
		const char *name = gb_path_basename(to->path.data);
		const int folder_size = (int)(name - to->path.data);
		char text[PATH_MAX];
		ssize_t size;

		snprintf(text, sizeof text, "%.*s.", folder_size, to->path.data);
		free(to->folder);
		to->folder = realpath(text, NULL);
		if (to->folder == NULL)
			return false;
		to->is_descriptor =
		    (strcmp(to->folder, "/dev/fd") == 0 ||
		     (gb_starts_with(to->folder, "/proc/") && gb_ends_with(to->folder, "/fd"))) &&
		    gb_parse_count(&to->number, name) && to->number <= INT_MAX;
		if (to->is_descriptor)
			return true;
		size = readlink(to->path.data, text, sizeof text);
		if (size <= 0)
			return errno == EINVAL || errno == ENOENT;
		errno = ELOOP;
		if (links == MOST_LINKS)
			return false;
		gb_buf_truncate(&to->path, *text == '/' ? 0 : (size_t)folder_size);
		gb_buf_add(&to->path, text, (size_t)size);
	}
	errno = ENOMEM;
	return false;
}

/* Opening our own descriptor again would lose its position, and fails for a socket. */
static bool write_to_descriptor(const destination *to, const void *bytes, size_t size)
{
	struct stat named;
	struct stat own;

	if (stat(to->path.data, &named) == 0 && fstat((int)to->number, &own) == 0 &&
	    (strcmp(to->folder, "/dev/fd") == 0 ||
	     (named.st_dev == own.st_dev && named.st_ino == own.st_ino)))
		return gb_write_all((int)to->number, bytes, size);
	return write_in_place(to->path.data, O_APPEND, bytes, size);
}

static bool write_to_path(const destination *to, const void *bytes, size_t size)
{
	const char *path = to->path.data;
	struct stat status;
	const bool exists = stat(path, &status) == 0;
	bool replaced;
	int directory;
	int cause;

	if (exists && !S_ISREG(status.st_mode))
		return write_in_place(path, 0, bytes, size);
	if (exists && access(path, W_OK) != 0)
		return false;
	directory = open(to->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	replaced = directory >= 0 && replace_at(directory, gb_path_basename(path), bytes, size);
	cause = errno;
	if (directory >= 0)
		close(directory);
	/* A file that is mounted into a container, or lies in another's folder, cannot be replaced. */
	if (!replaced && exists &&
	    (cause == EBUSY || cause == EACCES || cause == EPERM || cause == EROFS))
		return write_in_place(path, O_TRUNC, bytes, size);
	errno = cause;
	return replaced;
}

int gb_file_write(const char *path, const void *bytes, size_t size, gb_error *err)
{
	destination to = {0};
	int rc = GB_OK;

	gb_buf_puts(&to.path, path);
	errno = ENOENT;
	if (*path == '\0' || !follow_links(&to) ||
	    !(to.is_descriptor ? write_to_descriptor : write_to_path)(&to, bytes, size))
		rc = GB_FAIL_ERRNO(err, "cannot write '%s'", path);
	gb_buf_release(&to.path);
	free(to.folder);
	return rc;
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
	/* The lock ends with the process. A file system that has no locks is used without. */
	if (flock(out->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
		close(out->descriptor);
		return GB_FAIL(err, GB_EIO,
		               "another run is writing to '%s'; wait for it, or give another -o DIR", path);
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
