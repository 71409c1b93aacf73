/* /+graph/REV/PATH: a graph rebuilt from the sources. */
#include "commands/graph/page.h"
#include "serve/routes/route.h"
#include "util/text.h"

#include <string.h>

enum {
	MOST_DIGITS = 6
};

static int read_number(uint32_t *out, const gb_route_call *call, const char *name, gb_error *err)
{
	const char *text = gb_request_value(call->request, name);
	uint64_t number;

	*out = GB_NONE;
	if (text == NULL)
		return GB_OK;
	if (strlen(text) > MOST_DIGITS || !gb_parse_count(&number, text))
		return GB_FAIL(err, GB_EINVALID, "'%s' takes a number, or 0 for no limit, not '%s'", name,
		               text);
	*out = (uint32_t)number;
	return GB_OK;
}

static int read_address(gb_graph_address *out, const gb_route_call *call,
                        const gb_route_place *place, gb_error *err)
{
	*out = (gb_graph_address){.revision = place->revision,
	                          .path = place->path,
	                          .class_name = gb_request_value(call->request, "class"),
	                          .kind = gb_request_value(call->request, "kind"),
	                          .from = gb_request_value(call->request, "from"),
	                          .to = gb_request_value(call->request, "to"),
	                          .step = gb_request_value(call->request, "step")};
	if (out->step != NULL && strcmp(out->step, "previous") != 0 && strcmp(out->step, "next") != 0)
		return GB_FAIL(err, GB_EINVALID, "'step' is previous or next, not '%s'", out->step);
	if (out->class_name != NULL && out->class_name[0] == '\0')
		return GB_FAIL(err, GB_EINVALID, "'class' takes the name of a class");
	GB_TRY(read_number(&out->depth, call, "depth", err));
	return read_number(&out->nodes, call, "nodes", err);
}

/* The commit that removed a path shows that too. A class or an outside header needs no path. */
static int find_path(gb_graph_page *page, gb_route_call *call, gb_route_place place, gb_error *err)
{
	gb_repo *repo = call->session->repo;
	gb_commit *parent;

	GB_TRY(gb_commit_parent(&parent, place.commit, 0, repo, err));
	if (place.entry.kind == GB_ENTRY_ABSENT && parent != NULL)
		GB_TRY(gb_tree_find(&place.entry, gb_repo_reader(repo, 0), &parent->tree, place.path, err));
	page->is_directory = place.entry.kind == GB_ENTRY_TREE;
	return page->address.class_name != NULL || place.path[0] == '<'
	           ? GB_OK
	           : gb_route_place_require(&place, err);
}

/* A session has one timeline, so the classes get one of their own on the same repository. */
static int open_classes(gb_route_call *call)
{
	gb_session *classes = *call->state;

	if (classes != NULL)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(*call->state = classes = malloc(sizeof *classes)));
	*classes = *call->session;
	classes->arena = (gb_arena){0};
	classes->view = NULL;
	classes->given.classes = true;
	return GB_OK;
}

static void release(void *state)
{
	gb_session_close_view(state);
	free(state);
}

static int answer(gb_route_call *call, gb_error *err)
{
	gb_graph_page page = {.files = call->session};
	gb_buf moved_to = {0};
	gb_route_place place;
	int rc;

	GB_TRY(gb_route_locate(&place, call, err));
	GB_TRY(read_address(&page.address, call, &place, err));
	GB_TRY(find_path(&page, call, place, err));
	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_GRAPH);
	GB_TRY(GB_ALLOCATED(page.trail = gb_route_trail(call, &place)));
	GB_TRY(open_classes(call));
	page.classes = *call->state;
	page.commit = place.commit;
	rc = gb_write_graph_page(&call->writer, &moved_to, &page, err);
	if (rc == GB_OK && moved_to.size > 0)
		rc = gb_route_redirect(call, moved_to.data);
	gb_arena_release(&page.classes->arena);
	gb_buf_release(&moved_to);
	return rc;
}

const gb_web_route gb_graph_route = {
    .prefix = GB_GRAPH_PREFIX, .answer = answer, .release = release};
