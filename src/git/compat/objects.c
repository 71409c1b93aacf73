/* Opening the object database, and telling why a read from it failed. */
#include "git/internal.h"
#include "util/file.h"

#include <errno.h>
#include <git2/sys/odb_backend.h>
#include <sys/stat.h>
#include <zlib.h>

#if __has_include(<git2/sys/errors.h>)
#include <git2/sys/errors.h>
#endif

enum {
	PRIORITY = 2, /* that of libgit2's packs, which come before its loose objects */
	FEW_PACKS = 32,
	SMALL_PACKS_SIZE = 200 * 1024 * 1024,
	MEDIUM_PACKS_SIZE = 400 * 1024 * 1024
};

/*
 * libgit2 inflates a truncated loose object for ever, and a crash or a full disk leaves just such
 * files. This backend is asked before libgit2's own: it fails on a stream that does not end, and
 * passes every other request on by finding nothing.
 */
typedef struct loose_guard {
	git_odb_backend backend;
	const gb_table *folders;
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
	for (uint32_t i = 0; i < gb_table_count(guard->folders); i++) {
		gb_buf_truncate(&guard->path, 0);
		gb_buf_printf(&guard->path, "%s/%.2s/%s", gb_table_key(guard->folders, i), hex.text,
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

	gb_buf_release(&guard->path);
	gb_buf_release(&guard->bytes);
	free(guard);
}

/* Real paths, so that a circle of alternates ends. */
static int add_folder(gb_table *folders, const char *path)
{
	char *real = realpath(path, NULL);
	uint32_t number;
	const int rc = real != NULL ? gb_table_add_string(&number, folders, real) : GB_OK;

	free(real);
	return rc;
}

static int add_alternates_of(gb_table *folders, const char *folder)
{
	gb_buf path = {0};
	gb_buf text = {0};
	gb_error ignored;
	char *rest;
	int rc = GB_OK;

	gb_buf_printf(&path, "%s/info/alternates", folder);
	if (gb_file_read(&text, gb_buf_text(&path), &ignored) < 0 || text.size == 0)
		goto done;
	for (const char *line = strtok_r(text.data, "\r\n", &rest); line != NULL;
	     line = strtok_r(NULL, "\r\n", &rest)) {
		gb_buf_truncate(&path, 0);
		gb_buf_printf(&path, "%s/%s", line[0] == '/' ? "" : folder, line);
		GB_STEP(gb_buf_status(&path));
		GB_STEP(add_folder(folders, path.data));
	}
done:
	gb_buf_release(&path);
	gb_buf_release(&text);
	return rc;
}

int gb_compat_add_object_folder(gb_table *folders, const char *path)
{
	uint32_t next = gb_table_count(folders);

	GB_TRY(add_folder(folders, path));
	for (; next < gb_table_count(folders); next++)
		GB_TRY(add_alternates_of(folders, gb_table_key(folders, next)));
	return GB_OK;
}

static int add_loose_guard(git_odb *odb, const gb_table *folders)
{
	loose_guard *guard = calloc(1, sizeof *guard);

	GB_TRY(GB_ALLOCATED(guard));
	git_odb_init_backend(&guard->backend, GIT_ODB_BACKEND_VERSION);
	guard->backend.read = check_object;
	guard->backend.free = free_guard;
	guard->folders = folders;
	if (git_odb_add_backend(odb, &guard->backend, PRIORITY) == 0)
		return GB_OK;
	free_guard(&guard->backend);
	return GB_ENOMEM;
}

bool gb_find_pack_files(glob_t *found, const char *objects_path, const char *extension)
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

static bool has_few_packs_within(const char *objects_path, int64_t most_size)
{
	glob_t found = {0};
	const bool few =
	    gb_find_pack_files(&found, objects_path, "pack") && found.gl_pathc <= FEW_PACKS;
	struct stat status;
	int64_t size = 0;

	for (size_t i = 0; few && i < found.gl_pathc; i++)
		size += stat(found.gl_pathv[i], &status) == 0 ? status.st_size : 0;
	globfree(&found);
	return few && size <= most_size;
}

/*
 * libgit2 shares a pack's locks and small delta cache among all who open it by the same path. Every
 * second reader adds "/." to the path, unless mapping the packs twice would take too much memory.
 * One that is soon closed again touches only part of the packs, so they may be larger.
 */
int gb_compat_open_objects(git_odb **out, const gb_table *folders, size_t reader, bool is_brief,
                           gb_error *err)
{
	const char *own = gb_table_key(folders, 0);
	const int64_t most_size = is_brief ? MEDIUM_PACKS_SIZE : SMALL_PACKS_SIZE;
	gb_buf path = {0};
	int rc;

	gb_buf_printf(&path, "%s%s", own,
	              reader % 2 == 1 && has_few_packs_within(own, most_size) ? "/." : "");
	rc = gb_buf_status(&path);
	if (rc == GB_OK && git_odb_open(out, path.data) < 0)
		rc = GB_FAIL_GIT(err, "cannot open the objects in '%s'", own);
	gb_buf_release(&path);
	for (uint32_t i = 1; rc == GB_OK && i < gb_table_count(folders); i++)
		if (git_odb_add_disk_alternate(*out, gb_table_key(folders, i)) < 0)
			rc = GB_FAIL_GIT(err, "cannot open the objects in '%s'", gb_table_key(folders, i));
	return rc < 0 ? rc : add_loose_guard(*out, folders);
}

bool gb_compat_has_medium_packs(const gb_table *folders)
{
	return !has_few_packs_within(gb_table_key(folders, 0), SMALL_PACKS_SIZE) &&
	       has_few_packs_within(gb_table_key(folders, 0), MEDIUM_PACKS_SIZE);
}

bool gb_compat_is_partial_clone(const gb_table *folders)
{
	bool partial = false;

	for (uint32_t i = 0; !partial && i < gb_table_count(folders); i++) {
		glob_t found = {0};

		partial = gb_find_pack_files(&found, gb_table_key(folders, i), "promisor");
		globfree(&found);
	}
	return partial;
}

bool gb_compat_is_out_of_memory(const git_error *cause)
{
	return cause->klass == GIT_ERROR_NOMEMORY || errno == ENOMEM ||
	       strstr(cause->message, "failed to init zlib") != NULL ||
	       strstr(cause->message, strerror(ENOMEM)) != NULL;
}
