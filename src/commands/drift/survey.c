#include "commands/drift/survey.h"

#include "commands/drift/takers.h"
#include "graph/cycles.h"
#include "history/credit.h"

#include <string.h>

typedef struct survey {
	gb_drift *drift;
	gb_tracker *tracker;
	const gb_graph *graph;
	gb_ids nodes; /* the timeline's, by node of the graph */
	gb_components components;
	gb_dependency *dated; /* by edge; those in cycles have their origins, if within the range */
	bool *is_old;         /* by component: it had a loop before the range */
} survey;

static const gb_tracked_file *tracked_at(const survey *self, uint32_t node)
{
	return &self->tracker->tracked[self->nodes.items[node]];
}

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

static int list_headers(survey *self)
{
	gb_changed_headers headers = {0};
	uint64_t *reach;
	int rc;

	GB_STEP(gb_reach_measure(&reach, self->graph, GB_MEASURE_FILES));
	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++) {
		const gb_tracked_file *file = tracked_at(self, node);
		const gb_reach_change change = {gb_graph_name(self->graph, node), file->first_reach,
		                                (uint32_t)reach[node],
		                                gb_tracker_sources(self->tracker, self->nodes.items[node])};

		if (file->selected && change.before != change.after &&
		    !gb_graph_has_flag(self->graph, node,
		                       GB_NODE_EXTERNAL | GB_NODE_UNKNOWN | GB_NODE_UNIT))
			GB_STEP(
			    GB_PUSH(&self->drift->headers, (gb_drifted_header){change, file->first_commit}));
	}
	for (size_t i = 0; i < self->drift->headers.count; i++) {
		gb_drifted_header *header = &self->drift->headers.items[i];

		GB_STEP(gb_note_changed_header(&headers, self->tracker, &header->reach, header->since));
	}
	GB_STEP(gb_count_takers(&headers, self->tracker));
	GB_SORT(&self->drift->headers, compare_headers);
done:
	GB_RELEASE(&headers);
	free(reach);
	return rc;
}

static int compare_units(const void *left, const void *right)
{
	const gb_unit_weight *a = left;
	const gb_unit_weight *b = right;

	return a->weight != b->weight ? GB_COMPARE(b->weight, a->weight) : strcmp(a->file, b->file);
}

static int compare_rebuilds(const void *left, const void *right)
{
	const gb_rebuild *a = left;
	const gb_rebuild *b = right;

	return a->weight != b->weight ? GB_COMPARE(b->weight, a->weight) : strcmp(a->file, b->file);
}

static int list_files(survey *self, const gb_weight_walk *weights)
{
	gb_drift *drift = self->drift;

	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++) {
		const char *name = gb_graph_name(self->graph, node);
		const uint32_t slot = weights->slots.items[self->nodes.items[node]];
		gb_rebuild rebuild = weights->rebuilds.items[slot];

		if (!tracked_at(self, node)->selected)
			continue;
		rebuild.file = name;
		if (gb_graph_has_flag(self->graph, node, GB_NODE_UNKNOWN))
			GB_TRY(GB_PUSH(&drift->unread, name));
		if (gb_weight_walk_counts(weights, self->nodes.items[node]))
			GB_TRY(GB_PUSH(&drift->units,
			               (gb_unit_weight){name, gb_weigher_weight(weights->weigher, slot)}));
		if (rebuild.changes > 0)
			GB_TRY(GB_PUSH(&drift->rebuilds, rebuild));
	}
	GB_SORT(&drift->units, compare_units);
	GB_SORT(&drift->rebuilds, compare_rebuilds);
	return gb_weigher_unweighed(&drift->unweighed, weights->weigher);
}

/* The edges of the first `top` entries or, for SIZE_MAX, all. */
static int list_edges_to_credit(gb_edge_list *out, gb_drift *drift, size_t top)
{
	gb_costly_edge *costly = drift->costly.items;

	for (size_t first = 0, entries = 0; first < drift->costly.count && entries < top; first++) {
		if (costly[first].continues_chain)
			continue;
		entries++;
		for (size_t i = first; i != SIZE_MAX; i = costly[i].next)
			GB_TRY(GB_PUSH(out, &costly[i].edge));
	}
	return GB_OK;
}

static int credit_costly_edges(survey *self, size_t top, gb_error *err)
{
	const gb_forward_walk *walk = &self->tracker->walk;
	gb_drift *drift = self->drift;
	const gb_range range = {.base = drift->stops_at_base ? drift->line.items[0] : NULL,
	                        .tip = walk->commit};
	const gb_credit_options options = {.within = drift->stops_at_base ? range : (gb_range){0}};
	gb_landing landing = {.repo = gb_timeline_repo(walk->timeline), .range = range};
	gb_edge_list edges = {0};
	int rc;

	GB_STEP(list_edges_to_credit(&edges, drift, top));
	GB_STEP(gb_credit_origins(&edges, walk->timeline, walk->commit, &options, err));
	for (size_t first = 0; first < drift->costly.count; first++) {
		gb_costly_edge *entry = &drift->costly.items[first];

		for (size_t i = first; i != SIZE_MAX && !entry->continues_chain;
		     i = drift->costly.items[i].next)
			GB_STEP(gb_landing_keep_latest(&entry->since, &landing,
			                               drift->costly.items[i].edge.commit, err));
	}
done:
	gb_landing_release(&landing);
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
		selected |= tracked_at(self, members[i])->selected;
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

static bool is_new_edge(void *context, const gb_edge *edge)
{
	const survey *self = context;

	return self->dated[edge - self->graph->edges.items].commit != NULL;
}

static bool is_old_edge(void *context, const gb_edge *edge)
{
	return !is_new_edge(context, edge);
}

static bool is_in_new_cycle(void *context, const gb_edge *edge)
{
	const survey *self = context;

	return !self->is_old[self->components.of_node[edge->from]];
}

static int find_old_cycles(survey *self, gb_range range, gb_error *err)
{
	const gb_graph *graph = self->graph;
	gb_components old = {0};
	gb_edge_list edges = {0};
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(self->dated = gb_calloc(graph->edges.count, sizeof *self->dated)));
	GB_TRY(GB_ALLOCATED(self->is_old = gb_calloc(self->components.count, sizeof *self->is_old)));
	for (size_t i = 0; i < graph->edges.count; i++) {
		self->dated[i] = gb_graph_dependency(graph, &graph->edges.items[i]);
		if (gb_edge_is_in_cycle(&self->components, &graph->edges.items[i]))
			GB_STEP(GB_PUSH(&edges, &self->dated[i]));
	}
	GB_STEP(gb_credit_origins(&edges, self->tracker->walk.timeline, range.tip,
	                          &(gb_credit_options){.within = range}, err));
	GB_STEP(gb_components_find(&old, graph, (gb_edge_filter){is_old_edge, self}));
	for (size_t i = 0; i < old.cycles.count; i++)
		self->is_old[self->components.of_node[old.members[old.start[old.cycles.items[i]]]]] = true;
done:
	gb_components_release(&old);
	GB_RELEASE(&edges);
	return rc;
}

static int list_cycles(survey *self, gb_error *err)
{
	const gb_forward_walk *walk = &self->tracker->walk;
	gb_cycle_query query = {.graph = self->graph, .range.tip = walk->commit};
	gb_loops loops = {0};
	int rc;

	GB_STEP(gb_components_find(&self->components, self->graph, (gb_edge_filter){0}));
	if (self->drift->stops_at_base) {
		query.range.base = self->drift->line.items[0];
		query.changed = (gb_edge_filter){is_new_edge, self};
		query.wanted = (gb_edge_filter){is_in_new_cycle, self};
		GB_STEP(find_old_cycles(self, query.range, err));
	}
	GB_STEP(gb_credit_cycles(&loops, &query, walk->timeline, err));
	for (size_t i = 0; i < loops.count; i++)
		GB_STEP(add_cycle(self, &loops.items[i]));
	GB_SORT(&self->drift->cycles, compare_cycles);
done:
	gb_loops_release(&loops);
	return rc;
}

int gb_drift_survey(gb_drift *drift, gb_tracker *tracker, const gb_weight_walk *weights,
                    gb_drift_wanted wanted, gb_error *err)
{
	survey self = {.drift = drift, .tracker = tracker, .graph = drift->graph};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(self.graph); node++)
		GB_STEP(GB_PUSH(&self.nodes,
		                gb_timeline_find(tracker->walk.timeline, gb_graph_name(self.graph, node))));
	GB_STEP(list_files(&self, weights));
	if ((wanted.sections & GB_DRIFT_HEADERS) != 0)
		GB_STEP(list_headers(&self));
	if ((wanted.sections & GB_DRIFT_EDGES) != 0)
		GB_STEP(credit_costly_edges(&self, wanted.top, err));
	if ((wanted.sections & GB_DRIFT_CYCLES) != 0)
		rc = list_cycles(&self, err);
done:
	GB_RELEASE(&self.nodes);
	free(self.dated);
	free(self.is_old);
	gb_components_release(&self.components);
	return rc;
}
