#include "commands/trim/result.h"

#include "git/worktree.h"
#include "output/edge.h"
#include "output/json.h"
#include "output/weight.h"
#include "trim/wording.h"
#include "util/text.h"

#include <string.h>

enum {
	MOST_ADDITIONS_SHOWN = 4,
	INDENT = 11
};

static void add_event(gb_document *doc, const char *label, gb_commit *commit)
{
	gb_doc_item(doc, INDENT, GB_STYLE_FAINT, "%s ", label);
	if (commit == NULL)
		gb_doc_add(doc, GB_STYLE_NOTICE, "an unknown commit");
	else if (gb_commit_is_pending(doc->writer->repo, commit))
		gb_doc_add(doc, GB_STYLE_NOTICE, "a change that is " GB_NOT_COMMITTED);
	else
		gb_doc_commit(doc, commit, NULL, GB_COMMIT_IN_FULL | GB_COMMIT_BRIEF);
	gb_doc_fit(doc);
}

static void add_history(gb_document *doc, const gb_removal *removal)
{
	gb_commit *added = removal->edge.commit;

	if (added == NULL || removal->unused_since != added)
		add_event(doc, "added       ", added);
	add_event(doc,
	          added != NULL && removal->unused_since == added ? "added unused" : "unused since",
	          removal->unused_since);
}

static void add_additions(gb_document *doc, const gb_removal *removal, size_t most)
{
	const gb_addition *additions = removal->additions.items;
	size_t files = 0;

	for (size_t i = 0; i < removal->additions.count; i++) {
		bool is_first = true;

		for (size_t j = 0; j < i && is_first; j++)
			is_first = additions[j].edge.from != additions[i].edge.from;
		if (!is_first || files++ >= most)
			continue;
		gb_doc_item(doc, INDENT, GB_STYLE_PLAIN, "`%s` then needs", additions[i].edge.from);
		for (size_t j = i; j < removal->additions.count; j++)
			if (additions[j].edge.from == additions[i].edge.from)
				gb_doc_add(doc, GB_STYLE_ADDED, "%s `%s` (%sfor `%s`)", j > i ? "," : "",
				           additions[j].edge.to, additions[j].is_precaution ? "perhaps " : "",
				           additions[j].name);
	}
	if (files > most)
		gb_doc_item(doc, INDENT, GB_STYLE_FAINT, "and %zu more file%s", files - most,
		            gb_plural(files - most));
}

static void add_removal(gb_document *doc, const gb_removal *removal)
{
	gb_doc_item(doc, 0, GB_STYLE_PLAIN, "%s", "");
	gb_doc_cell(doc, INDENT - 2, GB_STYLE_PLAIN,
	            gb_format_bytes((uint64_t)GB_MAX(removal->weight, 0)).text);
	gb_doc_add(doc, GB_STYLE_PLAIN, "  `%s`:%u -> `%s`%s", removal->edge.from, removal->edge.line,
	           removal->edge.to, gb_edge_remarks(&removal->edge).text);
	if (removal->is_public)
		gb_doc_add(doc, GB_STYLE_NOTICE, "  (public header: may break its users)");
}

static void add_summary(gb_document *doc, const gb_trim_plan *plan)
{
	const size_t count = plan->removals.count;
	const int64_t saved = (int64_t)(plan->before - plan->after);
	size_t additions = 0;

	for (size_t i = 0; i < count; i++)
		additions += plan->removals.items[i].additions.count;
	if (count == 0) {
		gb_doc_paragraph(doc, GB_STYLE_HEADING, "No include can surely go.");
		return;
	}
	gb_doc_paragraph(doc, GB_STYLE_HEADING, "%zu include%s can go", count, gb_plural(count));
	if (additions > 0)
		gb_doc_add(doc, GB_STYLE_HEADING, ", if %zu %s added", additions,
		           additions == 1 ? "is" : "are");
	if (saved > 0)
		gb_doc_add(doc, GB_STYLE_HEADING, ". That saves %s of %s (%s).",
		           gb_format_bytes((uint64_t)saved).text, gb_format_bytes(plan->before).text,
		           gb_format_share(saved, plan->before).text);
	else
		gb_doc_add(doc, GB_STYLE_HEADING, ". That saves no weight.");
}

static void add_hints(gb_document *doc, const gb_trim_result *result)
{
	const gb_trim_plan *plan = &result->plan;

	gb_doc_gap(doc);
	if (plan->removals.count > 0)
		gb_doc_paragraph(
		    doc, GB_STYLE_FAINT,
		    "--format patch gives %s for git apply at the root; -n N or a path makes it smaller.",
		    plan->removals.count > result->most_shown ? "all of them" : "this");
	if (plan->left_out > 0)
		gb_doc_paragraph(doc, GB_STYLE_FAINT, "Up to %zu more can go.", plan->left_out);
	if (plan->doubtful.count > 0 && !result->shows_doubtful)
		gb_doc_paragraph(doc, GB_STYLE_FAINT,
		                 "%zu more seem%s unused but %s left alone; --all says why.",
		                 plan->doubtful.count, plan->doubtful.count == 1 ? "s" : "",
		                 plan->doubtful.count == 1 ? "is" : "are");
}

int gb_write_trim_text(const gb_writer *writer, const gb_trim_result *result, gb_error *err)
{
	const gb_trim_plan *plan = &result->plan;
	gb_document doc = {.writer = writer, .format = GB_AS_TEXT};

	add_summary(&doc, plan);
	for (size_t i = 0; i < GB_MIN(plan->removals.count, result->most_shown); i++) {
		const gb_removal *removal = &plan->removals.items[i];

		gb_doc_gap(&doc);
		add_removal(&doc, removal);
		if (removal->alone * 5 < removal->weight * 4)
			gb_doc_item(&doc, INDENT, GB_STYLE_FAINT, "saves %s if the other routes to it stay",
			            gb_format_bytes((uint64_t)removal->alone).text);
		add_history(&doc, removal);
		add_additions(&doc, removal, result->shows_doubtful ? SIZE_MAX : MOST_ADDITIONS_SHOWN);
	}
	if (plan->removals.count > result->most_shown)
		gb_doc_gap(&doc);
	gb_doc_more(&doc, INDENT, plan->removals.count, result->most_shown);
	gb_doc_section(&doc, 2, "Left alone");
	for (size_t i = 0; result->shows_doubtful && i < plan->doubtful.count; i++) {
		add_removal(&doc, &plan->doubtful.items[i]);
		gb_doc_item(&doc, INDENT, GB_STYLE_FAINT, "%s", "");
		gb_doc_trim_doubt(&doc, &plan->doubtful.items[i]);
	}
	add_hints(&doc, result);
	return gb_doc_finish(&doc, GB_OK, err);
}

static json_t *removal_value(gb_json *json, const gb_removal *removal)
{
	json_t *object = gb_json_edge(json, &removal->edge);
	json_t *list;

	gb_json_set(json, object, "weight", json_integer(removal->weight));
	gb_json_set(json, object, "public", json_boolean(removal->is_public));
	if (removal->doubt != GB_TRIM_SURE) {
		gb_json_set_trim_doubt(json, object, removal);
		return object;
	}
	gb_json_set(json, object, "alone", json_integer(removal->alone));
	gb_json_set(json, object, "unused_since", gb_json_commit(json, removal->unused_since));
	list = gb_json_set(json, object, "add", json_array());
	for (size_t i = 0; i < removal->additions.count; i++) {
		const gb_addition *addition = &removal->additions.items[i];
		json_t *added = gb_json_append(json, list, gb_json_edge(json, &addition->edge));

		gb_json_set(json, added, "spelling", gb_json_text(addition->spelling));
		gb_json_set(json, added, "name", gb_json_text(addition->name));
		if (addition->is_precaution)
			gb_json_set(json, added, "precaution", json_true());
	}
	return object;
}

static void set_removals(gb_json *json, const char *key, const gb_removals *removals)
{
	json_t *list = gb_json_set(json, json->root, key, json_array());

	for (size_t i = 0; i < removals->count; i++)
		gb_json_append(json, list, removal_value(json, &removals->items[i]));
}

int gb_write_trim_json(const gb_writer *writer, const gb_trim_result *result, gb_error *err)
{
	gb_json json;
	json_t *weight;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "revision", gb_json_commit(&json, result->commit));
	weight = gb_json_set(&json, json.root, "weight", json_object());
	gb_json_set(&json, weight, "old", gb_json_count(result->plan.before));
	gb_json_set(&json, weight, "new", gb_json_count(result->plan.after));
	set_removals(&json, "removals", &result->plan.removals);
	if (result->shows_doubtful)
		set_removals(&json, "doubtful", &result->plan.doubtful);
	return gb_json_finish(&json, err);
}
