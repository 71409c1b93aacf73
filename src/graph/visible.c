#include "graph/visible.h"

#include "graph/walk.h"

uint32_t gb_visible_degree(const gb_visible_part *view, uint32_t node)
{
	const uint32_t *start = view->options.backward ? view->graph->in_start : view->graph->out_start;

	return start[node + 1] - start[node];
}

const gb_edge *gb_visible_edge(const gb_visible_part *view, uint32_t node, uint32_t number)
{
	const gb_graph *graph = view->graph;

	return &graph->edges
	            .items[view->options.backward ? graph->in_edges[graph->in_start[node] + number]
	                                          : graph->out_start[node] + number];
}

uint32_t gb_visible_child(const gb_visible_part *view, const gb_edge *edge)
{
	return view->options.backward ? edge->from : edge->to;
}

uint32_t gb_visible_parent(const gb_visible_part *view, const gb_edge *edge)
{
	return view->options.backward ? edge->to : edge->from;
}

static bool is_wanted(const gb_visible_part *view, uint32_t node)
{
	return !view->options.no_external || !gb_graph_has_flag(view->graph, node, GB_NODE_EXTERNAL);
}

static bool is_expanded(const gb_visible_part *view, uint32_t place)
{
	return view->options.depth == 0 || view->options.doxygen_depth ||
	       view->nodes.items[place].depth < view->options.depth;
}

bool gb_visible_shows(const gb_visible_part *view, const gb_edge *edge)
{
	const uint32_t parent = gb_visible_place(view, gb_visible_parent(view, edge));

	return parent != GB_NONE && is_expanded(view, parent) &&
	       gb_visible_place(view, gb_visible_child(view, edge)) != GB_NONE;
}

static bool is_full(const gb_visible_part *view)
{
	return view->options.max_nodes > 0 && view->nodes.count >= view->options.max_nodes;
}

static int show(gb_visible_part *view, gb_visible_node shown)
{
	if (is_full(view) || gb_visible_place(view, shown.node) != GB_NONE ||
	    !is_wanted(view, shown.node))
		return GB_OK;
	GB_TRY(GB_PUSH(&view->nodes, shown));
	view->places.items[shown.node] = (uint32_t)view->nodes.count;
	return GB_OK;
}

typedef struct ranked_root {
	uint32_t node;
	uint32_t edges;
	bool external;
} ranked_root;

static int compare_ranks(const void *left, const void *right)
{
	const ranked_root *a = left;
	const ranked_root *b = right;

	if (a->external != b->external)
		return GB_COMPARE(a->external, b->external);
	return a->edges != b->edges ? GB_COMPARE(b->edges, a->edges) : GB_COMPARE(a->node, b->node);
}

static int show_busiest(gb_visible_part *view, const uint32_t *roots, size_t count)
{
	const gb_graph *graph = view->graph;
	ranked_root *ranks = gb_calloc(count, sizeof *ranks);
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(ranks));
	for (size_t i = 0; i < count; i++) {
		const uint32_t node = roots[i];

		ranks[i] = (ranked_root){node,
		                         graph->out_start[node + 1] - graph->out_start[node] +
		                             graph->in_start[node + 1] - graph->in_start[node],
		                         gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL)};
	}
	gb_sort(ranks, count, sizeof *ranks, compare_ranks);
	for (size_t i = 0; i < count && rc == GB_OK; i++)
		rc = show(view, (gb_visible_node){.node = ranks[i].node});
	free(ranks);
	return rc;
}

static int show_roots(gb_visible_part *view, const uint32_t *roots, size_t count)
{
	if (view->options.max_nodes > 0 && count > view->options.max_nodes)
		return show_busiest(view, roots, count);
	for (size_t i = 0; i < count; i++)
		GB_TRY(show(view, (gb_visible_node){.node = roots[i]}));
	return GB_OK;
}

/* Each distance is plus 1. A shorter way that is found later does not shorten those beyond it. */
static int measure_depth_first(gb_ids *distances, const gb_visible_part *view)
{
	gb_walk walk = {.view = view};
	int rc;

	GB_STEP(GB_RESIZE(distances, view->graph->nodes.count));
	for (size_t i = 0; i < view->nodes.count; i++) {
		distances->items[view->nodes.items[i].node] = 1;
		GB_STEP(gb_walk_enter(&walk, view->nodes.items[i].node));
		for (const gb_edge *edge; (edge = gb_walk_next(&walk)) != NULL;) {
			uint32_t *known = &distances->items[gb_visible_child(view, edge)];
			const uint32_t distance = (uint32_t)walk.stack.count + 1;

			if (*known == 0)
				GB_STEP(gb_walk_enter(&walk, gb_visible_child(view, edge)));
			if (*known == 0 || distance < *known)
				*known = distance;
		}
	}
done:
	gb_walk_release(&walk);
	return rc;
}

static int expand(gb_visible_part *view, uint32_t place, const gb_ids *distances)
{
	const gb_visible_node parent = view->nodes.items[place];

	for (uint32_t i = 0; i < gb_visible_degree(view, parent.node); i++) {
		const gb_edge *edge = gb_visible_edge(view, parent.node, i);
		const uint32_t child = gb_visible_child(view, edge);

		if (is_expanded(view, place) &&
		    (distances->count == 0 || distances->items[child] - 1 <= view->options.depth))
			GB_TRY(show(view, (gb_visible_node){child, parent.depth + 1, 0, edge}));
		if (is_wanted(view, child) && !gb_visible_shows(view, edge))
			view->nodes.items[place].hidden++;
	}
	return GB_OK;
}

int gb_visible_fill(gb_visible_part *view, const gb_graph *graph, const uint32_t *roots,
                    size_t root_count, const gb_visible_options *options)
{
	gb_ids distances = {0};
	int rc;

	for (; view->nodes.count > 0; view->nodes.count--)
		view->places.items[view->nodes.items[view->nodes.count - 1].node] = 0;
	view->graph = graph;
	view->options = *options;
	GB_TRY(GB_RESIZE(&view->places, graph->nodes.count));
	GB_STEP(show_roots(view, roots, root_count));
	if (options->doxygen_depth && options->depth > 0)
		GB_STEP(measure_depth_first(&distances, view));
	for (uint32_t place = 0; place < view->nodes.count; place++)
		GB_STEP(expand(view, place, &distances));
done:
	GB_RELEASE(&distances);
	return rc;
}

void gb_visible_release(gb_visible_part *view)
{
	GB_RELEASE(&view->nodes);
	GB_RELEASE(&view->places);
}

/* Until it is sealed, the graph numbers its nodes by their places in the view. */
static int copy_shown(gb_graph *graph, const gb_visible_part *view)
{
	for (uint32_t place = 0; place < view->nodes.count; place++) {
		const gb_visible_node *shown = &view->nodes.items[place];
		const gb_node *node = &view->graph->nodes.items[shown->node];
		uint32_t id;

		GB_TRY(gb_graph_add_node(&id, graph, node->name,
		                         node->flags | (shown->hidden > 0 ? GB_NODE_CUT : 0)));
		graph->nodes.items[id].size = node->size;
		for (uint32_t i = 0; i < gb_visible_degree(view, shown->node); i++) {
			gb_edge edge = *gb_visible_edge(view, shown->node, i);

			if (!gb_visible_shows(view, &edge))
				continue;
			edge.from = gb_visible_place(view, edge.from);
			edge.to = gb_visible_place(view, edge.to);
			GB_TRY(gb_graph_add_edge(graph, edge));
		}
	}
	return gb_graph_seal(graph);
}

int gb_visible_graph(gb_graph **out, const gb_visible_part *view)
{
	int rc;

	GB_TRY(gb_graph_new(out));
	rc = copy_shown(*out, view);
	if (rc < 0) {
		gb_graph_free(*out);
		*out = NULL;
	}
	return rc;
}
