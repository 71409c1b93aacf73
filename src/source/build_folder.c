#include "source/build_folder.h"

#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MOST_LINKS = 40
};

const char *gb_build_folder_repository_path(const gb_build_folder *build, const char *real)
{
	const char *path = NULL;

	for (uint32_t i = 0; i < gb_table_count(&build->checkouts); i++) {
		const char *checkout = gb_table_key(&build->checkouts, i);

		if (gb_path_is_within(real, checkout) && (path == NULL || real + strlen(checkout) > path))
			path = real + strlen(checkout);
	}
	return path != NULL ? path + (*path == '/') : NULL;
}

static bool is_tracked(const gb_build_folder *build, const char *real)
{
	const char *path = gb_build_folder_repository_path(build, real);

	return path != NULL && gb_table_find_string(&build->tracked, path) != GB_NONE;
}

/* Unlike realpath(), this follows a link to a file that only another revision has. */
static void follow(gb_buf *out, const gb_build_folder *build, const char *path, unsigned *links)
{
	if (path[0] == '/')
		gb_buf_truncate(out, 0);
	while (*(path += strspn(path, "/")) != '\0' && !out->failed) {
		const size_t size = strcspn(path, "/");
		const size_t folder_size = out->size;
		char target[PATH_MAX];
		ssize_t target_size = -1;

		if (size == 2 && gb_starts_with(path, "..")) {
			gb_buf_truncate(out, gb_path_directory_size(gb_buf_text(out)));
		} else if (size > 1 || path[0] != '.') {
			gb_buf_putc(out, '/');
			gb_buf_add(out, path, size);
			if (*links < MOST_LINKS && !is_tracked(build, gb_buf_text(out)))
				target_size = readlink(gb_buf_text(out), target, sizeof target - 1);
		}
		if (target_size > 0) {
			target[target_size] = '\0';
			++*links;
			gb_buf_truncate(out, folder_size);
			follow(out, build, target, links);
		}
		path += size;
	}
}

int gb_build_folder_follow(gb_buf *out, const gb_build_folder *build, const char *base,
                           const char *path)
{
	unsigned links = 0;

	gb_buf_truncate(out, 0);
	gb_buf_puts(out, base);
	follow(out, build, path, &links);
	return gb_buf_status(out);
}

bool gb_build_folder_covers(const gb_build_folder *build, const char *real)
{
	for (size_t size = strlen(real); size > 0; size--)
		if ((real[size] == '/' || real[size] == '\0') &&
		    gb_table_find(&build->folders, real, size) != GB_NONE)
			return true;
	return gb_build_folder_repository_path(build, real) != NULL;
}

/* Also where a sysroot or a compiler was unpacked inside the build. */
static bool is_toolchains(const char *real)
{
	static const char *const marks[] = {"/usr/include/", "/usr/local/include/", "/lib/gcc/",
	                                    "/lib/clang/",   "/include/c++/",       ".sdk/"};

	for (size_t i = 0; i < GB_COUNT_OF(marks); i++)
		if (strstr(real, marks[i]) != NULL)
			return true;
	return false;
}

static bool is_regular_file(const char *path, off_t most)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       (most < 0 || status.st_size <= most);
}

bool gb_build_folder_holds(const gb_build_folder *build, const char *real)
{
	char resolved[PATH_MAX];

	/* The last test keeps a link in the repository from leading anywhere on disk. */
	return !is_tracked(build, real) && !is_toolchains(real) &&
	       gb_build_folder_covers(build, real) && is_regular_file(real, -1) &&
	       realpath(real, resolved) != NULL && strcmp(resolved, real) == 0;
}

int gb_build_folder_add(gb_build_folder *build, const char *real)
{
	size_t top = strlen(real);
	uint32_t id;

	if (gb_build_folder_covers(build, real))
		return GB_OK;
	for (size_t size = top; size > 0 && size < PATH_MAX; size--) {
		char cache[PATH_MAX + sizeof "/CMakeCache.txt"];

		if (real[size] != '/' && real[size] != '\0')
			continue;
		snprintf(cache, sizeof cache, "%.*s/CMakeCache.txt", (int)size, real);
		if (is_regular_file(cache, -1)) {
			top = size;
			break;
		}
	}
	return gb_table_add(&id, &build->folders, real, top);
}

void gb_build_folder_release(gb_build_folder *build)
{
	gb_table_release(&build->tracked);
	gb_table_release(&build->checkouts);
	gb_table_release(&build->folders);
}

int gb_build_file_read(gb_buf *out, const char *path)
{
	gb_error ignored;
	const int rc = is_regular_file(path, GB_MAX_BUILD_FILE_SIZE) ? gb_file_read(out, path, &ignored)
	                                                             : GB_ENOTFOUND;

	return rc == GB_ENOMEM ? rc : rc == GB_OK;
}

bool gb_is_folder_on_disk(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
