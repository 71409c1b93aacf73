/* The notes for programs, with nothing cut. */
#include "commands/notes/output.h"

#include "output/weight.h"

static json_t *loss_value(gb_json *json, const gb_loss *loss)
{
	json_t *value = json_object();

	gb_json_set(json, value, "include", gb_json_text(loss->include));
	gb_json_set(json, value, "cause", gb_json_edge(json, &loss->cause));
	if (loss->kind >= GB_LOSS_WAS_CONDITIONAL)
		gb_json_set(json, value, "conditional", json_true());
	if (loss->is_opt_in)
		gb_json_set(json, value, "still_conditional", json_true());
	if (loss->kind == GB_LOSS_STILL_ARRIVES)
		gb_json_set(json, value, "still_arrives", json_true());
	if (loss->minor || loss->kind != GB_LOSS_CERTAIN)
		gb_json_set(json, value, "minor", json_true());
	gb_json_set(json, value, "headers", gb_json_texts(json, &loss->headers));
	return value;
}

static void set_moves(gb_json *json, json_t *object, const gb_notes *notes)
{
	json_t *removed = gb_json_set(json, object, "removed_headers", json_array());
	json_t *moved = gb_json_set(json, object, "moved_headers", json_array());

	for (size_t i = 0; i < notes->moves.count; i++) {
		const gb_move *move = &notes->moves.items[i];

		if (!move->still_public)
			gb_json_append(json, removed, gb_json_text(move->from));
		if (move->to != NULL)
			gb_json_append(json, moved,
			               json_pack("{so so sb}", "from", gb_json_text(move->from), "to",
			                         gb_json_text(move->to), "public", (int)move->still_public));
	}
}

static json_t *turnover_value(gb_json *json, const gb_added_or_removed *turnover)
{
	json_t *value = json_object();
	json_t *list = gb_json_set(json, value, "externals", json_array());

	for (size_t i = 0; i < turnover->externals.count; i++) {
		const gb_external *external = &turnover->externals.items[i];
		json_t *edge = gb_json_append(json, list, gb_json_edge(json, &external->edge));

		gb_json_set(json, edge, "public", json_boolean(external->is_public));
		gb_json_set(json, edge, "system", json_boolean(external->is_system));
	}
	gb_json_set(json, value, "directories",
	            gb_json_edges(json, turnover->directories.items, turnover->directories.count));
	list = gb_json_set(json, value, "cycles", json_array());
	for (size_t i = 0; i < turnover->cycles.count; i++)
		gb_json_append(
		    json, list,
		    gb_json_edges(json, turnover->cycles.items[i].items, turnover->cycles.items[i].count));
	return value;
}

static json_t *cost_value(const gb_cost_change *cost)
{
	return json_pack("{so so so so so}", "header", gb_json_text(cost->header), "old_files",
	                 gb_json_count(cost->old_files), "new_files", gb_json_count(cost->new_files),
	                 "old_bytes", gb_json_count(cost->old_bytes), "new_bytes",
	                 gb_json_count(cost->new_bytes));
}

static json_t *ends_value(const gb_weight_change *change)
{
	return json_pack("{so so}", "old", gb_json_count(change->before), "new",
	                 gb_json_count(change->after));
}

static void set_weights(gb_json *json, json_t *object, const gb_notes *notes)
{
	json_t *list;

	gb_json_set(json, object, "weight", ends_value(&notes->weight));
	gb_json_set_weight_cause(json, gb_json_set(json, object, "weight_change", json_object()),
	                         &notes->weight);
	list = gb_json_set(json, object, "weights", json_array());
	for (size_t i = 0; i < notes->weights.count; i++) {
		const gb_header_weight *weight = &notes->weights.items[i];
		json_t *value = gb_json_append(json, list, json_object());

		gb_json_set(json, value, "header", gb_json_text(weight->header));
		gb_json_set(json, value, "weight", ends_value(&weight->change));
		if (weight->is_explained)
			gb_json_set_weight_cause(json, gb_json_set(json, value, "weight_change", json_object()),
			                         &weight->change);
	}
}

void gb_json_set_notes(gb_json *json, json_t *object, const gb_notes *notes)
{
	json_t *list;

	gb_json_set(json, object, "old", gb_json_commit(json, notes->comparison.old_commit));
	gb_json_set(json, object, "new", gb_json_commit(json, notes->comparison.new_commit));
	list = gb_json_set(json, object, "lost", json_array());
	for (size_t i = 0; i < notes->losses.count; i++)
		gb_json_append(json, list, loss_value(json, &notes->losses.items[i]));
	list = gb_json_set(json, object, "moved_names", json_array());
	for (size_t i = 0; i < notes->moved_names.count; i++) {
		const gb_moved_name *moved = &notes->moved_names.items[i];

		gb_json_append(json, list,
		               json_pack("{so so so}", "name", gb_json_text(moved->name), "from",
		                         gb_json_text(moved->from), "to", gb_json_text(moved->to)));
	}
	set_moves(json, object, notes);
	list = gb_json_set(json, object, "needs_private", json_array());
	for (size_t i = 0; i < notes->exposures.count; i++) {
		const gb_exposure *exposure = &notes->exposures.items[i];

		gb_json_append(json, list,
		               json_pack("{so so so}", "include", gb_json_text(exposure->include), "cause",
		                         gb_json_edge(json, &exposure->cause), "headers",
		                         gb_json_texts(json, &exposure->headers)));
	}
	gb_json_set(json, object, "added", turnover_value(json, &notes->added));
	gb_json_set(json, object, "removed", turnover_value(json, &notes->removed));
	list = gb_json_set(json, object, "costs", json_array());
	for (size_t i = 0; i < notes->costs.count; i++)
		gb_json_append(json, list, cost_value(&notes->costs.items[i]));
	set_weights(json, object, notes);
}
