#include "commands/graph/rebuilt.h"

#include "graph/reach.h"
#include "output/weight.h"
#include "util/text.h"

int gb_rebuilt_find(gb_rebuilt *out, const gb_graph *files, const gb_subgraph *subgraph,
                    const gb_outside_weights *outside)
{
	gb_ids changed = {0};
	uint64_t *read = NULL;
	int rc;

	out->files = files;
	GB_STEP(gb_weigh(&out->project, files, outside));
	GB_STEP(GB_RESIZE(&changed, gb_graph_size(files)));
	for (size_t i = 0; i < subgraph->roots.count; i++)
		changed
		    .items[gb_graph_find(files, gb_graph_name(subgraph->graph, subgraph->roots.items[i]))] =
		    1;
	GB_STEP(gb_reach_sums(&read, files, GB_FORWARD, changed.items));
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		if (read[node] == 0 || !gb_graph_has_flag(files, node, GB_NODE_UNIT))
			continue;
		GB_STEP(GB_PUSH(&out->units, node));
		out->weight += out->project.of_node[node];
	}
done:
	GB_RELEASE(&changed);
	free(read);
	return rc;
}

void gb_rebuilt_release(gb_rebuilt *rebuilt)
{
	gb_weights_release(&rebuilt->project);
	GB_RELEASE(&rebuilt->units);
}

void gb_write_rebuilt_summary(const gb_writer *writer, const gb_rebuilt *rebuilt)
{
	if (rebuilt->units.count == 0) {
		gb_write_line(writer, GB_STYLE_PLAIN, "A change would rebuild no unit.");
		return;
	}
	gb_write(writer, GB_STYLE_PLAIN, "A change would rebuild %s unit%s of %s, with a weight of %s",
	         gb_format_count(rebuilt->units.count).text, gb_plural(rebuilt->units.count),
	         gb_format_count(rebuilt->project.units).text, gb_format_bytes(rebuilt->weight).text);
	if (rebuilt->project.total > 0)
		gb_write(writer, GB_STYLE_PLAIN, " (%s)",
		         gb_format_share((int64_t)rebuilt->weight, rebuilt->project.total).text);
	gb_write_line(writer, GB_STYLE_FAINT, "; --units lists %s.",
	              rebuilt->units.count == 1 ? "it" : "them");
}

void gb_write_rebuilt_names(const gb_writer *writer, const gb_rebuilt *rebuilt)
{
	for (size_t i = 0; i < rebuilt->units.count; i++)
		gb_write_line(writer, GB_STYLE_PLAIN, "%s",
		              gb_graph_name(rebuilt->files, rebuilt->units.items[i]));
}

void gb_json_set_rebuilt(gb_json *json, const gb_rebuilt *rebuilt)
{
	json_t *list = gb_json_set(json, json->root, "units", json_array());

	for (size_t i = 0; i < rebuilt->units.count; i++) {
		const uint32_t node = rebuilt->units.items[i];
		json_t *unit = gb_json_append(json, list, json_object());

		gb_json_set(json, unit, "file", gb_json_text(gb_graph_name(rebuilt->files, node)));
		gb_json_set(json, unit, "weight", gb_json_count(rebuilt->project.of_node[node]));
	}
	gb_json_set(json, json->root, "weight", gb_json_count(rebuilt->weight));
}
