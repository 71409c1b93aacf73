#include "commands/report/data.h"

#include "output/edge.h"
#include "util/escape.h"

#include <stdio.h>

void gb_report_site_release(gb_report_site *site)
{
	gb_table_release(&site->names);
	gb_table_release(&site->commit_ids);
	GB_RELEASE(&site->commits);
	json_decref(site->name_marks);
	json_decref(site->commit_marks);
}

json_t *gb_report_text(const char *text)
{
	gb_buf shown = {0};
	json_t *value;

	if (text == NULL)
		return json_null();
	gb_put_terminal(&shown, text);
	value = shown.failed ? NULL : json_string(gb_buf_text(&shown));
	gb_buf_release(&shown);
	return value;
}

static json_t *index_value(gb_report_site *site, json_t **marks, const char *list, uint32_t index)
{
	if (site->folder != NULL)
		return json_integer(index);
	if (*marks == NULL)
		*marks = json_array();
	if (index == json_array_size(*marks))
		gb_json_append(&site->json, *marks, json_pack("{sI}", list, (json_int_t)index));
	return json_incref(json_array_get(*marks, index));
}

json_t *gb_report_name(gb_report_site *site, const char *name)
{
	uint32_t index;

	if (gb_table_add_string(&index, &site->names, name) < 0)
		return NULL;
	return index_value(site, &site->name_marks, "$n", index);
}

json_t *gb_report_names(gb_report_site *site, const gb_strings *names)
{
	json_t *list = json_array();

	for (size_t i = 0; i < names->count; i++)
		gb_json_append(&site->json, list, gb_report_name(site, names->items[i]));
	return list;
}

json_t *gb_report_commit(gb_report_site *site, gb_commit *commit)
{
	uint32_t index;
	int is_new;

	if (commit == NULL)
		return json_integer(-1);
	is_new = gb_table_add(&index, &site->commit_ids, &commit->id, sizeof commit->id);
	if (is_new < 0 || (is_new > 0 && GB_PUSH(&site->commits, commit) < 0))
		return NULL;
	return index_value(site, &site->commit_marks, "$c", index);
}

json_t *gb_report_pair(gb_report_site *site, const char *from, const char *to)
{
	json_t *pair = json_array();

	gb_json_append(&site->json, pair, gb_report_name(site, from));
	gb_json_append(&site->json, pair, gb_report_name(site, to));
	return pair;
}

/* Most edges have neither, and so stay short. */
static json_t *add_marks(gb_report_site *site, json_t *value, const gb_dependency *edge)
{
	if (edge->guessed || edge->kind != GB_KIND_INCLUDE) {
		gb_json_append(&site->json, value, json_boolean(edge->guessed));
		gb_json_append(&site->json, value, json_string(gb_words_of(edge->kind)->noun));
	}
	return value;
}

json_t *gb_report_include(gb_report_site *site, const gb_dependency *edge)
{
	return add_marks(site, gb_report_pair(site, edge->from, edge->to), edge);
}

json_t *gb_report_edge(gb_report_site *site, const gb_dependency *edge)
{
	json_t *value = gb_report_pair(site, edge->from, edge->to);

	gb_json_append(&site->json, value, json_integer(edge->line));
	gb_json_append(&site->json, value, gb_report_commit(site, edge->commit));
	gb_json_append(&site->json, value, json_boolean(edge->conditional));
	return add_marks(site, value, edge);
}

json_t *gb_report_edges(gb_report_site *site, const gb_dependencies *edges)
{
	json_t *list = json_array();

	for (size_t i = 0; i < edges->count; i++)
		gb_json_append(&site->json, list, gb_report_edge(site, &edges->items[i]));
	return list;
}

void gb_report_set_delta(gb_report_site *site, json_t *object, const gb_delta *delta)
{
	json_t *renamed = gb_json_set(&site->json, object, "renamed", json_array());

	gb_json_set(&site->json, object, "added", gb_report_edges(site, &delta->added));
	gb_json_set(&site->json, object, "removed", gb_report_edges(site, &delta->removed));
	for (size_t i = 0; i < delta->renamed.count; i++)
		gb_json_append(
		    &site->json, renamed,
		    gb_report_pair(site, delta->renamed.items[i].from, delta->renamed.items[i].to));
}

static json_t *commit_value(const gb_commit *commit)
{
	const gb_person *author = &commit->details->author;

	return json_pack("[sosob]", gb_oid_hex(&commit->id).text, gb_report_text(author->name),
	                 gb_date_format(author->date, GB_DATE_DAY).text,
	                 gb_report_text(commit->details->subject), commit->boundary);
}

static int make_lists(json_t **names, json_t **commits, gb_report_site *site, gb_error *err)
{
	*names = json_array();
	*commits = json_array();
	for (uint32_t i = 0; i < gb_table_count(&site->names); i++)
		gb_json_append(&site->json, *names, gb_report_text(gb_table_key(&site->names, i)));
	for (size_t i = 0; i < site->commits.count; i++) {
		GB_TRY(gb_commit_describe(site->commits.items[i], site->writer->repo, err));
		gb_json_append(&site->json, *commits, commit_value(site->commits.items[i]));
	}
	return *names != NULL && *commits != NULL ? site->json.rc : GB_ENOMEM;
}

static int send_part(gb_report_site *site, const gb_buf *value, gb_error *err)
{
	gb_buf *out = site->writer->out;
	json_t *names;
	json_t *commits;
	int rc;

	GB_STEP(make_lists(&names, &commits, site, err));
	gb_buf_printf(out, "{\"version\":\"%s\",\"names\":", site->version);
	GB_STEP(gb_json_print(out, names, JSON_COMPACT));
	gb_buf_puts(out, ",\"commits\":");
	GB_STEP(gb_json_print(out, commits, JSON_COMPACT));
	gb_buf_puts(out, ",\"value\":");
	gb_buf_add(out, value->data, value->size);
	gb_buf_puts(out, "}\n");
done:
	json_decref(names);
	json_decref(commits);
	return rc;
}

static int store_part(gb_report_site *site, const char *part, const gb_buf *value, gb_error *err)
{
	gb_buf name = {0};
	gb_buf script = {0};
	int rc;

	gb_buf_printf(&name, "data/%s.js", part);
	gb_buf_printf(&script, "receive(\"%s\", ", part);
	gb_buf_add(&script, value->data, value->size);
	gb_buf_puts(&script, ");\n");
	GB_STEP(gb_buf_status(&name));
	GB_STEP(gb_buf_status(&script));
	rc = gb_folder_write(site->folder, name.data, script.data, script.size, err);
done:
	gb_buf_release(&name);
	gb_buf_release(&script);
	return rc;
}

int gb_report_write_printed(gb_report_site *site, const char *part, const gb_buf *value,
                            gb_error *err)
{
	GB_TRY(site->json.rc);
	GB_TRY(gb_buf_status(value));
	return site->folder != NULL ? store_part(site, part, value, err) : send_part(site, value, err);
}

int gb_report_write(gb_report_site *site, const char *part, json_t *value, gb_error *err)
{
	gb_buf printed = {0};
	int rc;

	GB_STEP(site->json.rc);
	GB_STEP(gb_json_print(&printed, value, JSON_COMPACT));
	rc = gb_report_write_printed(site, part, &printed, err);
done:
	json_decref(value);
	gb_buf_release(&printed);
	return rc;
}

int gb_report_write_numbered(gb_report_site *site, const char *part, size_t number, json_t *value,
                             gb_error *err)
{
	char name[64];

	snprintf(name, sizeof name, "%s-%zu", part, number);
	return gb_report_write(site, name, value, err);
}

int gb_report_write_lists(gb_report_site *site, gb_error *err)
{
	json_t *names;
	json_t *commits;
	int rc;

	GB_STEP(make_lists(&names, &commits, site, err));
	GB_STEP(gb_report_write(site, "commits", json_incref(commits), err));
	rc = gb_report_write(site, "names", json_incref(names), err);
done:
	json_decref(names);
	json_decref(commits);
	return rc;
}
