#include "graph/visible.h"

uint32_t gb_visible_degree(const gb_visible_part *part, uint32_t node)
{
	const uint32_t *start = part->options.backward ? part->graph->in_start : part->graph->out_start;

	return start[node + 1] - start[node];
}

const gb_edge *gb_visible_edge(const gb_visible_part *part, uint32_t node, uint32_t number)
{
	const gb_graph *graph = part->graph;

	return &graph->edges
	            .items[part->options.backward ? graph->in_edges[graph->in_start[node] + number]
	                                          : graph->out_start[node] + number];
}

uint32_t gb_visible_child(const gb_visible_part *part, const gb_edge *edge)
{
	return part->options.backward ? edge->from : edge->to;
}

uint32_t gb_visible_parent(const gb_visible_part *part, const gb_edge *edge)
{
	return part->options.backward ? edge->to : edge->from;
}

static bool is_wanted(const gb_visible_part *part, uint32_t node)
{
	return !part->options.no_external || !gb_graph_has_flag(part->graph, node, GB_NODE_EXTERNAL);
}

static bool is_expanded(const gb_visible_part *part, uint32_t place)
{
	return part->options.depth == 0 || part->options.doxygen_depth ||
	       part->nodes.items[place].depth < part->options.depth;
}

bool gb_visible_shows(const gb_visible_part *part, const gb_edge *edge)
{
	const uint32_t parent = gb_visible_place(part, gb_visible_parent(part, edge));

	return parent != GB_NONE && is_expanded(part, parent) &&
	       gb_visible_place(part, gb_visible_child(part, edge)) != GB_NONE;
}

static bool is_full(const gb_visible_part *part)
{
	return part->options.max_nodes > 0 && part->nodes.count >= part->options.max_nodes;
}

static int show(gb_visible_part *part, gb_visible_node shown)
{
	if (is_full(part) || gb_visible_place(part, shown.node) != GB_NONE ||
	    !is_wanted(part, shown.node))
		return GB_OK;
	GB_TRY(GB_PUSH(&part->nodes, shown));
	part->places.items[shown.node] = (uint32_t)part->nodes.count;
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

static int show_busiest(gb_visible_part *part, const uint32_t *roots, size_t count)
{
	const gb_graph *graph = part->graph;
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
		rc = show(part, (gb_visible_node){.node = ranks[i].node});
	free(ranks);
	return rc;
}

static int show_roots(gb_visible_part *part, const uint32_t *roots, size_t count)
{
	if (part->options.max_nodes > 0 && count > part->options.max_nodes)
		return show_busiest(part, roots, count);
	for (size_t i = 0; i < count; i++)
		GB_TRY(show(part, (gb_visible_node){.node = roots[i]}));
	return GB_OK;
}

/* Stores distances plus 1. As in Doxygen, a shorter way found later shortens only its last node. */
static int measure_depth_first(gb_ids *distances, const gb_visible_part *part)
{
	gb_walk walk = {.view = part};
	int rc;

	GB_STEP(GB_RESIZE(distances, part->graph->nodes.count));
	for (size_t i = 0; i < part->nodes.count; i++) {
		distances->items[part->nodes.items[i].node] = 1;
		GB_STEP(gb_walk_enter(&walk, part->nodes.items[i].node));
		for (const gb_edge *edge; (edge = gb_walk_next(&walk)) != NULL;) {
			uint32_t *known = &distances->items[gb_visible_child(part, edge)];
			const uint32_t distance = (uint32_t)walk.stack.count + 1;

			if (*known == 0)
				GB_STEP(gb_walk_enter(&walk, gb_visible_child(part, edge)));
			if (*known == 0 || distance < *known)
				*known = distance;
		}
	}
done:
	gb_walk_release(&walk);
	return rc;
}

static int expand(gb_visible_part *part, uint32_t place, const gb_ids *distances)
{
	const gb_visible_node parent = part->nodes.items[place];

	for (uint32_t i = 0; i < gb_visible_degree(part, parent.node); i++) {
		const gb_edge *edge = gb_visible_edge(part, parent.node, i);
		const uint32_t child = gb_visible_child(part, edge);

		if (!gb_visible_follows(part, edge))
			continue;
		if (is_expanded(part, place) &&
		    (distances->count == 0 || distances->items[child] - 1 <= part->options.depth))
			GB_TRY(show(part, (gb_visible_node){child, parent.depth + 1, 0, edge}));
		if (is_wanted(part, child) && !gb_visible_shows(part, edge))
			part->nodes.items[place].hidden++;
	}
	return GB_OK;
}

int gb_visible_fill(gb_visible_part *part, const gb_graph *graph, const uint32_t *roots,
                    size_t root_count, const gb_visible_options *options)
{
	gb_ids distances = {0};
	int rc;

	for (; part->nodes.count > 0; part->nodes.count--)
		part->places.items[part->nodes.items[part->nodes.count - 1].node] = 0;
	part->graph = graph;
	part->options = *options;
	GB_TRY(GB_RESIZE(&part->places, graph->nodes.count));
	GB_STEP(show_roots(part, roots, root_count));
	if (options->doxygen_depth && options->depth > 0)
		GB_STEP(measure_depth_first(&distances, part));
	for (uint32_t place = 0; place < part->nodes.count; place++)
		GB_STEP(expand(part, place, &distances));
done:
	GB_RELEASE(&distances);
	return rc;
}

void gb_visible_release(gb_visible_part *part)
{
	GB_RELEASE(&part->nodes);
	GB_RELEASE(&part->places);
}

/* Until it is sealed, the graph numbers its nodes by their places in the part. */
static int copy_shown(gb_graph *graph, const gb_visible_part *part)
{
	for (uint32_t place = 0; place < part->nodes.count; place++) {
		const gb_visible_node *shown = &part->nodes.items[place];
		const gb_node *node = &part->graph->nodes.items[shown->node];
		uint32_t id;

		GB_TRY(gb_graph_add_node(&id, graph, node->name,
		                         node->flags | (shown->hidden > 0 ? GB_NODE_CUT : 0)));
		graph->nodes.items[id].size = node->size;
		GB_TRY(gb_graph_set_file(graph, id, node->file));
		for (uint32_t i = 0; i < gb_visible_degree(part, shown->node); i++) {
			gb_edge edge = *gb_visible_edge(part, shown->node, i);

			if (!gb_visible_shows(part, &edge))
				continue;
			edge.from = gb_visible_place(part, edge.from);
			edge.to = gb_visible_place(part, edge.to);
			GB_TRY(gb_graph_add_edge(graph, edge));
		}
	}
	return GB_OK;
}

int gb_visible_graph(gb_graph **out, const gb_visible_part *part)
{
	GB_TRY(gb_graph_new(out));
	return gb_graph_finish(out, copy_shown(*out, part));
}

int gb_walk_enter(gb_walk *walk, uint32_t node)
{
	return GB_PUSH(&walk->stack, (gb_walk_frame){.node = node});
}

const gb_edge *gb_walk_next(gb_walk *walk)
{
	for (; walk->stack.count > 0; walk->stack.count--) {
		gb_walk_frame *top = &walk->stack.items[walk->stack.count - 1];

		if (top->next_edge < gb_visible_degree(walk->view, top->node))
			return gb_visible_edge(walk->view, top->node, top->next_edge++);
	}
	return NULL;
}

void gb_walk_release(gb_walk *walk)
{
	GB_RELEASE(&walk->stack);
}
