#include "output/json.h"

#include "cause/output.h"
#include "commands/review/output.h"
#include "commands/review/pages_output.h"

static void add_graph(gb_json *json, json_t *graphs, const gb_review_graph *graph)
{
	json_t *object = gb_json_append(json, graphs, json_object());
	json_t *changes;

	gb_json_set(json, object, "kind", gb_json_text(gb_doxygen_graph_kind_name(graph->kind)));
	gb_json_set(json, object, "title", gb_json_text(graph->title));
	gb_json_set(json, object, "subject", gb_json_text(graph->subject));
	gb_json_set(json, object, "old_path", gb_json_text(graph->before.path));
	gb_json_set(json, object, "new_path", gb_json_text(graph->after.path));
	gb_json_set(json, object, "status", gb_json_text(gb_review_status_name(graph->status)));
	if (graph->reason != GB_REASON_NONE)
		gb_json_set(json, object, "reason", gb_json_text(gb_review_reason_name(graph->reason)));
	if (graph->changes.count == 0)
		return;
	changes = gb_json_set(json, object, "changes", json_array());
	for (size_t i = 0; i < graph->changes.count; i++)
		gb_json_append(json, changes, gb_json_count(graph->changes.items[i]));
}

static void add_change(gb_json *json, json_t *changes, const gb_review_change *change)
{
	json_t *object = gb_json_append(json, changes, gb_json_edge(json, &change->edge));

	gb_json_set(json, object, "change", gb_json_text(gb_review_verdict_name(change->verdict)));
	if (change->verdict == GB_VERDICT_COUNT)
		gb_json_set(json, object, "old_count", gb_json_count(change->old_count));
	if (change->edge.kind == GB_KIND_INCLUDE)
		gb_json_set(json, object, "relation", gb_json_text(gb_relation_name(change->relation)));
	gb_json_set(json, object, "graphs", gb_json_count(change->graphs));
	if (change->causes.count > 0)
		gb_json_set(json, object, "causes", gb_json_causes(json, &change->causes));
}

static void add_doubts(gb_json *json, const gb_review *review)
{
	json_t *list = gb_json_set(json, json->root, "not_counted", json_array());

	for (size_t i = 0; i < review->doubts.count; i++) {
		const gb_review_doubt *doubt = &review->doubts.items[i];
		json_t *object = gb_json_append(json, list, gb_json_edge(json, &doubt->edge));

		gb_json_set(json, object, "drawn", gb_json_text(doubt->removed ? "old" : "new"));
		gb_json_set(json, object, "relation", gb_json_text(gb_relation_name(doubt->relation)));
		gb_json_set(json, object, "reason", gb_json_text(gb_review_reason_name(doubt->reason)));
	}
	for (size_t i = 0; i < review->redrawn.count; i++) {
		const gb_review_change *change = &review->redrawn.items[i];
		const bool fell = gb_review_change_fell(change);
		json_t *object = gb_json_append(json, list, gb_json_edge(json, &change->edge));

		if (change->verdict == GB_VERDICT_COUNT)
			gb_json_set(json, object, "old_count", gb_json_count(change->old_count));
		gb_json_set(json, object, "drawn", gb_json_text(fell ? "old" : "new"));
		gb_json_set(json, object, "relation", gb_json_text(gb_relation_name(change->relation)));
		gb_json_set(json, object, "reason",
		            gb_json_text(change->is_spurious ? "not-in-sources"
		                         : fell              ? "no-longer-documented"
		                                             : "newly-drawn"));
	}
}

static void add_nodes(gb_json *json, const gb_review *review)
{
	json_t *renamed = gb_json_set(json, json->root, "renamed", json_array());
	json_t *nodes = gb_json_set(json, json->root, "nodes", json_array());

	for (size_t i = 0; i < review->renames.count; i++) {
		json_t *object = gb_json_append(json, renamed, json_object());

		gb_json_set(json, object, "from", gb_json_text(review->renames.items[i].from));
		gb_json_set(json, object, "to", gb_json_text(review->renames.items[i].to));
	}
	for (size_t i = 0; i < review->reaches.count; i++) {
		const gb_review_reach *reach = &review->reaches.items[i];
		json_t *object = gb_json_append(json, nodes, json_object());

		gb_json_set(json, object, "name", gb_json_text(reach->node));
		gb_json_set(json, object, "change", gb_json_text(reach->removed ? "removed" : "added"));
		gb_json_set(json, object, "graphs", gb_json_count(reach->graphs));
	}
}

static void add_skipped(gb_json *json, const gb_review *review)
{
	json_t *list = gb_json_set(json, json->root, "skipped", json_array());

	for (size_t i = 0; i < review->skipped.count; i++) {
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "path", gb_json_text(review->skipped.items[i].path));
		gb_json_set(json, object, "problem", gb_json_text(review->skipped.items[i].problem));
	}
}

static void add_versions(gb_json *json, json_t *tools, const char *tool,
                         gb_review_versions versions)
{
	json_t *object = gb_json_set(json, tools, tool, json_object());

	gb_json_set(json, object, "old",
	            gb_json_text(versions.before[0] != '\0' ? versions.before : NULL));
	gb_json_set(json, object, "new",
	            gb_json_text(versions.after[0] != '\0' ? versions.after : NULL));
}

static void add_summary(gb_json *json, const gb_review *review)
{
	json_t *summary = gb_json_set(json, json->root, "summary", json_object());
	json_t *tools = gb_json_set(json, json->root, "tools", json_object());

	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		gb_json_set(json, summary, gb_review_status_name(status),
		            gb_json_count(review->totals[status]));
	add_versions(json, tools, "doxygen", review->doxygen);
	add_versions(json, tools, "graphviz", review->graphviz);
}

int gb_write_review_json(const gb_writer *writer, const gb_review *review,
                         const gb_review_view *view, gb_error *err)
{
	gb_json json;
	json_t *list;

	gb_json_start(&json, writer);
	add_summary(&json, review);
	list = gb_json_set(&json, json.root, "sources", json_object());
	gb_json_sources(&json, list, "old", &review->sources[0]);
	gb_json_sources(&json, list, "new", &review->sources[1]);
	list = gb_json_set(&json, json.root, "changes", json_array());
	for (size_t i = 0; i < review->changes.count; i++)
		add_change(&json, list, &review->changes.items[i]);
	list = gb_json_set(&json, json.root, "source_changes", json_array());
	for (size_t i = 0; i < review->unseen.count; i++)
		add_change(&json, list, &review->unseen.items[i]);
	add_nodes(&json, review);
	add_doubts(&json, review);
	add_skipped(&json, review);
	list = gb_json_set(&json, json.root, "graphs", json_array());
	for (size_t i = 0; i < review->graphs.count; i++)
		add_graph(&json, list, &review->graphs.items[i]);
	if (view->pages != NULL)
		gb_json_add_pages(&json, view->pages);
	return gb_json_finish(&json, err);
}
