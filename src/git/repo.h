/* An open repository. It belongs to one thread; other threads read objects through gb_reader. */
#ifndef GB_GIT_REPO_H
#define GB_GIT_REPO_H

#include "util/array.h"
#include "util/runtime.h"

typedef struct gb_repo gb_repo;

/* Finds the repository at or above `path` as git does, GIT_DIR included. Copies `runtime`. */
int gb_repo_discover(gb_repo **out, const char *path, const gb_runtime *runtime, gb_error *err);
void gb_repo_free(gb_repo *repo);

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

#endif
