#include "output/changes/json.h"

void gb_json_set_delta(gb_json *json, json_t *object, const gb_delta *delta)
{
	json_t *renamed;

	gb_json_set(json, object, "added", gb_json_edges(json, delta->added.items, delta->added.count));
	gb_json_set(json, object, "removed",
	            gb_json_edges(json, delta->removed.items, delta->removed.count));
	renamed = gb_json_set(json, object, "renamed", json_array());
	for (size_t i = 0; i < delta->renamed.count; i++) {
		json_t *rename = gb_json_append(json, renamed, json_object());

		gb_json_set(json, rename, "from", gb_json_text(delta->renamed.items[i].from));
		gb_json_set(json, rename, "to", gb_json_text(delta->renamed.items[i].to));
	}
	if (delta->unknown.count > 0)
		gb_json_set(json, object, "unknown", gb_json_texts(json, &delta->unknown));
}
