#include "serve/routes/changed_files.h"

#include "git/blame/renames.h"
#include "util/path.h"

static int add_change(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	gb_changed_files *list = context;
	gb_changed_file file = {.before = *before, .after = *after};
	uint32_t id;

	(void)err;
	if (after->kind == GB_ENTRY_ABSENT)
		GB_TRY(gb_table_add(&id, &list->removed, &before->id, sizeof before->id));
	GB_TRY(GB_ALLOCATED(file.path = gb_table_intern(&list->paths, path)));
	return GB_PUSH(&list->files, file);
}

static bool is_added(const gb_changed_file *file)
{
	return file->before.kind == GB_ENTRY_ABSENT && file->after.kind != GB_ENTRY_SUBMODULE;
}

static bool has_twin(const gb_changed_files *list, const gb_changed_file *file)
{
	return gb_table_find(&list->removed, &file->after.id, sizeof(gb_oid)) != GB_NONE;
}

int gb_changed_files_list(gb_changed_files *out, gb_commit *commit, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = add_change, .context = out};
	gb_commit *parent;

	*out = (gb_changed_files){0};
	GB_TRY(gb_commit_parent(&parent, commit, 0, commit->repo, err));
	GB_TRY(gb_tree_diff(gb_repo_reader(commit->repo, 0), parent != NULL ? &parent->tree : NULL,
	                    &commit->tree, &visitor, err));
	for (size_t i = 0; i < out->files.count && gb_table_count(&out->removed) > 0; i++)
		out->unread += is_added(&out->files.items[i]) && !has_twin(out, &out->files.items[i]);
	out->unread += out->unread > 0 ? gb_table_count(&out->removed) : 0;
	return GB_OK;
}

/* As git/file_log.h finds them, so that a file's own page says the same. */
static int find_renames(gb_changed_files *list, gb_commit *commit, const char *folder,
                        bool with_edits, gb_error *err)
{
	gb_changed_file *files = list->files.items;
	const size_t count = list->files.count;
	gb_suspect *pairs = gb_calloc(2 * count, sizeof *pairs);
	gb_rename_queries queries = {0};
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(pairs));
	for (size_t i = 0; i < count; i++) {
		pairs[2 * i] = (gb_suspect){.path = files[i].path, .entry = files[i].after};
		if (is_added(&files[i]) && (with_edits || has_twin(list, &files[i])))
			GB_STEP(GB_PUSH(&queries, (gb_rename_query){&pairs[2 * i], &pairs[2 * i + 1]}));
	}
	if (queries.count > 0)
		GB_STEP(gb_blame_find_renames(&queries, commit->repo, gb_first_parent(commit), commit,
		                              &list->paths, err));
	for (size_t i = 0; i < count; i++) {
		const char **target;

		if ((files[i].renamed_from = pairs[2 * i + 1].path) == NULL)
			continue;
		/* Several may have one source. */
		target = &files[gb_table_find_string(&list->paths, files[i].renamed_from)].renamed_to;
		if (*target == NULL || gb_path_is_within(files[i].path, folder))
			*target = files[i].path;
	}
done:
	for (size_t i = 0; i < count; i++)
		gb_suspect_release(&pairs[2 * i]);
	free(pairs);
	GB_RELEASE(&queries);
	return rc;
}

int gb_changed_files_narrow(gb_changed_files *list, gb_commit *commit, const char *folder,
                            bool with_edits, gb_error *err)
{
	size_t kept = 0;

	if (gb_table_count(&list->removed) > 0)
		GB_TRY(find_renames(list, commit, folder, with_edits, err));
	for (size_t i = 0; i < list->files.count; i++) {
		const gb_changed_file file = list->files.items[i];

		if (gb_path_is_within(file.path, folder) && strcmp(file.path, folder) != 0 &&
		    (file.renamed_to == NULL || !gb_path_is_within(file.renamed_to, folder)))
			list->files.items[kept++] = file;
	}
	list->files.count = kept;
	list->unread = with_edits ? 0 : list->unread;
	return GB_OK;
}

void gb_changed_files_release(gb_changed_files *list)
{
	GB_RELEASE(&list->files);
	gb_table_release(&list->paths);
	gb_table_release(&list->removed);
}
