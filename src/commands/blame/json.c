#include "commands/blame/output.h"

#include "cause/output.h"
#include "output/json.h"

static void add_meaning(gb_json *json, json_t *region, const gb_meaning *meaning,
                        const gb_causes *causes)
{
	json_t *object = gb_json_set(
	    json, region, "meaning",
	    meaning->type == GB_MEANING_EDGE ? gb_json_edge(json, &meaning->edge) : json_object());

	gb_json_set(json, object, "type", json_string(gb_meaning_type_name(meaning->type)));
	gb_json_set(json, object, "text", gb_json_text(meaning->text));
	if (meaning->name != NULL)
		gb_json_set(json, object, "name", gb_json_text(meaning->name));
	if (meaning->old_count > 0)
		gb_json_set(json, object, "old_count", gb_json_count(meaning->old_count));
	if (meaning->changed.or_older)
		gb_json_set(json, region, "or_older", json_true());
	gb_json_set(json, region, "since", gb_json_commit(json, meaning->since.source.commit));
	if (meaning->since.or_older)
		gb_json_set(json, region, "since_or_older", json_true());
	if (causes->count > 0)
		gb_json_set(json, region, "causes", gb_json_causes(json, causes));
}

static json_t *region_json(gb_json *json, const gb_blame_region *region)
{
	json_t *object = json_object();

	gb_json_set(json, object, "start", gb_json_count(region->start));
	gb_json_set(json, object, "count", gb_json_count(region->count));
	gb_json_set(json, object, "commit", gb_json_commit(json, region->source.commit));
	gb_json_set(json, object, "path", gb_json_text(region->source.path));
	gb_json_set(json, object, "line", gb_json_count(region->line));
	if (region->flags & GB_BLAME_GUESSED)
		gb_json_set(json, object, "ignored", json_true());
	if (region->flags & GB_BLAME_UNMATCHED)
		gb_json_set(json, object, "unblamable", json_true());
	return object;
}

static void add_regions(gb_json *json, json_t *file, const gb_authorship *blame, size_t index)
{
	const gb_blame_regions *regions = gb_shown_regions(blame, index);
	const gb_semantic_file *meanings = gb_authorship_meanings(blame, index);
	json_t *list;

	if (meanings != NULL)
		gb_json_set(json, file, "kind", json_string(gb_doxygen_graph_kind_name(meanings->kind)));
	list = gb_json_set(json, file, "regions", json_array());
	for (size_t i = 0; i < regions->count; i++) {
		json_t *region = gb_json_append(json, list, region_json(json, &regions->items[i]));

		if (meanings != NULL) {
			const uint32_t number = meanings->region_meanings.items[i];

			add_meaning(json, region, &meanings->meanings.items[number],
			            gb_authorship_causes(blame, index, number));
		}
	}
}

int gb_write_blame_json(const gb_writer *writer, const gb_authorship *blame, gb_error *err)
{
	json_t *skipped = NULL;
	json_t *files;
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "revision", gb_json_commit(&json, blame->lines.commit));
	files = gb_json_set(&json, json.root, "files", json_array());
	if (blame->semantic.files.count > 0)
		skipped = gb_json_set(&json, json.root, "skipped", json_array());
	for (size_t i = 0; i < blame->lines.files.count; i++) {
		const bool shown = gb_shown_regions(blame, i) != NULL;
		json_t *file = gb_json_append(&json, shown ? files : skipped, json_object());

		gb_json_set(&json, file, "path", gb_json_text(blame->lines.files.items[i].path));
		if (shown)
			add_regions(&json, file, blame, i);
		else
			gb_json_set(&json, file, "problem",
			            gb_json_text(blame->semantic.files.items[i].problem));
	}
	return gb_json_finish(&json, err);
}

static json_t *gitiles_region(const gb_blame_region *region)
{
	const gb_commit *commit = region->source.commit;

	return json_pack("{s:I, s:I, s:o, s:s, s:{s:o, s:o, s:s}, s:o*}", "start",
	                 (json_int_t)region->start, "count", (json_int_t)region->count, "path",
	                 gb_json_text(region->source.path), "commit", gb_oid_hex(&commit->id).text,
	                 "author", "name", gb_json_text(commit->details->author.name), "email",
	                 gb_json_text(commit->details->author.email), "time",
	                 gb_commit_date(commit, GB_DATE_GITILES).text, "boundary",
	                 commit->boundary ? json_true() : NULL);
}

int gb_write_blame_gitiles_json(const gb_writer *writer, const gb_authorship *blame)
{
	const gb_blame_regions *regions = gb_shown_regions(blame, 0);
	json_t *root = json_pack("{s:[]}", "regions");
	int rc;

	GB_STEP(GB_ALLOCATED(root));
	for (size_t i = 0; i < regions->count; i++) {
		if (json_array_append_new(json_object_get(root, "regions"),
		                          gitiles_region(&regions->items[i])) != 0)
			GB_STEP(GB_ENOMEM);
	}
	gb_buf_puts(writer->out, ")]}'\n");
	GB_STEP(gb_json_print(writer->out, root, JSON_INDENT(2)));
	gb_buf_putc(writer->out, '\n');
done:
	json_decref(root);
	return rc;
}
