/*
 * A commit with a parent that has the same content at the path is passed over, and only that parent
 * is followed. Any other commit is listed, and all its parents are followed.
 */
#include "git/file_log.h"

#include "git/blame/renames.h"

static int find_in_parent(gb_path_version *out, const gb_path_version *version, uint32_t parent,
                          gb_error *err)
{
	gb_repo *repo = version->commit->repo;

	*out = (gb_path_version){.path = version->path};
	GB_TRY(gb_commit_parent(&out->commit, version->commit, parent, repo, err));
	if (out->commit == NULL)
		return GB_OK;
	return gb_tree_find(&out->entry, gb_repo_reader(repo, 0), &out->commit->tree, out->path, err);
}

int gb_path_version_before(gb_path_version *out, const gb_path_version *version, uint32_t parent,
                           gb_table *paths, gb_error *err)
{
	gb_suspect added = {.path = version->path, .entry = version->entry};
	gb_suspect source = {0};
	gb_rename_query query = {&added, &source};
	int rc;

	GB_TRY(find_in_parent(out, version, parent, err));
	if (out->commit == NULL || out->entry.kind != GB_ENTRY_ABSENT ||
	    (added.entry.kind != GB_ENTRY_FILE && added.entry.kind != GB_ENTRY_SYMLINK))
		return GB_OK;
	rc = gb_blame_find_renames(&(const gb_rename_queries){&query, 1, 1}, out->commit->repo,
	                           out->commit, version->commit, paths, err);
	if (source.path != NULL)
		*out = (gb_path_version){out->commit, source.path, source.entry};
	gb_suspect_release(&added);
	return rc;
}

static int enqueue(gb_file_log *log, gb_path_version version)
{
	const uint32_t index = version.commit->index;

	if (index >= log->versions.count)
		GB_TRY(GB_RESIZE(&log->versions, (size_t)index + 1));
	if (log->versions.items[index].commit != NULL)
		return GB_OK;
	log->versions.items[index] = version;
	return gb_commit_queue_push(&log->queue, version.commit);
}

int gb_file_log_start(gb_file_log *out, gb_path_version tip)
{
	*out = (gb_file_log){0};
	return enqueue(out, tip);
}

/* Returns whether the commit is listed. */
static int visit(gb_file_log *log, const gb_path_version *version, gb_error *err)
{
	const uint32_t count = version->commit->parent_count;
	gb_path_version before;

	for (uint32_t parent = 0; parent < count && *version->path != '\0'; parent++) {
		GB_TRY(find_in_parent(&before, version, parent, err));
		if (before.entry.kind == version->entry.kind &&
		    gb_oid_equal(&before.entry.id, &version->entry.id))
			return enqueue(log, before);
	}
	for (uint32_t parent = 0; parent < count; parent++) {
		GB_TRY(gb_path_version_before(&before, version, parent, &log->paths, err));
		GB_TRY(enqueue(log, before));
	}
	return count > 0 || version->entry.kind != GB_ENTRY_ABSENT;
}

int gb_file_log_next(gb_path_version *out, gb_file_log *log, gb_error *err)
{
	const gb_commit *commit;
	int is_listed = false;

	while (!is_listed && (commit = gb_commit_queue_pop(&log->queue)) != NULL) {
		*out = log->versions.items[commit->index];
		GB_TRY(is_listed = visit(log, out, err));
	}
	if (!is_listed)
		*out = (gb_path_version){0};
	return GB_OK;
}

void gb_file_log_release(gb_file_log *log)
{
	gb_commit_queue_release(&log->queue);
	GB_RELEASE(&log->versions);
	gb_table_release(&log->paths);
}
