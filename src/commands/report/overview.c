/* The data of the first view, and of the views of a file and of a commit that it leads to. */
#include "commands/report/views.h"

#include "commands/check/output.h"
#include "commands/drift/cures.h"
#include "graph/reach.h"
#include "history/credit.h"
#include "history/log.h"
#include "source/sources.h"

enum {
	MOST_ROWS = 500 /* of a list of includes or files; the rest are in drift.csv and on their files'
	                   pages */
};

static void set(gb_report_site *site, json_t *object, const char *key, json_t *value)
{
	gb_json_set(&site->json, object, key, value);
}

static json_t *add_object(gb_report_site *site, json_t *list)
{
	return gb_json_append(&site->json, list, json_object());
}

static json_t *link_value(const gb_report_site *site, gb_link link)
{
	gb_buf url = {0};
	json_t *value;

	if (site->writer->links == NULL)
		return json_null();
	gb_put_link(&url, site->writer->links, link);
	value = url.failed ? NULL : gb_json_text(url.data);
	gb_buf_release(&url);
	return value;
}

static json_t *trend_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->trend.count; i++) {
		const gb_drift_point *point = &drift->trend.items[i];
		json_t *object = add_object(site, list);

		set(site, object, "commit", gb_report_commit(site, point->commit));
		set(site, object, "time", json_integer(point->commit->time));
		set(site, object, "files", gb_json_count(point->totals.files));
		set(site, object, "edges", gb_json_count(point->totals.edges));
		set(site, object, "cycles", gb_json_count(point->totals.cycles));
		set(site, object, "weight", gb_json_count(point->weight));
		set(site, object, "units", gb_json_count(point->weighed));
		if (point->release == NULL)
			continue;
		set(site, object, "release", gb_report_text(point->release->tag.name));
		set(site, object, "exact", json_boolean(point->release->placement == GB_PLACED_EXACTLY));
	}
	return list;
}

static void set_cause(gb_report_site *site, json_t *object, const gb_weight_change *change)
{
	const gb_strings *swapped =
	    gb_weight_growth(change) > 0 ? &change->unweighed_lost : &change->unweighed_gained;

	set(site, object, "explained", json_integer(change->explained));
	if (change->include.from != NULL)
		set(site, object, "include", gb_report_edge(site, &change->include));
	else if (change->edited != NULL)
		set(site, object, "edited", gb_report_name(site, change->edited));
	if (change->alike > 0)
		set(site, object, "alike", gb_json_count(change->alike));
	if (swapped->count > 0)
		set(site, object, "swapped", gb_report_names(site, swapped));
	if (change->unread != NULL)
		set(site, object, "unread", gb_report_name(site, change->unread));
}

static json_t *steps_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->steps.count; i++) {
		const gb_weight_change *change = &drift->steps.items[i].change;
		const int64_t growth = gb_weight_growth(change);
		const uint32_t units = growth > 0 ? change->units_added : change->units_removed;
		json_t *object = add_object(site, list);

		set(site, object, "commit", gb_report_commit(site, drift->steps.items[i].commit));
		set(site, object, "weight", json_integer(growth));
		set(site, object, "existing", json_integer(change->existing));
		if (units > 0)
			set(site, object, "units", gb_json_count(units));
		set_cause(site, object, change);
	}
	return list;
}

static json_t *cure_value(gb_report_site *site, const gb_costly_edge *best)
{
	gb_buf detail = {0};
	gb_document doc = {.writer = &(const gb_writer){.out = &detail}, .format = GB_AS_TEXT};
	json_t *object;
	gb_error ignored;

	if (best->cure.verdict == GB_CURE_UNKNOWN)
		return json_null();
	object = json_object();
	set(site, object, "verdict", gb_json_text(gb_cure_name(best->cure.verdict)));
	set(site, object, "edge", gb_report_edge(site, &best->edge));
	gb_doc_begin(&doc, (gb_block){.kind = GB_BLOCK_PARAGRAPH});
	gb_doc_cure_detail(&doc, &best->cure);
	set(site, object, "detail",
	    gb_doc_finish(&doc, GB_OK, &ignored) == GB_OK ? gb_json_text(gb_buf_text(&detail)) : NULL);
	gb_buf_release(&detail);
	return object;
}

static json_t *costly_value(gb_report_site *site, const gb_drift *drift)
{
	const gb_costly_edge *costly = drift->costly.items;
	json_t *list = json_array();

	for (size_t i = 0;
	     i < drift->costly.count && json_array_size(list) < gb_report_cap(site, MOST_ROWS); i++) {
		json_t *object;
		json_t *chain;

		if (!gb_costly_edge_is_entry(&costly[i]))
			continue;
		object = add_object(site, list);
		set(site, object, "edge", gb_report_edge(site, &costly[i].edge));
		set(site, object, "weight", gb_json_count(costly[i].weight.bytes));
		set(site, object, "units", gb_json_count(costly[i].weight.units));
		set(site, object, "cure", cure_value(site, gb_best_cure(drift, &costly[i])));
		chain = gb_json_set(&site->json, object, "chain", json_array());
		for (size_t next = costly[i].next; next != SIZE_MAX; next = costly[next].next)
			gb_json_append(&site->json, chain, gb_report_include(site, &costly[next].edge));
	}
	return list;
}

static json_t *rebuilds_value(gb_report_site *site, const gb_drift *drift, size_t most)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->rebuilds.count && i < most; i++) {
		json_t *object = add_object(site, list);

		set(site, object, "file", gb_report_name(site, drift->rebuilds.items[i].file));
		set(site, object, "changes", gb_json_count(drift->rebuilds.items[i].changes));
		set(site, object, "weight", gb_json_count(drift->rebuilds.items[i].weight));
	}
	return list;
}

static json_t *units_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->units.count && i < gb_report_cap(site, MOST_ROWS); i++) {
		json_t *object = add_object(site, list);

		set(site, object, "file", gb_report_name(site, drift->units.items[i].file));
		set(site, object, "weight", gb_json_count(drift->units.items[i].weight));
	}
	return list;
}

static json_t *cycles_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->cycles.count; i++) {
		json_t *object = add_object(site, list);

		set(site, object, "files", gb_report_names(site, &drift->cycles.items[i].files));
		set(site, object, "loop", gb_report_edges(site, &drift->cycles.items[i].loop));
	}
	return list;
}

static void set_findings(gb_report_site *site, json_t *overview, const gb_check_result *check)
{
	json_t *warnings = gb_json_set(&site->json, overview, "warnings", json_array());
	json_t *list = gb_json_set(&site->json, overview, "violations",
	                           check != NULL ? json_array() : json_null());

	if (check == NULL)
		return;
	for (size_t i = 0; i < check->warnings.count; i++)
		gb_json_append(&site->json, warnings, gb_report_text(check->warnings.items[i]));
	for (size_t i = 0; i < check->violations.count; i++) {
		const gb_violation *violation = &check->violations.items[i];
		json_t *object = add_object(site, list);

		set(site, object, "rule", gb_report_text(violation->rule->name));
		set(site, object, "warning", json_boolean(gb_violation_is_warning(violation)));
		set(site, object, "file", gb_report_name(site, violation->file));
		set(site, object, "message", gb_report_text(violation->message));
		set(site, object, "edge", gb_report_edge(site, &violation->edge));
		set(site, object, "route", gb_report_edges(site, &violation->route));
		set(site, object, "also", gb_report_names(site, &violation->also));
	}
}

static json_t *doubts_value(const gb_doubts *doubts)
{
	gb_buf line = {0};
	gb_error ignored;
	json_t *value;

	if (!gb_doubts_exist(doubts))
		return json_null();
	value = gb_doubts_text(&line, doubts, true, &ignored) == GB_OK ? gb_json_text(line.data) : NULL;
	gb_buf_release(&line);
	return value;
}

int gb_report_write_overview(gb_report_site *site, gb_error *err)
{
	const gb_report *report = site->report;
	const gb_drift *drift = report->drift;
	const gb_oid any_commit = {{0}};
	json_t *overview = json_object();

	set(site, overview, "project", gb_report_text(report->title));
	set(site, overview, "range", gb_report_text(report->spelling));
	set(site, overview, "dates", gb_report_text(report->dates));
	set(site, overview, "length", gb_json_count(drift->length));
	set(site, overview, "commitUrl",
	    link_value(site, (gb_link){.kind = GB_LINK_COMMIT, .commit = &any_commit}));
	set(site, overview, "fileUrl",
	    link_value(site,
	               (gb_link){.kind = GB_LINK_FILE, .commit = &drift->tip->id, .path = "PATH"}));
	set(site, overview, "hasSources", json_boolean(gb_drift_has_files(drift)));
	set(site, overview, "hasGraphs", json_boolean(site->has_graphs));
	set(site, overview, "trend", trend_value(site, drift));
	set(site, overview, "baseline", gb_json_count(drift->baseline));
	set(site, overview, "isLastYear", json_boolean(drift->is_last_year));
	set(site, overview, "steps", steps_value(site, drift));
	set(site, overview, "rebuilds", rebuilds_value(site, drift, gb_report_cap(site, MOST_ROWS)));
	set(site, overview, "units", units_value(site, drift));
	set(site, overview, "toolchain", gb_report_text(drift->toolchain));
	set(site, overview, "unweighed", gb_report_names(site, &drift->unweighed));
	set(site, overview, "costly", costly_value(site, drift));
	set(site, overview, "doubts", doubts_value(report->doubts));
	set(site, overview, "cycles", cycles_value(site, drift));
	set(site, overview, "unread", gb_report_names(site, &drift->unread));
	set_findings(site, overview, report->check);
	return gb_report_write(site, "overview", overview, err);
}

/* Null where it is unknown. */
static json_t *weight_value(const gb_weights *weights, const gb_outside_weights *outside,
                            const gb_graph *graph, uint32_t node)
{
	return gb_node_is_weighed(graph, node, outside) ? gb_json_count(weights->of_node[node])
	                                                : json_null();
}

static int set_files(gb_report_site *site, json_t *object, const gb_graph *graph)
{
	const gb_outside_weights *outside =
	    gb_sources_outside(gb_timeline_sources(site->report->timeline));
	json_t *list = gb_json_set(&site->json, object, "files", json_array());
	const int64_t lead = gb_lead_of_c(graph);
	gb_weights weights = {0};
	uint64_t *sources = NULL;
	int rc;

	GB_STEP(gb_weigh(&weights, graph, outside));
	GB_STEP(gb_reach_measure(&sources, graph, GB_MEASURE_UNITS));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		const gb_node *file = &graph->nodes.items[node];

		gb_json_append(&site->json, list,
		               json_pack("{so sb sb sI so sI}", "name",
		                         gb_report_name(site, gb_graph_name(graph, node)), "external",
		                         gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL), "unit",
		                         gb_graph_has_flag(graph, node, GB_NODE_UNIT), "code",
		                         (json_int_t)file->code.as[gb_own_language(file->flags, lead)],
		                         "weight", weight_value(&weights, outside, graph, node), "sources",
		                         (json_int_t)sources[node]));
	}
done:
	gb_weights_release(&weights);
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

		costs[edge - graph->edges.items] = costly->weight.bytes;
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

	GB_STEP(gb_credit_graph(&edges, drift->graph, site->report->timeline, drift->tip, NULL, err));
	gb_json_set(&site->json, object, "edges", gb_report_edges(site, &edges));
	set(site, object, "rebuilds", rebuilds_value(site, drift, SIZE_MAX));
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
	gb_buf printed;
	size_t count;
} change_list;

static int add_change(change_list *self, gb_commit *commit, const gb_delta *delta, bool merged)
{
	gb_json *json = &self->site->json;
	json_t *object = json_object();
	int rc;

	gb_json_set(json, object, "commit", gb_report_commit(self->site, commit));
	gb_json_set(json, object, "merged", json_boolean(merged));
	gb_report_set_delta(self->site, object, delta);
	gb_buf_puts(&self->printed, self->count++ > 0 ? "," : "");
	rc = json->rc < 0 ? json->rc : gb_json_print(&self->printed, object, JSON_COMPACT);
	json_decref(object);
	return rc;
}

static int add_log_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	(void)err;
	return add_change(context, entry->commit, &entry->delta, false);
}

/* The log credits the commits of a branch, but a chart's point is the merge that brought them. */
static int add_merges(change_list *self, gb_error *err)
{
	const gb_report *report = self->site->report;
	const gb_commits *line = &report->drift->line;
	gb_delta delta = {0};
	int rc = GB_OK;

	for (size_t i = line->count; i-- > line->count - report->drift->length;) {
		if (line->items[i]->parent_count < 2)
			continue;
		GB_STEP(gb_commit_delta(&delta, report->timeline, line->items[i], err));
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
	change_list changes = {.site = site};
	int rc;

	gb_buf_puts(&changes.printed, "[");
	GB_STEP(gb_log_walk(site->report->timeline, &options, add_log_entry, &changes, err));
	GB_STEP(add_merges(&changes, err));
	gb_buf_puts(&changes.printed, "]");
	rc = gb_report_write_printed(site, "history", &changes.printed, err);
done:
	gb_buf_release(&changes.printed);
	return rc;
}
