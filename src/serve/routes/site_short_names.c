#include "serve/routes/site_short_names.h"

#include "util/path.h"
#include "util/text.h"

#define HEADING "<div class=\"title\">"

/* What follows the number in a00042_source.html; NULL for a name of another kind. */
static const char *ending_of(const char *name)
{
	const size_t digits = name[0] == 'a' ? strspn(name + 1, "0123456789") : 0;

	return digits >= strlen("00042") ? name + 1 + digits : NULL;
}

static int read_subject(gb_buf *out, gb_reader *reader, const gb_entry *entry, const char *name,
                        gb_error *err)
{
	const char *title;
	gb_object page;

	gb_buf_truncate(out, 0);
	if (entry->kind != GB_ENTRY_FILE)
		return GB_OK;
	GB_TRY(gb_object_read(&page, reader, &entry->id, GB_OBJECT_BLOB, name, err));
	/* The window's title has the project's name, and is the same for all lists of members. */
	title = strstr(page.data, HEADING);
	if (title != NULL)
		gb_buf_add(out, title + strlen(HEADING), strcspn(title + strlen(HEADING), "<"));
	gb_object_release(&page);
	return out->failed ? GB_ENOMEM : GB_OK;
}

typedef struct page_search {
	gb_reader *reader;
	const char *ending;
	gb_buf wanted;
	gb_buf subject;
} page_search;

static int is_wanted(bool *out, page_search *self, const gb_entry *entry, const char *name,
                     gb_error *err)
{
	const char *ending = ending_of(name);

	*out = false;
	/* The extension is a setting, and may have changed. */
	if (ending == NULL || !gb_ends_with(ending, "html") ||
	    strncmp(ending, self->ending, strcspn(self->ending, ".") + 1) != 0)
		return GB_OK;
	GB_TRY(read_subject(&self->subject, self->reader, entry, name, err));
	*out = strcmp(gb_buf_text(&self->subject), gb_buf_text(&self->wanted)) == 0;
	return GB_OK;
}

static int search_folder(const char **out, page_search *self, gb_route_call *call,
                         const gb_route_place *place, gb_error *err)
{
	const char *folder =
	    gb_arena_copy(&call->arena, place->path, gb_path_directory_size(place->path));
	bool is_found = false;
	gb_tree_cursor cursor;
	gb_object tree;
	gb_entry entry;
	int rc = GB_OK;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(folder));
	GB_TRY(gb_tree_find(&entry, self->reader, &place->commit->tree, folder, err));
	if (entry.kind != GB_ENTRY_TREE)
		return GB_OK;
	GB_TRY(gb_object_read(&tree, self->reader, &entry.id, GB_OBJECT_TREE, folder, err));
	cursor = (gb_tree_cursor){.next = tree.data, .end = tree.data + tree.size};
	while (!is_found && gb_tree_next(&cursor) > 0)
		GB_STEP(is_wanted(&is_found, self, &cursor.entry, cursor.name, err));
	if (is_found)
		rc = GB_ALLOCATED(*out = gb_arena_printf(&call->arena, "%s%s%s", folder,
		                                         *folder != '\0' ? "/" : "", cursor.name));
done:
	gb_object_release(&tree);
	return rc;
}

int gb_site_find_same_page(const char **out, gb_route_call *call, const gb_route_place *place,
                           const gb_route_place *other, gb_error *err)
{
	page_search self = {.reader = gb_repo_reader(call->session->repo, 0),
	                    .ending = ending_of(gb_path_basename(other->path))};
	bool is_same;
	int rc;

	*out = place->path;
	if (self.ending == NULL)
		return GB_OK;
	GB_STEP(read_subject(&self.wanted, self.reader, &other->entry, other->path, err));
	if (self.wanted.size == 0)
		goto done;
	GB_STEP(is_wanted(&is_same, &self, &place->entry, gb_path_basename(place->path), err));
	if (!is_same)
		rc = search_folder(out, &self, call, place, err);
done:
	gb_buf_release(&self.wanted);
	gb_buf_release(&self.subject);
	return rc;
}
