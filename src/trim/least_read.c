#include "trim/least_read.h"

#include "util/runtime.h"

#include <string.h>

/* Each worker counts for itself. */
typedef struct counter {
	gb_least_read *least;
	gb_node_set seen;
	gb_ids stack; /* pairs of a file and its next edge */
} counter;

typedef struct counting {
	const gb_trim_project *project;
	counter workers[GB_MAX_JOBS];
} counting;

static void keep_least(uint32_t least[2], const uint32_t counts[2])
{
	least[0] = GB_MIN(least[0], counts[0]);
	least[1] = GB_MIN(least[1], counts[1]);
}

/* Reads a unit as the preprocessor would. */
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

static int start_counts(gb_least_read **out, const gb_graph *graph)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(gb_graph_size(graph), sizeof **out)));
	memset(*out, 0xFF, gb_graph_size(graph) * sizeof **out);
	return GB_OK;
}

static int count_unit(void *context, size_t node, unsigned worker, gb_error *err)
{
	counting *self = context;
	counter *mine = &self->workers[worker];
	const gb_graph *graph = self->project->graph;

	(void)err;
	if (!gb_graph_has_flag(graph, (uint32_t)node, GB_NODE_UNIT))
		return GB_OK;
	if (mine->least == NULL)
		GB_TRY(start_counts(&mine->least, graph));
	GB_TRY(gb_node_set_reserve(&mine->seen, gb_graph_size(graph)));
	return read_unit(mine->least, self->project, &mine->seen, &mine->stack, (uint32_t)node);
}

int gb_least_read_count(gb_least_read **out, const gb_trim_project *project, unsigned jobs,
                        gb_error *err)
{
	const uint32_t count = gb_graph_size(project->graph);
	counting self = {.project = project};
	int rc;

	GB_TRY(start_counts(out, project->graph));
	rc = gb_parallel_for(count, 64, jobs, count_unit, &self, err);
	for (counter *one = self.workers; one < self.workers + GB_MAX_JOBS; one++) {
		for (uint32_t file = 0; one->least != NULL && file < count; file++) {
			keep_least((*out)[file].at_start, one->least[file].at_start);
			keep_least((*out)[file].at_end, one->least[file].at_end);
		}
		free(one->least);
		gb_node_set_release(&one->seen);
		GB_RELEASE(&one->stack);
	}
	return rc;
}
