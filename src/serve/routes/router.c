#include "serve/routes/router.h"

#include "git/revision.h"
#include "serve/routes/blaming.h"
#include "util/path.h"
#include "util/text.h"

#define GB_ROUTE(name) extern const gb_web_route gb_##name##_route;
#include "route_list.inc"
#undef GB_ROUTE

#define GB_ROUTE(name) &gb_##name##_route,
const gb_web_route *const gb_web_routes[] = {
#include "route_list.inc"
    NULL};

void gb_router_release(gb_router *self)
{
	for (size_t i = 0; i < GB_ROUTE_COUNT; i++) {
		if (self->states[i] != NULL && gb_web_routes[i]->release != NULL)
			gb_web_routes[i]->release(self->states[i]);
		self->states[i] = NULL;
	}
	gb_blaming_release(self->shared);
	self->shared = NULL;
}

static int follow_refs(gb_router *self, gb_error *err)
{
	gb_cause_options *causes = &self->settings.causes;
	gb_repo *repo = self->settings.session->repo;
	uint64_t own;
	uint64_t of_sources = 0;

	GB_TRY(gb_refs_digest(&own, repo, err));
	if (causes->repo != NULL)
		GB_TRY(gb_refs_digest(&of_sources, causes->repo, err));
	if (own + of_sources == self->refs)
		return GB_OK;
	gb_router_release(self);
	if (self->settings.sources != NULL)
		GB_TRY(gb_revision_resolve(&causes->sources, causes->repo != NULL ? causes->repo : repo,
		                           self->settings.sources, err));
	self->refs = own + of_sources;
	return GB_OK;
}

/* The start page's prefix fits every path. */
static size_t find_route(const char *path)
{
	size_t found = 0;
	size_t longest = 0;

	for (size_t i = 0; gb_web_routes[i] != NULL; i++) {
		const char *prefix = gb_web_routes[i]->prefix;

		if (strlen(prefix) > longest && gb_starts_with(path, prefix)) {
			longest = strlen(prefix);
			found = i;
		}
	}
	return found;
}

/* From a path that its revision lacks: to the nearest folder that it has, and to the log. Or NULL.
 */
static const gb_crumb *ways_on(gb_route_call *call)
{
	gb_crumb *ways = gb_arena_alloc(&call->arena, 3, sizeof *ways);
	gb_route_place place;
	gb_error err;
	char *folder;

	if (ways == NULL || gb_route_locate(&place, call, &err) < 0 ||
	    place.entry.kind != GB_ENTRY_ABSENT ||
	    (folder = gb_arena_strdup(&call->arena, place.path)) == NULL)
		return NULL;
	do {
		folder[gb_path_directory_size(folder)] = '\0';
		if (gb_tree_find(&place.entry, gb_repo_reader(call->session->repo, 0), &place.commit->tree,
		                 folder, &err) < 0)
			return NULL;
	} while (place.entry.kind != GB_ENTRY_TREE);
	ways[0] = (gb_crumb){
	    gb_arena_printf(&call->arena, "Files in %s", *folder != '\0' ? folder : place.revision),
	    gb_route_address(call, "/+/", place.revision, folder)};
	if (!gb_starts_with(call->request->path, "/+log/"))
		ways[1] = (gb_crumb){"Look for it in earlier commits",
		                     gb_route_address(call, "/+log/", place.revision, place.path)};
	return ways;
}

int gb_router_answer(gb_response *out, gb_pool *pool, gb_router *self, const gb_request *request)
{
	static const gb_links own_links = {GB_FORGE_GITILES, ""};
	const gb_serve_settings *settings = &self->settings;
	const size_t number = find_route(request->path);
	gb_route_call call = {.settings = settings,
	                      .session = settings->session,
	                      .request = request,
	                      .rest = request->path + strlen(gb_web_routes[number]->prefix),
	                      .pool = *pool,
	                      .response = out,
	                      .writer = {.out = &out->body,
	                                 .repo = settings->session->repo,
	                                 .links = &own_links,
	                                 .source_links = settings->source_forge},
	                      .state = &self->states[number],
	                      .shared = &self->shared};
	gb_error err = {{0}};
	int rc = GB_OK;

	gb_response_reset(out, 200);
	/* Most quick requests are for a site's files, which no ref but their own concerns. */
	if (call.pool != GB_POOL_QUICK || *call.state != NULL)
		GB_STEP(follow_refs(self, &err));
	GB_STEP(gb_web_routes[number]->answer(&call, &err));
	GB_STEP(gb_buf_status(&out->headers));
	GB_STEP(gb_buf_status(&out->body));
	if (call.pool == GB_POOL_QUICK && call.next_pool != GB_POOL_QUICK) {
		GB_STEP(follow_refs(self, &err));
		*pool = call.next_pool;
	}
done:
	if (rc < 0)
		gb_response_fail(out,
		                 rc == GB_ENOTFOUND  ? 404
		                 : rc == GB_EINVALID ? 400
		                                     : 500,
		                 gb_error_text(&err, rc), rc == GB_ENOTFOUND ? ways_on(&call) : NULL);
	gb_arena_release(&call.arena);
	return rc;
}
