#include "cause/output.h"

void gb_write_cause(const gb_writer *writer, const gb_cause *cause)
{
	gb_write(writer, cause->removed ? GB_STYLE_REMOVED : GB_STYLE_ADDED, "%c ",
	         cause->removed ? '-' : '+');
	gb_write(writer, GB_STYLE_PLAIN, "%s:%u -> %s", cause->include.from, cause->include.line,
	         cause->include.to);
}

json_t *gb_json_causes(gb_json *json, const gb_causes *causes)
{
	json_t *list = json_array();

	for (size_t i = 0; i < causes->count; i++) {
		const gb_cause *cause = &causes->items[i];
		json_t *edge = gb_json_append(json, list, gb_json_edge(json, &cause->include));

		gb_json_set(json, edge, "change", gb_json_text(cause->removed ? "removed" : "added"));
	}
	return list;
}
