#include "commands/drift/tracker.h"

int gb_node_set_init(gb_node_set *out, uint32_t node_count)
{
	GB_TRY(GB_ALLOCATED(out->nodes = gb_calloc(node_count, sizeof *out->nodes)));
	return GB_ALLOCATED(out->has = gb_calloc(node_count, sizeof *out->has));
}

void gb_node_set_clear(gb_node_set *set)
{
	for (uint32_t i = 0; i < set->count; i++)
		set->has[set->nodes[i]] = false;
	set->count = 0;
}

void gb_node_set_release(gb_node_set *set)
{
	free(set->nodes);
	free(set->has);
	*set = (gb_node_set){0};
}

void gb_node_set_spread(gb_node_set *set, const gb_version *const *files)
{
	for (uint32_t i = 0; i < set->count; i++) {
		const gb_version *file = files[set->nodes[i]];

		for (uint32_t arc = 0; file != NULL && arc < file->arc_count; arc++) {
			if (files[file->arcs[arc].to] != NULL)
				gb_node_set_add(set, file->arcs[arc].to);
		}
	}
}

void gb_node_set_reach(gb_node_set *set, const gb_version *const *files, uint32_t node)
{
	gb_node_set_clear(set);
	if (files[node] != NULL)
		gb_node_set_add(set, node);
	gb_node_set_spread(set, files);
}
