#include "output/json.h"

#include "commands/drift/output.h"

static json_t *add_list(gb_json *json, const char *key)
{
	return gb_json_set(json, json->root, key, json_array());
}

static void set_count(gb_json *json, json_t *object, const char *key, uint64_t count)
{
	gb_json_set(json, object, key, gb_json_count(count));
}

static void set_reach(gb_json *json, json_t *object, const gb_reach_change *reach)
{
	gb_json_set(json, object, "file", gb_json_text(reach->file));
	set_count(json, object, "before", reach->before);
	set_count(json, object, "after", reach->after);
	set_count(json, object, "sources", reach->sources);
}

static void set_names(gb_json *json, json_t *object, const char *key, const gb_strings *names)
{
	json_t *list = gb_json_set(json, object, key, json_array());

	for (size_t i = 0; i < names->count; i++)
		gb_json_append(json, list, gb_json_text(names->items[i]));
}

static void add_trend(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "trend");

	for (size_t i = 0; i < drift->trend.count; i++) {
		const gb_drift_point *point = &drift->trend.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, point->commit));
		set_count(json, object, "files", point->totals.files);
		set_count(json, object, "sources", point->totals.units);
		set_count(json, object, "edges", point->totals.edges);
		set_count(json, object, "cycles", point->totals.cycles);
		set_count(json, object, "bytes", point->totals.bytes);
		if (point->release == NULL)
			continue;
		gb_json_set(json, object, "release", gb_json_text(point->release->tag.name));
		gb_json_set(json, object, "placement",
		            gb_json_text(gb_placement_name(point->release->placement)));
	}
}

static void add_jumps(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "jumps");

	for (size_t i = 0; i < drift->jumps.count; i++) {
		const gb_jump *jump = &drift->jumps.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, jump->commit));
		set_reach(json, object, &jump->reach);
		gb_json_set(json, object, "cost", json_integer(gb_reach_cost(&jump->reach)));
		gb_json_set(json, object, "include", gb_json_edge(json, &jump->include));
		gb_json_set(json, object, "change", gb_json_text(gb_include_change_name(jump->change)));
	}
}

static void add_headers(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "headers");

	for (size_t i = 0; i < drift->headers.count; i++) {
		json_t *object = gb_json_append(json, list, json_object());

		set_reach(json, object, &drift->headers.items[i].reach);
		gb_json_set(json, object, "since", gb_json_commit(json, drift->headers.items[i].since));
	}
}

static void add_costly_edges(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "edges");

	for (size_t i = 0; i < drift->costly.count; i++) {
		const gb_costly_edge *costly = &drift->costly.items[i];
		json_t *object = gb_json_append(json, list, gb_json_edge(json, &costly->edge));

		set_count(json, object, "bytes", costly->cost.bytes);
		set_count(json, object, "sources", costly->cost.units);
	}
}

static void add_cycles(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "cycles");

	for (size_t i = 0; i < drift->cycles.count; i++) {
		const gb_drift_cycle *cycle = &drift->cycles.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, cycle->loop.items[0].commit));
		set_names(json, object, "files", &cycle->files);
		gb_json_set(json, object, "loop",
		            gb_json_edges(json, cycle->loop.items, cycle->loop.count));
	}
}

int gb_write_drift_json(const gb_writer *writer, const gb_drift *drift, gb_drift_view view,
                        gb_error *err)
{
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "base", gb_json_commit(&json, gb_drift_base(drift)));
	gb_json_set(&json, json.root, "tip", gb_json_commit(&json, drift->tip));
	if ((view.sections & GB_DRIFT_TREND) != 0)
		add_trend(&json, drift);
	if ((view.sections & GB_DRIFT_JUMPS) != 0)
		add_jumps(&json, drift);
	if ((view.sections & GB_DRIFT_HEADERS) != 0)
		add_headers(&json, drift);
	if ((view.sections & GB_DRIFT_EDGES) != 0)
		add_costly_edges(&json, drift);
	if ((view.sections & GB_DRIFT_CYCLES) != 0)
		add_cycles(&json, drift);
	set_names(&json, json.root, "unknown", &drift->unread);
	return gb_json_finish(&json, err);
}
