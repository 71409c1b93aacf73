#include "git/worktree.h"

#include "git/internal.h"
#include "git/pending_files.h"
#include "git/revision.h"
#include "util/buf.h"

#include <inttypes.h>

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

static int take_tree(gb_oid *out, tree_builder *builder, size_t start, gb_error *err)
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

		GB_TRY(take_tree(&id, builder, folder.bytes_start, err));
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
	return strcmp(((const gb_pending_file *)a)->path, ((const gb_pending_file *)b)->path);
}

static int build_tree(gb_oid *out, gb_pending_files *list, gb_error *err)
{
	tree_builder builder = {.repo = list->repo, .path = ""};
	int rc;

	GB_SORT(&list->files, compare_files);
	for (size_t i = 0; i < list->files.count; i++) {
		const gb_pending_file *file = &list->files.items[i];

		if (file->mode == 0)
			continue;
		GB_STEP(move_to(&builder, file->path, err));
		add_entry(&builder, file->mode, strlen(file->path), &file->id);
	}
	GB_STEP(move_to(&builder, "", err));
	rc = take_tree(out, &builder, 0, err);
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
	gb_pending_files list = {.repo = repo};
	gb_commit *head = NULL;
	gb_oid tree;
	int rc;

	if (gb_repo_workdir(repo) == NULL)
		return GB_FAIL(err, GB_EINVALID,
		               "a bare repository has no working tree or index; name a revision instead");
	rc = gb_revision_resolve(&head, repo, "HEAD", err);
	GB_STEP(rc == GB_ENOTFOUND ? GB_OK : rc);
	GB_STEP(gb_pending_files_from_index(&list, which, head, err));
	if (which == GB_PENDING_WORKTREE)
		GB_STEP(gb_pending_files_from_disk(&list, wanted, context, err));
	GB_STEP(build_tree(&tree, &list, err));
	rc = build_commit(out, repo, &tree, head, err);
done:
	gb_table_release(&list.paths);
	GB_RELEASE(&list.files);
	return rc;
}

bool gb_commit_is_pending(const gb_repo *repo, const gb_commit *commit)
{
	return gb_table_find(&repo->memory_ids, &commit->id, sizeof commit->id) != GB_NONE;
}
