/*
 * libgit2 1.5 inflates a cut-off loose object for ever, and a crash or a full disk leaves just such
 * files. This backend is asked before libgit2's own: it fails on a stream that does not end, and
 * passes every other request on by finding nothing.
 */
#include "git/internal.h"
#include "util/file.h"

#include <git2/sys/odb_backend.h>
#include <zlib.h>
#if __has_include(<git2/sys/errors.h>)
#include <git2/sys/errors.h>
#endif

/* That of libgit2's packs, which come before its loose objects. */
enum {
	PRIORITY = 2,
	MOST_OBJECT_FOLDERS = 64
};

typedef struct loose_guard {
	git_odb_backend backend;
	gb_table folders; /* of objects: the repository's own, then the alternates */
	gb_buf path;
	gb_buf bytes;
} loose_guard;

static bool is_cut_off(const gb_buf *compressed)
{
	z_stream stream = {.next_in = (Bytef *)compressed->data, .avail_in = (uInt)compressed->size};
	Bytef discarded[16384];
	int status = inflateInit(&stream);

	while (status == Z_OK) {
		stream.next_out = discarded;
		stream.avail_out = sizeof discarded;
		status = inflate(&stream, Z_NO_FLUSH);
	}
	inflateEnd(&stream);
	return status == Z_BUF_ERROR;
}

static int check_object(void **data, size_t *size, git_object_t *type, git_odb_backend *backend,
                        const git_oid *id)
{
	loose_guard *guard = (loose_guard *)backend;
	const gb_oid wanted = gb_from_git_oid(id);
	const gb_oid_text hex = gb_oid_hex(&wanted);
	gb_error ignored;

	*data = NULL;
	*size = 0;
	*type = GIT_OBJECT_INVALID;
	for (uint32_t i = 0; i < gb_table_count(&guard->folders); i++) {
		gb_buf_truncate(&guard->path, 0);
		gb_buf_printf(&guard->path, "%s/%.2s/%s", gb_table_key(&guard->folders, i), hex.text,
		              hex.text + 2);
		if (gb_file_read(&guard->bytes, gb_buf_text(&guard->path), &ignored) == GB_OK &&
		    is_cut_off(&guard->bytes)) {
			git_error_set_str(GIT_ERROR_ODB, "its file is cut off");
			return GIT_ERROR;
		}
	}
	return GIT_ENOTFOUND;
}

static void free_guard(git_odb_backend *backend)
{
	loose_guard *guard = (loose_guard *)backend;

	gb_table_release(&guard->folders);
	gb_buf_release(&guard->path);
	gb_buf_release(&guard->bytes);
	free(guard);
}

static int add_alternates_of(loose_guard *guard, const char *folder)
{
	gb_error ignored;
	uint32_t number;
	char *rest;

	gb_buf_truncate(&guard->path, 0);
	gb_buf_printf(&guard->path, "%s/info/alternates", folder);
	if (gb_file_read(&guard->bytes, gb_buf_text(&guard->path), &ignored) < 0)
		return GB_OK;
	for (const char *line = strtok_r(guard->bytes.data, "\r\n", &rest); line != NULL;
	     line = strtok_r(NULL, "\r\n", &rest)) {
		gb_buf_truncate(&guard->path, 0);
		gb_buf_printf(&guard->path, "%s/%s", line[0] == '/' ? "" : folder, line);
		GB_TRY(gb_table_add_string(&number, &guard->folders, gb_buf_text(&guard->path)));
	}
	return gb_buf_status(&guard->path);
}

int gb_loose_guard_add(git_odb *odb, const char *objects_path)
{
	loose_guard *guard = calloc(1, sizeof *guard);
	uint32_t number;
	int rc;

	GB_TRY(GB_ALLOCATED(guard));
	git_odb_init_backend(&guard->backend, GIT_ODB_BACKEND_VERSION);
	guard->backend.read = check_object;
	guard->backend.free = free_guard;
	GB_STEP(gb_table_add_string(&number, &guard->folders, objects_path));
	for (uint32_t i = 0; i < GB_MIN(gb_table_count(&guard->folders), MOST_OBJECT_FOLDERS); i++)
		GB_STEP(add_alternates_of(guard, gb_table_key(&guard->folders, i)));
	rc = git_odb_add_backend(odb, &guard->backend, PRIORITY) < 0 ? GB_ENOMEM : GB_OK;
done:
	if (rc < 0)
		free_guard(&guard->backend);
	return rc;
}
