#include "git/worktree.h"

#include "git/conversion.h"
#include "git/index.h"
#include "git/internal.h"
#include "git/revision.h"
#include "git/tree.h"
#include "git/unknown.h"
#include "util/buf.h"
#include "util/file.h"
#include "util/portable.h"
#include "util/table.h"
#include "util/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of an entry, `mode` is 0 if the file is gone, and `id` follows the disk once that is read. */
typedef struct pending_files {
	gb_repo *repo;
	gb_commit *head; /* or NULL */
	bool has_index;
	uint64_t index_time_ns;
	gb_table paths; /* numbers `files` */
	GB_ARRAY(gb_index_entry) files;
} pending_files;

static void release_files(pending_files *list)
{
	gb_table_release(&list->paths);
	GB_RELEASE(&list->files);
}

static int put_file(pending_files *list, gb_index_entry file)
{
	uint32_t number;

	GB_TRY(gb_table_add_string(&number, &list->paths, file.path));
	GB_TRY(GB_RESIZE(&list->files, gb_table_count(&list->paths)));
	file.path = gb_table_key(&list->paths, number);
	list->files.items[number] = file;
	return GB_OK;
}

static gb_file_stamp stamp_of(const struct stat *status)
{
	const struct timespec times[] = {status->st_mtim, status->st_ctim};
	uint64_t ns[GB_COUNT_OF(times)];

	for (size_t i = 0; i < GB_COUNT_OF(times); i++)
		ns[i] = (uint64_t)(uint32_t)times[i].tv_sec * 1000000000 + (uint64_t)times[i].tv_nsec;
	return (gb_file_stamp){ns[0], ns[1], (uint32_t)status->st_size};
}

typedef struct sparse_folder {
	pending_files *list;
	gb_buf path;
	size_t size; /* of the folder's own path */
} sparse_folder;

static int put_sparse_file(void *context, const char *path, const gb_entry *before,
                           const gb_entry *after, gb_error *err)
{
	static const uint32_t modes[] = {[GB_ENTRY_FILE] = GIT_FILEMODE_BLOB,
	                                 [GB_ENTRY_SYMLINK] = GIT_FILEMODE_LINK,
	                                 [GB_ENTRY_SUBMODULE] = GIT_FILEMODE_COMMIT};
	sparse_folder *folder = context;

	(void)before, (void)err;
	gb_buf_truncate(&folder->path, folder->size);
	gb_buf_puts(&folder->path, path);
	GB_TRY(gb_buf_status(&folder->path));
	return put_file(folder->list, (gb_index_entry){.path = folder->path.data,
	                                               .mode = modes[after->kind],
	                                               .id = after->id,
	                                               .skip_worktree = true});
}

static int put_sparse_folder(pending_files *list, const gb_index_entry *entry, gb_error *err)
{
	sparse_folder folder = {.list = list, .size = strlen(entry->path)};
	const gb_tree_visitor visitor = {.visit = put_sparse_file, .context = &folder};
	int rc;

	gb_buf_puts(&folder.path, entry->path);
	rc = gb_tree_diff(gb_repo_reader(list->repo, 0), NULL, &entry->id, &visitor, err);
	gb_buf_release(&folder.path);
	return rc;
}

static int find_head_and_index(pending_files *list, gb_error *err)
{
	const int rc = gb_revision_resolve(&list->head, list->repo, "HEAD", err);
	struct stat status = {0};
	const char *path;

	GB_TRY(rc == GB_ENOTFOUND ? GB_OK : rc);
	GB_TRY(gb_index_path(&path, list->repo));
	list->has_index = stat(path, &status) == 0 || errno != ENOENT;
	list->index_time_ns = stamp_of(&status).modified_ns;
	return GB_OK;
}

static int list_tracked_files(pending_files *list, gb_pending which, gb_error *err)
{
	const bool staged = which == GB_PENDING_STAGED;
	gb_buf answer = {0};
	gb_index_entry entry;
	gb_records listing;
	int rc;

	GB_STEP(gb_index_list(&answer, list->repo, err));
	listing = gb_records_of(&answer);
	while ((rc = gb_index_next(&entry, &listing, err)) > 0) {
		if (staged && entry.conflicted)
			GB_STEP(GB_FAIL(err, GB_EINVALID,
			                "'%s' has a merge conflict; resolve and stage it first", entry.path));
		/* A file saved at the tick when the index was written may have changed unnoticed. */
		if (entry.conflicted || entry.intent_to_add ||
		    entry.stamp.modified_ns >= list->index_time_ns)
			entry.stamp = (gb_file_stamp){0};
		entry.mode = entry.intent_to_add ? 0 : entry.mode;
		GB_STEP(entry.mode == GIT_FILEMODE_TREE ? put_sparse_folder(list, &entry, err)
		                                        : put_file(list, entry));
	}
done:
	gb_buf_release(&answer);
	return rc;
}

typedef struct disk_scan {
	pending_files *list;
	bool (*wanted)(void *context, const char *path);
	void *context;
	bool has_symlinks;
	bool trusts_ctime;
	bool reads_skipped; /* git looks at a file outside a sparse checkout if it is there */
	gb_buf absolute;    /* of the file in hand */
	gb_buf content;
	gb_buf differing; /* paths, each with its NUL, whose bytes are not those in the index */
} disk_scan;

static int add_untracked_files(disk_scan *scan, gb_error *err)
{
	gb_buf answer = {0};
	gb_records listing;
	int rc;

	GB_STEP(gb_index_list_untracked(&answer, scan->list->repo, err));
	listing = gb_records_of(&answer);
	for (const char *path; (path = gb_records_next(&listing)) != NULL;)
		if (!gb_ends_with(path, "/") && gb_table_find_string(&scan->list->paths, path) == GB_NONE)
			GB_STEP(put_file(scan->list, (gb_index_entry){.path = path}));
done:
	gb_buf_release(&answer);
	return rc;
}

static int point_at(disk_scan *scan, const char *path)
{
	gb_buf_truncate(&scan->absolute, 0);
	gb_buf_puts(&scan->absolute, gb_repo_workdir(scan->list->repo));
	gb_buf_puts(&scan->absolute, path);
	return gb_buf_status(&scan->absolute);
}

static int take_content(gb_index_entry *file, disk_scan *scan, gb_error *err)
{
	gb_oid id;

	GB_TRY(gb_buf_status(&scan->content));
	GB_TRY(gb_blob_id(&id, scan->content.data, scan->content.size, err));
	if (gb_oid_equal(&id, &file->id) && !file->intent_to_add)
		return GB_OK;
	return gb_object_remember(&file->id, scan->list->repo, GB_OBJECT_BLOB, scan->content.data,
	                          scan->content.size, err);
}

/* Most such files are no sources, so it is for their readers to complain. */
static int take_unreadable(gb_index_entry *file, disk_scan *scan, gb_error *err)
{
	file->mode = GIT_FILEMODE_BLOB;
	gb_buf_truncate(&scan->content, 0);
	gb_buf_puts(&scan->content, GB_UNKNOWN_UNREADABLE);
	return take_content(file, scan, err);
}

static int take_link(gb_index_entry *file, disk_scan *scan, gb_error *err)
{
	char target[PATH_MAX];
	const ssize_t size = readlink(scan->absolute.data, target, sizeof target);

	if (size < 0)
		return take_unreadable(file, scan, err);
	file->mode = GIT_FILEMODE_LINK;
	gb_buf_truncate(&scan->content, 0);
	gb_buf_add(&scan->content, target, (size_t)size);
	return take_content(file, scan, err);
}

/* Without `attributes`, a file that they might concern is only noted as differing. */
static int take_file(gb_index_entry *file, disk_scan *scan, const gb_attributes *attributes,
                     gb_error *err)
{
	const int rc = gb_file_read(&scan->content, scan->absolute.data, err);
	gb_oid id = {{0}};

	if (rc < 0)
		return rc == GB_ENOMEM ? rc : take_unreadable(file, scan, err);
	if (file->mode == GIT_FILEMODE_LINK && !scan->has_symlinks)
		return take_content(file, scan, err);
	if (attributes != NULL) {
		GB_TRY(gb_convert_to_stored(&scan->content, scan->list->repo, attributes, &file->id, err));
		return take_content(file, scan, err);
	}
	if (file->mode != 0)
		GB_TRY(gb_blob_id(&id, scan->content.data, scan->content.size, err));
	if (file->mode == 0 || !gb_oid_equal(&id, &file->id))
		gb_buf_add(&scan->differing, file->path, strlen(file->path) + 1);
	file->mode = GIT_FILEMODE_BLOB;
	return gb_buf_status(&scan->differing);
}

static bool is_untouched(const disk_scan *scan, const gb_index_entry *file,
                         const struct stat *status)
{
	const gb_file_stamp now = stamp_of(status);

	return file->stamp.modified_ns != 0 && file->stamp.modified_ns == now.modified_ns &&
	       file->stamp.size == now.size &&
	       (file->stamp.changed_ns == now.changed_ns || !scan->trusts_ctime);
}

static int refresh(gb_index_entry *file, disk_scan *scan, gb_error *err)
{
	struct stat status = {0};

	if (file->mode == GIT_FILEMODE_COMMIT || file->assume_unchanged ||
	    (file->skip_worktree && !scan->reads_skipped) || !scan->wanted(scan->context, file->path))
		return GB_OK;
	GB_TRY(point_at(scan, file->path));
	if (lstat(scan->absolute.data, &status) != 0 && errno != ENOENT && errno != ENOTDIR)
		return take_unreadable(file, scan, err);
	if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) {
		file->mode = file->skip_worktree ? file->mode : 0;
		return GB_OK;
	}
	if (is_untouched(scan, file, &status))
		return GB_OK;
	return S_ISLNK(status.st_mode) ? take_link(file, scan, err) : take_file(file, scan, NULL, err);
}

static int take_differing_files(disk_scan *scan, gb_error *err)
{
	gb_records paths = gb_records_of(&scan->differing);
	pending_files *list = scan->list;
	gb_buf answer = {0};
	gb_records listing;
	int rc;

	if (scan->differing.size == 0)
		return GB_OK;
	GB_STEP(gb_index_list_attributes(&answer, list->repo, &scan->differing, err));
	listing = gb_records_of(&answer);
	for (const char *path; (path = gb_records_next(&paths)) != NULL;) {
		gb_index_entry *file = &list->files.items[gb_table_find_string(&list->paths, path)];
		gb_attributes attributes;

		GB_STEP(gb_attributes_next(&attributes, &listing, err));
		GB_STEP(point_at(scan, path));
		GB_STEP(take_file(file, scan, &attributes, err));
	}
done:
	gb_buf_release(&answer);
	return rc;
}

/* Where a link has replaced a folder, the folder's files are gone, whatever the link leads to. */
static void drop_files_below_files(pending_files *list)
{
	for (size_t i = 0; i < list->files.count; i++) {
		gb_index_entry *file = &list->files.items[i];

		for (const char *slash = file->path; (slash = strchr(slash, '/')) != NULL; slash++) {
			const uint32_t above =
			    gb_table_find(&list->paths, file->path, (size_t)(slash - file->path));

			if (above != GB_NONE && list->files.items[above].mode != 0)
				file->mode = 0;
		}
	}
}

/* Brings the wanted files up to what is on disk. */
static int update_from_disk(pending_files *list, bool (*wanted)(void *context, const char *path),
                            void *context, gb_error *err)
{
	const gb_repo *repo = list->repo;
	disk_scan scan = {.list = list,
	                  .wanted = wanted,
	                  .context = context,
	                  .has_symlinks = gb_git_flag(repo, "core.symlinks", true),
	                  .trusts_ctime = gb_git_flag(repo, "core.trustctime", true),
	                  .reads_skipped =
	                      gb_git_flag(repo, "core.sparseCheckout", false) &&
	                      !gb_git_flag(repo, "sparse.expectFilesOutsideOfPatterns", false)};
	int rc;

	GB_STEP(add_untracked_files(&scan, err));
	for (size_t i = 0; i < list->files.count; i++)
		GB_STEP(refresh(&list->files.items[i], &scan, err));
	GB_STEP(take_differing_files(&scan, err));
	drop_files_below_files(list);
done:
	gb_buf_release(&scan.absolute);
	gb_buf_release(&scan.content);
	gb_buf_release(&scan.differing);
	return rc;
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
	return strcmp(((const gb_index_entry *)a)->path, ((const gb_index_entry *)b)->path);
}

static int build_tree(gb_oid *out, const pending_files *list, gb_error *err)
{
	tree_builder builder = {.repo = list->repo, .path = ""};
	GB_ARRAY(gb_index_entry) sorted = {0};
	int rc;

	for (size_t i = 0; i < list->files.count; i++)
		if (list->files.items[i].mode != 0)
			GB_STEP(GB_PUSH(&sorted, list->files.items[i]));
	GB_SORT(&sorted, compare_files);
	for (size_t i = 0; i < sorted.count; i++) {
		const gb_index_entry *file = &sorted.items[i];

		GB_STEP(move_to(&builder, file->path, err));
		add_entry(&builder, file->mode, strlen(file->path), &file->id);
	}
	GB_STEP(move_to(&builder, "", err));
	rc = finish_tree(out, &builder, 0, err);
done:
	GB_RELEASE(&sorted);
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
	gb_oid tree;
	int rc;

	if (gb_repo_workdir(repo) == NULL)
		return GB_FAIL(err, GB_EINVALID,
		               "a bare repository has no working tree or index; name a revision instead");
	GB_STEP(find_head_and_index(&list, err));
	GB_STEP(list_tracked_files(&list, which, err));
	if (list.head != NULL && !list.has_index)
		gb_warn(&repo->runtime, "there is no index, as in a clone without a checkout, so %s",
		        which == GB_PENDING_STAGED ? "no file is staged" : "only files on disk count");
	if (which == GB_PENDING_WORKTREE)
		GB_STEP(update_from_disk(&list, wanted, context, err));
	GB_STEP(build_tree(&tree, &list, err));
	rc = build_commit(out, repo, &tree, list.head, err);
done:
	release_files(&list);
	return rc;
}

typedef struct edit_search {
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

static int note_edits(edit_search *search, const pending_files *list, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = note_edit, .context = search};
	gb_oid tree;

	GB_TRY(build_tree(&tree, list, err));
	return gb_tree_diff(gb_repo_reader(list->repo, 0),
	                    list->head != NULL ? &list->head->tree : NULL, &tree, &visitor, err);
}

int gb_worktree_edits(gb_strings *out, gb_repo *repo,
                      bool (*wanted)(void *context, const char *path), void *context, gb_error *err)
{
	edit_search search = {.wanted = wanted, .context = context};
	pending_files list = {.repo = repo};
	int rc;

	if (gb_repo_workdir(repo) == NULL)
		return GB_OK;
	GB_TRY(find_head_and_index(&list, err));
	if (list.head != NULL && !list.has_index)
		return GB_OK;
	GB_STEP(list_tracked_files(&list, GB_PENDING_WORKTREE, err));
	GB_STEP(note_edits(&search, &list, err));
	GB_STEP(update_from_disk(&list, wanted, context, err));
	GB_STEP(note_edits(&search, &list, err));
	for (uint32_t i = 0; i < gb_table_count(&search.paths); i++) {
		const char *path = gb_arena_strdup(&repo->arena, gb_table_key(&search.paths, i));

		GB_STEP(GB_ALLOCATED(path));
		GB_STEP(GB_PUSH(out, path));
	}
done:
	gb_table_release(&search.paths);
	release_files(&list);
	return rc;
}

bool gb_commit_is_pending(const gb_repo *repo, const gb_commit *commit)
{
	return gb_table_find(&repo->memory_ids, &commit->id, sizeof commit->id) != GB_NONE;
}
