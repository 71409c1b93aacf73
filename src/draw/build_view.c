#include "draw/build.h"

#include "graph/walk.h"

#include <string.h>

typedef struct builder {
	gb_layout_input *picture;
	const gb_visible_part *view;
	uint32_t *index_of; /* by place in the view: the index in the picture plus 1, or 0 */
	gb_walk walk;
} builder;

static gb_role role_of(const gb_visible_part *view, const gb_visible_node *shown)
{
	if (shown->depth == 0)
		return GB_ROLE_ROOT;
	return gb_graph_has_flag(view->graph, shown->node, GB_NODE_EXTERNAL) ? GB_ROLE_EXTERNAL
	                                                                     : GB_ROLE_FILE;
}

const char *gb_layout_label_of(gb_layout_input *picture, const gb_graph *graph, uint32_t node)
{
	const char *name = gb_graph_name(graph, node);
	const size_t size = strlen(name);

	if (!gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) || size < 2 || name[0] != '<')
		return name;
	return gb_arena_copy(&picture->strings, name + 1, size - 2);
}

/* Adds the node unless it is there, and then has the walk go into it. */
static int enter(builder *b, uint32_t place)
{
	const gb_graph *graph = b->view->graph;
	const gb_visible_node *shown = &b->view->nodes.items[place];
	gb_layout_node node = {.name = gb_graph_name(graph, shown->node),
	                       .role = role_of(b->view, shown),
	                       .has_more =
	                           shown->hidden > 0 ||
	                           gb_graph_has_flag(graph, shown->node, GB_NODE_UNKNOWN | GB_NODE_CUT),
	                       .anchor.tooltip = " "};
	uint32_t index;

	if (b->index_of[place] != 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(node.label = gb_layout_label_of(b->picture, graph, shown->node)));
	GB_TRY(gb_layout_add_node(&index, b->picture, node));
	b->index_of[place] = index + 1;
	return gb_walk_enter(&b->walk, shown->node);
}

static int add_edge(builder *b, const gb_edge *edge)
{
	const uint32_t parent = gb_visible_place(b->view, gb_visible_parent(b->view, edge));
	const uint32_t child = gb_visible_place(b->view, gb_visible_child(b->view, edge));

	GB_TRY(enter(b, child));
	GB_TRY(gb_layout_add_edge(b->picture, b->index_of[parent] - 1, b->index_of[child] - 1, edge));
	b->picture->edges.items[b->picture->edges.count - 1].back = b->view->options.backward;
	return GB_OK;
}

static int add_elements(builder *b)
{
	for (uint32_t place = 0; place < b->view->nodes.count; place++) {
		GB_TRY(enter(b, place));
		for (const gb_edge *edge; (edge = gb_walk_next(&b->walk)) != NULL;) {
			if (gb_visible_shows(b->view, edge))
				GB_TRY(add_edge(b, edge));
		}
	}
	return GB_OK;
}

typedef struct naming {
	gb_table met; /* graph nodes, in the order of the walk */
	size_t unnamed;
} naming;

static int meet(builder *b, naming *names, uint32_t node, const char *spelling)
{
	const uint32_t place = gb_visible_place(b->view, node);
	uint32_t order;
	const int is_new = gb_table_add(&order, &names->met, &node, sizeof node);

	if (is_new <= 0)
		return is_new;
	if (place != GB_NONE) {
		gb_layout_node *box = &b->picture->nodes.items[b->index_of[place] - 1];

		box->number = order + 1;
		if (spelling != NULL && box->role != GB_ROLE_ROOT)
			box->label = spelling;
		names->unnamed--;
	}
	return gb_walk_enter(&b->walk, node);
}

/* This walk goes through hidden nodes too: they use up numbers, and their spellings count. */
static int name_by_first_meeting(builder *b)
{
	naming names = {.unnamed = b->view->nodes.count};
	const gb_edge *edge;
	int rc = GB_OK;

	for (uint32_t place = 0; names.unnamed > 0; place++) {
		GB_STEP(meet(b, &names, b->view->nodes.items[place].node, NULL));
		while (names.unnamed > 0 && (edge = gb_walk_next(&b->walk)) != NULL)
			GB_STEP(meet(b, &names, edge->to, edge->spelling));
	}
done:
	gb_table_release(&names.met);
	return rc;
}

int gb_layout_of_visible(gb_layout_input *picture, const gb_visible_part *view, gb_labels labels)
{
	builder b = {.picture = picture, .view = view, .walk.view = view};
	int rc;

	if (view->nodes.count > 0)
		picture->title = gb_graph_name(view->graph, view->nodes.items[0].node);
	GB_TRY(GB_ALLOCATED(b.index_of = gb_calloc(view->nodes.count, sizeof *b.index_of)));
	rc = add_elements(&b);
	if (rc == GB_OK && labels == GB_LABELS_SPELLINGS && !view->options.backward)
		rc = name_by_first_meeting(&b);
	gb_walk_release(&b.walk);
	free(b.index_of);
	return rc;
}
