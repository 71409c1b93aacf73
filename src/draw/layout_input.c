#include "draw/layout_input.h"

#include "graph/directories.h"
#include "graph/visible.h"
#include "util/path.h"

#include <string.h>

int gb_layout_add_node(uint32_t *index, gb_layout_input *input, gb_layout_node node)
{
	*index = (uint32_t)input->nodes.count;
	if (node.number == 0)
		node.number = *index + 1;
	return GB_PUSH(&input->nodes, node);
}

int gb_layout_add_edge(gb_layout_input *input, uint32_t tail, uint32_t head, const gb_edge *edge)
{
	const gb_dependency plain = gb_dependency_of(NULL, NULL, edge->line, edge->flags);
	gb_layout_edge arrow = {
	    .tail = tail, .head = head, .edge = edge, .kind = plain.kind, .guessed = plain.guessed};

	arrow.class_flags = edge->flags & GB_EDGE_OF_CLASSES;
	if (arrow.class_flags != 0)
		arrow.label = edge->spelling;
	if (edge->count > 0)
		GB_TRY(GB_ALLOCATED(arrow.count = gb_arena_printf(&input->strings, "%u", edge->count)));
	return GB_PUSH(&input->edges, arrow);
}

void gb_layout_release(gb_layout_input *input)
{
	GB_RELEASE(&input->nodes);
	GB_RELEASE(&input->edges);
	GB_RELEASE(&input->clusters);
	GB_RELEASE(&input->legend);
	gb_arena_release(&input->strings);
	*input = (gb_layout_input){0};
}

typedef struct file_builder {
	gb_layout_input *input;
	const gb_visible_part *part;
	uint32_t *index_of; /* by place in the part: the index in the input plus 1, or 0 */
	gb_walk walk;
} file_builder;

static gb_role role_of(const gb_visible_part *part, const gb_visible_node *shown)
{
	if (shown->depth == 0)
		return GB_ROLE_ROOT;
	return gb_graph_has_flag(part->graph, shown->node, GB_NODE_EXTERNAL | GB_NODE_NO_PAGE)
	           ? GB_ROLE_EXTERNAL
	           : GB_ROLE_FILE;
}

const char *gb_layout_label_of(gb_layout_input *input, const gb_graph *graph, uint32_t node)
{
	const char *name = gb_graph_name(graph, node);
	const size_t size = strlen(name);

	if (!gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) || size < 2 || name[0] != '<')
		return name;
	return gb_arena_copy(&input->strings, name + 1, size - 2);
}

/* Adds the node unless it is there, and then has the walk go into it. */
static int enter(file_builder *b, uint32_t place)
{
	const gb_graph *graph = b->part->graph;
	const gb_visible_node *shown = &b->part->nodes.items[place];
	gb_layout_node node = {.name = gb_graph_name(graph, shown->node),
	                       .role = role_of(b->part, shown),
	                       .has_more =
	                           shown->hidden > 0 ||
	                           gb_graph_has_flag(graph, shown->node, GB_NODE_UNKNOWN | GB_NODE_CUT),
	                       .anchor.tooltip = " "};
	uint32_t index;

	if (b->index_of[place] != 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(node.label = gb_layout_label_of(b->input, graph, shown->node)));
	GB_TRY(gb_layout_add_node(&index, b->input, node));
	b->index_of[place] = index + 1;
	return gb_walk_enter(&b->walk, shown->node);
}

static int add_edge(file_builder *b, const gb_edge *edge)
{
	const uint32_t parent = gb_visible_place(b->part, gb_visible_parent(b->part, edge));
	const uint32_t child = gb_visible_place(b->part, gb_visible_child(b->part, edge));

	GB_TRY(enter(b, child));
	GB_TRY(gb_layout_add_edge(b->input, b->index_of[parent] - 1, b->index_of[child] - 1, edge));
	b->input->edges.items[b->input->edges.count - 1].back = b->part->options.backward;
	return GB_OK;
}

static int add_elements(file_builder *b)
{
	for (uint32_t place = 0; place < b->part->nodes.count; place++) {
		GB_TRY(enter(b, place));
		for (const gb_edge *edge; (edge = gb_walk_next(&b->walk)) != NULL;) {
			if (gb_visible_shows(b->part, edge))
				GB_TRY(add_edge(b, edge));
		}
	}
	return GB_OK;
}

typedef struct naming {
	gb_table met; /* graph nodes, in the order of the walk */
	size_t unnamed;
} naming;

static int meet(file_builder *b, naming *names, uint32_t node, const char *spelling)
{
	const uint32_t place = gb_visible_place(b->part, node);
	uint32_t order;
	const int is_new = gb_table_add(&order, &names->met, &node, sizeof node);

	if (is_new <= 0)
		return is_new;
	if (place != GB_NONE) {
		gb_layout_node *box = &b->input->nodes.items[b->index_of[place] - 1];

		box->number = order + 1;
		if (spelling != NULL && box->role != GB_ROLE_ROOT)
			box->label = spelling;
		names->unnamed--;
	}
	return gb_walk_enter(&b->walk, node);
}

/* This walk goes through hidden nodes too: they use up numbers, and their spellings count. */
static int name_by_first_meeting(file_builder *b)
{
	naming names = {.unnamed = b->part->nodes.count};
	const gb_edge *edge;
	int rc = GB_OK;

	for (uint32_t place = 0; names.unnamed > 0; place++) {
		GB_STEP(meet(b, &names, b->part->nodes.items[place].node, NULL));
		while (names.unnamed > 0 && (edge = gb_walk_next(&b->walk)) != NULL)
			GB_STEP(meet(b, &names, edge->to, edge->spelling));
	}
done:
	gb_table_release(&names.met);
	return rc;
}

int gb_layout_of_visible(gb_layout_input *input, const gb_visible_part *part, gb_labels labels)
{
	file_builder b = {.input = input, .part = part, .walk.view = part};
	int rc;

	if (part->nodes.count > 0)
		input->title = gb_graph_name(part->graph, part->nodes.items[0].node);
	GB_TRY(GB_ALLOCATED(b.index_of = gb_calloc(part->nodes.count, sizeof *b.index_of)));
	rc = add_elements(&b);
	if (rc == GB_OK && labels == GB_LABELS_SPELLINGS && !part->options.backward)
		rc = name_by_first_meeting(&b);
	gb_walk_release(&b.walk);
	free(b.index_of);
	return rc;
}

int gb_layout_of_class_view(gb_layout_input *input, const gb_class_view *view, bool has_root)
{
	for (size_t i = 0; i < view->boxes.count; i++) {
		const gb_class_box *box = &view->boxes.items[i];
		const gb_node *node = &view->graph->nodes.items[box->node];
		const gb_role role = (node->flags & GB_NODE_NO_PAGE) != 0 ? GB_ROLE_EXTERNAL : GB_ROLE_FILE;
		uint32_t index;

		GB_TRY(gb_layout_add_node(
		    &index, input,
		    (gb_layout_node){.name = node->name,
		                     .label = box->alias != NULL ? box->alias : node->name,
		                     .role = has_root && i == 0 ? GB_ROLE_ROOT : role,
		                     .has_more = box->is_cut,
		                     .anchor.tooltip = " "}));
	}
	for (size_t i = 0; i < view->arrows.count; i++) {
		const gb_class_arrow *arrow = &view->arrows.items[i];

		GB_TRY(gb_layout_add_edge(input, arrow->from, arrow->to, arrow->edge));
		input->edges.items[i].class_flags = arrow->flags & GB_EDGE_OF_CLASSES;
	}
	input->title = has_root ? input->nodes.items[0].name : "Graphical Class Hierarchy";
	input->sideways = !has_root;
	return GB_OK;
}

bool gb_class_layout_is_wide(const gb_layout_input *input, const gb_class_view *view)
{
	enum {
		MOST_LEVELS = 12,
		WIDEST_LEVEL = 80
	};
	size_t widths[2][MOST_LEVELS] = {0};
	bool is_wide = false;

	for (size_t i = 1; i < view->boxes.count; i++) {
		const gb_class_box *box = &view->boxes.items[i];

		if (box->depth >= MOST_LEVELS)
			return false;
		widths[box->is_below][box->depth] += strlen(input->nodes.items[i].label);
		is_wide |= widths[box->is_below][box->depth] > WIDEST_LEVEL;
	}
	return is_wide;
}

/* The order in which Doxygen writes the nodes, which the layout follows. */
typedef enum group {
	GROUP_EARLY_SIBLING,
	GROUP_SUBJECT,
	GROUP_SUBDIRECTORY,
	GROUP_LATE_SIBLING,
	GROUP_OUTSIDE
} group;

typedef struct member {
	uint32_t node;
	group group;
	const char *key; /* the order within the group */
	gb_layout_node box;
} member;

typedef struct directory_builder {
	gb_layout_input *input;
	const gb_graph *graph;
	const char *subject;
	gb_directory_id id_of;
	uint32_t parent_cluster; /* index plus 1, or 0 */
	uint32_t subject_cluster;
} directory_builder;

static int find_id(const char **out, const directory_builder *b, const char *path)
{
	*out = NULL;
	return b->id_of != NULL ? GB_ALLOCATED(*out = b->id_of(&b->input->strings, path)) : GB_OK;
}

static int add_cluster(uint32_t *number, const directory_builder *b, gb_layout_cluster cluster)
{
	GB_TRY(find_id(&cluster.id, b, cluster.name));
	GB_TRY(GB_PUSH(&b->input->clusters, cluster));
	*number = (uint32_t)b->input->clusters.count;
	return GB_OK;
}

static int add_clusters(directory_builder *b)
{
	const size_t parent_size = gb_path_directory_size(b->subject);
	const uint32_t subject = gb_graph_find(b->graph, b->subject);
	const char *parent;

	if (parent_size > 0) {
		GB_TRY(GB_ALLOCATED(parent = gb_arena_copy(&b->input->strings, b->subject, parent_size)));
		GB_TRY(add_cluster(&b->parent_cluster, b,
		                   (gb_layout_cluster){.name = parent,
		                                       .label = gb_path_basename(parent),
		                                       .role = gb_path_directory_size(parent) > 0
		                                                   ? GB_ROLE_PARENT
		                                                   : GB_ROLE_TOP_PARENT}));
	}
	if (subject == GB_NONE || !gb_graph_has_flag(b->graph, subject, GB_NODE_HAS_SUBDIRECTORIES))
		return GB_OK;
	return add_cluster(&b->subject_cluster, b,
	                   (gb_layout_cluster){.name = b->subject,
	                                       .label = "",
	                                       .role = GB_ROLE_SUBJECT_DIRECTORY,
	                                       .parent = b->parent_cluster});
}

static void place_member(member *m, const directory_builder *b)
{
	const char *path = m->box.name;
	const size_t parent_size = gb_path_directory_size(path);

	if (strcmp(path, b->subject) == 0) {
		m->group = GROUP_SUBJECT;
		m->box.role = b->subject_cluster != 0 ? GB_ROLE_SUBJECT_NAME : GB_ROLE_SUBJECT_DIRECTORY;
		m->box.cluster = b->subject_cluster != 0 ? b->subject_cluster : b->parent_cluster;
		m->box.has_more = false;
	} else if (gb_path_is_within(path, b->subject)) {
		m->group = GROUP_SUBDIRECTORY;
		m->key = path;
		m->box.role = GB_ROLE_SUBDIRECTORY;
		m->box.cluster = b->subject_cluster;
	} else if (parent_size > 0 && parent_size == gb_path_directory_size(b->subject)) {
		m->group = b->input->look == GB_LOOK_CLASSIC ? GROUP_LATE_SIBLING : GROUP_EARLY_SIBLING;
		m->box.role = GB_ROLE_DIRECTORY;
		m->box.cluster = b->parent_cluster;
	} else {
		m->group = GROUP_OUTSIDE;
		m->box.role = parent_size > 0 ? GB_ROLE_FAR_DIRECTORY : GB_ROLE_DIRECTORY;
	}
}

static int describe_member(member *m, const directory_builder *b, uint32_t node)
{
	const char *path = gb_graph_name(b->graph, node);

	*m = (member){.node = node,
	              .box = {.name = path,
	                      .label = gb_path_basename(path),
	                      .has_more = gb_graph_has_flag(b->graph, node,
	                                                    GB_NODE_HAS_SUBDIRECTORIES | GB_NODE_CUT)}};
	GB_TRY(find_id(&m->box.id, b, path));
	m->key = m->box.id != NULL ? m->box.id : path;
	place_member(m, b);
	return GB_OK;
}

static int compare_members(const void *left, const void *right)
{
	const member *a = left;
	const member *b = right;

	return a->group != b->group ? GB_COMPARE(a->group, b->group) : strcmp(a->key, b->key);
}

static int compare_arrows(const void *left, const void *right)
{
	const gb_layout_edge *a = left;
	const gb_layout_edge *b = right;

	return a->tail != b->tail ? GB_COMPARE(a->tail, b->tail) : GB_COMPARE(a->head, b->head);
}

static int add_directory_edges(const directory_builder *b, const uint32_t *index_of)
{
	for (size_t i = 0; i < b->graph->edges.count; i++) {
		const gb_edge *edge = &b->graph->edges.items[i];

		GB_TRY(gb_layout_add_edge(b->input, index_of[edge->from], index_of[edge->to], edge));
	}
	GB_SORT(&b->input->edges, compare_arrows);
	return GB_OK;
}

int gb_layout_of_directory(gb_layout_input *input, const gb_graph *graph, const char *subject,
                           gb_directory_id id_of)
{
	directory_builder b = {.input = input, .graph = graph, .subject = subject, .id_of = id_of};
	const uint32_t size = gb_graph_size(graph);
	member *members = gb_calloc(size, sizeof *members);
	uint32_t *index_of = gb_calloc(size, sizeof *index_of);
	int rc;

	input->title = subject;
	GB_STEP(GB_ALLOCATED(members));
	GB_STEP(GB_ALLOCATED(index_of));
	GB_STEP(add_clusters(&b));
	for (uint32_t node = 0; node < size; node++)
		GB_STEP(describe_member(&members[node], &b, node));
	gb_sort(members, size, sizeof *members, compare_members);
	for (uint32_t i = 0; i < size; i++)
		GB_STEP(gb_layout_add_node(&index_of[members[i].node], input, members[i].box));
	rc = add_directory_edges(&b, index_of);
done:
	free(members);
	free(index_of);
	return rc;
}

/*
 * In a cycle some arrow has to point upward. Graphviz turns up those that lead back in a
 * depth-first walk along the order of the nodes, so the nodes with least weight entering them are
 * put first. The search is quadratic, and a larger picture has no readable order anyway.
 */
enum {
	MOST_NODES = 300
};

typedef struct balance {
	uint64_t entering; /* from nodes that are not placed yet */
	uint64_t leaving;
	bool placed;
	uint32_t position;
} balance;

static bool belongs_higher(const balance *a, const balance *b)
{
	return a->entering * (b->leaving + 1) < b->entering * (a->leaving + 1);
}

static uint32_t find_highest(const balance *nodes, size_t count)
{
	uint32_t best = GB_NONE;

	for (uint32_t node = 0; node < count; node++) {
		if (!nodes[node].placed && (best == GB_NONE || belongs_higher(&nodes[node], &nodes[best])))
			best = node;
	}
	return best;
}

static void place_node(const gb_layout_input *input, balance *nodes, uint32_t node)
{
	nodes[node].placed = true;
	for (size_t i = 0; i < input->edges.count; i++) {
		const gb_layout_edge *arrow = &input->edges.items[i];

		if (arrow->tail == node)
			nodes[arrow->head].entering -= arrow->edge->count;
		if (arrow->head == node)
			nodes[arrow->tail].leaving -= arrow->edge->count;
	}
}

/* What stands above all cycles goes last, or the walk would enter them at the bottom. */
static void find_positions(balance *nodes, const gb_layout_input *input)
{
	uint32_t first = 0;
	uint32_t last = (uint32_t)input->nodes.count;

	for (size_t i = 0; i < input->edges.count; i++) {
		const gb_layout_edge *arrow = &input->edges.items[i];

		nodes[arrow->tail].leaving += arrow->edge->count;
		nodes[arrow->head].entering += arrow->edge->count;
	}
	while (first < last) {
		const uint32_t node = find_highest(nodes, input->nodes.count);

		nodes[node].position = first == 0 && nodes[node].entering == 0 ? --last : first++;
		place_node(input, nodes, node);
	}
}

static int compare_numbers(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_layout_node *)a)->number, ((const gb_layout_node *)b)->number);
}

int gb_layout_order_by_weight(gb_layout_input *input)
{
	const size_t count = input->nodes.count;
	balance *nodes;

	if (count > MOST_NODES)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(nodes = gb_calloc(count, sizeof *nodes)));
	find_positions(nodes, input);
	for (size_t i = 0; i < count; i++)
		input->nodes.items[i].number = nodes[i].position + 1;
	GB_SORT(&input->nodes, compare_numbers);
	for (size_t i = 0; i < input->edges.count; i++) {
		input->edges.items[i].tail = nodes[input->edges.items[i].tail].position;
		input->edges.items[i].head = nodes[input->edges.items[i].head].position;
	}
	free(nodes);
	return GB_OK;
}
