#include "git/repo.h"

#include "git/internal.h"
#include "util/file.h"
#include "util/path.h"
#include "util/portable.h"
#include "util/text.h"

#include <git2/sys/repository.h>

enum {
	LARGE_TREE_SIZE = 64 * 1024,
	MOST_KEPT_SIZE = 64 * 1024 * 1024
};

gb_reader *gb_repo_reader(gb_repo *repo, unsigned worker)
{
	return &repo->readers[worker];
}

static void close_reader(gb_reader *reader)
{
	for (size_t i = 0; reader->recent_trees != NULL && i < GB_SMALL_TREES + GB_LARGE_TREES; i++)
		git_odb_object_free(reader->recent_trees[i]);
	free(reader->recent_trees);
	git_odb_free(reader->odb);
}

static int open_reader(gb_reader *reader, gb_error *err)
{
	gb_repo *repo = reader->repo;

	if (reader->recent_trees == NULL)
		GB_TRY(GB_ALLOCATED(reader->recent_trees =
		                        calloc(GB_SMALL_TREES + GB_LARGE_TREES, sizeof(git_odb_object *))));
	if (reader->odb != NULL)
		return GB_OK;
	GB_TRY(gb_compat_open_objects(&reader->odb, &repo->object_folders,
	                              (size_t)(reader - repo->readers) + repo->is_twin,
	                              repo->in_long_read, err));
	if (reader == repo->readers)
		git_repository_set_odb(repo->git, reader->odb);
	return GB_OK;
}

static void close_packs(gb_repo *repo, size_t first_reader, size_t step)
{
	for (size_t i = first_reader; i < GB_MAX_JOBS; i += step) {
		git_odb_free(repo->readers[i].odb);
		repo->readers[i].odb = NULL;
	}
}

void gb_repo_set_long_read(gb_repo *repo, bool is_on)
{
	if (repo->in_long_read == is_on ||
	    (is_on && !gb_compat_has_medium_packs(&repo->object_folders)))
		return;
	repo->in_long_read = is_on;
	close_packs(repo, 1, 2);
}

int gb_repo_make_room(gb_repo *repo, gb_error *err)
{
	git_odb *empty;

	if (repo->runtime.jobs == 1 || !gb_compat_has_medium_packs(&repo->object_folders))
		return GB_OK;
	/* A pack stays mapped for as long as anything has it open. */
	if (git_odb_new(&empty) < 0)
		return GB_ENOMEM;
	git_repository_set_odb(repo->git, empty);
	git_odb_free(empty);
	close_packs(repo, 0, 1);
	gb_return_free_memory();
	return open_reader(&repo->readers[0], err);
}

static const gb_memory_object *in_memory(const gb_repo *repo, const gb_oid *id)
{
	const uint32_t number = gb_table_find(&repo->memory_ids, id, sizeof *id);

	return number != GB_NONE ? &repo->memory_objects.items[number] : NULL;
}

int gb_fail_unreadable(const gb_repo *repo, int git_code, const gb_oid *id, const char *path,
                       gb_error *err)
{
	const git_error *cause = git_error_last();
	const gb_oid_text hex = gb_oid_hex(id);

	if (git_code != GIT_ENOTFOUND && cause != NULL && gb_compat_is_out_of_memory(cause))
		return GB_ENOMEM;
	if (git_code != GIT_ENOTFOUND)
		gb_error_format(err, "object %s is corrupt (%s); run git fsck", hex.text,
		                cause != NULL ? cause->message : "unreadable");
	else if (gb_compat_is_partial_clone(&repo->object_folders))
		gb_error_format(err,
		                "object %s is absent from this partial clone; fetch the rest with: git "
		                "fetch --refetch --no-filter",
		                hex.text);
	else /* libgit2 passes over a pack that it cannot map, and does not say so. */
		gb_error_format(err,
		                "object %s is missing from the repository (run git fsck), or graphblame is "
		                "out of memory and cannot map its pack",
		                hex.text);
	if (path != NULL && *path != '\0')
		gb_error_prefix(err, "cannot read '%s'", path);
	return GB_EGIT;
}

int gb_object_size(size_t *out, gb_reader *reader, const gb_oid *id, const char *path,
                   gb_error *err)
{
	const gb_memory_object *remembered = in_memory(reader->repo, id);
	git_odb_object *cached;
	git_object_t type;
	git_oid storage;
	int code;

	if (remembered != NULL) {
		*out = remembered->size;
		return GB_OK;
	}
	GB_TRY(open_reader(reader, err));
	id = gb_rewrites_replacement(&reader->repo->rewrites, id);
	cached = gb_object_cache_find(reader->repo->object_cache, id);
	if (cached != NULL) {
		*out = git_odb_object_size(cached);
		git_odb_object_free(cached);
		return GB_OK;
	}
	code = git_odb_read_header(out, &type, reader->odb, gb_to_git_oid(&storage, id));
	return code < 0 ? gb_fail_unreadable(reader->repo, code, id, path, err) : GB_OK;
}

static int check_blob_size(gb_reader *reader, const gb_oid *id, const char *path, gb_error *err)
{
	size_t size;

	GB_TRY(gb_object_size(&size, reader, id, path, err));
	if (size > GB_MAX_FILE_SIZE)
		return GB_FAIL(err, GB_ELIMIT, "'%s' is larger than the limit of %zu MiB",
		               path != NULL ? path : gb_oid_hex(id).text, GB_MAX_FILE_SIZE >> 20);
	return GB_OK;
}

static bool has_id(git_odb_object *object, const git_oid *id)
{
	return object != NULL && git_oid_equal(git_odb_object_id(object), id);
}

static git_odb_object *find_recent_tree(const gb_reader *reader, const git_oid *id)
{
	if (has_id(reader->recent_trees[id->id[0]], id))
		return reader->recent_trees[id->id[0]];
	for (size_t i = GB_SMALL_TREES; i < GB_SMALL_TREES + GB_LARGE_TREES; i++)
		if (has_id(reader->recent_trees[i], id))
			return reader->recent_trees[i];
	return NULL;
}

int gb_blob_keep(gb_repo *repo, const gb_oid *id)
{
	uint32_t number;

	GB_TRY(GB_RESIZE(&repo->kept_blobs, (size_t)gb_table_count(&repo->kept_ids) + 1));
	return GB_MIN(gb_table_add(&number, &repo->kept_ids, id, sizeof *id), GB_OK);
}

void gb_blobs_drop_kept(gb_repo *repo)
{
	for (size_t i = 0; i < repo->kept_blobs.count; i++)
		git_odb_object_free(repo->kept_blobs.items[i]);
	GB_RELEASE(&repo->kept_blobs);
	gb_table_release(&repo->kept_ids);
	repo->kept_size = 0;
}

static bool take_kept(gb_object *out, gb_repo *repo, const gb_oid *id)
{
	const uint32_t number = gb_table_find(&repo->kept_ids, id, sizeof *id);
	git_odb_object *blob = number != GB_NONE ? repo->kept_blobs.items[number] : NULL;

	if (blob == NULL || git_odb_object_dup(&blob, blob) < 0)
		return false;
	*out = (gb_object){git_odb_object_data(blob), git_odb_object_size(blob), blob};
	return true;
}

static void keep_if_wanted(gb_repo *repo, const gb_oid *id, git_odb_object *blob)
{
	const uint32_t number = gb_table_find(&repo->kept_ids, id, sizeof *id);
	const size_t size = git_odb_object_size(blob);

	if (number == GB_NONE || size > GB_MAX_FILE_SIZE ||
	    atomic_fetch_add(&repo->kept_size, size) + size > MOST_KEPT_SIZE ||
	    git_odb_object_dup(&blob, blob) < 0)
		return;
	if (!atomic_compare_exchange_strong(&repo->kept_blobs.items[number], &(git_odb_object *){NULL},
	                                    blob))
		git_odb_object_free(blob);
}

static int read_stored(git_odb_object **out, gb_reader *reader, const gb_oid *id,
                       gb_object_type type, const char *path, gb_error *err)
{
	git_odb_object **recent;
	git_oid wanted;
	int code;

	gb_to_git_oid(&wanted, id);
	if (type == GB_OBJECT_TREE && (*out = find_recent_tree(reader, &wanted)) != NULL) {
		if (git_odb_object_size(*out) > LARGE_TREE_SIZE)
			gb_object_cache_offer(reader->repo->object_cache, id, *out);
		return git_odb_object_dup(out, *out);
	}
	if ((*out = gb_object_cache_find(reader->repo->object_cache, id)) != NULL)
		return GB_OK;
	code = git_odb_read(out, reader->odb, &wanted);
	if (code < 0)
		return gb_fail_unreadable(reader->repo, code, id, path, err);
	if (type != GB_OBJECT_COMMIT)
		gb_object_cache_offer(reader->repo->object_cache, id, *out);
	if (type == GB_OBJECT_TREE) {
		recent = &reader->recent_trees[id->bytes[0]];
		if (git_odb_object_size(*out) > LARGE_TREE_SIZE)
			recent =
			    &reader->recent_trees[GB_SMALL_TREES + reader->large_trees_read++ % GB_LARGE_TREES];
		git_odb_object_free(*recent);
		git_odb_object_dup(recent, *out);
	}
	return GB_OK;
}

static int read_object(gb_object *out, gb_reader *reader, const gb_oid *id, gb_object_type type,
                       const char *path, gb_error *err)
{
	const gb_memory_object *remembered = in_memory(reader->repo, id);
	git_odb_object *object = NULL;

	*out = (gb_object){0};
	if (remembered != NULL) {
		*out = (gb_object){.data = remembered->data, .size = remembered->size};
		return GB_OK;
	}
	GB_TRY(open_reader(reader, err));
	GB_TRY(read_stored(&object, reader, gb_rewrites_replacement(&reader->repo->rewrites, id), type,
	                   path, err));
	if (git_odb_object_type(object) != (git_object_t)type) {
		git_odb_object_free(object);
		return GB_FAIL(err, GB_EGIT, "object %s is not a %s; run git fsck", gb_oid_hex(id).text,
		               git_object_type2string((git_object_t)type));
	}
	if (type == GB_OBJECT_BLOB)
		keep_if_wanted(reader->repo, id, object);
	*out = (gb_object){git_odb_object_data(object), git_odb_object_size(object), object};
	return GB_OK;
}

int gb_object_read(gb_object *out, gb_reader *reader, const gb_oid *id, gb_object_type type,
                   const char *path, gb_error *err)
{
	*out = (gb_object){0};
	if (type == GB_OBJECT_BLOB && take_kept(out, reader->repo, id))
		return GB_OK;
	if (type == GB_OBJECT_BLOB && in_memory(reader->repo, id) == NULL)
		GB_TRY(check_blob_size(reader, id, path, err));
	return read_object(out, reader, id, type, path, err);
}

int gb_blob_read_small(gb_object *out, gb_reader *reader, const gb_oid *id, const char *path,
                       gb_error *err)
{
	if (read_object(out, reader, id, GB_OBJECT_BLOB, path, err) == GB_OK &&
	    out->size <= GB_MAX_FILE_SIZE)
		return GB_OK;
	gb_object_release(out);
	return gb_object_read(out, reader, id, GB_OBJECT_BLOB, path, err);
}

bool gb_blob_is_too_large_for_clone(const gb_reader *reader, const gb_oid *id)
{
	git_oid storage;

	return reader->repo->omits_large_blobs && reader->odb != NULL &&
	       git_odb_exists(reader->odb, gb_to_git_oid(&storage, id)) == 0;
}

void gb_object_release(gb_object *object)
{
	git_odb_object_free(object->handle);
	*object = (gb_object){0};
}

static int hash_object(gb_oid *out, gb_object_type type, const void *bytes, size_t size,
                       gb_error *err)
{
	git_oid id;

	gb_git_start();
	if (git_odb_hash(&id, size > 0 ? bytes : "", size, (git_object_t)type) < 0)
		return GB_FAIL_GIT(err, "cannot hash a file");
	*out = gb_from_git_oid(&id);
	return GB_OK;
}

int gb_blob_id(gb_oid *out, const void *bytes, size_t size, gb_error *err)
{
	return hash_object(out, GB_OBJECT_BLOB, bytes, size, err);
}

int gb_object_remember(gb_oid *out, gb_repo *repo, gb_object_type type, const void *bytes,
                       size_t size, gb_error *err)
{
	gb_memory_object object = {.size = size};
	uint32_t number;

	GB_TRY(hash_object(out, type, bytes, size, err));
	if (in_memory(repo, out) != NULL)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(object.data = gb_arena_copy(&repo->arena, bytes, size)));
	GB_TRY(GB_RESERVE(&repo->memory_objects, repo->memory_objects.count + 1));
	GB_TRY(gb_table_add(&number, &repo->memory_ids, out, sizeof *out));
	return GB_PUSH(&repo->memory_objects, object);
}

static int name_after_folder(gb_repo *repo)
{
	static const char *const endings[] = {"/", "/.git", ".git"};
	const char *workdir = gb_repo_workdir(repo);
	char *folder =
	    gb_arena_strdup(&repo->arena, workdir != NULL ? workdir : git_repository_path(repo->git));

	GB_TRY(GB_ALLOCATED(folder));
	for (size_t i = 0; i < GB_COUNT_OF(endings); i++)
		if (gb_ends_with(folder, endings[i]))
			folder[strlen(folder) - strlen(endings[i])] = '\0';
	repo->name = gb_path_basename(folder);
	return GB_OK;
}

static int omits_small_objects(const git_config_entry *filter, void *unused)
{
	static const char by_size[] = "blob:limit=";

	(void)unused;
	return filter->value == NULL || strncmp(filter->value, by_size, sizeof by_size - 1) != 0;
}

int gb_repo_discover(gb_repo **out, const char *path, const gb_runtime *runtime, gb_error *err)
{
	gb_repo *repo = calloc(1, sizeof *repo);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(repo));
	repo->runtime = *runtime;
	gb_repo_set_jobs(repo, runtime->jobs);
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		repo->readers[i].repo = repo;
	GB_STEP(gb_git_open(repo, path, err));
	GB_STEP(open_reader(&repo->readers[0], err));
	GB_STEP(name_after_folder(repo));
	GB_STEP(gb_rewrites_load(&repo->rewrites, repo, err));
	repo->shallow = repo->rewrites.shallow;
	repo->omits_large_blobs =
	    gb_compat_is_partial_clone(&repo->object_folders) &&
	    git_config_foreach_match(repo->settings, "^remote\\..*\\.partialclonefilter$",
	                             omits_small_objects, NULL) == 0;
	*out = repo;
	repo = NULL;
done:
	gb_repo_free(repo);
	return rc;
}

static int share_recent_trees(gb_reader *to, const gb_reader *from, gb_error *err)
{
	GB_TRY(open_reader(to, err));
	for (size_t i = 0; i < GB_SMALL_TREES + GB_LARGE_TREES; i++)
		if (from->recent_trees[i] != NULL)
			git_odb_object_dup(&to->recent_trees[i], from->recent_trees[i]);
	return GB_OK;
}

int gb_repo_twin(gb_repo **out, const gb_repo *repo, unsigned jobs, gb_error *err)
{
	gb_repo *twin = calloc(1, sizeof *twin);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(twin));
	twin->is_twin = true;
	twin->runtime.jobs = jobs;
	twin->name = repo->name;
	twin->rewrites = repo->rewrites;
	twin->object_folders = repo->object_folders;
	twin->shallow = repo->shallow;
	twin->omits_large_blobs = repo->omits_large_blobs;
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		twin->readers[i].repo = twin;
	GB_STEP(git_repository_new(&twin->git) < 0 ? GB_ENOMEM : GB_OK);
	for (unsigned i = 0; i < twin->runtime.jobs; i++)
		GB_STEP(share_recent_trees(&twin->readers[i], &repo->readers[0], err));
	*out = twin;
	twin = NULL;
done:
	gb_repo_free(twin);
	return rc;
}

void gb_repo_free(gb_repo *repo)
{
	if (repo == NULL)
		return;
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		close_reader(&repo->readers[i]);
	gb_pack_indexes_release(&repo->pack_indexes);
	gb_table_release(&repo->commits_ahead.ids);
	GB_RELEASE(&repo->commits_ahead.commits);
	gb_table_release(&repo->commits_ahead.starts);
	GB_RELEASE(&repo->commits_ahead.requests);
	gb_table_release(&repo->commit_ids);
	GB_RELEASE(&repo->commits);
	if (!repo->is_twin)
		gb_rewrites_release(&repo->rewrites);
	gb_table_release(&repo->memory_ids);
	GB_RELEASE(&repo->memory_objects);
	gb_arena_release(&repo->arena);
	gb_mailmap_free(repo->mailmap);
	git_config_free(repo->settings);
	git_repository_free(repo->git);
	if (!repo->is_twin)
		gb_table_release(&repo->object_folders);
	free(repo);
}

const gb_runtime *gb_repo_runtime(const gb_repo *repo)
{
	return &repo->runtime;
}

void gb_repo_set_jobs(gb_repo *repo, unsigned jobs)
{
	repo->runtime.jobs = GB_MIN(GB_MAX(jobs, 1), GB_MAX_JOBS);
}

const char *gb_repo_workdir(const gb_repo *repo)
{
	return git_repository_workdir(repo->git);
}

const char *gb_repo_name(const gb_repo *repo)
{
	return repo->name;
}

bool gb_repo_is_shallow(const gb_repo *repo)
{
	return repo->shallow;
}

bool gb_repo_boundary_described(const gb_repo *repo)
{
	return repo->boundary_described;
}

int gb_repo_settings(gb_strings *out, gb_repo *repo, const char *key, gb_error *err)
{
	git_config_iterator *iterator;
	git_config_entry *entry;
	int rc = GB_OK;

	if (git_config_multivar_iterator_new(&iterator, repo->settings, key, NULL) < 0)
		return GB_FAIL_GIT(err, "cannot read the git setting %s", key);
	while (git_config_next(&entry, iterator) == 0) {
		const char *value =
		    gb_arena_strdup(&repo->arena, entry->value != NULL ? entry->value : "true");

		GB_STEP(GB_ALLOCATED(value));
		GB_STEP(GB_PUSH(out, value));
	}
done:
	git_config_iterator_free(iterator);
	return rc;
}

int gb_repo_setting(const char **out, gb_repo *repo, const char *key, gb_error *err)
{
	gb_strings values = {0};
	const int rc = gb_repo_settings(&values, repo, key, err);

	*out = values.count > 0 ? values.items[values.count - 1] : NULL;
	GB_RELEASE(&values);
	return rc;
}

int gb_repo_remote_url(const char **out, gb_repo *repo, gb_error *err)
{
	return gb_compat_remote_url(out, &repo->arena, repo->settings, err);
}
