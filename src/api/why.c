#include "commands/why/why.h"
#include "api/internal.h"

struct gb_explanation {
	gb_source_view *view;
	gb_graph *graph;
	gb_arena names;
	gb_why_query query;
	gb_why why;
};

static int explain(gb_explanation *self, gb_repository *repository, const char *from,
                   const char *to, gb_error *err)
{
	gb_session *session = &repository->session;
	gb_why_query *query = &self->query;
	gb_timeline *timeline;

	if (query->most_routes == 0 || query->most_routes > GB_WHY_MOST_ROUTES)
		return GB_FAIL(err, GB_EINVALID, "ask for 1 to %d routes", GB_WHY_MOST_ROUTES);
	/* An end may keep the name that it was given. */
	GB_TRY(GB_ALLOCATED(from = gb_arena_strdup(&self->names, from)));
	GB_TRY(GB_ALLOCATED(to = gb_arena_strdup(&self->names, to)));
	GB_TRY(gb_session_timeline(&timeline, session, query->commit, err));
	self->view = gb_session_hold_view(session);
	GB_TRY(gb_sources_graph(&self->graph, gb_timeline_sources(timeline), query->commit, err));
	query->graph = self->graph;
	GB_TRY(gb_endpoint_read(&query->from, session, self->graph, from, err));
	GB_TRY(gb_endpoint_read(&query->to, session, self->graph, to, err));
	GB_TRY(gb_why_find(&self->why, timeline, query, err));

	GB_TRY(gb_api_describe(self->why.since, session->repo, err));
	GB_TRY(gb_api_describe(self->why.completed_by, session->repo, err));
	for (size_t i = 0; i < self->why.routes.count; i++)
		GB_TRY(gb_api_describe_edges(&self->why.routes.items[i], session->repo, err));
	return gb_api_describe_edges(&self->why.cut, session->repo, err);
}

int gb_repository_why(gb_explanation **out, gb_repository *repository, const char *revision,
                      const char *from, const char *to, size_t most_routes, gb_error *err)
{
	int rc;

	GB_STEP(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->query.most_routes = most_routes;
	GB_STEP(gb_api_resolve(&(*out)->query.commit, repository, revision, err));
	rc = explain(*out, repository, from, to, err);
done:
	if (rc < 0) {
		gb_explanation_free(*out);
		*out = NULL;
	}
	return gb_api_result(repository, rc, err);
}

void gb_explanation_free(gb_explanation *explanation)
{
	if (explanation == NULL)
		return;
	gb_why_release(&explanation->why);
	GB_RELEASE(&explanation->query.from.nodes);
	GB_RELEASE(&explanation->query.to.nodes);
	gb_arena_release(&explanation->names);
	gb_graph_free(explanation->graph);
	gb_source_view_drop(explanation->view);
	free(explanation);
}

const char *gb_explanation_from(const gb_explanation *explanation)
{
	return explanation->query.from.name;
}

const char *gb_explanation_to(const gb_explanation *explanation)
{
	return explanation->query.to.name;
}

size_t gb_explanation_route_count(const gb_explanation *explanation)
{
	return explanation->why.routes.count;
}

bool gb_explanation_has_more_routes(const gb_explanation *explanation)
{
	return explanation->why.more_routes;
}

size_t gb_explanation_route_length(const gb_explanation *explanation, size_t route)
{
	return route < explanation->why.routes.count ? explanation->why.routes.items[route].count : 0;
}

const gb_dependency *gb_explanation_route_edge(const gb_explanation *explanation, size_t route,
                                               size_t edge)
{
	return edge < gb_explanation_route_length(explanation, route)
	           ? &explanation->why.routes.items[route].items[edge]
	           : NULL;
}

const gb_commit *gb_explanation_since(const gb_explanation *explanation)
{
	return explanation->why.since;
}

const gb_commit *gb_explanation_completed_by(const gb_explanation *explanation)
{
	return explanation->why.completed_by;
}

size_t gb_explanation_cut_count(const gb_explanation *explanation)
{
	return explanation->why.cut.count;
}

const gb_dependency *gb_explanation_cut(const gb_explanation *explanation, size_t index)
{
	return index < explanation->why.cut.count ? &explanation->why.cut.items[index] : NULL;
}

size_t gb_explanation_unfollowed_count(const gb_explanation *explanation)
{
	return explanation->why.unfollowed;
}
