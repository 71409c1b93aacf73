/* The state at the end of the range: drifted headers, costly edges and cycles. */
#include "commands/drift/tracker.h"

#include "graph/cycles.h"
#include "history/origin.h"

enum {
	FEW_EDGES = 256 /* of a cycle; so many are simply tried in turn */
};

typedef struct survey {
	gb_drift *drift;
	const gb_tracker *tracker;
	const gb_graph *graph;
	const gb_tracked_file **tracked; /* by node of the graph */
	gb_edge_cost *costs;
	gb_components components;
	gb_commit **origins; /* by edge; of those that are listed */

	/* For the search of a cycle's oldest loop. */
	gb_ids ages; /* by commit: how many commits the tip's history lists before it, plus 1 */
	uint32_t least_age;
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

static bool is_costly(const survey *self, size_t edge)
{
	return self->costs[edge].bytes > 0 &&
	       self->tracked[self->graph->edges.items[edge].from]->selected;
}

static bool is_listed(const survey *self, size_t edge)
{
	return is_costly(self, edge) ||
	       gb_edge_is_in_cycle(&self->components, &self->graph->edges.items[edge]);
}

static int find_origins(survey *self, gb_error *err)
{
	const gb_graph *graph = self->graph;
	const gb_forward_walk *replay = &self->tracker->replay;
	gb_dependencies edges = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < graph->edges.count; i++) {
		if (is_listed(self, i))
			GB_STEP(GB_PUSH(&edges, gb_graph_dependency(graph, &graph->edges.items[i])));
	}
	GB_STEP(gb_origins_find(edges.items, edges.count, replay->timeline, replay->commit, NULL, err));
	for (size_t i = 0, next = 0; next < edges.count; i++) {
		if (is_listed(self, i))
			self->origins[i] = edges.items[next++].commit;
	}
done:
	GB_RELEASE(&edges);
	return rc;
}

static gb_dependency with_origin(const survey *self, const gb_edge *edge)
{
	gb_dependency dependency = gb_graph_dependency(self->graph, edge);

	dependency.commit = self->origins[edge - self->graph->edges.items];
	return dependency;
}

static int compare_costly(const void *left, const void *right)
{
	const gb_costly_edge *a = left;
	const gb_costly_edge *b = right;

	if (a->cost.bytes != b->cost.bytes)
		return GB_COMPARE(b->cost.bytes, a->cost.bytes);
	return gb_compare_dependencies(&a->edge, &b->edge);
}

static int list_costly_edges(survey *self)
{
	for (size_t i = 0; i < self->graph->edges.count; i++) {
		if (is_costly(self, i))
			GB_TRY(GB_PUSH(
			    &self->drift->costly,
			    (gb_costly_edge){with_origin(self, &self->graph->edges.items[i]), self->costs[i]}));
	}
	GB_SORT(&self->drift->costly, compare_costly);
	return GB_OK;
}

/* By ancestry, since clocks may be wrong or equal. */
static int find_ages(survey *self, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(self->tracker->replay.timeline);
	gb_commits commits = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, repo, (gb_range){.tip = self->tracker->replay.commit}, false,
	                         err));
	GB_STEP(GB_RESIZE(&self->ages, gb_commit_count(repo)));
	for (size_t i = 0; i < commits.count; i++)
		self->ages.items[commits.items[i]->index] = (uint32_t)i + 1;
done:
	GB_RELEASE(&commits);
	return rc;
}

/* An edge of unknown origin counts as the newest, so that no other is said to close its loop. */
static uint32_t age_of(const survey *self, const gb_edge *edge)
{
	const gb_commit *origin = self->origins[edge - self->graph->edges.items];

	return origin != NULL ? self->ages.items[origin->index] : 0;
}

static bool is_old_enough(void *context, const gb_edge *edge)
{
	const survey *self = context;

	return gb_edge_is_in_cycle(&self->components, edge) && age_of(self, edge) >= self->least_age;
}

typedef struct aged_edge {
	uint32_t age;
	const gb_edge *edge;
} aged_edge;

static int compare_ages(const void *left, const void *right)
{
	const aged_edge *a = left;
	const aged_edge *b = right;

	return a->age != b->age ? GB_COMPARE(b->age, a->age) : GB_COMPARE(a->edge, b->edge);
}

/* Among the edges of at least that age, the first of the newest on a loop; or `count`. */
static int find_closing_edge(size_t *out, survey *self, const aged_edge *edges, size_t count,
                             uint32_t age)
{
	gb_components components;

	self->least_age = age;
	GB_TRY(gb_components_find(&components, self->graph, (gb_edge_filter){is_old_enough, self}));
	*out = count;
	for (size_t i = 0; i < count && edges[i].age >= age; i++) {
		if (gb_edge_is_in_cycle(&components, edges[i].edge) &&
		    (*out == count || edges[i].age < edges[*out].age))
			*out = i;
	}
	gb_components_release(&components);
	return GB_OK;
}

static int bisect_for_closing_edge(size_t *out, survey *self, const aged_edge *edges, size_t count)
{
	for (size_t low = 0, high = count; low < high;) {
		const size_t middle = low + (high - low) / 2;
		size_t closing;

		GB_TRY(find_closing_edge(&closing, self, edges, count, edges[middle].age));
		if (closing < count) {
			*out = closing;
			high = middle;
		} else {
			low = middle + 1;
		}
	}
	return GB_OK;
}

/* Lets the cycle's edges in, oldest first, until one closes a loop. */
static int find_oldest_loop(gb_drift_cycle *cycle, survey *self, gb_reach *reach)
{
	const gb_graph *graph = self->graph;
	GB_ARRAY(aged_edge) edges = {0};
	gb_route loop = {0};
	size_t first = 0;
	int rc = GB_OK;

	for (size_t i = 0; i < cycle->files.count; i++) {
		const uint32_t node = gb_graph_find(graph, cycle->files.items[i]);

		for (uint32_t k = graph->out_start[node]; k < graph->out_start[node + 1]; k++) {
			const gb_edge *edge = &graph->edges.items[k];

			if (gb_edge_is_in_cycle(&self->components, edge))
				GB_STEP(GB_PUSH(&edges, (aged_edge){age_of(self, edge), edge}));
		}
	}
	GB_SORT(&edges, compare_ages);
	if (edges.count > FEW_EDGES)
		GB_STEP(bisect_for_closing_edge(&first, self, edges.items, edges.count));
	for (size_t i = first; i < edges.count && loop.count == 0; i++) {
		self->least_age = edges.items[i].age;
		GB_STEP(gb_cycle_through(&loop, reach, edges.items[i].edge));
	}
	for (size_t i = 0; i < loop.count; i++)
		GB_STEP(GB_PUSH(&cycle->loop, with_origin(self, loop.items[i])));
done:
	GB_RELEASE(&edges);
	GB_RELEASE(&loop);
	return rc;
}

static int add_cycle(survey *self, uint32_t component, gb_reach *reach)
{
	const uint32_t *members = self->components.members + self->components.start[component];
	const uint32_t size = gb_component_size(&self->components, component);
	gb_drift_cycle *cycle;
	bool selected = false;

	for (uint32_t i = 0; i < size; i++)
		selected |= self->tracked[members[i]]->selected;
	if (!selected)
		return GB_OK;
	GB_TRY(GB_PUSH(&self->drift->cycles, (gb_drift_cycle){0}));
	cycle = &self->drift->cycles.items[self->drift->cycles.count - 1];
	for (uint32_t i = 0; i < size; i++)
		GB_TRY(GB_PUSH(&cycle->files, gb_graph_name(self->graph, members[i])));
	return find_oldest_loop(cycle, self, reach);
}

static int compare_cycles(const void *left, const void *right)
{
	const gb_strings *a = &((const gb_drift_cycle *)left)->files;
	const gb_strings *b = &((const gb_drift_cycle *)right)->files;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : strcmp(a->items[0], b->items[0]);
}

static int list_cycles(survey *self, gb_error *err)
{
	gb_reach reach = {0};
	int rc;

	if (self->components.cycles.count == 0)
		return GB_OK;
	GB_STEP(find_ages(self, err));
	GB_STEP(gb_reach_init(&reach, self->graph));
	reach.filter = (gb_edge_filter){is_old_enough, self};
	for (size_t i = 0; i < self->components.cycles.count; i++)
		GB_STEP(add_cycle(self, self->components.cycles.items[i], &reach));
	GB_SORT(&self->drift->cycles, compare_cycles);
done:
	gb_reach_release(&reach);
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
	GB_STEP(GB_ALLOCATED(self.origins = gb_calloc(self.graph->edges.count, sizeof *self.origins)));
	for (uint32_t node = 0; node < gb_graph_size(self.graph); node++)
		self.tracked[node] =
		    &tracker->tracked[gb_timeline_find(timeline, gb_graph_name(self.graph, node))];
	GB_STEP(gb_edge_costs(&self.costs, self.graph, jobs, err));
	GB_STEP(gb_components_find(&self.components, self.graph, (gb_edge_filter){0}));
	GB_STEP(find_origins(&self, err));
	GB_STEP(list_files(&self));
	GB_STEP(list_costly_edges(&self));
	rc = list_cycles(&self, err);
done:
	free((void *)self.tracked);
	free((void *)self.origins);
	free(self.costs);
	gb_components_release(&self.components);
	GB_RELEASE(&self.ages);
	return rc;
}
