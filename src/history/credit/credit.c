/* The questions that build on origins and removals: two commits, a whole graph, and cycles. */
#include "history/credit.h"

#include "git/worktree.h"
#include "graph/cycles.h"
#include "history/identity.h"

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
	const bool is_step = range.base == gb_first_parent(range.tip);

	if (edges->count == 0 || (is_step && range.tip->parent_count <= 1)) {
		for (size_t i = 0; i < edges->count; i++)
			edges->items[i]->commit = gb_commit_is_pending(repo, range.tip) ? NULL : range.tip;
		return GB_OK;
	}
	if (removed)
		return gb_credit_removals(edges, timeline, range.base, range.tip, options, err);
	if (range.base != NULL && !is_step) {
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
		GB_STEP(GB_PUSH(out, gb_graph_dependency(graph, &graph->edges.items[i])));
	GB_STEP(gb_edge_list_add(&edges, out->items, out->count));
	rc = gb_credit_origins(&edges, timeline, tip, options, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

int gb_origins_of_graph(gb_dependencies *out, const gb_graph *graph, gb_timeline *timeline,
                        gb_commit *tip, gb_error *err)
{
	return gb_credit_graph(out, graph, timeline, tip, NULL, err);
}

int gb_subgraph_origins(gb_dependencies *out, const gb_subgraph *subgraph, const gb_graph *files,
                        gb_timeline *timeline, gb_commit *tip, gb_error *err)
{
	const gb_credit_options options = gb_credit_options_of(subgraph);

	(void)files;
	GB_TRY(gb_credit_graph(out, subgraph->graph, timeline, tip, &options, err));
	GB_SORT(out, gb_compare_dependencies);
	return GB_OK;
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

/* With time reversed, removals close loops. An edge that was there all along has the rank 0. */
static int rank_edges(gb_ranked_edge *ranked, gb_commit **commits, const gb_cycle_query *query,
                      gb_landing *landing, gb_error *err)
{
	const gb_graph *graph = query->graph;
	const gb_dependencies *changed = query->changed;
	bool has_one_commit = true;

	for (size_t i = 1; i < changed->count; i++)
		has_one_commit = has_one_commit && changed->items[i].commit == changed->items[0].commit;
	for (size_t i = 0; i < changed->count; i++) {
		const gb_dependency *named = &changed->items[i];
		const gb_edge *edge = gb_graph_find_edge(graph, gb_graph_find(graph, named->from),
		                                         gb_graph_find(graph, named->to));
		uint32_t rank = 0;

		if (edge == NULL)
			continue;
		if (!has_one_commit)
			GB_TRY(gb_landing_rank(&rank, landing, named->commit, err));
		ranked[edge - graph->edges.items] =
		    (gb_ranked_edge){query->removed ? landing->count + 2 - rank : rank + 1,
		                     gb_edge_filter_accepts(query->wanted, edge)};
		commits[edge - graph->edges.items] = named->commit;
	}
	return GB_OK;
}

int gb_credit_cycles(gb_loops *out, const gb_cycle_query *query, gb_landing *landing, gb_error *err)
{
	const gb_graph *graph = query->graph;
	gb_ranked_edge *ranked = gb_calloc(graph->edges.count, sizeof *ranked);
	gb_commit **commits = gb_calloc(graph->edges.count, sizeof(gb_commit *));
	gb_routes loops = {0};
	int rc;

	GB_STEP(ranked != NULL && commits != NULL ? GB_OK : GB_ENOMEM);
	GB_STEP(rank_edges(ranked, commits, query, landing, err));
	GB_STEP(gb_first_loops(&loops, graph, ranked));
	for (size_t i = 0; i < loops.count; i++) {
		GB_STEP(GB_PUSH(out, (gb_dependencies){0}));
		for (size_t k = 0; k < loops.items[i].count; k++) {
			gb_dependency hop = gb_graph_dependency(graph, loops.items[i].items[k]);

			hop.commit = commits[loops.items[i].items[k] - graph->edges.items];
			GB_STEP(GB_PUSH(&out->items[out->count - 1], hop));
		}
	}
done:
	gb_routes_release(&loops);
	free(ranked);
	free((void *)commits);
	return rc;
}

void gb_loops_release(gb_loops *loops)
{
	for (size_t i = 0; i < loops->count; i++)
		GB_RELEASE(&loops->items[i]);
	GB_RELEASE(loops);
}
