#include "commands/drift/costly.h"

#include "git/repo.h"
#include "source/sources.h"

/* A costly edge is large, so this is sorted in its place. Nodes are numbered by name. */
typedef struct rank {
	uint64_t weight;
	uint64_t cost;
	const gb_edge *edge;
} rank;

static int compare_ranks(const void *left, const void *right)
{
	const rank *a = left;
	const rank *b = right;

	if (a->weight != b->weight)
		return GB_COMPARE(b->weight, a->weight);
	if (a->cost != b->cost)
		return GB_COMPARE(b->cost, a->cost);
	return a->edge->from != b->edge->from ? GB_COMPARE(a->edge->from, b->edge->from)
	                                      : GB_COMPARE(a->edge->to, b->edge->to);
}

static int measure_edges(gb_drift *drift, const gb_timeline *timeline, const gb_pathspec *paths,
                         gb_error *err)
{
	const unsigned jobs = gb_repo_runtime(gb_timeline_repo(timeline))->jobs;
	gb_edge_cost *costs = NULL;
	gb_edge_cost *weights = NULL;
	GB_ARRAY(rank) ranks = {0};
	int rc;

	GB_STEP(gb_edge_costs(&costs, drift->graph, jobs, err));
	GB_STEP(gb_edge_weights(&weights, drift->graph,
	                        gb_sources_outside(gb_timeline_sources(timeline)), jobs, err));
	for (size_t i = 0; i < drift->graph->edges.count; i++) {
		const gb_edge *edge = &drift->graph->edges.items[i];

		if (costs[i].bytes + weights[i].bytes > 0 &&
		    gb_pathspec_matches(paths, gb_graph_name(drift->graph, edge->from)))
			GB_STEP(GB_PUSH(&ranks, (rank){weights[i].bytes, costs[i].bytes, edge}));
	}
	GB_SORT(&ranks, compare_ranks);
	GB_STEP(GB_RESERVE(&drift->costly, ranks.count));
	for (size_t i = 0; i < ranks.count; i++) {
		const gb_edge *edge = ranks.items[i].edge;

		GB_STEP(GB_PUSH(&drift->costly,
		                (gb_costly_edge){.edge = gb_graph_dependency(drift->graph, edge),
		                                 .cost = costs[edge - drift->graph->edges.items],
		                                 .weight = weights[edge - drift->graph->edges.items],
		                                 .next = SIZE_MAX}));
	}
done:
	GB_RELEASE(&ranks);
	free(costs);
	free(weights);
	return rc;
}

/* What leaves one file, among the costly includes that have weight. */
typedef struct outlet {
	size_t heaviest;
	uint32_t count;
} outlet;

/*
 * One include continues another if the same units pay for both, and it is all that the other leads
 * to, or nine tenths of its weight.
 */
static int link_chains(gb_drift *drift)
{
	gb_costly_edge *costly = drift->costly.items;
	outlet *outlets = gb_calloc(gb_graph_size(drift->graph), sizeof *outlets);
	size_t count = 0;

	GB_TRY(GB_ALLOCATED(outlets));
	for (; count < drift->costly.count && costly[count].weight.bytes > 0; count++) {
		outlet *from = &outlets[gb_graph_find(drift->graph, costly[count].edge.from)];

		from->heaviest = from->count++ == 0 ? count : from->heaviest;
	}
	for (size_t i = 0; i < count; i++) {
		const outlet *onward = &outlets[gb_graph_find(drift->graph, costly[i].edge.to)];
		gb_costly_edge *next = &costly[onward->heaviest];
		size_t last = onward->heaviest;

		if (onward->count == 0 || next->continues_chain ||
		    next->weight.units != costly[i].weight.units ||
		    next->weight.bytes > costly[i].weight.bytes ||
		    (onward->count > 1 && next->weight.bytes < costly[i].weight.bytes / 10 * 9))
			continue;
		while (last < i && costly[last].next != SIZE_MAX)
			last = costly[last].next;
		/* Different units may enter a cycle at different files. */
		if (last == i)
			continue;
		costly[i].next = onward->heaviest;
		next->continues_chain = true;
	}
	free(outlets);
	return GB_OK;
}

int gb_drift_find_costly(gb_drift *drift, const gb_timeline *timeline, const gb_pathspec *paths,
                         gb_error *err)
{
	GB_TRY(measure_edges(drift, timeline, paths, err));
	return link_chains(drift);
}
