/* graphblame's own JSON, and SARIF 2.1.0, which code-scanning services and editors read. */
#include "commands/check/output.h"

#include "output/edge.h"
#include "output/json.h"
#include "util/escape.h"
#include "util/text.h"

#include <stdio.h>
#include <string.h>

/* What GitHub takes of a SARIF file. Messages have no stated limit, and get one that is ample. */
enum {
	MOST_RESULTS = 25000,
	MOST_RULES = 25000,
	MOST_FLOW_STEPS = 1000,
	LONGEST_RULE_ID = 255,
	LONGEST_DESCRIPTION = 1000,
	LONGEST_MESSAGE = 4096
};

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
	gb_json_set(&json, json.root, "notes", gb_json_texts(&json, &result->notes));
	gb_json_set(&json, json.root, "rules_from", gb_json_text(result->rules->config->origin));
	return gb_json_finish(&json, err);
}

/* {"text": ...} of `most` bytes at most. Brackets could start a link there, and braces a
 * placeholder. */
static json_t *text_value(const char *text, size_t most)
{
	const char *end = text + strlen(text);
	gb_buf escaped = {0};
	size_t fitting = 0;
	json_t *value;

	while (text < end && escaped.size <= most) {
		uint32_t character;
		const size_t length = gb_utf8_next(&character, text, (size_t)(end - text));

		if (escaped.size + strlen("...") <= most)
			fitting = escaped.size;
		if (strchr("[]\\", *text) != NULL)
			gb_buf_putc(&escaped, '\\');
		gb_buf_repeat(&escaped, *text, *text == '{' || *text == '}');
		gb_buf_add(&escaped, text, length);
		text += length;
	}
	if (escaped.size > most) {
		gb_buf_truncate(&escaped, fitting);
		gb_buf_puts(&escaped, "...");
	}
	value = escaped.failed ? NULL : json_pack("{so}", "text", gb_json_text(gb_buf_text(&escaped)));
	gb_buf_release(&escaped);
	return value;
}

static json_t *message_value(const char *text)
{
	return text_value(text, LONGEST_MESSAGE);
}

/* A name that is too long keeps its start, and its place in the file makes it unique. */
static json_t *rule_id_value(const gb_rules *rules, const gb_rule *rule)
{
	char id[LONGEST_RULE_ID + 1];

	if (strlen(rule->name) <= LONGEST_RULE_ID)
		return gb_json_text(rule->name);
	snprintf(id, sizeof id, "%.200s...%td", rule->name, rule - rules->rules.items + 1);
	return gb_json_text(id);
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
		json_t *location;

		gb_buf_truncate(&text, 0);
		if (i + 1 == MOST_FLOW_STEPS && route->count > MOST_FLOW_STEPS) {
			gb_buf_printf(&text, "after %zu more steps: ", route->count - MOST_FLOW_STEPS);
			i = route->count - 1;
		}
		location = location_value(route->items[i].from, route->items[i].line);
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
                            size_t rule_index, const char *paragraph)
{
	json_t *value =
	    json_pack("{so sI ss so s[o] so}", "ruleId", rule_id_value(rules, violation->rule),
	              "ruleIndex", (json_int_t)rule_index, "level", gb_violation_severity(violation),
	              "message", message_value(paragraph), "locations",
	              location_value(violation->file, violation->edge.line), "partialFingerprints",
	              fingerprints_value(violation));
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

static json_t *rule_value(const gb_rules *rules, const gb_rule *rule)
{
	const char *summary = gb_rule_kind_summary(rule->kind);
	const bool has_reason = rule->reason != NULL && *rule->reason != '\0';
	gb_buf help = {0};
	json_t *value;

	gb_buf_printf(&help, "%s. Change the code, or the rule in .graphblame.", summary);
	if (has_reason)
		gb_buf_printf(&help, "\nReason: %s", rule->reason);
	value = json_pack("{so so so so s{ss}}", "id", rule_id_value(rules, rule), "shortDescription",
	                  text_value(summary, LONGEST_DESCRIPTION), "fullDescription",
	                  text_value(has_reason ? rule->reason : summary, LONGEST_DESCRIPTION), "help",
	                  help.failed ? NULL : message_value(help.data), "defaultConfiguration",
	                  "level", gb_rule_severity(rule));
	gb_buf_release(&help);
	return value;
}

/* Of too many rules, only the broken ones are listed. `places` gets each one's index in the list.
 */
static json_t *tool_value(gb_json *json, size_t *places, const gb_rules *rules,
                          const gb_ranking *shown)
{
	json_t *list = json_array();

	for (size_t i = 0; i < shown->count; i++)
		places[shown->items[i].violation->rule - rules->rules.items] = SIZE_MAX;
	for (size_t i = 0; i < rules->rules.count; i++) {
		if (rules->rules.count > MOST_RULES && places[i] != SIZE_MAX)
			continue;
		places[i] = json_array_size(list);
		gb_json_append(json, list, rule_value(rules, &rules->rules.items[i]));
	}
	return json_pack("{s{ss ss so}}", "driver", "name", "graphblame", "version", GB_VERSION,
	                 "rules", list);
}

static json_t *notification_value(const char *text)
{
	return json_pack("{ss so}", "level", "warning", "message", message_value(text));
}

static json_t *invocation_value(gb_json *json, const gb_check_result *result)
{
	const size_t count = result->violations.count;
	json_t *value = json_pack("{sb}", "executionSuccessful", 1);
	json_t *list = gb_json_set(json, value, "toolConfigurationNotifications", json_array());
	char text[200];

	for (size_t i = 0; i < result->warnings.count; i++)
		gb_json_append(json, list, notification_value(result->warnings.items[i]));
	for (size_t i = 0; i < result->notes.count; i++)
		gb_json_append(json, list,
		               json_pack("{ss so}", "level", "note", "message",
		                         message_value(result->notes.items[i])));
	if (result->rules->rules.count > MOST_RULES)
		gb_json_append(json, list,
		               notification_value("there are more rules than GitHub takes, so those "
		                                  "without a result are left out"));
	if (count <= MOST_RESULTS)
		return value;
	snprintf(text, sizeof text,
	         "%s of %s violations are left out, because GitHub takes %s; --format json has all",
	         gb_format_count(count - MOST_RESULTS).text, gb_format_count(count).text,
	         gb_format_count(MOST_RESULTS).text);
	gb_warn(gb_repo_runtime(json->writer->repo), "%s", text);
	gb_json_set(json, value, "toolExecutionNotifications",
	            json_pack("[o]", notification_value(text)));
	return value;
}

int gb_write_check_sarif(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_json json = {.writer = writer};
	size_t *places = gb_calloc(result->rules->rules.count, sizeof *places);
	gb_ranking shown = {0};
	gb_buf paragraph = {0};
	json_t *results;
	json_t *run;
	int rc;

	GB_STEP(GB_ALLOCATED(places));
	GB_STEP(gb_rank_violations(&shown, result, MOST_RESULTS));
	shown.count = GB_MIN(shown.count, (size_t)MOST_RESULTS);
	json.root = json_pack("{ss ss s[]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
	                      "version", "2.1.0", "runs");
	run = gb_json_append(&json, json_object_get(json.root, "runs"), json_object());
	gb_json_set(&json, run, "tool", tool_value(&json, places, result->rules, &shown));
	gb_json_set(&json, run, "invocations", json_pack("[o]", invocation_value(&json, result)));
	results = gb_json_set(&json, run, "results", json_array());
	for (size_t i = 0; i < shown.count; i++) {
		const gb_violation *violation = shown.items[i].violation;
		const size_t place = places[violation->rule - result->rules->rules.items];

		GB_STEP(gb_violation_paragraph(&paragraph, writer->repo, violation, err));
		gb_json_append(&json, results,
		               result_value(&json, result->rules, violation, place, paragraph.data));
	}
	GB_STEP(json.rc);
	GB_STEP(gb_json_print(writer->out, json.root, JSON_INDENT(2)));
	gb_buf_putc(writer->out, '\n');
done:
	json_decref(json.root);
	free(places);
	GB_RELEASE(&shown);
	gb_buf_release(&paragraph);
	return rc;
}
