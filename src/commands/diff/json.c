#include "output/changes/json.h"
#include "commands/diff/output.h"
#include "git/worktree.h"

static void set_recounts(gb_json *json, const gb_recounts *recounts)
{
	json_t *array = gb_json_set(json, json->root, "recounted", json_array());

	for (size_t i = 0; i < recounts->count; i++) {
		json_t *edge = gb_json_append(json, array, gb_json_edge(json, &recounts->items[i].edge));

		gb_json_set(json, edge, "old_count", gb_json_count(recounts->items[i].old_count));
	}
}

int gb_write_diff_json(const gb_writer *writer, const gb_diff_view *view, gb_error *err)
{
	const gb_diff_result *difference = view->difference;
	gb_commit *new_commit = difference->files.new_commit;
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "old", gb_json_commit(&json, difference->files.old_commit));
	gb_json_set(
	    &json, json.root, "new",
	    gb_json_commit(&json, gb_commit_is_pending(writer->repo, new_commit) ? NULL : new_commit));
	gb_json_set_delta(&json, json.root, &difference->diff.delta);
	if (difference->directories)
		set_recounts(&json, &difference->diff.recounted);
	if (difference->gap == GB_GAP_SHALLOW)
		gb_json_set(&json, json.root, "boundary", json_true());
	return gb_json_finish(&json, err);
}
