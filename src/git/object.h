/* Raw objects, with replace refs applied. */
#ifndef GB_GIT_OBJECT_H
#define GB_GIT_OBJECT_H

#include "git/repo.h"
#include "util/oid.h"

/* One thread's way to the objects: sharing one object database is slower than having one each. */
typedef struct gb_reader gb_reader;

/* The reader of a worker of gb_parallel_for(); 0 outside a loop. Any thread may ask for its own. */
gb_reader *gb_repo_reader(gb_repo *repo, unsigned worker);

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
/* A blob's size without reading it. */
int gb_object_size(size_t *out, gb_reader *reader, const gb_oid *id, const char *path,
                   gb_error *err);
/* Accepts {0}. */
void gb_object_release(gb_object *object);

/* The id that a blob with this content has. */
int gb_blob_id(gb_oid *out, const void *bytes, size_t size, gb_error *err);

#endif
