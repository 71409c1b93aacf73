/* Opening the object database, and telling why a read from it failed. */
#include "git/internal.h"
#include "util/file.h"

#include <errno.h>
#include <git2/sys/odb_backend.h>
#include <glob.h>
#include <sys/stat.h>
#include <zlib.h>

#if __has_include(<git2/sys/errors.h>)
#include <git2/sys/errors.h>
#endif

enum {
	PRIORITY = 2, /* that of libgit2's packs, which come before its loose objects */
	MOST_OBJECT_FOLDERS = 64,
	SMALL_PACKS_SIZE = 200 * 1024 * 1024
};

/*
 * libgit2 inflates a truncated loose object for ever, and a crash or a full disk leaves just such
 * files. This backend is asked before libgit2's own: it fails on a stream that does not end, and
 * passes every other request on by finding nothing.
 */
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

static int add_loose_guard(git_odb *odb, const char *objects_path)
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

static bool find_pack_files(glob_t *found, const char *objects_path, const char *extension)
{
	gb_buf pattern = {0};
	bool any;

	for (const char *at = objects_path; *at != '\0'; at++)
		gb_buf_printf(&pattern, *at == '/' ? "%c" : "\\%c", *at);
	gb_buf_printf(&pattern, "/pack/*.%s", extension);
	any = glob(gb_buf_text(&pattern), 0, NULL, found) == 0;
	gb_buf_release(&pattern);
	return any;
}

static int64_t size_of_packs(const char *objects_path)
{
	glob_t found = {0};
	const bool any = find_pack_files(&found, objects_path, "pack");
	struct stat status;
	int64_t size = 0;

	for (size_t i = 0; any && i < found.gl_pathc; i++)
		size += stat(found.gl_pathv[i], &status) == 0 ? status.st_size : 0;
	globfree(&found);
	return size;
}

/*
 * libgit2 shares a pack's locks and small delta cache among all who open it by the same path. Every
 * second reader adds "/." to the path, unless mapping the packs twice would take too much memory.
 */
int gb_compat_open_objects(git_odb **out, const char *objects_path, size_t reader, gb_error *err)
{
	const int64_t size = reader % 2 == 1 ? size_of_packs(objects_path) : 0;
	gb_buf path = {0};
	int rc;

	gb_buf_printf(&path, "%s%s", objects_path, size > 0 && size <= SMALL_PACKS_SIZE ? "/." : "");
	rc = gb_buf_status(&path);
	if (rc == GB_OK && git_odb_open(out, path.data) < 0)
		rc = GB_FAIL_GIT(err, "cannot open the objects in '%s'", objects_path);
	gb_buf_release(&path);
	return rc < 0 ? rc : add_loose_guard(*out, objects_path);
}

bool gb_compat_is_partial_clone(const char *objects_path)
{
	glob_t found = {0};
	const bool partial = find_pack_files(&found, objects_path, "promisor");

	globfree(&found);
	return partial;
}

bool gb_compat_is_out_of_memory(const git_error *cause)
{
	return cause->klass == GIT_ERROR_NOMEMORY || errno == ENOMEM ||
	       strstr(cause->message, "failed to init zlib") != NULL ||
	       strstr(cause->message, strerror(ENOMEM)) != NULL;
}
