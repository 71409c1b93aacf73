#include "serve/routes/site_target.h"

#include "serve/routes/site_search.h"
#include "util/path.h"

enum {
	MOST_SYMLINKS = 8
};

/* Notes whether the folder that ends `size` bytes into the path is a site, and steps into it. */
static int enter_folder(gb_site_target *found, gb_route_call *call, size_t size, const char *name,
                        gb_error *err)
{
	const size_t name_size = strcspn(name, "/");
	const char *index;
	gb_tree_cursor cursor;
	gb_object tree;
	int rc = GB_OK;

	GB_TRY(gb_object_read(&tree, gb_repo_reader(call->session->repo, 0), &found->entry.id,
	                      GB_OBJECT_TREE, found->path, err));
	/* With CREATE_SUBDIRS, the folders of a site have graphs too, but no index page. */
	if (gb_tree_is_site(&index, &tree) && (found->site == NULL || index != NULL))
		GB_STEP(GB_ALLOCATED(found->site = gb_arena_copy(&call->arena, found->path, size)));
	if (name_size == 0) {
		found->index = index;
		goto done;
	}
	cursor = (gb_tree_cursor){.next = tree.data, .end = tree.data + tree.size};
	do
		rc = gb_tree_next(&cursor);
	while (rc > 0 && (cursor.name_size != name_size || memcmp(cursor.name, name, name_size) != 0));
	found->entry = rc > 0 ? cursor.entry : (gb_entry){0};
	rc = rc < 0 ? GB_FAIL(err, rc, "a tree on the way to '%s' is malformed", found->path) : GB_OK;
done:
	gb_object_release(&tree);
	return rc;
}

/* Walks `found->path` to its end or to a symbolic link, and sets *end to how far it came. */
static int walk(gb_site_target *found, size_t *end, gb_route_call *call, gb_error *err)
{
	for (*end = 0; found->entry.kind == GB_ENTRY_TREE;) {
		const char *name = found->path + *end + (found->path[*end] == '/');

		GB_TRY(enter_folder(found, call, *end, name, err));
		if (*name == '\0')
			return GB_OK;
		*end = (size_t)(name - found->path) + strcspn(name, "/");
	}
	if (found->entry.kind != GB_ENTRY_SYMLINK && found->path[*end] != '\0')
		found->entry = (gb_entry){0};
	return GB_OK;
}

/* The path with the link's target in the place of its name; NULL if that target is absolute. */
static int replace_link(const char **out, gb_route_call *call, const gb_site_target *found,
                        size_t end, gb_error *err)
{
	size_t start = end;
	gb_object target;
	int rc = GB_OK;

	while (start > 0 && found->path[start - 1] != '/')
		start--;
	GB_TRY(gb_object_read(&target, gb_repo_reader(call->session->repo, 0), &found->entry.id,
	                      GB_OBJECT_BLOB, found->path, err));
	*out = NULL;
	if (target.data[0] != '/')
		rc = GB_ALLOCATED(*out = gb_arena_printf(&call->arena, "%.*s%s%s", (int)start, found->path,
		                                         target.data, found->path + end));
	gb_object_release(&target);
	return rc;
}

int gb_site_target_find(gb_site_target *out, gb_route_call *call, const gb_commit *commit,
                        const char *path, gb_error *err)
{
	const char *next = path;

	for (unsigned links = 0; next != NULL && links <= MOST_SYMLINKS; links++) {
		gb_buf plain = {0};
		const bool is_inside = gb_path_join(&plain, "", 0, next);
		size_t end;

		*out = (gb_site_target){.path = gb_arena_take(&call->arena, &plain),
		                        .entry = gb_root_entry(&commit->tree)};
		GB_TRY(GB_ALLOCATED(out->path));
		if (!is_inside)
			break;
		GB_TRY(walk(out, &end, call, err));
		if (out->entry.kind != GB_ENTRY_SYMLINK)
			return GB_OK;
		GB_TRY(replace_link(&next, call, out, end, err));
	}
	return GB_FAIL(err, GB_ENOTFOUND, "'%s' leads out of the repository, or in a circle", path);
}

const char *gb_site_folder_address(gb_route_call *call, const char *prefix, const char *revision,
                                   const char *folder)
{
	const char *path = *folder != '\0' ? gb_arena_printf(&call->arena, "%s/", folder) : "";

	call->response->body.failed |= path == NULL;
	return gb_route_address(call, prefix, revision, path != NULL ? path : "");
}
