#include "output/json.h"

#include "git/worktree.h"
#include "output/edge.h"
#include "util/escape.h"
#include "util/text.h"

static json_t *checked(gb_json *json, int status, json_t *value)
{
	if (status == 0)
		return value;
	if (json->rc == GB_OK)
		json->rc = GB_ENOMEM;
	return NULL;
}

json_t *gb_json_set(gb_json *json, json_t *object, const char *key, json_t *value)
{
	return checked(json, json_object_set_new(object, key, value), value);
}

json_t *gb_json_append(gb_json *json, json_t *array, json_t *value)
{
	return checked(json, json_array_append_new(array, value), value);
}

void gb_json_start(gb_json *json, const gb_writer *writer)
{
	*json = (gb_json){.writer = writer, .root = json_object(), .commits = json_object()};
	gb_json_set(json, json->root, "schema", json_integer(1));
}

int gb_json_finish(gb_json *json, gb_error *err)
{
	gb_json_set(json, json->root, "commits", json->commits);
	if (json->rc == GB_OK)
		json->rc = gb_json_print(json->writer->out, json->root, JSON_INDENT(2));
	else
		*err = json->err;
	gb_buf_putc(json->writer->out, '\n');
	json_decref(json->root);
	json->root = json->commits = NULL;
	return json->rc;
}

json_t *gb_json_text(const char *text)
{
	gb_buf repaired = {0};
	json_t *value = text != NULL ? json_string(text) : json_null();

	if (value != NULL || text == NULL)
		return value;
	gb_utf8_repair(&repaired, text, strlen(text));
	value = repaired.failed ? NULL : json_string(gb_buf_text(&repaired));
	gb_buf_release(&repaired);
	return value;
}

json_t *gb_json_texts(gb_json *json, const gb_strings *texts)
{
	json_t *array = json_array();

	for (size_t i = 0; i < texts->count; i++)
		gb_json_append(json, array, gb_json_text(texts->items[i]));
	return array;
}

json_t *gb_json_count(uint64_t count)
{
	return json_integer((json_int_t)count);
}

static void describe(gb_json *json, const char *id, const gb_commit *commit)
{
	const gb_person *author = &commit->details->author;
	json_t *object = gb_json_set(json, json->commits, id, json_object());

	gb_json_set(json, object, "author", gb_json_text(author->name));
	gb_json_set(json, object, "email", gb_json_text(author->email));
	gb_json_set(json, object, "date", gb_json_text(gb_date_format(author->date, GB_DATE_ISO).text));
	gb_json_set(json, object, "subject", gb_json_text(commit->details->subject));
	if (commit->boundary)
		gb_json_set(json, object, "boundary", json_true());
}

json_t *gb_json_commit(gb_json *json, gb_commit *commit)
{
	gb_oid_text id;

	if (commit == NULL || gb_commit_is_pending(json->writer->repo, commit))
		return json_null();
	id = gb_oid_hex(&commit->id);
	if (json->rc == GB_OK && json_object_get(json->commits, id.text) == NULL) {
		json->rc = gb_commit_describe(commit, json->writer->repo, &json->err);
		if (json->rc == GB_OK)
			describe(json, id.text, commit);
	}
	return json_string(id.text);
}

json_t *gb_json_edge(gb_json *json, const gb_dependency *dependency)
{
	json_t *edge = json_object();

	gb_json_set(json, edge, "from", gb_json_text(dependency->from));
	gb_json_set(json, edge, "to", gb_json_text(dependency->to));
	if (dependency->file != NULL)
		gb_json_set(json, edge, "file", gb_json_text(dependency->file));
	if (dependency->line > 0)
		gb_json_set(json, edge, "line", gb_json_count(dependency->line));
	if (dependency->kind != GB_KIND_INCLUDE)
		gb_json_set(json, edge, "relation", gb_json_text(gb_words_of(dependency->kind)->noun));
	if (dependency->guessed)
		gb_json_set(json, edge, "guessed", json_true());
	if (dependency->conditional)
		gb_json_set(json, edge, "conditional", json_true());
	if (dependency->count > 0)
		gb_json_set(json, edge, "count", gb_json_count(dependency->count));
	if (dependency->commit != NULL && gb_commit_is_pending(json->writer->repo, dependency->commit))
		gb_json_set(json, edge, "uncommitted", json_true());
	else if (dependency->commit != NULL)
		gb_json_set(json, edge, "commit", gb_json_commit(json, dependency->commit));
	return edge;
}

json_t *gb_json_edges(gb_json *json, const gb_dependency *dependencies, size_t count)
{
	json_t *edges = json_array();

	for (size_t i = 0; i < count; i++)
		gb_json_append(json, edges, gb_json_edge(json, &dependencies[i]));
	return edges;
}

/* Jansson escapes the ASCII controls only. It never parts a character between two calls. */
static int add_escaped(const char *bytes, size_t size, void *context)
{
	gb_buf *out = context;
	size_t copied = 0;

	for (size_t at = 0; at < size;) {
		uint32_t character;
		size_t length;

		if ((uint8_t)bytes[at] < 0x7F) {
			at++;
			continue;
		}
		length = gb_utf8_next(&character, bytes + at, size - at);
		if (gb_is_control(character)) {
			gb_buf_add(out, bytes + copied, at - copied);
			gb_buf_printf(out, "\\u%04x", character);
			copied = at + length;
		}
		at += length;
	}
	gb_buf_add(out, bytes + copied, size - copied);
	return gb_buf_status(out);
}

int gb_json_print(gb_buf *out, const json_t *value, size_t flags)
{
	return json_dump_callback(value, add_escaped, out, flags | JSON_ENCODE_ANY) == 0 ? GB_OK
	                                                                                 : GB_ENOMEM;
}
