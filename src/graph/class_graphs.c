#include "graph/class_graphs.h"

#include <string.h>

/* From a box to a neighbour. */
typedef struct step {
	gb_class_box target;
	const gb_edge *edge;
	uint32_t flags;
} step;

typedef GB_ARRAY(step) steps;

typedef struct builder {
	gb_class_view *view;
	const gb_class_query *query;
	gb_table shown; /* numbered as the boxes */
	steps above;
	steps below;
} builder;

static const char *key_of(const builder *b, const gb_class_box *box)
{
	if (box->depth == 0 && b->query->repeats_root)
		return "";
	return box->alias != NULL ? box->alias : gb_graph_name(b->view->graph, box->node);
}

static int add_step(steps *out, const builder *b, gb_class_box target, const gb_edge *edge,
                    uint32_t kind)
{
	const uint32_t others = kind == GB_EDGE_BASE ? GB_EDGE_MEMBER : GB_EDGE_OF_CLASSES & ~kind;

	if ((edge->flags & kind) == 0 ||
	    gb_graph_has_flag(b->view->graph, target.node, b->query->left_out))
		return GB_OK;
	if (kind == GB_EDGE_BASE && !target.is_below && b->query->aliases != NULL)
		target.alias = b->query->aliases[edge - b->view->graph->edges.items];
	return GB_PUSH(out, (step){target, edge, edge->flags & ~others});
}

static int add_steps(steps *out, const builder *b, gb_class_box box, bool downward)
{
	static const uint32_t kinds[] = {GB_EDGE_BASE, GB_EDGE_MEMBER, GB_EDGE_INSTANCE};
	const gb_visible_part way = {.graph = b->view->graph, .options.backward = downward};

	for (size_t k = 0; k < GB_COUNT_OF(kinds); k++) {
		if (kinds[k] == GB_EDGE_MEMBER && !b->query->collaboration)
			continue;
		for (uint32_t i = 0; i < gb_visible_degree(&way, box.node); i++) {
			const gb_edge *edge = gb_visible_edge(&way, box.node, i);
			const gb_class_box target = {
			    .node = gb_visible_child(&way, edge), .depth = box.depth + 1, .is_below = downward};

			GB_TRY(add_step(out, b, target, edge, kinds[k]));
		}
	}
	return GB_OK;
}

static int show(builder *b, gb_class_box box)
{
	uint32_t id;
	int is_new;

	if (b->query->depth > 0 && box.depth > b->query->depth)
		return GB_OK;
	is_new = gb_table_add_string(&id, &b->shown, key_of(b, &box));
	if (is_new <= 0)
		return is_new;
	GB_TRY(GB_PUSH(&b->view->boxes, box));
	return add_steps(box.is_below ? &b->below : &b->above, b, box, box.is_below);
}

/* Both directions take a step in turn. An inheritance graph counts its root once for each. */
static int choose_boxes(builder *b, uint32_t root)
{
	const size_t extra = b->query->collaboration ? 0 : 1;
	const size_t limit = b->query->max_nodes > 0 ? b->query->max_nodes : SIZE_MAX;

	GB_TRY(show(b, (gb_class_box){.node = root}));
	if (!b->query->collaboration)
		GB_TRY(add_steps(&b->below, b, b->view->boxes.items[0], true));
	b->view->root_degree = (uint32_t)(b->above.count + b->below.count);
	for (size_t i = 0;
	     (i < b->above.count || i < b->below.count) && b->view->boxes.count + extra < limit; i++) {
		if (i < b->above.count)
			GB_TRY(show(b, b->above.items[i].target));
		if (i < b->below.count)
			GB_TRY(show(b, b->below.items[i].target));
	}
	return GB_OK;
}

static int add_arrows(builder *b, uint32_t box, bool downward)
{
	b->above.count = 0;
	GB_TRY(add_steps(&b->above, b, b->view->boxes.items[box], downward));
	for (size_t i = 0; i < b->above.count; i++) {
		const step *next = &b->above.items[i];
		const uint32_t other = gb_table_find_string(&b->shown, key_of(b, &next->target));

		if (other == GB_NONE)
			b->view->boxes.items[box].is_cut = true;
		else
			GB_TRY(GB_PUSH(&b->view->arrows,
			               (gb_class_arrow){downward ? other : box, downward ? box : other,
			                                next->flags, next->edge}));
	}
	return GB_OK;
}

static void restart(gb_class_view *view, const gb_graph *graph)
{
	view->graph = graph;
	view->boxes.count = 0;
	view->arrows.count = 0;
	view->root_degree = 0;
}

int gb_class_view_fill(gb_class_view *view, const gb_graph *classes, uint32_t root,
                       const gb_class_query *query)
{
	builder b = {.view = view, .query = query};
	int rc;

	restart(view, classes);
	GB_STEP(choose_boxes(&b, root));
	for (uint32_t box = 0; box < view->boxes.count; box++)
		GB_STEP(add_arrows(&b, box, view->boxes.items[box].is_below));
	if (!query->collaboration)
		rc = add_arrows(&b, 0, true);
done:
	gb_table_release(&b.shown);
	GB_RELEASE(&b.above);
	GB_RELEASE(&b.below);
	return rc;
}

void gb_class_view_release(gb_class_view *view)
{
	GB_RELEASE(&view->boxes);
	GB_RELEASE(&view->arrows);
}

int gb_class_view_copy(gb_graph *graph, const gb_class_view *view, bool collaboration)
{
	for (size_t i = 0; i < view->boxes.count; i++) {
		uint32_t id;

		GB_TRY(
		    gb_graph_copy_node(&id, graph, &view->graph->nodes.items[view->boxes.items[i].node]));
		if (view->boxes.items[i].is_cut)
			graph->nodes.items[id].flags |= GB_NODE_CUT;
	}
	for (size_t i = 0; i < view->arrows.count; i++) {
		gb_edge edge = *view->arrows.items[i].edge;

		edge.from = gb_graph_find(graph, gb_graph_name(view->graph, edge.from));
		edge.to = gb_graph_find(graph, gb_graph_name(view->graph, edge.to));
		if (!collaboration && (edge.flags & GB_EDGE_MEMBER) != 0) {
			edge.flags &= ~(uint32_t)GB_EDGE_MEMBER;
			edge.spelling = NULL;
		}
		GB_TRY(gb_graph_add_edge(graph, edge));
	}
	return GB_OK;
}

int gb_class_graph(gb_graph **out, const gb_graph *classes, uint32_t root,
                   const gb_class_query *query)
{
	gb_class_view view = {0};
	int rc;

	GB_TRY(gb_graph_new(out));
	rc = gb_class_view_fill(&view, classes, root, query);
	if (rc >= 0)
		rc = gb_class_view_copy(*out, &view, query->collaboration);
	gb_class_view_release(&view);
	return gb_graph_finish(out, rc);
}

static int add_listed(uint32_t *id, gb_graph *graph, const gb_node *node)
{
	gb_node copy = *node;
	char *bare = NULL;
	int rc;

	if ((node->flags & GB_NODE_OUTSIDE_CLASS) != 0 && node->name[strlen(node->name) - 1] == '>')
		GB_TRY(GB_ALLOCATED(copy.name = bare = strndup(node->name, strcspn(node->name, "<"))));
	rc = gb_graph_copy_node(id, graph, &copy);
	free(bare);
	return rc;
}

/* `needed` grows from the classes with pages to all their bases. */
static int fill_hierarchy(gb_graph *graph, const gb_graph *classes, gb_ids *needed, bool *is_needed)
{
	for (uint32_t node = 0; node < gb_graph_size(classes); node++) {
		is_needed[node] = !gb_graph_has_flag(classes, node, GB_NODE_NO_PAGE);
		if (is_needed[node])
			GB_TRY(GB_PUSH(needed, node));
	}
	for (size_t i = 0; i < needed->count; i++) {
		const uint32_t node = needed->items[i];
		uint32_t from = GB_NONE;

		if (!gb_graph_has_flag(classes, node, GB_NODE_UNLISTED))
			GB_TRY(add_listed(&from, graph, &classes->nodes.items[node]));
		for (uint32_t k = classes->out_start[node]; k < classes->out_start[node + 1]; k++) {
			gb_edge edge = classes->edges.items[k];

			if ((edge.flags & GB_EDGE_BASE) == 0)
				continue;
			if (!is_needed[edge.to])
				GB_TRY(GB_PUSH(needed, edge.to));
			is_needed[edge.to] = true;
			if (from == GB_NONE || gb_graph_has_flag(classes, edge.to, GB_NODE_UNLISTED))
				continue;
			edge.from = from;
			edge.flags &= ~(uint32_t)GB_EDGE_MEMBER;
			edge.spelling = NULL;
			GB_TRY(add_listed(&edge.to, graph, &classes->nodes.items[edge.to]));
			GB_TRY(gb_graph_add_edge(graph, edge));
		}
	}
	return GB_OK;
}

int gb_class_hierarchy(gb_graph **out, const gb_graph *classes)
{
	bool *is_needed;
	gb_ids needed = {0};
	int rc;

	GB_TRY(gb_graph_new(out));
	is_needed = gb_calloc(gb_graph_size(classes), sizeof *is_needed);
	rc = is_needed != NULL ? fill_hierarchy(*out, classes, &needed, is_needed) : GB_ENOMEM;
	free(is_needed);
	GB_RELEASE(&needed);
	return gb_graph_finish(out, rc);
}

static int meet(uint32_t *box, gb_class_view *view, gb_table *met, uint32_t node)
{
	const int is_new = gb_table_add(box, met, &node, sizeof node);

	return is_new <= 0 ? is_new : GB_PUSH(&view->boxes, (gb_class_box){.node = node});
}

int gb_class_view_of_tree(gb_class_view *view, const gb_graph *hierarchy, uint32_t node)
{
	gb_table met = {0};
	uint32_t other;
	int rc;

	restart(view, hierarchy);
	GB_STEP(meet(&other, view, &met, node));
	for (uint32_t box = 0; box < view->boxes.count; box++) {
		node = view->boxes.items[box].node;
		for (uint32_t i = hierarchy->in_start[node]; i < hierarchy->in_start[node + 1]; i++) {
			const gb_edge *edge = &hierarchy->edges.items[hierarchy->in_edges[i]];

			GB_STEP(meet(&other, view, &met, edge->from));
			GB_STEP(GB_PUSH(&view->arrows, (gb_class_arrow){other, box, edge->flags, edge}));
		}
		for (uint32_t i = hierarchy->out_start[node]; i < hierarchy->out_start[node + 1]; i++)
			GB_STEP(meet(&other, view, &met, hierarchy->edges.items[i].to));
	}
done:
	gb_table_release(&met);
	return rc;
}
