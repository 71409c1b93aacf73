/* The list of files behind gb_pending_commit(). */
#ifndef GB_GIT_PENDING_FILES_H
#define GB_GIT_PENDING_FILES_H

#include "git/worktree.h"
#include "util/table.h"

typedef struct gb_pending_file {
	const char *path;
	uint32_t mode; /* as in a tree; 0 for a file that is gone */
	gb_oid id;
	bool outside_checkout;
	/* What the file on disk looked like when it had `id`; a time of 0 if that is not known. */
	int64_t modified_ns;
	uint32_t size;
} gb_pending_file;

typedef struct gb_pending_files {
	gb_repo *repo;
	gb_table paths; /* numbers `files` */
	GB_ARRAY(gb_pending_file) files;
} gb_pending_files;

/* Finds the file, or adds it as gone. The pointer lasts until the next call. */
int gb_pending_files_get(gb_pending_file **out, gb_pending_files *list, const char *path);

/* Lists what git tracks. `head` may be NULL. */
int gb_pending_files_from_index(gb_pending_files *list, gb_pending which, const gb_commit *head,
                                gb_error *err);
/* Brings the wanted files up to what is on disk. */
int gb_pending_files_from_disk(gb_pending_files *list,
                               bool (*wanted)(void *context, const char *path), void *context,
                               gb_error *err);

#endif
