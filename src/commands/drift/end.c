/* The state at the end of the range: drifted headers, costly edges and cycles. */
#include "commands/drift/tracker.h"

#include "graph/cycles.h"
#include "history/credit.h"

typedef struct survey {
	gb_drift *drift;
	const gb_tracker *tracker;
	const gb_graph *graph;
	const gb_tracked_file **tracked; /* by node of the graph */
	gb_edge_cost *costs;
	gb_components components;
} survey;

static int compare_headers(const void *left, const void *right)
{
	const gb_reach_change *a = &((const gb_drifted_header *)left)->reach;
	const gb_reach_change *b = &((const gb_drifted_header *)right)->reach;

	if (gb_reach_growth(a) != gb_reach_growth(b))
		return GB_COMPARE(gb_reach_growth(b), gb_reach_growth(a));
	if (a->sources != b->sources)
		return GB_COMPARE(gb_reach_cost(b), gb_reach_cost(a));
	return strcmp(a->file, b->file);
}

static int list_files(survey *self)
{
	uint64_t *reach;
	int rc;

	GB_STEP(gb_reach_measure(&reach, self->graph, GB_MEASURE_FILES));
	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++) {
		const gb_tracked_file *file = self->tracked[node];
		const char *name = gb_graph_name(self->graph, node);
		const gb_reach_change change = {name, file->first_reach, (uint32_t)reach[node],
		                                file->sources};

		if (!file->selected || gb_graph_has_flag(self->graph, node, GB_NODE_EXTERNAL))
			continue;
		if (gb_graph_has_flag(self->graph, node, GB_NODE_UNKNOWN))
			GB_STEP(GB_PUSH(&self->drift->unread, name));
		else if (change.before != change.after &&
		         !gb_graph_has_flag(self->graph, node, GB_NODE_UNIT))
			GB_STEP(
			    GB_PUSH(&self->drift->headers, (gb_drifted_header){change, file->first_commit}));
	}
	GB_SORT(&self->drift->headers, compare_headers);
done:
	free(reach);
	return rc;
}

static int compare_costly(const void *left, const void *right)
{
	const gb_costly_edge *a = left;
	const gb_costly_edge *b = right;

	if (a->cost.bytes != b->cost.bytes)
		return GB_COMPARE(b->cost.bytes, a->cost.bytes);
	return gb_compare_dependencies(&a->edge, &b->edge);
}

static int list_costly_edges(survey *self, gb_error *err)
{
	const gb_forward_walk *replay = &self->tracker->replay;
	gb_drift *drift = self->drift;
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < self->graph->edges.count; i++) {
		const gb_edge *edge = &self->graph->edges.items[i];

		if (self->costs[i].bytes > 0 && self->tracked[edge->from]->selected)
			GB_STEP(GB_PUSH(&drift->costly, (gb_costly_edge){gb_graph_dependency(self->graph, edge),
			                                                 self->costs[i]}));
	}
	GB_SORT(&drift->costly, compare_costly);
	for (size_t i = 0; i < drift->costly.count; i++)
		GB_STEP(GB_PUSH(&edges, &drift->costly.items[i].edge));
	rc = gb_credit_origins(&edges, replay->timeline, replay->commit, NULL, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

/* Takes over the loop if a file of its cycle is selected. */
static int add_cycle(survey *self, gb_dependencies *loop)
{
	const uint32_t component =
	    self->components.of_node[gb_graph_find(self->graph, loop->items[0].from)];
	const uint32_t *members = self->components.members + self->components.start[component];
	const uint32_t size = gb_component_size(&self->components, component);
	gb_drift_cycle *cycle;
	bool selected = false;

	for (uint32_t i = 0; i < size; i++)
		selected |= self->tracked[members[i]]->selected;
	if (!selected)
		return GB_OK;
	GB_TRY(GB_PUSH(&self->drift->cycles, (gb_drift_cycle){.loop = *loop}));
	*loop = (gb_dependencies){0};
	cycle = &self->drift->cycles.items[self->drift->cycles.count - 1];
	for (uint32_t i = 0; i < size; i++)
		GB_TRY(GB_PUSH(&cycle->files, gb_graph_name(self->graph, members[i])));
	return GB_OK;
}

static int compare_cycles(const void *left, const void *right)
{
	const gb_strings *a = &((const gb_drift_cycle *)left)->files;
	const gb_strings *b = &((const gb_drift_cycle *)right)->files;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : strcmp(a->items[0], b->items[0]);
}

static int list_cycles(survey *self, gb_error *err)
{
	const gb_forward_walk *replay = &self->tracker->replay;
	const gb_cycle_query query = {.graph = self->graph, .range.tip = replay->commit};
	gb_loops loops = {0};
	int rc;

	GB_STEP(gb_credit_cycles(&loops, &query, replay->timeline, err));
	for (size_t i = 0; i < loops.count; i++)
		GB_STEP(add_cycle(self, &loops.items[i]));
	GB_SORT(&self->drift->cycles, compare_cycles);
done:
	gb_loops_release(&loops);

	return rc;
}

int gb_drift_describe_end(gb_drift *drift, const gb_tracker *tracker, gb_error *err)
{
	const gb_timeline *timeline = tracker->replay.timeline;
	const unsigned jobs = gb_repo_runtime(gb_timeline_repo(timeline))->jobs;
	survey self = {.drift = drift, .tracker = tracker};
	int rc;

	GB_STEP(gb_timeline_graph(&drift->graph, timeline, tracker->replay.commit));
	self.graph = drift->graph;
	GB_STEP(GB_ALLOCATED(self.tracked = gb_calloc(self.graph->nodes.count, sizeof *self.tracked)));

	for (uint32_t node = 0; node < gb_graph_size(self.graph); node++)
		self.tracked[node] =
		    &tracker->tracked[gb_timeline_find(timeline, gb_graph_name(self.graph, node))];
	GB_STEP(gb_edge_costs(&self.costs, self.graph, jobs, err));
	GB_STEP(gb_components_find(&self.components, self.graph, (gb_edge_filter){0}));

	GB_STEP(list_files(&self));
	GB_STEP(list_costly_edges(&self, err));
	rc = list_cycles(&self, err);
done:
	free((void *)self.tracked);

	free(self.costs);
	gb_components_release(&self.components);

	return rc;
}
