#include "serve/routes/route.h"

#include "git/revision.h"
#include "util/escape.h"
#include "util/text.h"

enum {
	MOST_REF_PARTS = 8,
	SHORT_ID_SIZE = 8
};

int gb_route_pass(gb_route_call *call, gb_pool pool)
{
	call->next_pool = pool;
	return GB_OK;
}

/* Takes the first `size` bytes of the address for the revision. */
static int resolve_start(gb_route_place *out, gb_route_call *call, size_t size, gb_error *err)
{
	char *revision = gb_arena_copy(&call->arena, call->rest, size);

	GB_TRY(GB_ALLOCATED(revision));
	out->is_change = gb_ends_with(revision, "^!");
	if (out->is_change)
		revision[size - strlen("^!")] = '\0';
	out->revision = revision;
	return gb_revision_resolve(&out->commit, call->session->repo, revision, err);
}

int gb_route_locate(gb_route_place *out, gb_route_call *call, gb_error *err)
{
	const char *rest = call->rest;
	size_t ends[MOST_REF_PARTS] = {strcspn(rest, "/")};
	size_t count = 1;
	char *path;
	int rc;

	*out = (gb_route_place){0};
	if (ends[0] == 0)
		return GB_FAIL(err, GB_ENOTFOUND, "the address names no revision; add one, such as HEAD");
	for (; count < MOST_REF_PARTS && rest[ends[count - 1]] == '/'; count++)
		ends[count] = ends[count - 1] + 1 + strcspn(rest + ends[count - 1] + 1, "/");
	/* The longest first: `origin` is a revision too, and origin/docs may be a folder of it. */
	do
		rc = resolve_start(out, call, ends[--count], err);
	while (rc < 0 && rc != GB_ENOMEM && count > 0);
	GB_TRY(rc);
	rest += ends[count];
	GB_TRY(GB_ALLOCATED(path = gb_arena_strdup(&call->arena, rest + (*rest == '/'))));
	if (gb_ends_with(path, "/"))
		path[strlen(path) - 1] = '\0';
	out->path = path;
	return gb_tree_find(&out->entry, gb_repo_reader(call->session->repo, 0), &out->commit->tree,
	                    path, err);
}

int gb_route_place_require(const gb_route_place *place, gb_error *err)
{
	if (place->entry.kind != GB_ENTRY_ABSENT)
		return GB_OK;
	return GB_FAIL(err, GB_ENOTFOUND, "there is no '%s' in %s", place->path, place->revision);
}

const char *gb_route_address(gb_route_call *call, const char *prefix, const char *revision,
                             const char *path)
{
	gb_buf address = {0};
	const char *text;

	gb_buf_puts(&address, prefix);
	gb_put_url_path(&address, revision);
	gb_buf_putc(&address, '/');
	gb_put_url_path(&address, path);
	text = gb_arena_take(&call->arena, &address);
	call->response->body.failed |= text == NULL;
	return text != NULL ? text : "";
}

const gb_crumb *gb_route_trail(gb_route_call *call, const gb_route_place *place)
{
	const char *path = place->path;
	/* At most every second byte ends a part. */
	gb_crumb *trail = gb_arena_alloc(&call->arena, strlen(path) / 2 + 4, sizeof *trail);
	char *revision = gb_arena_strdup(&call->arena, place->revision);
	size_t count = 0;
	gb_oid id;

	if (trail == NULL || revision == NULL)
		return NULL;
	if (strlen(revision) >= GB_OID_HEX_SIZE && gb_oid_parse(&id, revision))
		memmove(revision + SHORT_ID_SIZE, revision + GB_OID_HEX_SIZE,
		        strlen(revision + GB_OID_HEX_SIZE) + 1);
	trail[count++] = (gb_crumb){call->settings->title, "/"};
	trail[count++] = (gb_crumb){revision, gb_route_address(call, "/+/", place->revision, "")};
	for (size_t start = strspn(path, "/"); path[start] != '\0'; count++) {
		const size_t end = start + strcspn(path + start, "/");
		const char *folder = gb_arena_copy(&call->arena, path, end);

		if (folder == NULL)
			return NULL;
		trail[count].label = folder + start;
		if (path[end] != '\0')
			trail[count].href = gb_route_address(call, "/+/", place->revision, folder);
		start = end + strspn(path + end, "/");
	}
	return trail;
}

int gb_route_redirect(gb_route_call *call, const char *address)
{
	gb_response_reset(call->response, 302);
	gb_response_set(call->response, "Location", address);
	return GB_OK;
}
