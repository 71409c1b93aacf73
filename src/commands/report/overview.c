/* The data of the first view. */
#include "commands/report/site.h"

enum {
	MOST_COSTLY_EDGES = 500 /* the rest are in drift.csv and on their files' pages */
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
		set(site, object, "time", json_integer(point->commit->details->author.date.seconds));
		set(site, object, "files", gb_json_count(point->totals.files));
		set(site, object, "edges", gb_json_count(point->totals.edges));
		set(site, object, "cycles", gb_json_count(point->totals.cycles));
		set(site, object, "bytes", gb_json_count(point->totals.bytes));
		if (point->release == NULL)
			continue;
		set(site, object, "release", gb_report_text(point->release->tag.name));
		set(site, object, "exact", json_boolean(point->release->placement == GB_PLACED_EXACTLY));
	}
	return list;
}

static json_t *add_reach(gb_report_site *site, json_t *list, const gb_reach_change *reach)
{
	json_t *object = add_object(site, list);

	set(site, object, "file", gb_report_name(site, reach->file));
	set(site, object, "before", json_integer(reach->before));
	set(site, object, "after", json_integer(reach->after));
	set(site, object, "sources", json_integer(reach->sources));
	return object;
}

static json_t *jumps_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->jumps.count; i++) {
		const gb_jump *jump = &drift->jumps.items[i];
		json_t *object;

		if (gb_reach_growth(&jump->reach) == 0)
			continue;
		object = add_reach(site, list, &jump->reach);
		set(site, object, "commit", gb_report_commit(site, jump->commit));
		set(site, object, "include", gb_report_edge(site, &jump->include));
		set(site, object, "change", json_string(gb_include_change_name(jump->change)));
	}
	return list;
}

static json_t *headers_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->headers.count; i++)
		add_reach(site, list, &drift->headers.items[i].reach);
	return list;
}

static json_t *costly_value(gb_report_site *site, const gb_drift *drift)
{
	json_t *list = json_array();

	for (size_t i = 0; i < drift->costly.count && i < MOST_COSTLY_EDGES; i++) {
		json_t *object = add_object(site, list);

		set(site, object, "edge", gb_report_edge(site, &drift->costly.items[i].edge));
		set(site, object, "bytes", gb_json_count(drift->costly.items[i].cost.bytes));
		set(site, object, "sources", gb_json_count(drift->costly.items[i].cost.units));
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
		set(site, object, "warning", json_boolean(violation->rule->warning));
		set(site, object, "file", gb_report_name(site, violation->file));
		set(site, object, "message", gb_report_text(violation->message));
		set(site, object, "edge", gb_report_edge(site, &violation->edge));
		set(site, object, "route", gb_report_edges(site, &violation->route));
		set(site, object, "also", gb_report_names(site, &violation->also));
	}
}

int gb_report_write_overview(gb_report_site *site, gb_error *err)
{
	const gb_report *report = site->report;
	const gb_drift *drift = report->drift;
	const gb_oid any_commit = {{0}};
	json_t *overview = json_object();

	set(site, overview, "project", gb_report_text(report->title));
	set(site, overview, "range", gb_report_text(report->spelling));
	set(site, overview, "steps", gb_json_count(drift->steps));
	set(site, overview, "commitUrl",
	    link_value(site, (gb_link){.kind = GB_LINK_COMMIT, .commit = &any_commit}));
	set(site, overview, "fileUrl",
	    link_value(site,
	               (gb_link){.kind = GB_LINK_FILE, .commit = &drift->tip->id, .path = "PATH"}));
	set(site, overview, "hasSources", json_boolean(gb_drift_has_files(drift)));
	set(site, overview, "hasGraphs", json_boolean(site->has_graphs));
	set(site, overview, "trend", trend_value(site, drift));
	set(site, overview, "jumps", jumps_value(site, drift));
	set(site, overview, "headers", headers_value(site, drift));
	set(site, overview, "costly", costly_value(site, drift));
	set(site, overview, "cycles", cycles_value(site, drift));
	set(site, overview, "unread", gb_report_names(site, &drift->unread));
	set_findings(site, overview, report->check);
	return gb_report_write(site, "overview", overview, err);
}
