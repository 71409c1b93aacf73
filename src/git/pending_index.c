#include "git/internal.h"
#include "git/pending_files.h"
#include "git/tree.h"
#include "util/path.h"

#include <sys/stat.h>
#include <unistd.h>

int gb_pending_files_get(gb_pending_file **out, gb_pending_files *list, const char *path)
{
	uint32_t number;

	GB_TRY(gb_table_add_string(&number, &list->paths, path));
	GB_TRY(GB_RESIZE(&list->files, gb_table_count(&list->paths)));
	*out = &list->files.items[number];
	(*out)->path = gb_table_key(&list->paths, number);
	return GB_OK;
}

static int add_index_entry(gb_pending_files *list, const git_index_entry *entry, gb_pending which,
                           time_t index_time, gb_error *err)
{
	const bool conflicted = git_index_entry_is_conflict(entry);
	gb_pending_file *file;

	if (which == GB_PENDING_STAGED && conflicted)
		return GB_FAIL(err, GB_EINVALID, "'%s' has a merge conflict; resolve and stage it first",
		               entry->path);
	if (which == GB_PENDING_STAGED && (entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) != 0)
		return GB_OK;
	GB_TRY(gb_pending_files_get(&file, list, entry->path));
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
	gb_pending_files *list;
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
	gb_pending_file *file;

	(void)before;
	(void)err;
	GB_TRY(gb_pending_files_get(&file, listing->list, path));
	file->mode = modes[after->kind];
	file->id = after->id;
	gb_buf_truncate(&listing->folder, 0);
	gb_buf_printf(&listing->folder, "%s%.*s", gb_repo_workdir(listing->list->repo),
	              (int)gb_path_directory_size(path), path);
	file->outside_checkout = listing->sparse && access(gb_buf_text(&listing->folder), F_OK) != 0;
	return gb_buf_status(&listing->folder);
}

/* libgit2 reads neither a sparse nor a split index. The disk has the last word anyway, so HEAD
 * serves. */
static int list_head(gb_pending_files *list, const gb_commit *head, bool sparse, gb_error *err)
{
	head_listing listing = {.list = list, .sparse = sparse};
	const gb_tree_visitor visitor = {.visit = add_head_entry, .context = &listing};
	const int rc = gb_tree_diff(gb_repo_reader(list->repo, 0), NULL,
	                            head != NULL ? &head->tree : NULL, &visitor, err);

	gb_buf_release(&listing.folder);
	return rc;
}

static int list_without_index(gb_pending_files *list, gb_pending which, const gb_commit *head,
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

int gb_pending_files_from_index(gb_pending_files *list, gb_pending which, const gb_commit *head,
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
