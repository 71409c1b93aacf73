#include "graph/own_views.h"

#include <string.h>

/* Returns whether the root skips any edge. The two graphs number their nodes differently. */
static bool leave_out_skips(gb_own_views *self, uint32_t root)
{
	const gb_graph *graph = self->subgraph->graph;
	const uint32_t file = gb_graph_find(self->files, gb_graph_name(graph, root));
	const gb_skips *skips = file != GB_NONE ? self->files->nodes.items[file].skips : NULL;
	bool any = false;

	for (uint32_t i = 0; skips != NULL && i < skips->count; i++) {
		const uint32_t from =
		    gb_graph_find(graph, gb_graph_name(self->files, skips->items[i].from));
		const uint32_t to = gb_graph_find(graph, gb_graph_name(self->files, skips->items[i].to));

		if (from == GB_NONE)
			continue;
		for (uint32_t k = graph->out_start[from]; k < graph->out_start[from + 1]; k++) {
			if (graph->edges.items[k].to == to)
				any = self->left_out[k] = true;
		}
	}
	return any;
}

static bool is_listed(void *context, const gb_edge *edge)
{
	const gb_own_views *self = context;

	return self->listed[edge - self->subgraph->graph->edges.items];
}

int gb_own_views_start(gb_own_views *out, const gb_subgraph *subgraph, const gb_graph *files)
{
	const size_t edges = subgraph->graph->edges.count;
	bool any = false;

	*out = (gb_own_views){.subgraph = subgraph, .files = files};
	if (subgraph->kind != GB_QUERY_INCLUDES)
		return 0;
	GB_TRY(GB_ALLOCATED(out->left_out = gb_calloc(edges, sizeof(bool))));
	for (size_t i = 0; i < subgraph->roots.count && !any; i++)
		any = leave_out_skips(out, subgraph->roots.items[i]);
	if (!any)
		return 0;
	GB_TRY(GB_ALLOCATED(out->listed = gb_calloc(edges, sizeof(bool))));
	GB_TRY(GB_ALLOCATED(out->seen = gb_calloc(edges, sizeof(bool))));
	GB_TRY(gb_reach_init(&out->behind, subgraph->graph));
	out->behind.filter = (gb_edge_filter){is_listed, out};
	return 1;
}

static uint32_t choose_root(gb_own_views *self)
{
	const gb_edges *edges = &self->subgraph->graph->edges;

	memset(self->left_out, 0, edges->count * sizeof(bool));
	if (self->next_root < self->subgraph->roots.count) {
		const uint32_t root = self->subgraph->roots.items[self->next_root++];

		leave_out_skips(self, root);
		return root;
	}
	while (self->next_edge < edges->count && self->seen[self->next_edge])
		self->next_edge++;
	return self->next_edge < edges->count ? edges->items[self->next_edge].from : GB_NONE;
}

int gb_own_views_next(gb_own_views *views, gb_visible_part *view, bool *same)
{
	const gb_graph *graph = views->subgraph->graph;
	const uint32_t root = choose_root(views);

	if (root == GB_NONE)
		return 0;
	GB_TRY(gb_visible_fill(view, graph, &root, 1,
	                       &(const gb_visible_options){.left_out = views->left_out}));
	views->differing.count = 0;
	for (size_t i = 0; i < view->nodes.count; i++) {
		const uint32_t node = view->nodes.items[i].node;
		bool differs = false;

		for (uint32_t k = graph->out_start[node]; k < graph->out_start[node + 1]; k++) {
			differs |= views->listed[k] == views->left_out[k];
			views->listed[k] = !views->left_out[k];
			views->seen[k] |= views->listed[k];
		}
		if (differs)
			GB_TRY(GB_PUSH(&views->differing, node));
	}
	gb_reach_run(&views->behind, views->differing.items, views->differing.count, GB_BACKWARD);
	for (uint32_t i = 0; i < views->behind.count; i++)
		same[views->behind.nodes[i]] = false;
	return 1;
}

void gb_own_views_release(gb_own_views *views)
{
	free(views->left_out);
	free(views->listed);
	free(views->seen);
	GB_RELEASE(&views->differing);
	gb_reach_release(&views->behind);
}
