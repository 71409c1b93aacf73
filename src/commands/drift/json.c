#include "commands/drift/output.h"

#include "commands/drift/cures.h"
#include "output/json.h"
#include "output/weight.h"
#include "trim/wording.h"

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
		set_count(json, object, "weight", point->weight);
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
		gb_json_set(json, object, "change", gb_json_text(gb_jump_cause_name(jump->change)));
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

static void set_cure(gb_json *json, json_t *object, const gb_cure *cure)
{
	gb_json_set(json, object, "cure", gb_json_text(gb_cure_name(cure->verdict)));
	if (cure->verdict == GB_CURE_LEFT_ALONE)
		gb_json_set_trim_doubt(json, object, &cure->removal);
	if (cure->verdict != GB_CURE_REMOVE)
		return;
	gb_json_set(json, object, "saves", json_integer(cure->removal.weight));
	set_count(json, object, "additions", cure->additions);
}

static void add_costly_edges(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "edges");

	for (size_t i = 0; i < drift->costly.count; i++) {
		const gb_costly_edge *costly = &drift->costly.items[i];
		json_t *object = gb_json_append(json, list, gb_json_edge(json, &costly->edge));

		set_count(json, object, "bytes", costly->cost.bytes);
		set_count(json, object, "sources", costly->cost.units);
		set_count(json, object, "weight", costly->weight.bytes);
		set_cure(json, object, &costly->cure);
		if (costly->continues_chain)
			gb_json_set(json, object, "continues_chain", json_true());
	}
}

static void add_steps(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "steps");

	for (size_t i = 0; i < drift->steps.count; i++) {
		const gb_step *step = &drift->steps.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, step->commit));
		gb_json_set(json, object, "weight", json_integer(gb_weight_growth(&step->change)));
		set_count(json, object, "total", step->change.after);
		gb_json_set_weight_cause(json, object, &step->change);
	}
}

static void add_rebuilds(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "rebuilds");

	for (size_t i = 0; i < drift->rebuilds.count; i++) {
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "file", gb_json_text(drift->rebuilds.items[i].file));
		set_count(json, object, "changes", drift->rebuilds.items[i].changes);
		set_count(json, object, "weight", drift->rebuilds.items[i].weight);
	}
}

static void add_units(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "units");

	for (size_t i = 0; i < drift->units.count; i++) {
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "file", gb_json_text(drift->units.items[i].file));
		set_count(json, object, "weight", drift->units.items[i].weight);
	}
}

static void add_cycles(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "cycles");

	for (size_t i = 0; i < drift->cycles.count; i++) {
		const gb_drift_cycle *cycle = &drift->cycles.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, cycle->loop.items[0].commit));
		gb_json_set(json, object, "files", gb_json_texts(json, &cycle->files));
		gb_json_set(json, object, "loop",
		            gb_json_edges(json, cycle->loop.items, cycle->loop.count));
	}
}

int gb_write_drift_json(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
                        gb_error *err)
{
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "base", gb_json_commit(&json, gb_drift_base(drift)));
	gb_json_set(&json, json.root, "tip", gb_json_commit(&json, drift->tip));
	if ((wanted.sections & GB_DRIFT_TREND) != 0)
		add_trend(&json, drift);
	if ((wanted.sections & GB_DRIFT_JUMPS) != 0)
		add_jumps(&json, drift);
	if ((wanted.sections & GB_DRIFT_HEADERS) != 0)
		add_headers(&json, drift);
	if ((wanted.sections & GB_DRIFT_EDGES) != 0)
		add_costly_edges(&json, drift);
	if ((wanted.sections & GB_DRIFT_CYCLES) != 0)
		add_cycles(&json, drift);
	if ((wanted.sections & GB_DRIFT_STEPS) != 0)
		add_steps(&json, drift);
	if ((wanted.sections & GB_DRIFT_REBUILDS) != 0)
		add_rebuilds(&json, drift);
	if ((wanted.sections & GB_DRIFT_UNITS) != 0)
		add_units(&json, drift);
	gb_json_set(&json, json.root, "toolchain", gb_json_text(drift->toolchain));
	if (drift->weighs_headers)
		gb_json_set(&json, json.root, "weighs_headers", json_true());
	gb_json_set(&json, json.root, "unweighed", gb_json_texts(&json, &drift->unweighed));
	gb_json_set(&json, json.root, "unknown", gb_json_texts(&json, &drift->unread));
	return gb_json_finish(&json, err);
}
