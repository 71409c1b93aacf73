#include "commands/why/since.h"
#include "graph/cut.h"
#include "graph/routes.h"
#include "graph/units.h"
#include "history/credit.h"
#include "source/sources.h"

static const gb_graph *graph_of(const gb_why *why)
{
	return why->own_graph != NULL ? why->own_graph : why->query->graph;
}

/* Both are sorted. */
static int subtract(gb_ids *out, const gb_ids *nodes, const gb_ids *unwanted)
{
	size_t at = 0;

	for (size_t i = 0; i < nodes->count; i++) {
		while (at < unwanted->count && unwanted->items[at] < nodes->items[i])
			at++;
		if (at == unwanted->count || unwanted->items[at] != nodes->items[i])
			GB_TRY(GB_PUSH(out, nodes->items[i]));
	}
	return GB_OK;
}

static int part_ends(gb_ids *from, gb_ids *to, const gb_why_query *query, gb_error *err)
{
	const bool from_is_inner = gb_why_from_is_inner(query);
	const gb_ids none = {0};

	if (query->from.nodes.count == 0)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no %s in this revision", query->from.name);
	GB_TRY(subtract(from, &query->from.nodes, from_is_inner ? &none : &query->to.nodes));
	GB_TRY(subtract(to, &query->to.nodes, from_is_inner ? &query->from.nodes : &none));
	if (from->count == 0)
		return GB_FAIL(err, GB_EINVALID, "FROM and TO are both %s; give two different ends",
		               query->from.name);
	return GB_OK;
}

static int find_routes(gb_why *why, const gb_ids *from, const gb_ids *to)
{
	const gb_why_query *query = why->query;
	const gb_route_query wanted = {
	    from->items, from->count, to->items, to->count, query->most_routes + 1, {0}};
	gb_routes routes = {0};
	int rc;

	GB_STEP(gb_routes_find(&routes, graph_of(why), &wanted));
	why->more_routes = routes.count > query->most_routes;
	GB_STEP(GB_RESIZE(&why->routes, GB_MIN(routes.count, query->most_routes)));
	for (size_t i = 0; i < why->routes.count; i++)
		for (size_t k = 0; k < routes.items[i].count; k++)
			GB_STEP(GB_PUSH(&why->routes.items[i],
			                gb_graph_dependency(graph_of(why), routes.items[i].items[k])));
done:
	gb_routes_release(&routes);
	return rc;
}

static int find_cut(gb_why *why, const gb_ids *from, const gb_ids *to)
{
	const gb_graph *graph = graph_of(why);
	gb_ids cut = {0};
	int rc;

	GB_STEP(gb_minimum_cut(&cut, graph, from, to));
	for (size_t i = 0; i < cut.count; i++)
		GB_STEP(GB_PUSH(&why->cut, gb_graph_dependency(graph, &graph->edges.items[cut.items[i]])));
done:
	GB_RELEASE(&cut);
	return rc;
}

static int find_origins(gb_why *why, gb_timeline *timeline, gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < why->routes.count; i++)
		GB_STEP(gb_edge_list_add(&edges, why->routes.items[i].items, why->routes.items[i].count));
	GB_STEP(gb_edge_list_add(&edges, why->cut.items, why->cut.count));
	rc = gb_credit_origins(&edges, timeline, why->query->commit, NULL, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

static int qualify_no(gb_why *why, gb_timeline *timeline, const gb_ids *from, const gb_ids *to,
                      gb_error *err)
{
	const gb_graph *graph = why->query->graph;
	gb_graph *own = NULL;
	gb_unresolved_list unresolved = {0};
	gb_reach reach = {0};
	int rc;

	GB_STEP(gb_reach_init(&reach, graph));
	GB_STEP(
	    gb_sources_unresolved(&unresolved, gb_timeline_sources(timeline), why->query->commit, err));
	gb_reach_run(&reach, to->items, to->count, GB_FORWARD);
	for (size_t i = 0; i < from->count; i++)
		why->reverse = why->reverse || gb_reach_has(&reach, from->items[i]);
	GB_STEP(gb_graph_seen_from(&own, graph, from, NULL));
	if (own != NULL) {
		gb_reach_release(&reach);
		GB_STEP(gb_reach_init(&reach, own));
	}
	gb_reach_run(&reach, from->items, from->count, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		why->unfollowed += gb_graph_has_flag(graph, reach.nodes[i], GB_NODE_UNKNOWN) ? 1 : 0;
	for (size_t i = 0; i < unresolved.includes.count; i++) {
		const uint32_t file = gb_graph_find(graph, unresolved.includes.items[i].file);

		why->unfollowed += unresolved.includes.items[i].reason != GB_UNRESOLVED_GUESSED &&
		                           file != GB_NONE && gb_reach_has(&reach, file)
		                       ? 1
		                       : 0;
	}
done:
	gb_unresolved_list_release(&unresolved);
	gb_graph_free(own);
	gb_reach_release(&reach);
	return rc;
}

int gb_why_find(gb_why *out, gb_timeline *timeline, const gb_why_query *query, gb_error *err)
{
	gb_ids from = {0};
	gb_ids to = {0};
	int rc;

	*out = (gb_why){.query = query};
	GB_STEP(part_ends(&from, &to, query, err));
	GB_STEP(gb_graph_seen_from(&out->own_graph, query->graph, &from, &to));
	GB_STEP(find_routes(out, &from, &to));
	if (out->routes.count == 0) {
		rc = qualify_no(out, timeline, &from, &to, err);
		goto done;
	}
	GB_STEP(find_cut(out, &from, &to));
	/* In this order, since FROM then shows a focused timeline which units take the routes. */
	GB_STEP(gb_why_find_since(out, timeline, err));
	rc = find_origins(out, timeline, err);
done:
	GB_RELEASE(&from);
	GB_RELEASE(&to);
	return rc;
}

void gb_why_release(gb_why *why)
{
	for (size_t i = 0; i < why->routes.count; i++)
		GB_RELEASE(&why->routes.items[i]);
	GB_RELEASE(&why->routes);
	GB_RELEASE(&why->cut);
	gb_graph_free(why->own_graph);
}
