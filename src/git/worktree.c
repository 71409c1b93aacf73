#include "git/worktree.h"

#include "git/internal.h"
#include "git/revision.h"
#include "git/tree.h"
#include "util/buf.h"
#include "util/file.h"
#include "util/path.h"
#include "util/portable.h"
#include "util/table.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct pending_file {
	const char *path;
	uint32_t mode; /* as in a tree; 0 for a file that is gone */
	gb_oid id;
	bool outside_checkout;
	/* What the file on disk looked like when it had `id`; a time of 0 if that is not known. */
	int64_t modified_ns;
	uint32_t size;
} pending_file;

typedef struct pending_files {
	gb_repo *repo;
	gb_table paths; /* numbers `files` */
	GB_ARRAY(pending_file) files;
} pending_files;

/* Finds the file, or adds it as gone. The pointer lasts until the next call. */
static int find_or_add_file(pending_file **out, pending_files *list, const char *path)
{
	uint32_t number;

	GB_TRY(gb_table_add_string(&number, &list->paths, path));
	GB_TRY(GB_RESIZE(&list->files, gb_table_count(&list->paths)));
	*out = &list->files.items[number];
	(*out)->path = gb_table_key(&list->paths, number);
	return GB_OK;
}

static int add_index_entry(pending_files *list, const git_index_entry *entry, gb_pending which,
                           time_t index_time, gb_error *err)
{
	const bool conflicted = git_index_entry_is_conflict(entry);
	pending_file *file;

	if (which == GB_PENDING_STAGED && conflicted)
		return GB_FAIL(err, GB_EINVALID, "'%s' has a merge conflict; resolve and stage it first",
		               entry->path);
	if (which == GB_PENDING_STAGED && (entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) != 0)
		return GB_OK;
	GB_TRY(find_or_add_file(&file, list, entry->path));
	file->mode = entry->mode;
	file->id = gb_from_git_oid(&entry->id);
	file->outside_checkout = (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
	file->size = entry->file_size;
	/* A file saved in the second that the index was written may have changed unnoticed. */
	if (!conflicted && entry->mtime.seconds < index_time)
		file->modified_ns = (int64_t)entry->mtime.seconds * 1000000000 + entry->mtime.nanoseconds;
	return GB_OK;
}

typedef struct head_listing {
	pending_files *list;
	bool sparse;
	gb_buf folder;
} head_listing;

/* A sparse index goes with cone patterns, which leave out whole folders. */
static int add_head_entry(void *context, const char *path, const gb_entry *before,
                          const gb_entry *after, gb_error *err)
{
	static const uint32_t modes[] = {[GB_ENTRY_FILE] = GIT_FILEMODE_BLOB,
	                                 [GB_ENTRY_SYMLINK] = GIT_FILEMODE_LINK,
	                                 [GB_ENTRY_SUBMODULE] = GIT_FILEMODE_COMMIT};
	head_listing *listing = context;
	pending_file *file;

	(void)before;
	(void)err;
	GB_TRY(find_or_add_file(&file, listing->list, path));
	file->mode = modes[after->kind];
	file->id = after->id;
	gb_buf_truncate(&listing->folder, 0);
	gb_buf_printf(&listing->folder, "%s%.*s", gb_repo_workdir(listing->list->repo),
	              (int)gb_path_directory_size(path), path);
	file->outside_checkout = listing->sparse && access(gb_buf_text(&listing->folder), F_OK) != 0;
	return gb_buf_status(&listing->folder);
}

/* libgit2 reads neither a sparse nor a split index. The files are compared with the disk anyway, so
 * HEAD can stand in. */
static int list_head(pending_files *list, const gb_commit *head, bool sparse, gb_error *err)
{
	head_listing listing = {.list = list, .sparse = sparse};
	const gb_tree_visitor visitor = {.visit = add_head_entry, .context = &listing};
	const int rc = gb_tree_diff(gb_repo_reader(list->repo, 0), NULL,
	                            head != NULL ? &head->tree : NULL, &visitor, err);

	gb_buf_release(&listing.folder);
	return rc;
}

static int list_without_index(pending_files *list, gb_pending which, const gb_commit *head,
                              gb_error *err)
{
	const char *cause = git_error_last() != NULL ? git_error_last()->message : "";
	const bool sparse = strstr(cause, "sdir") != NULL;

	if (which == GB_PENDING_WORKTREE)
		return list_head(list, head, sparse, err);
	if (sparse)
		return GB_FAIL(
		    err, GB_EUNSUPPORTED,
		    "cannot read a sparse index; run: git sparse-checkout reapply --no-sparse-index");
	return GB_FAIL_GIT(
	    err, "cannot read the index (if it is split, run: git update-index --no-split-index)");
}

/* Lists what git tracks. `head` may be NULL. */
static int list_tracked_files(pending_files *list, gb_pending which, const gb_commit *head,
                              gb_error *err)
{
	/* `git commit -a` shows its hooks a temporary index. */
	const char *path = getenv("GIT_INDEX_FILE");
	struct stat status = {0};
	git_index *index;
	int rc = GB_OK;

	if (path == NULL)
		GB_TRY(GB_ALLOCATED(path = gb_arena_printf(&list->repo->arena, "%sindex",
		                                           git_repository_path(list->repo->git))));
	if (git_index_open(&index, path) < 0)
		return list_without_index(list, which, head, err);
	stat(path, &status);
	for (size_t i = 0; rc == GB_OK && i < git_index_entrycount(index); i++)
		rc = add_index_entry(list, git_index_get_byindex(index, i), which, status.st_mtime, err);
	git_index_free(index);
	return rc;
}

typedef struct disk_scan {
	pending_files *list;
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

static int refresh(disk_scan *scan, pending_file *file, gb_error *err)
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
	pending_file *file;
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
	                 : find_or_add_file(&file, scan->list, path);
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

/* Brings the wanted files up to what is on disk. */
static int update_from_disk(pending_files *list, bool (*wanted)(void *context, const char *path),
                            void *context, gb_error *err)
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
		pending_file *file = &list->files.items[i];

		if (file->mode != GIT_FILEMODE_COMMIT && wanted(context, file->path))
			GB_STEP(refresh(&scan, file, err));
	}
done:
	gb_buf_release(&scan.absolute);
	gb_buf_release(&scan.content);
	gb_table_release(&scan.folders);
	return GB_MIN(rc, GB_OK);
}

/* The trees that are open around the file in hand, outermost first, share one buffer. */
typedef struct open_folder {
	size_t path_size; /* with its slash */
	size_t bytes_start;
} open_folder;

typedef struct tree_builder {
	gb_repo *repo;
	GB_ARRAY(open_folder) open;
	const char *path; /* of the last file */
	gb_buf bytes;
} tree_builder;

static size_t open_path_size(const tree_builder *builder)
{
	return builder->open.count > 0 ? builder->open.items[builder->open.count - 1].path_size : 0;
}

static void add_entry(tree_builder *builder, uint32_t mode, size_t path_size, const gb_oid *id)
{
	const size_t start = open_path_size(builder);

	gb_buf_printf(&builder->bytes, "%" PRIo32 " %.*s%c", mode, (int)(path_size - start),
	              builder->path + start, '\0');
	gb_buf_add(&builder->bytes, id, sizeof *id);
}

static int finish_tree(gb_oid *out, tree_builder *builder, size_t start, gb_error *err)
{
	GB_TRY(gb_buf_status(&builder->bytes));
	GB_TRY(gb_object_remember(out, builder->repo, GB_OBJECT_TREE,
	                          gb_buf_text(&builder->bytes) + start, builder->bytes.size - start,
	                          err));
	gb_buf_truncate(&builder->bytes, start);
	return GB_OK;
}

/* Closes the folders that `path` is not in, and opens those that it is in. */
static int move_to(tree_builder *builder, const char *path, gb_error *err)
{
	while (builder->open.count > 0 && strncmp(builder->path, path, open_path_size(builder)) != 0) {
		const open_folder folder = builder->open.items[--builder->open.count];
		gb_oid id;

		GB_TRY(finish_tree(&id, builder, folder.bytes_start, err));
		add_entry(builder, GIT_FILEMODE_TREE, folder.path_size - 1, &id);
	}
	builder->path = path;
	for (const char *slash; (slash = strchr(path + open_path_size(builder), '/')) != NULL;)
		GB_TRY(GB_PUSH(&builder->open,
		               (open_folder){(size_t)(slash - path) + 1, builder->bytes.size}));
	return GB_OK;
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const pending_file *)a)->path, ((const pending_file *)b)->path);
}

static int build_tree(gb_oid *out, pending_files *list, gb_error *err)
{
	tree_builder builder = {.repo = list->repo, .path = ""};
	int rc;

	GB_SORT(&list->files, compare_files);
	for (size_t i = 0; i < list->files.count; i++) {
		const pending_file *file = &list->files.items[i];

		if (file->mode == 0)
			continue;
		GB_STEP(move_to(&builder, file->path, err));
		add_entry(&builder, file->mode, strlen(file->path), &file->id);
	}
	GB_STEP(move_to(&builder, "", err));
	rc = finish_tree(out, &builder, 0, err);
done:
	GB_RELEASE(&builder.open);
	gb_buf_release(&builder.bytes);
	return rc;
}

/* It borrows HEAD's time, so that output does not change from run to run. */
static int build_commit(gb_commit **out, gb_repo *repo, const gb_oid *tree, const gb_commit *head,
                        gb_error *err)
{
	const int64_t time = head != NULL ? head->time : 0;
	gb_buf text = {0};
	gb_oid id;
	int rc;

	gb_buf_printf(&text, "tree %s\n", gb_oid_hex(tree).text);
	if (head != NULL)
		gb_buf_printf(&text, "parent %s\n", gb_oid_hex(&head->id).text);
	gb_buf_printf(&text, "author Not committed yet <> %" PRId64 " +0000\n", time);
	gb_buf_printf(&text, "committer Not committed yet <> %" PRId64 " +0000\n\n", time);
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_object_remember(&id, repo, GB_OBJECT_COMMIT, text.data, text.size, err));
	rc = gb_commit_lookup(out, repo, &id, err);
done:
	gb_buf_release(&text);
	return rc;
}

int gb_pending_commit(gb_commit **out, gb_repo *repo, gb_pending which,
                      bool (*wanted)(void *context, const char *path), void *context, gb_error *err)
{
	pending_files list = {.repo = repo};
	gb_commit *head = NULL;
	gb_oid tree;
	int rc;

	if (gb_repo_workdir(repo) == NULL)
		return GB_FAIL(err, GB_EINVALID,
		               "a bare repository has no working tree or index; name a revision instead");
	rc = gb_revision_resolve(&head, repo, "HEAD", err);
	GB_STEP(rc == GB_ENOTFOUND ? GB_OK : rc);
	GB_STEP(list_tracked_files(&list, which, head, err));
	if (which == GB_PENDING_WORKTREE)
		GB_STEP(update_from_disk(&list, wanted, context, err));
	GB_STEP(build_tree(&tree, &list, err));
	rc = build_commit(out, repo, &tree, head, err);
done:
	gb_table_release(&list.paths);
	GB_RELEASE(&list.files);
	return rc;
}

typedef struct edit_search {
	gb_repo *repo;
	bool (*wanted)(void *context, const char *path);
	void *context;
	gb_table paths;
} edit_search;

static int note_edit(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                     gb_error *err)
{
	edit_search *search = context;
	uint32_t number;

	(void)before, (void)after, (void)err;
	if (search->wanted(search->context, path))
		GB_TRY(gb_table_add_string(&number, &search->paths, path));
	return GB_OK;
}

static int note_edits(edit_search *search, pending_files *list, const gb_commit *head,
                      gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = note_edit, .context = search};
	pending_files sorted = {.repo = list->repo};
	gb_oid tree;
	int rc = GB_OK;

	for (size_t i = 0; i < list->files.count; i++)
		GB_STEP(GB_PUSH(&sorted.files, list->files.items[i]));
	GB_STEP(build_tree(&tree, &sorted, err));
	rc = gb_tree_diff(gb_repo_reader(list->repo, 0), head != NULL ? &head->tree : NULL, &tree,
	                  &visitor, err);
done:
	GB_RELEASE(&sorted.files);
	return rc;
}

int gb_worktree_edits(gb_strings *out, gb_repo *repo,
                      bool (*wanted)(void *context, const char *path), void *context, gb_error *err)
{
	edit_search search = {.repo = repo, .wanted = wanted, .context = context};
	pending_files list = {.repo = repo};
	gb_commit *head = NULL;
	int rc;

	if (gb_repo_workdir(repo) == NULL)
		return GB_OK;
	rc = gb_revision_resolve(&head, repo, "HEAD", err);
	GB_STEP(rc == GB_ENOTFOUND ? GB_OK : rc);
	GB_STEP(list_tracked_files(&list, GB_PENDING_WORKTREE, head, err));
	if (head != NULL && list.files.count == 0)
		goto done;
	GB_STEP(note_edits(&search, &list, head, err));
	GB_STEP(update_from_disk(&list, wanted, context, err));
	GB_STEP(note_edits(&search, &list, head, err));
	for (uint32_t i = 0; i < gb_table_count(&search.paths); i++) {
		const char *path = gb_arena_strdup(&repo->arena, gb_table_key(&search.paths, i));

		GB_STEP(GB_ALLOCATED(path));
		GB_STEP(GB_PUSH(out, path));
	}
done:
	gb_table_release(&search.paths);
	gb_table_release(&list.paths);
	GB_RELEASE(&list.files);
	return rc;
}

bool gb_commit_is_pending(const gb_repo *repo, const gb_commit *commit)
{
	return gb_table_find(&repo->memory_ids, &commit->id, sizeof commit->id) != GB_NONE;
}
