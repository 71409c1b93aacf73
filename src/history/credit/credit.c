/* The questions that build on origins and removals: two commits, a whole graph, and cycles. */
#include "history/credit.h"

#include "git/worktree.h"
#include "graph/cycles.h"
#include "history/identity.h"
#include "history/internal.h"

int gb_edge_list_add(gb_edge_list *list, gb_dependency *edges, size_t count)
{
	for (size_t i = 0; i < count; i++)
		GB_TRY(GB_PUSH(list, &edges[i]));
	return GB_OK;
}

gb_credit_options gb_credit_options_of(const gb_subgraph *subgraph)
{
	const bool directories = subgraph->kind == GB_QUERY_DIRECTORIES;
	const bool nested = directories && (subgraph->subject != NULL || subgraph->folded);

	return (gb_credit_options){.directories = directories,
	                           .depth = nested ? 0 : subgraph->depth,
	                           .nesting = nested ? subgraph : NULL};
}

int gb_credit_changes(const gb_edge_list *edges, bool removed, gb_timeline *timeline,
                      gb_range range, const gb_credit_options *options, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(timeline);
	gb_credit_options limited = options != NULL ? *options : (gb_credit_options){0};
	gb_commit *fork = range.base;

	if (edges->count == 0 || gb_timeline_is_step(timeline, range.base, range.tip)) {
		for (size_t i = 0; i < edges->count; i++)
			edges->items[i]->commit = gb_commit_is_pending(repo, range.tip) ? NULL : range.tip;
		return GB_OK;
	}
	if (removed)
		return gb_credit_removals(edges, timeline, range.base, range.tip, options, err);
	if (range.base != NULL && range.base != gb_first_parent(range.tip)) {
		const int rc = gb_merge_base(&fork, repo, range.base, range.tip, err);

		if (rc < 0 && rc != GB_ENOTFOUND)
			return rc;
	}
	if (fork != range.base)
		limited.within = (gb_range){.base = range.base, .tip = range.tip};
	return gb_credit_origins(edges, timeline, range.tip, &limited, err);
}

/* Removals go first: they read the whole range in one visit, which the origins then reuse. */
int gb_credit_delta(gb_delta *delta, gb_timeline *timeline, gb_range range,
                    const gb_credit_options *options, gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	GB_STEP(gb_edge_list_add(&edges, delta->removed.items, delta->removed.count));
	GB_STEP(gb_credit_changes(&edges, true, timeline, range, options, err));
	edges.count = 0;
	GB_STEP(gb_edge_list_add(&edges, delta->added.items, delta->added.count));
	rc = gb_credit_changes(&edges, false, timeline, range, options, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

int gb_commit_delta(gb_delta *out, gb_timeline *timeline, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_history_read(timeline, &commit, 1, true, err));
	GB_TRY(gb_timeline_delta(out, timeline, commit));
	return gb_credit_delta(out, timeline,
	                       (gb_range){.base = gb_first_parent(commit), .tip = commit}, NULL, err);
}

int gb_credit_graph(gb_dependencies *out, const gb_graph *graph, gb_timeline *timeline,
                    gb_commit *tip, const gb_credit_options *options, gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < graph->edges.count; i++)
		GB_STEP(gb_dependencies_add_missing(out, gb_graph_dependency(graph, &graph->edges.items[i]),
		                                    graph->edges.items[i].flags, NULL));
	GB_STEP(gb_edge_list_add(&edges, out->items, out->count));
	rc = gb_credit_origins(&edges, timeline, tip, options, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

/* A depth-first walk from the tip, first parent first, leaves the commits in the order of landing.
 */
static int rank_commits(gb_landing *self, gb_error *err)
{
	const uint32_t unseen = GB_NONE;
	const uint32_t entered = GB_NONE - 1;
	gb_commits stack = {0};
	int rc;

	GB_STEP(gb_range_commits(&stack, self->repo, self->range, false, err));
	GB_STEP(GB_RESIZE(&self->ranks, gb_commit_count(self->repo)));
	for (size_t i = 0; i < stack.count; i++)
		self->ranks.items[stack.items[i]->index] = unseen;
	stack.count = GB_MIN(stack.count, 1);
	while (stack.count > 0) {
		const gb_commit *commit = stack.items[stack.count - 1];
		uint32_t *rank = &self->ranks.items[commit->index];

		if (*rank != unseen) {
			*rank = *rank == entered ? ++self->count : *rank;
			stack.count--;
			continue;
		}
		*rank = entered;
		for (uint32_t i = commit->parent_count; i-- > 0;) {
			if (self->ranks.items[commit->parents[i]->index] == unseen)
				GB_STEP(GB_PUSH(&stack, commit->parents[i]));
		}
	}
done:
	GB_RELEASE(&stack);
	return rc;
}

int gb_landing_rank(uint32_t *out, gb_landing *landing, const gb_commit *commit, gb_error *err)
{
	if (landing->ranks.count == 0)
		GB_TRY(rank_commits(landing, err));
	if (commit == NULL)
		*out = landing->count + 1;
	else
		*out = commit->index < landing->ranks.count ? landing->ranks.items[commit->index] : 0;
	return GB_OK;
}

int gb_landing_keep_latest(gb_commit **latest, gb_landing *landing, gb_commit *commit,
                           gb_error *err)
{
	uint32_t kept = 0;
	uint32_t offered = 1;

	if (commit == NULL || commit == *latest)
		return GB_OK;
	if (*latest != NULL) {
		GB_TRY(gb_landing_rank(&kept, landing, *latest, err));
		GB_TRY(gb_landing_rank(&offered, landing, commit, err));
	}
	*latest = offered > kept ? commit : *latest;
	return GB_OK;
}

void gb_landing_release(gb_landing *landing)
{
	GB_RELEASE(&landing->ranks);
	landing->count = 0;
}

/*
 * A base that lies on a branch landed with its merge, so after some commits of the range. Gives the
 * range from the newest first parent that the base reaches: all that lies before it landed first.
 */
static int widen_range(gb_range *out, gb_landing *landing, gb_error *err)
{
	*out = landing->range;
	if (out->base == NULL || out->base == gb_first_parent(out->tip))
		return GB_OK;
	for (out->base = out->tip; out->base != NULL; out->base = gb_first_parent(out->base)) {
		uint32_t rank;

		GB_TRY(gb_landing_rank(&rank, landing, out->base, err));
		if (rank == 0)
			break;
	}
	return GB_OK;
}

/* Leaves *latest as it is for a commit before the range. */
static int keep_latest_within(gb_commit **latest, gb_landing *landing, gb_commit *commit,
                              gb_error *err)
{
	uint32_t rank;

	if (commit == NULL)
		return GB_OK;
	GB_TRY(gb_landing_rank(&rank, landing, commit, err));
	return rank > 0 ? gb_landing_keep_latest(latest, landing, commit, err) : GB_OK;
}

int gb_credit_route(gb_commit **out, const gb_dependencies *route, gb_timeline *timeline,
                    gb_landing *landing, gb_error *err)
{
	gb_landing all = {.repo = landing->repo, .range.tip = landing->range.tip};
	gb_landing wider = {.repo = landing->repo};
	gb_dependencies hops = {0};
	gb_edge_list edges = {0};
	int rc;

	*out = NULL;
	GB_STEP(widen_range(&wider.range, landing, err));
	if (wider.range.base != landing->range.base)
		landing = &wider;
	for (size_t i = 0; i < route->count; i++) {
		GB_STEP(GB_PUSH(&hops, route->items[i]));
		GB_STEP(keep_latest_within(out, landing, route->items[i].commit, err));
	}
	GB_STEP(gb_edge_list_add(&edges, hops.items, hops.count));
	for (int pass = 0; pass == 0 || (pass == 1 && *out == NULL); pass++) {
		const gb_credit_options options = {.within = pass == 0 ? landing->range : (gb_range){0}};

		GB_STEP(gb_credit_origins(&edges, timeline, landing->range.tip, &options, err));
		for (size_t i = 0; i < hops.count; i++)
			GB_STEP(
			    gb_landing_keep_latest(out, pass == 0 ? landing : &all, hops.items[i].commit, err));
	}
done:
	gb_landing_release(&all);
	gb_landing_release(&wider);
	GB_RELEASE(&hops);
	GB_RELEASE(&edges);
	return rc;
}

typedef struct cycle_search {
	const gb_cycle_query *query;
	gb_timeline *timeline;
	gb_landing landing;
	gb_dependency *named; /* by edge, as is the next */
	gb_ranked_edge *ranked;
	gb_edge_list changed; /* of the cycles that have a wanted edge */
	gb_edge_list all;     /* likewise */
} cycle_search;

static int list_edges(cycle_search *self)
{
	const gb_graph *graph = self->query->graph;
	gb_components cycles;
	bool *is_wanted; /* by component */
	int rc = GB_OK;

	GB_TRY(gb_components_find(&cycles, graph, (gb_edge_filter){0}));
	GB_STEP(GB_ALLOCATED(is_wanted = gb_calloc(cycles.count, sizeof *is_wanted)));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		self->ranked[i].wanted = gb_edge_is_in_cycle(&cycles, edge) &&
		                         gb_edge_filter_accepts(self->query->changed, edge) &&
		                         gb_edge_filter_accepts(self->query->wanted, edge);
		is_wanted[cycles.of_node[edge->from]] |= self->ranked[i].wanted;
	}
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		if (!is_wanted[cycles.of_node[edge->from]] || !gb_edge_is_in_cycle(&cycles, edge))
			continue;
		self->named[i] = gb_graph_dependency(graph, edge);
		GB_STEP(GB_PUSH(&self->all, &self->named[i]));
		if (gb_edge_filter_accepts(self->query->changed, edge))
			GB_STEP(GB_PUSH(&self->changed, &self->named[i]));
	}
done:
	gb_components_release(&cycles);
	free(is_wanted);
	return rc;
}

static bool lasts(const gb_timeline *timeline, const gb_identity *ends, const gb_dependency *edge)
{
	const uint32_t from =
	    gb_file_map_follow(&ends->files, gb_timeline_find(timeline, edge->from), true);
	const uint32_t to =
	    gb_file_map_follow(&ends->files, gb_timeline_find(timeline, edge->to), true);

	return gb_version_find_arc(gb_timeline_version(timeline, ends->new_commit, from), to) != NULL;
}

/* Every edge that went counts, also one that the caller leaves out since a namesake has its like.
 */
static int date_removals(cycle_search *self, gb_error *err)
{
	const gb_cycle_query *query = self->query;
	gb_identity ends = {0};
	gb_commit *fork;
	int rc = GB_OK;

	if (query->range.base != gb_first_parent(query->range.tip))
		rc = gb_merge_base(&fork, self->landing.repo, query->range.base, query->range.tip, err);
	if (rc < 0 && rc != GB_ENOTFOUND)
		return rc;
	if (rc == GB_OK && !query->options.directories)
		GB_TRY(
		    gb_identity_between(&ends, self->timeline, query->range.base, query->range.tip, err));
	for (size_t i = 0; i < self->all.count && ends.new_commit != NULL; i++) {
		gb_dependency *edge = self->all.items[i];

		if (!gb_edge_filter_accepts(query->changed,
		                            &query->graph->edges.items[edge - self->named]) &&
		    !lasts(self->timeline, &ends, edge))
			GB_TRY(GB_PUSH(&self->changed, edge));
	}
	return gb_credit_changes(&self->changed, true, self->timeline, query->range, &query->options,
	                         err);
}

/*
 * An edge that both ends have may have gone and come back, so it is dated too. Before the range
 * that matters only if a merge brought back a changed edge from there.
 */
static int date_edges(cycle_search *self, gb_error *err)
{
	gb_range range = self->query->range;
	gb_credit_options options = self->query->options;
	bool is_in_range;

	if (gb_timeline_is_step(self->timeline, range.base, range.tip))
		return gb_credit_changes(&self->changed, self->query->removed, self->timeline, range,
		                         &options, err);
	if (self->query->removed)
		return date_removals(self, err);
	GB_TRY(widen_range(&range, &self->landing, err));
	if (range.base != self->landing.range.base)
		gb_landing_release(&self->landing);
	options.within = self->landing.range = range;
	is_in_range = range.base != NULL;
	if (is_in_range)
		GB_TRY(gb_credit_origins(&self->all, self->timeline, range.tip, &options, err));
	for (size_t i = 0; i < self->changed.count; i++)
		is_in_range = is_in_range && self->changed.items[i]->commit != NULL;
	if (is_in_range)
		return GB_OK;
	options.within = (gb_range){0};
	gb_landing_release(&self->landing);
	self->landing.range.base = NULL;
	return gb_credit_origins(&self->all, self->timeline, range.tip, &options, err);
}

/* Most changes are, and ranking would walk the range for nothing. */
static bool is_work_of_one_commit(const cycle_search *self)
{
	const gb_commit *only = self->changed.count > 0 ? self->changed.items[0]->commit : NULL;

	for (size_t i = 0; i < self->changed.count; i++)
		if (self->changed.items[i]->commit != only)
			return false;
	for (size_t i = 0; i < self->all.count; i++)
		if (self->all.items[i]->commit != only && self->all.items[i]->commit != NULL)
			return false;
	return only != NULL;
}

/* With time reversed, removals close loops. An edge that was there all along has the rank 0. */
static int rank_edges(cycle_search *self, gb_error *err)
{
	const gb_graph *graph = self->query->graph;
	const bool has_one_commit = is_work_of_one_commit(self);

	for (size_t i = 0; i < self->all.count; i++) {
		const size_t index = (size_t)(self->all.items[i] - self->named);
		const gb_commit *commit = self->all.items[i]->commit;
		uint32_t rank;

		if (commit == NULL &&
		    !gb_edge_filter_accepts(self->query->changed, &graph->edges.items[index]))
			continue;
		if (has_one_commit) {
			self->ranked[index].rank = 1;
			continue;
		}
		GB_TRY(gb_landing_rank(&rank, &self->landing, commit, err));
		self->ranked[index].rank = self->query->removed ? self->landing.count + 2 - rank : rank + 1;
	}
	return GB_OK;
}

int gb_credit_cycles(gb_loops *out, const gb_cycle_query *query, gb_timeline *timeline,
                     gb_error *err)
{
	const gb_graph *graph = query->graph;
	cycle_search self = {.query = query,
	                     .timeline = timeline,
	                     .landing = {.repo = gb_timeline_repo(timeline), .range = query->range},
	                     .named = gb_calloc(graph->edges.count, sizeof *self.named),
	                     .ranked = gb_calloc(graph->edges.count, sizeof *self.ranked)};
	gb_routes loops = {0};
	int rc;

	GB_STEP(self.named != NULL && self.ranked != NULL ? GB_OK : GB_ENOMEM);
	GB_STEP(list_edges(&self));
	if (self.all.count == 0)
		goto done;
	GB_STEP(date_edges(&self, err));
	GB_STEP(rank_edges(&self, err));
	GB_STEP(gb_first_loops(&loops, graph, self.ranked));
	for (size_t i = 0; i < loops.count; i++) {
		GB_STEP(GB_PUSH(out, (gb_dependencies){0}));
		for (size_t k = 0; k < loops.items[i].count; k++)
			GB_STEP(GB_PUSH(&out->items[out->count - 1],
			                self.named[loops.items[i].items[k] - graph->edges.items]));
	}
done:
	gb_routes_release(&loops);
	gb_landing_release(&self.landing);
	free(self.named);
	free(self.ranked);
	GB_RELEASE(&self.changed);
	GB_RELEASE(&self.all);
	return rc;
}

void gb_loops_release(gb_loops *loops)
{
	for (size_t i = 0; i < loops->count; i++)
		GB_RELEASE(&loops->items[i]);
	GB_RELEASE(loops);
}
