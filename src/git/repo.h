/*
 * An open repository and its raw objects, with replace refs applied. It belongs to one thread;
 * other threads read objects through a gb_reader.
 */
#ifndef GB_GIT_REPO_H
#define GB_GIT_REPO_H

#include "util/array.h"
#include "util/oid.h"
#include "util/runtime.h"

typedef struct gb_repo gb_repo;

/* Finds the repository at or above `path`; for NULL as git does, with GIT_DIR. Copies `runtime`. */
int gb_repo_discover(gb_repo **out, const char *path, const gb_runtime *runtime, gb_error *err);
void gb_repo_free(gb_repo *repo);

/*
 * The same objects and history for another thread, with a commit table and `jobs` workers of its
 * own. It has no refs, settings or pending commit, and neither warns nor shows progress. Free it
 * before `repo`.
 */
int gb_repo_twin(gb_repo **out, const gb_repo *repo, unsigned jobs, gb_error *err);

const gb_runtime *gb_repo_runtime(const gb_repo *repo);
void gb_repo_set_jobs(gb_repo *repo, unsigned jobs);

/* Absolute and ending in a slash; NULL in a bare repository. */
const char *gb_repo_workdir(const gb_repo *repo);
/* A short name for titles, from the folder. */
const char *gb_repo_name(const gb_repo *repo);
bool gb_repo_is_shallow(const gb_repo *repo);
/* Whether a commit at the cut of a shallow clone was described, and so stands in some result. */
bool gb_repo_boundary_described(const gb_repo *repo);

/*
 * Appends the values of a key of git's own configuration, in the order git reads them.
 * They live as long as the repository. gb_repo_setting() gives only the last, or NULL.
 */
int gb_repo_settings(gb_strings *out, gb_repo *repo, const char *key, gb_error *err);
int gb_repo_setting(const char **out, gb_repo *repo, const char *key, gb_error *err);

/* The URL of `origin`, else of the first remote, else NULL. It may hold credentials. */
int gb_repo_remote_url(const char **out, gb_repo *repo, gb_error *err);

/* One thread's way to the objects: sharing one object database is slower than having one each. */
typedef struct gb_reader gb_reader;

/* The reader of a worker of gb_parallel_for(); 0 outside a loop. Any thread may ask for its own. */
gb_reader *gb_repo_reader(gb_repo *repo, unsigned worker);
/*
 * Turn it on around parallel loops that read the objects of GB_LONG_READ commits or more. Threads
 * then wait less for each other, but map more memory until it is turned off.
 */
void gb_repo_set_long_read(gb_repo *repo, bool is_on);
/* Unmaps what was read so far, if a long read would map the packs twice. Objects stay valid. */
int gb_repo_make_room(gb_repo *repo, gb_error *err);
enum {
	GB_LONG_READ = 500
};

typedef enum gb_object_type {
	GB_OBJECT_COMMIT = 1,
	GB_OBJECT_TREE = 2,
	GB_OBJECT_BLOB = 3
} gb_object_type;

typedef struct gb_object {
	const char *data; /* followed by a NUL */
	size_t size;
	void *handle;
} gb_object;

/*
 * A missing or corrupt object is GB_EGIT, never GB_ENOTFOUND, and one past GB_MAX_FILE_SIZE is
 * GB_ELIMIT. `path` only serves the message and may be NULL.
 */
int gb_object_read(gb_object *out, gb_reader *reader, const gb_oid *id, gb_object_type type,
                   const char *path, gb_error *err);
/* The same for a blob that is expected to be small: quicker, as its size is not asked first. */
int gb_blob_read_small(gb_object *out, gb_reader *reader, const gb_oid *id, const char *path,
                       gb_error *err);
/* A blob's size without reading it. */
int gb_object_size(size_t *out, gb_reader *reader, const gb_oid *id, const char *path,
                   gb_error *err);
/*
 * Whether a partial clone left the blob out for its size. Such blobs are few, so a caller may go on
 * with the file unknown; a clone with another filter lacks too much for that.
 */
bool gb_blob_is_too_large_for_clone(const gb_reader *reader, const gb_oid *id);
/* Accepts {0}. */
void gb_object_release(gb_object *object);

/*
 * Says that a blob will be read twice, so that it stays in memory from the first time on, within a
 * limit for all. Call both outside parallel loops.
 */
int gb_blob_keep(gb_repo *repo, const gb_oid *id);
void gb_blobs_drop_kept(gb_repo *repo);

/* The id that a blob with this content has. */
int gb_blob_id(gb_oid *out, const void *bytes, size_t size, gb_error *err);

#endif
