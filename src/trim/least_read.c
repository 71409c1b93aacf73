#include "trim/least_read.h"

#include <string.h>

static void keep_least(uint32_t least[2], const uint32_t counts[2])
{
	least[0] = GB_MIN(least[0], counts[0]);
	least[1] = GB_MIN(least[1], counts[1]);
}

/* Reads a unit as the preprocessor would. `stack` has pairs of a file and its next edge. */
static int read_unit(gb_least_read *least, const gb_trim_project *project, gb_node_set *seen,
                     gb_ids *stack, uint32_t unit)
{
	const gb_components *components = &project->components;
	uint32_t counts[2] = {0};

	gb_node_set_clear(seen);
	for (uint32_t next = unit; next != GB_NONE || stack->count > 0;) {
		const gb_trim_file *file;
		uint32_t *top;

		if (next != GB_NONE && !seen->has.items[next]) {
			file = &project->files[next];
			gb_node_set_add(seen, next);
			keep_least(least[next].at_start, counts);
			counts[0] += file->is_outside;
			counts[1] += file->is_outside &&
			             (file->standard == GB_NONE || gb_is_cxx_only(project, file->standard));
			GB_TRY(GB_PUSH(stack, next));
			GB_TRY(GB_PUSH(stack, 0));
		}
		if (stack->count == 0)
			break;
		top = &stack->items[stack->count - 2];
		file = &project->files[top[0]];
		next = top[1] < file->edges.count ? file->edges.items[top[1]++].to : GB_NONE;
		/* Within a cycle, some of what the file reads may be yet to come. */
		if (next == GB_NONE && gb_component_size(components, components->of_node[top[0]]) == 1)
			keep_least(least[top[0]].at_end, counts);
		stack->count -= next == GB_NONE ? 2 : 0;
	}
	return GB_OK;
}

int gb_least_read_count(gb_least_read **out, const gb_trim_project *project)
{
	const gb_graph *graph = project->graph;
	gb_node_set seen = {0};
	gb_ids stack = {0};
	int rc;

	GB_TRY(GB_ALLOCATED(*out = gb_calloc(gb_graph_size(graph), sizeof **out)));
	memset(*out, 0xFF, gb_graph_size(graph) * sizeof **out);
	GB_STEP(gb_node_set_reserve(&seen, gb_graph_size(graph)));
	for (uint32_t unit = 0; unit < gb_graph_size(graph); unit++)
		if (gb_graph_has_flag(graph, unit, GB_NODE_UNIT))
			GB_STEP(read_unit(*out, project, &seen, &stack, unit));
done:
	gb_node_set_release(&seen);
	GB_RELEASE(&stack);
	return rc;
}
