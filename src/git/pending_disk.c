#include "git/internal.h"
#include "git/pending_files.h"
#include "util/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct disk_scan {
	gb_pending_files *list;
	bool (*wanted)(void *context, const char *path);
	void *context;
	size_t root_size;
	gb_buf absolute; /* of the file in hand */
	gb_buf content;
	gb_table folders; /* still to be read, in order of discovery */
} disk_scan;

/* Returns the repository path, or NULL when out of memory. */
static const char *point_at(disk_scan *scan, const char *folder, const char *name)
{
	gb_buf_truncate(&scan->absolute, scan->root_size);
	gb_buf_printf(&scan->absolute, "%s%s", folder, name);
	return scan->absolute.failed ? NULL : scan->absolute.data + scan->root_size;
}

static int read_content(disk_scan *scan, bool is_link, gb_error *err)
{
	char target[PATH_MAX];
	ssize_t size;

	if (!is_link)
		return gb_file_read(&scan->content, scan->absolute.data, err);
	size = readlink(scan->absolute.data, target, sizeof target);
	if (size < 0)
		return GB_FAIL_ERRNO(err, "cannot read the link '%s'", scan->absolute.data);
	gb_buf_truncate(&scan->content, 0);
	gb_buf_add(&scan->content, target, (size_t)size);
	return gb_buf_status(&scan->content);
}

static int refresh(disk_scan *scan, gb_pending_file *file, gb_error *err)
{
	struct stat status = {0};

	GB_TRY(GB_ALLOCATED(point_at(scan, "", file->path)));
	if (lstat(scan->absolute.data, &status) != 0 && errno != ENOENT && errno != ENOTDIR)
		return GB_FAIL_ERRNO(err, "cannot read '%s'", file->path);
	if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) {
		file->mode = file->outside_checkout ? file->mode : 0;
		return GB_OK;
	}
	if (file->modified_ns != 0 && file->size == status.st_size &&
	    file->modified_ns == (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec)
		return GB_OK;
	GB_TRY(read_content(scan, S_ISLNK(status.st_mode), err));
	file->mode = S_ISLNK(status.st_mode) ? GIT_FILEMODE_LINK : GIT_FILEMODE_BLOB;
	return gb_object_remember(&file->id, scan->list->repo, GB_OBJECT_BLOB, scan->content.data,
	                          scan->content.size, err);
}

static bool is_other_repository(disk_scan *scan)
{
	const size_t size = scan->absolute.size;
	bool found;

	gb_buf_puts(&scan->absolute, ".git");
	found = access(scan->absolute.data, F_OK) == 0;
	gb_buf_truncate(&scan->absolute, size);
	return found;
}

/* Notes an untracked file or a folder, unless git ignores it. */
static int discover(disk_scan *scan, const char *folder, const struct dirent *entry, gb_error *err)
{
	const char *path = point_at(scan, folder, entry->d_name);
	bool is_folder = entry->d_type == DT_DIR;
	gb_pending_file *file;
	struct stat status;
	uint32_t number;
	int ignored;

	GB_TRY(GB_ALLOCATED(path));
	if (entry->d_type == DT_UNKNOWN)
		is_folder = lstat(scan->absolute.data, &status) == 0 && S_ISDIR(status.st_mode);
	if (!is_folder && (gb_table_find_string(&scan->list->paths, path) != GB_NONE ||
	                   !scan->wanted(scan->context, path)))
		return GB_OK;
	if (is_folder) {
		gb_buf_putc(&scan->absolute, '/');
		if (is_other_repository(scan))
			return GB_OK;
		path = scan->absolute.data + scan->root_size;
	}
	if (git_ignore_path_is_ignored(&ignored, scan->list->repo->git, path) < 0)
		return GB_FAIL_GIT(err, "cannot tell whether git ignores '%s'", path);
	if (ignored)
		return GB_OK;
	return is_folder ? gb_table_add_string(&number, &scan->folders, path)
	                 : gb_pending_files_get(&file, scan->list, path);
}

static int read_folder(disk_scan *scan, const char *folder, gb_error *err)
{
	const struct dirent *entry;
	DIR *listing;
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(point_at(scan, folder, "")));
	listing = opendir(scan->absolute.data);
	if (listing == NULL) {
		gb_warn(&scan->list->repo->runtime, "cannot look for untracked files in '%s': %s", folder,
		        strerror(errno));
		return GB_OK;
	}
	while (rc >= 0 && (entry = readdir(listing)) != NULL)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
		    strcmp(entry->d_name, ".git") != 0)
			rc = discover(scan, folder, entry, err);
	closedir(listing);
	return rc;
}

int gb_pending_files_from_disk(gb_pending_files *list,
                               bool (*wanted)(void *context, const char *path), void *context,
                               gb_error *err)
{
	disk_scan scan = {.list = list, .wanted = wanted, .context = context};
	uint32_t number;
	int rc;

	gb_buf_puts(&scan.absolute, gb_repo_workdir(list->repo));
	scan.root_size = scan.absolute.size;
	GB_STEP(gb_table_add_string(&number, &scan.folders, ""));
	for (uint32_t i = 0; i < gb_table_count(&scan.folders); i++)
		GB_STEP(read_folder(&scan, gb_table_key(&scan.folders, i), err));
	for (size_t i = 0; i < list->files.count; i++) {
		gb_pending_file *file = &list->files.items[i];

		if (file->mode != GIT_FILEMODE_COMMIT && wanted(context, file->path))
			GB_STEP(refresh(&scan, file, err));
	}
done:
	gb_buf_release(&scan.absolute);
	gb_buf_release(&scan.content);
	gb_table_release(&scan.folders);
	return GB_MIN(rc, GB_OK);
}
