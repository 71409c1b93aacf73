#include "output/json.h"
#include "commands/check/wording.h"
#include "git/worktree.h"

static json_t *violation_value(gb_json *json, const gb_violation *violation)
{
	json_t *value = gb_json_edge(json, &violation->edge);

	gb_json_set(json, value, "rule", gb_json_text(violation->rule->name));
	gb_json_set(json, value, "severity", gb_json_text(gb_rule_severity(violation->rule)));
	gb_json_set(json, value, "file", gb_json_text(violation->file));
	gb_json_set(json, value, "message", gb_json_text(violation->message));
	if (violation->route.count > 0)
		gb_json_set(json, value, "route",
		            gb_json_edges(json, violation->route.items, violation->route.count));
	if (violation->also.count > 0)
		gb_json_set(json, value, "also", gb_json_texts(json, &violation->also));
	return value;
}

int gb_write_check_json(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_commit *tip = result->range.tip;
	gb_json json;
	json_t *list;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "base", gb_json_commit(&json, result->range.base));
	gb_json_set(&json, json.root, "revision",
	            gb_json_commit(&json, gb_commit_is_pending(writer->repo, tip) ? NULL : tip));
	list = gb_json_set(&json, json.root, "violations", json_array());
	for (size_t i = 0; i < result->violations.count; i++)
		gb_json_append(&json, list, violation_value(&json, &result->violations.items[i]));
	gb_json_set(&json, json.root, "older", gb_json_count(result->older_count));
	gb_json_set(&json, json.root, "excused", gb_json_count(result->excused_count));
	list = gb_json_set(&json, json.root, "unused_exceptions", json_array());
	for (size_t i = 0; i < result->unused_exceptions.count; i++)
		gb_json_append(&json, list, gb_json_text(result->unused_exceptions.items[i]->name));
	gb_json_set(&json, json.root, "warnings", gb_json_texts(&json, &result->warnings));
	return gb_json_finish(&json, err);
}
