/* libgit2's side of a repository. Only git/ includes this, so no other folder sees libgit2. */
#ifndef GB_GIT_INTERNAL_H
#define GB_GIT_INTERNAL_H

#include "git/commit.h"
#include "git/compat/compat.h"
#include "git/object_cache.h"
#include "git/repo.h"
#include "util/process.h"
#include "util/runtime.h"
#include "util/table.h"

#include <git2.h>
#include <glob.h>
#include <stdatomic.h>

/* Fails with GB_EGIT, adding libgit2's last message. */
#define GB_FAIL_GIT(err, ...)                                                                      \
	(gb_error_format((err), __VA_ARGS__), gb_error_add_git_cause(err), GB_EGIT)
void gb_error_add_git_cause(gb_error *err);

static inline const git_oid *gb_to_git_oid(git_oid *storage, const gb_oid *id)
{
	git_oid_fromraw(storage, id->bytes);
	return storage;
}

static inline gb_oid gb_from_git_oid(const git_oid *id)
{
	gb_oid out;

	memcpy(out.bytes, id->id, sizeof out.bytes);
	return out;
}

enum {
	GB_SMALL_TREES = 256,
	GB_LARGE_TREES = 4,
	GB_MOST_PACK_INDEXES = 16
};

struct gb_reader {
	gb_repo *repo;
	git_odb *odb; /* opened at the first read */
	/*
	 * Walks read most trees twice: as a child's, then as a parent's. Small trees are kept by their
	 * id's first byte; after them come the last few large ones.
	 */
	git_odb_object **recent_trees;
	unsigned large_trees_read;
};

/* An object that exists only in memory. */
typedef struct gb_memory_object {
	const char *data;
	size_t size;
} gb_memory_object;

typedef struct gb_pack_index {
	void *bytes;
	size_t size; /* 0 in an unused place */
	char *pack_path;
	bool is_imported;
} gb_pack_index;

/* For git/pack_order.h. */
typedef struct gb_pack_indexes {
	bool are_mapped;
	gb_pack_index items[GB_MOST_PACK_INDEXES]; /* the largest, and that first */
} gb_pack_indexes;

void gb_pack_indexes_release(gb_pack_indexes *indexes);

/* For git/commits_ahead.h. */
typedef struct gb_commit_ahead {
	int64_t time;
	gb_oid tree;
	gb_oid parents[2];
	uint32_t parent_count;
} gb_commit_ahead;

typedef struct gb_commits_ahead {
	gb_table ids; /* numbers the next */
	GB_ARRAY(gb_commit_ahead) commits;
	gb_table starts; /* of stretches; numbers the next */
	gb_ids requests; /* how many commits of each were asked for */
} gb_commits_ahead;

/* Call globfree() even if there are none. */
bool gb_find_pack_files(glob_t *found, const char *objects_path, const char *extension);

struct gb_repo {
	git_repository *git;
	git_config *settings;
	gb_mailmap *mailmap; /* loaded at the first use */
	gb_rewrites rewrites;
	gb_runtime runtime;
	gb_arena arena;
	const char *name;
	gb_table object_folders; /* its own, then the alternates */
	bool from_environment;   /* GIT_DIR and its relatives count */
	bool has_worktree_config;
	bool git_can_read;        /* there is a git on the PATH, and it knows this kind of repository */
	bool only_git_reads_refs; /* reftable */
	bool shallow;
	bool omits_large_blobs;
	bool boundary_described;
	bool in_long_read;
	bool is_twin; /* then `rewrites` and `object_folders` are borrowed */
	gb_reader readers[GB_MAX_JOBS];
	gb_object_cache *object_cache; /* borrowed; or NULL */
	gb_pack_indexes pack_indexes;
	gb_commits_ahead commits_ahead;

	/* Each table of ids numbers the array after it. */
	gb_table commit_ids;
	gb_commits commits;

	gb_table memory_ids;
	GB_ARRAY(gb_memory_object) memory_objects;

	gb_table kept_ids;
	GB_ARRAY(_Atomic(git_odb_object *)) kept_blobs; /* NULL until some thread reads it */
	atomic_size_t kept_size;
};

/* Sets libgit2 up, once. */
void gb_git_start(void);
bool gb_git_variable_is_true(const char *name);
/* Finds the repository and reads its settings, or says in the user's terms why it cannot. */
int gb_git_open(gb_repo *repo, const char *path, gb_error *err);

/* As gb_process_run(), for git with these arguments in `repo` or, for NULL, in no repository.
 * Changes in `process->environment` are kept. */
int gb_git_ask(gb_process *process, const gb_repo *repo, const char *const *arguments,
               gb_error *err);
/* What git printed after `kind`, such as "fatal: ", or NULL. Cuts off what follows that line. */
const char *gb_git_complaint(gb_process *process, const char *kind);

/* Says why libgit2 could not give an object, and what cures it. `path` may be NULL. */
int gb_fail_unreadable(const gb_repo *repo, int git_code, const gb_oid *id, const char *path,
                       gb_error *err);

/* Any thread may call these two, which accept NULL. The caller frees the object that is found. */
git_odb_object *gb_object_cache_find(gb_object_cache *cache, const gb_oid *id);
void gb_object_cache_offer(gb_object_cache *cache, const gb_oid *id, git_odb_object *object);

/* Keeps a copy of the object where every reader finds it. Nothing is written to the repository. */
int gb_object_remember(gb_oid *out, gb_repo *repo, gb_object_type type, const void *bytes,
                       size_t size, gb_error *err);

#endif
