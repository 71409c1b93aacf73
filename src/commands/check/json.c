/* graphblame's own JSON, and SARIF 2.1.0, which code-scanning services and editors read. */
#include "commands/check/output.h"

#include "output/edge.h"
#include "output/json.h"
#include "util/escape.h"

#include <string.h>

static json_t *violation_value(gb_json *json, const gb_violation *violation)
{
	json_t *value = gb_json_edge(json, &violation->edge);

	gb_json_set(json, value, "rule", gb_json_text(violation->rule->name));
	gb_json_set(json, value, "severity", gb_json_text(gb_violation_severity(violation)));
	gb_json_set(json, value, "file", gb_json_text(violation->file));
	gb_json_set(json, value, "message", gb_json_text(violation->message));
	if (violation->route.count > 0)
		gb_json_set(json, value, "route",
		            gb_json_edges(json, violation->route.items, violation->route.count));
	if (violation->unread != NULL)
		gb_json_set(json, value, "unread", gb_json_text(violation->unread));
	if (violation->also.count > 0)
		gb_json_set(json, value, "also", gb_json_texts(json, &violation->also));
	return value;
}

int gb_write_check_json(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_json json;
	json_t *list;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "base", gb_json_commit(&json, result->range.base));
	gb_json_set(&json, json.root, "revision", gb_json_commit(&json, result->range.tip));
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

/* {"text": ...}. Square brackets could start a link there, so they are escaped. */
static json_t *message_value(const char *text)
{
	gb_buf escaped = {0};
	json_t *value;

	for (; *text != '\0'; text++) {
		if (strchr("[]\\", *text) != NULL)
			gb_buf_putc(&escaped, '\\');
		gb_buf_putc(&escaped, *text);
	}
	value = escaped.failed ? NULL : json_pack("{so}", "text", gb_json_text(gb_buf_text(&escaped)));
	gb_buf_release(&escaped);
	return value;
}

static json_t *location_value(const char *file, uint32_t line)
{
	gb_buf uri = {0};
	json_t *value = NULL;

	gb_put_url_path(&uri, file);
	/* Some services refuse a result without a line. */
	if (!uri.failed)
		value = json_pack("{s{s{ssss}s{sI}}}", "physicalLocation", "artifactLocation", "uri",
		                  gb_buf_text(&uri), "uriBaseId", "%SRCROOT%", "region", "startLine",
		                  (json_int_t)GB_MAX(line, 1));
	gb_buf_release(&uri);
	return value;
}

static json_t *code_flows_value(gb_json *json, const gb_dependencies *route)
{
	json_t *steps = json_array();
	gb_buf text = {0};

	for (size_t i = 0; i < route->count; i++) {
		json_t *location = location_value(route->items[i].from, route->items[i].line);

		gb_buf_truncate(&text, 0);
		gb_buf_printf(&text, "%s%s", route->items[i].to, gb_edge_marks(&route->items[i]).text);
		gb_json_set(json, location, "message", text.failed ? NULL : message_value(text.data));
		gb_json_append(json, steps, json_pack("{so}", "location", location));
	}
	gb_buf_release(&text);
	return json_pack("[{s[{so}]}]", "threadFlows", "locations", steps);
}

/* The same for as long as the same two files break the rule, whatever their lines. */
static json_t *fingerprints_value(const gb_violation *violation)
{
	gb_buf text = {0};
	json_t *value;

	gb_buf_printf(&text, "%s -> %s", violation->edge.from, violation->edge.to);
	value = text.failed ? NULL : json_pack("{so}", "dependency/v1", gb_json_text(text.data));
	gb_buf_release(&text);
	return value;
}

static json_t *result_value(gb_json *json, const gb_rules *rules, const gb_violation *violation,
                            const char *paragraph)
{
	json_t *value =
	    json_pack("{so sI ss so s[o] so}", "ruleId", gb_json_text(violation->rule->name),
	              "ruleIndex", (json_int_t)(violation->rule - rules->rules.items), "level",
	              gb_violation_severity(violation), "message", message_value(paragraph),
	              "locations", location_value(violation->file, violation->edge.line),
	              "partialFingerprints", fingerprints_value(violation));
	const gb_dependency *edge = &violation->edge;
	const gb_commit *commit = edge->commit;
	json_t *properties;

	if (violation->route.count > 0)
		gb_json_set(json, value, "codeFlows", code_flows_value(json, &violation->route));
	if (commit != NULL)
		properties = json_pack("{ss so sb}", "commit", gb_oid_hex(&commit->id).text, "author",
		                       gb_json_text(commit->details->author.name), "boundary",
		                       (int)commit->boundary);
	else if (edge->guessed || edge->kind != GB_KIND_INCLUDE)
		properties = json_object();
	else
		return value;
	properties = gb_json_set(json, value, "properties", properties);
	if (edge->kind != GB_KIND_INCLUDE)
		gb_json_set(json, properties, "relation", gb_json_text(gb_words_of(edge->kind)->noun));
	if (edge->guessed)
		gb_json_set(json, properties, "guessed", json_true());
	return value;
}

static json_t *tool_value(gb_json *json, const gb_rules *rules)
{
	json_t *list = json_array();

	for (size_t i = 0; i < rules->rules.count; i++) {
		const gb_rule *rule = &rules->rules.items[i];
		const char *summary = gb_rule_kind_summary(rule->kind);

		gb_json_append(json, list,
		               json_pack("{so so so s{ss}}", "id", gb_json_text(rule->name),
		                         "shortDescription", message_value(summary), "fullDescription",
		                         message_value(rule->reason != NULL ? rule->reason : summary),
		                         "defaultConfiguration", "level", gb_rule_severity(rule)));
	}
	return json_pack("{s{ss ss so}}", "driver", "name", "graphblame", "version", GB_VERSION,
	                 "rules", list);
}

static json_t *invocations_value(gb_json *json, const gb_strings *warnings)
{
	json_t *list = json_array();

	for (size_t i = 0; i < warnings->count; i++)
		gb_json_append(
		    json, list,
		    json_pack("{ss so}", "level", "warning", "message", message_value(warnings->items[i])));
	return json_pack("[{sb so}]", "executionSuccessful", 1, "toolConfigurationNotifications", list);
}

int gb_write_check_sarif(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_json json = {.writer = writer};
	gb_buf paragraph = {0};
	json_t *results;
	json_t *run;
	int rc;

	json.root = json_pack("{ss ss s[]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
	                      "version", "2.1.0", "runs");
	run = gb_json_append(&json, json_object_get(json.root, "runs"), json_object());
	gb_json_set(&json, run, "tool", tool_value(&json, result->rules));
	gb_json_set(&json, run, "invocations", invocations_value(&json, &result->warnings));
	results = gb_json_set(&json, run, "results", json_array());
	for (size_t i = 0; i < result->violations.count; i++) {
		const gb_violation *violation = &result->violations.items[i];

		GB_STEP(gb_violation_paragraph(&paragraph, writer->repo, violation, err));
		gb_json_append(&json, results,
		               result_value(&json, result->rules, violation, paragraph.data));
	}
	GB_STEP(json.rc);
	GB_STEP(gb_json_print(writer->out, json.root, JSON_INDENT(2)));
	gb_buf_putc(writer->out, '\n');
done:
	json_decref(json.root);
	gb_buf_release(&paragraph);
	return rc;
}
