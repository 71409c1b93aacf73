#include "graph/cycles.h"
#include "history/log/internal.h"

static int add_cycle(gb_log_entry *entry, const gb_graph *graph, const gb_route *loop, bool made,
                     gb_timeline *timeline)
{
	gb_strings *nodes;

	GB_TRY(GB_PUSH(&entry->cycles, (gb_log_cycle){.made = made}));
	nodes = &entry->cycles.items[entry->cycles.count - 1].nodes;
	for (size_t i = 0; i < loop->count; i++) {
		const char *name = gb_graph_name(graph, loop->items[i]->from);

		GB_TRY(GB_ALLOCATED(name = gb_table_intern(&timeline->other_names, name)));
		GB_TRY(GB_PUSH(nodes, name));
	}
	return GB_OK;
}

int gb_mark_cycles(gb_log_entry *entry, const gb_graph *graph, bool made, gb_timeline *timeline)
{
	const gb_dependencies *edges = made ? &entry->delta.added : &entry->delta.removed;
	gb_components components = {0};
	gb_reach reach = {0};
	gb_route loop = {0};
	bool *marked = NULL;
	int rc;

	GB_STEP(gb_components_find(&components, graph, (gb_edge_filter){0}));
	GB_STEP(gb_reach_init(&reach, graph));
	GB_STEP(GB_ALLOCATED(marked = gb_calloc(components.count, sizeof *marked)));
	for (size_t i = 0; i < edges->count; i++) {
		const gb_edge *edge = gb_graph_find_edge(graph, gb_graph_find(graph, edges->items[i].from),
		                                         gb_graph_find(graph, edges->items[i].to));

		if (edge == NULL || !gb_edge_is_in_cycle(&components, edge) ||
		    marked[components.of_node[edge->from]])
			continue;
		marked[components.of_node[edge->from]] = true;
		GB_STEP(gb_cycle_through(&loop, &reach, edge));
		GB_STEP(add_cycle(entry, graph, &loop, made, timeline));
	}
done:
	free(marked);
	GB_RELEASE(&loop);
	gb_reach_release(&reach);
	gb_components_release(&components);
	return rc;
}

static int visit_node(gb_cycle_probe *probe, const gb_timeline *timeline, uint32_t node)
{
	if (probe->stamps.items[node] == probe->stamp ||
	    timeline->tracks.items[node].periods.count == 0)
		return GB_OK;
	probe->stamps.items[node] = probe->stamp;
	return GB_PUSH(&probe->reached, node);
}

/* Reaches all files behind the edges; an edge is in a cycle only if its own file is among them. */
static int probe_behind(gb_cycle_probe *probe, const gb_dependencies *edges,
                        const gb_timeline *timeline, const gb_commit *commit)
{
	GB_TRY(GB_RESIZE(&probe->stamps, gb_timeline_node_count(timeline)));
	probe->stamp++;
	probe->reached.count = 0;
	for (size_t i = 0; i < edges->count; i++) {
		if (timeline->tracks.items[gb_timeline_find(timeline, edges->items[i].from)].included)
			GB_TRY(visit_node(probe, timeline, gb_timeline_find(timeline, edges->items[i].to)));
	}
	for (size_t i = 0; i < probe->reached.count; i++) {
		const gb_version *version = gb_timeline_version(timeline, commit, probe->reached.items[i]);

		for (uint32_t k = 0; version != NULL && k < version->arc_count; k++)
			GB_TRY(visit_node(probe, timeline, version->arcs[k].to));
	}
	return GB_OK;
}

static bool may_be_in_cycle(const gb_cycle_probe *probe, const gb_dependencies *edges,
                            const gb_timeline *timeline)
{
	for (size_t i = 0; i < edges->count && probe->reached.count > 0; i++) {
		if (probe->stamps.items[gb_timeline_find(timeline, edges->items[i].from)] == probe->stamp &&
		    probe->stamps.items[gb_timeline_find(timeline, edges->items[i].to)] == probe->stamp)
			return true;
	}
	return false;
}

static int mark_one_side(gb_log_entry *entry, gb_cycle_probe *probe, bool made,
                         gb_timeline *timeline)
{
	const gb_dependencies *edges = made ? &entry->delta.added : &entry->delta.removed;
	const gb_commit *commit = made ? entry->commit : gb_first_parent(entry->commit);
	gb_graph *graph;
	int rc;

	GB_TRY(probe_behind(probe, edges, timeline, commit));
	if (!may_be_in_cycle(probe, edges, timeline))
		return GB_OK;
	GB_TRY(gb_graph_new(&graph));
	for (size_t i = 0; i < probe->reached.count; i++) {
		const gb_version *version = gb_timeline_version(timeline, commit, probe->reached.items[i]);

		if (version != NULL)
			GB_STEP(gb_timeline_copy_file(graph, timeline, probe->reached.items[i], version));
	}
	GB_STEP(gb_graph_seal(graph));
	GB_STEP(gb_mark_cycles(entry, graph, made, timeline));
done:
	gb_graph_free(graph);
	return rc;
}

int gb_mark_file_cycles(gb_log_entry *entry, gb_cycle_probe *probe, gb_timeline *timeline)
{
	GB_TRY(mark_one_side(entry, probe, true, timeline));
	return mark_one_side(entry, probe, false, timeline);
}

void gb_cycle_probe_release(gb_cycle_probe *probe)
{
	GB_RELEASE(&probe->stamps);
	GB_RELEASE(&probe->reached);
}
