#include "session/ignored_commits.h"

#include "util/file.h"
#include "util/text.h"

static int read_committed(gb_buf *out, const gb_blame *blame, const char *path, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(blame->repo, 0);
	gb_object list;
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, reader, &blame->commit->tree, path, err));
	if (entry.kind != GB_ENTRY_FILE)
		return GB_ENOTFOUND;
	GB_TRY(gb_object_read(&list, reader, &entry.id, GB_OBJECT_BLOB, path, err));
	gb_buf_add(out, list.data, list.size);
	gb_object_release(&list);
	return gb_buf_status(out);
}

/* git looks from the top of the working tree. Without one, the blamed commit stands in. */
static int read_list(gb_buf *out, gb_session *session, const gb_blame *blame, const char *name,
                     gb_error *err)
{
	const char *workdir = gb_repo_workdir(session->repo);
	const char *home = getenv("HOME");
	const char *path = name;
	int rc;

	if (gb_starts_with(name, "~/") && home != NULL)
		path = gb_arena_printf(&session->arena, "%s%s", home, name + 1);
	else if (name[0] != '/' && workdir != NULL)
		path = gb_arena_printf(&session->arena, "%s%s", workdir, name);
	GB_TRY(GB_ALLOCATED(path));
	rc = gb_file_read(out, path, err);
	if (rc == GB_ENOTFOUND)
		rc = gb_file_read(out, name, err);
	return rc == GB_ENOTFOUND && workdir == NULL ? read_committed(out, blame, name, err) : rc;
}

static int ignore_list(gb_blame_options *options, gb_session *session, const gb_blame *blame,
                       const char *name, gb_error *err)
{
	const bool optional = gb_starts_with(name, ":(optional)");
	gb_buf list = {0};
	int rc;

	name += optional ? strlen(":(optional)") : 0;
	rc = read_list(&list, session, blame, name, err);
	if (rc == GB_OK)
		rc = gb_blame_ignore_list(options, session->repo, gb_buf_text(&list), list.size, err);
	if (rc == GB_EINVALID)
		gb_error_prefix(err, "%s", name);
	if (rc == GB_ENOTFOUND)
		rc = optional
		         ? GB_OK
		         : GB_FAIL(err, rc,
		                   "cannot find '%s', the list of commits to ignore; correct the name, "
		                   "or go without it: --ignore-revs-file=",
		                   name);
	gb_buf_release(&list);
	return rc;
}

int gb_session_ignore_lists(gb_blame_options *options, gb_session *session, const gb_blame *blame,
                            const gb_strings *lists, gb_error *err)
{
	gb_strings names = {0};
	size_t first = 0;
	int rc;

	GB_STEP(gb_repo_settings(&names, session->repo, "blame.ignoreRevsFile", err));
	for (size_t i = 0; i < lists->count; i++)
		GB_STEP(GB_PUSH(&names, lists->items[i]));
	for (size_t i = 0; i < names.count; i++)
		first = *names.items[i] == '\0' ? i + 1 : first;
	for (size_t i = first; i < names.count; i++)
		GB_STEP(ignore_list(options, session, blame, names.items[i], err));
done:
	GB_RELEASE(&names);
	return rc;
}
