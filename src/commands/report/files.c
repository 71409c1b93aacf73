/* The data of the file views: the graph at the tip, and every change in the range. */
#include "commands/report/site.h"

#include "graph/reach.h"
#include "history/log.h"
#include "history/origin.h"

static int set_files(gb_report_site *site, json_t *object, const gb_graph *graph)
{
	json_t *list = gb_json_set(&site->json, object, "files", json_array());
	uint64_t *reach = NULL;
	uint64_t *bytes = NULL;
	uint64_t *sources = NULL;
	int rc;

	GB_STEP(gb_reach_measure(&reach, graph, GB_MEASURE_FILES));
	GB_STEP(gb_reach_measure(&bytes, graph, GB_MEASURE_BYTES));
	GB_STEP(gb_reach_measure(&sources, graph, GB_MEASURE_UNITS));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		gb_json_append(&site->json, list,
		               json_pack("{so sb sI sI sI sI}", "name",
		                         gb_report_name(site, gb_graph_name(graph, node)), "external",
		                         gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL), "size",
		                         (json_int_t)graph->nodes.items[node].size, "reach",
		                         (json_int_t)reach[node], "bytes", (json_int_t)bytes[node],
		                         "sources", (json_int_t)sources[node]));
done:
	free(reach);
	free(bytes);
	free(sources);
	return rc;
}

static int set_costs(gb_report_site *site, json_t *object, const gb_drift *drift)
{
	const gb_graph *graph = drift->graph;
	json_t *list = gb_json_set(&site->json, object, "costs", json_array());
	uint64_t *costs = gb_calloc(graph->edges.count, sizeof *costs);

	GB_TRY(GB_ALLOCATED(costs));
	for (size_t i = 0; i < drift->costly.count; i++) {
		const gb_costly_edge *costly = &drift->costly.items[i];
		const gb_edge *edge = gb_graph_find_edge(graph, gb_graph_find(graph, costly->edge.from),
		                                         gb_graph_find(graph, costly->edge.to));

		costs[edge - graph->edges.items] = costly->cost.bytes;
	}
	for (size_t i = 0; i < graph->edges.count; i++)
		gb_json_append(&site->json, list, gb_json_count(costs[i]));
	free(costs);
	return GB_OK;
}

int gb_report_write_files(gb_report_site *site, gb_error *err)
{
	const gb_drift *drift = site->report->drift;
	json_t *object = json_object();
	gb_dependencies edges = {0};
	int rc;

	GB_STEP(gb_origins_of_graph(&edges, drift->graph, site->report->timeline, drift->tip, err));
	gb_json_set(&site->json, object, "edges", gb_report_edges(site, &edges));
	GB_STEP(set_files(site, object, drift->graph));
	GB_STEP(set_costs(site, object, drift));
	rc = gb_report_write(site, "files", json_incref(object), err);
done:
	json_decref(object);
	GB_RELEASE(&edges);
	return rc;
}

typedef struct change_list {
	gb_report_site *site;
	json_t *list;
} change_list;

static int add_change(change_list *self, gb_commit *commit, const gb_delta *delta, bool merged)
{
	gb_json *json = &self->site->json;
	json_t *object = gb_json_append(json, self->list, json_object());

	gb_json_set(json, object, "commit", gb_report_commit(self->site, commit));
	gb_json_set(json, object, "merged", json_boolean(merged));
	gb_report_set_delta(self->site, object, delta);
	return json->rc;
}

static int add_log_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	(void)err;
	return add_change(context, entry->commit, &entry->delta, false);
}

/* The log credits the commits of a branch, but a chart's point is the merge that brought them. */
static int add_merges(change_list *self)
{
	const gb_report *report = self->site->report;
	const gb_commits *line = &report->drift->line;
	gb_delta delta = {0};
	int rc = GB_OK;

	for (size_t i = line->count; i-- > line->count - report->drift->steps;) {
		if (line->items[i]->parent_count < 2)
			continue;
		GB_STEP(gb_timeline_delta(&delta, report->timeline, line->items[i]));
		if (!gb_delta_is_empty(&delta))
			GB_STEP(add_change(self, line->items[i], &delta, true));
	}
done:
	gb_delta_release(&delta);
	return rc;
}

int gb_report_write_history(gb_report_site *site, gb_error *err)
{
	const gb_log_options options = {.range = site->report->range};
	change_list changes = {site, json_array()};
	int rc;

	GB_STEP(gb_log_walk(site->report->timeline, &options, add_log_entry, &changes, err));
	GB_STEP(add_merges(&changes));
	rc = gb_report_write(site, "history", json_incref(changes.list), err);
done:
	json_decref(changes.list);
	return rc;
}
