#include "output/changes/json.h"
#include "commands/log/output.h"

static void set_cycles(gb_json *json, json_t *change, const gb_log_entry *entry)
{
	json_t *cycles = gb_json_set(json, change, "cycles", json_array());

	for (size_t i = 0; i < entry->cycles.count; i++) {
		const gb_log_cycle *mark = &entry->cycles.items[i];
		json_t *cycle = gb_json_append(json, cycles, json_object());

		gb_json_set(json, cycle, "change", gb_json_text(mark->made ? "added" : "removed"));
		gb_json_set(json, cycle, "nodes", gb_json_texts(json, &mark->nodes));
	}
}

static int add_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	gb_json *json = context;
	json_t *change = gb_json_append(json, json_object_get(json->root, "changes"), json_object());

	(void)err;
	gb_json_set(json, change, "commit", gb_json_commit(json, entry->commit));
	if (entry->commit->boundary)
		gb_json_set(json, change, "boundary", json_true());
	gb_json_set_delta(json, change, &entry->delta);
	if (entry->cycles.count > 0)
		set_cycles(json, change, entry);
	return json->rc < 0;
}

int gb_write_log_json(const gb_writer *writer, gb_timeline *timeline, const gb_log_options *options,
                      gb_error *err)
{
	gb_json json;
	int rc;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "changes", json_array());
	rc = gb_log_walk(timeline, options, add_entry, &json, err);
	if (rc < 0) {
		json.rc = rc;
		json.err = *err;
	}
	return gb_json_finish(&json, err);
}
