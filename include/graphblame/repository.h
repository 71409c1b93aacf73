/* Repositories and their commits. */
#ifndef GRAPHBLAME_REPOSITORY_H
#define GRAPHBLAME_REPOSITORY_H

#include "graphblame/error.h"
#include "graphblame/export.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gb_repository gb_repository;

/* Lives as long as its repository. One commit is always the same pointer. */
typedef struct gb_commit gb_commit;

/* The library's version, such as "0.2.0". */
GB_API const char *gb_version_string(void);

/*
 * Opens the repository at or above `path`, and takes its source settings from `config_path` or,
 * if that is NULL, from its own .graphblame. GB_ENOTFOUND if there is no repository. GIT_DIR
 * and GIT_WORK_TREE play no part, and what one call has read serves the later ones.
 * The first call turns off libgit2's object cache and hash verification for the whole process.
 */
GB_API int gb_repository_open(gb_repository **out, const char *path, const char *config_path,
                              gb_error *err);
/* Accepts NULL, as every free function here does. */
GB_API void gb_repository_free(gb_repository *repository);

/* Limits the worker threads; the default is one for each core. Results do not depend on it. */
GB_API void gb_repository_set_jobs(gb_repository *repository, unsigned jobs);
/* Has warnings, such as that a file is unreadable, passed to `handler` instead of dropped. */
GB_API void gb_repository_on_warning(gb_repository *repository,
                                     void (*handler)(void *context, const char *message),
                                     void *context);

/* Room for an id in hexadecimal and its NUL. */
#define GB_COMMIT_ID_SIZE 65

/* Writes the full id into `out` and returns `out`. */
GB_API const char *gb_commit_id(char out[GB_COMMIT_ID_SIZE], const gb_commit *commit);
/* In UTF-8, after .mailmap. These may hold control characters: escape them for display. */
GB_API const char *gb_commit_author(const gb_commit *commit);
GB_API const char *gb_commit_email(const gb_commit *commit);
GB_API const char *gb_commit_subject(const gb_commit *commit);
/* The author's date, in seconds since 1970. */
GB_API int64_t gb_commit_time(const gb_commit *commit);
/* True at the cut of a shallow clone: what is credited to this commit may be older. */
GB_API bool gb_commit_is_boundary(const gb_commit *commit);

#endif
