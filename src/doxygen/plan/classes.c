/*
 * A class with a page has a graph of each kind in which it is not alone. The hierarchy has one
 * picture for each tree, lone classes included, numbered by the names of their first bases.
 */
#include "doxygen/class_plan.h"

#include "doxygen/plan/pictures.h"

#include <strings.h>

void gb_class_plan_put_name(gb_buf *out, const gb_class_plan *plan, const gb_naming *naming,
                            uint32_t node, gb_page_kind kind)
{
	gb_buf name = {0};

	gb_buf_printf(&name, "%s%s", plan->classes[node].compound, gb_graph_name(plan->graph, node));
	gb_page_name(out, naming, gb_buf_text(&name), kind);
	out->failed |= name.failed;
	gb_buf_release(&name);
}

static int keep_name(const char **out, gb_class_plan *plan, uint32_t node, gb_page_kind kind)
{
	gb_buf name = {0};

	gb_class_plan_put_name(&name, plan, &plan->settings->naming, node, kind);
	return GB_ALLOCATED(*out = gb_arena_take(&plan->strings, &name));
}

/* NULL for a class from outside that the hierarchy has without its arguments. */
static const gb_plan_class *class_named(const gb_class_plan *plan, const char *name)
{
	const uint32_t node = gb_graph_find(plan->graph, name);

	return node != GB_NONE ? &plan->classes[node] : NULL;
}

/* What follows the last `::` outside template arguments. */
static const char *without_scopes(const char *label)
{
	const char *start = label;

	for (size_t depth = 0; *label != '\0'; label++) {
		depth += *label == '<';
		depth -= *label == '>' && depth > 0;
		if (depth == 0 && label[0] == ':' && label[1] == ':')
			start = label + 2;
	}
	return start;
}

/* HIDE_SCOPE_NAMES leaves a class of the project the classes around it. */
static const char *label_of(const gb_class_plan *plan, const char *name)
{
	const gb_plan_class *known = class_named(plan, name);
	const char *label = known != NULL ? known->label : name;
	const char *start = label;

	if (!plan->settings->hide_scope_names)
		return label;
	if (known == NULL || known->compound == NULL || &plan->classes[known->origin] != known)
		return without_scopes(label);
	for (const char *end = start + strcspn(start, ":<"); end[0] == ':' && end[1] == ':';
	     end = start + strcspn(start, ":<")) {
		if (gb_table_find(&plan->graph->names, label, (size_t)(end - label)) != GB_NONE)
			break;
		start = end + 2;
	}
	return start;
}

int gb_class_plan_view(gb_class_view *view, const gb_class_plan *plan, const gb_plan_graph *graph)
{
	const gb_doxygen_settings *settings = plan->settings;
	const char *name = gb_class_plan_subject(plan, graph);
	/* Doxygen does not know the root again once its scopes are hidden. */
	const gb_class_query query = {
	    .collaboration = graph->kind == GB_DOXYGEN_COLLABORATION,
	    .depth = settings->max_depth,
	    .max_nodes = settings->max_nodes,
	    .left_out = settings->hide_undocumented_classes ? GB_NODE_NO_PAGE : 0,
	    .repeats_root =
	        settings->hide_scope_names && strncmp(label_of(plan, name), name, strlen(name)) != 0,
	    .aliases = plan->aliases};

	if (graph->kind == GB_DOXYGEN_HIERARCHY)
		return gb_class_view_of_tree(view, plan->hierarchy, graph->subject);
	return gb_class_view_fill(view, plan->graph, graph->subject, &query);
}

static int add_class_graph(gb_class_plan *plan, gb_class_view *view, gb_plan_graph graph)
{
	const gb_doxygen_settings *settings = plan->settings;
	const bool is_inheritance = graph.kind == GB_DOXYGEN_INHERITANCE;

	GB_TRY(gb_class_plan_view(view, plan, &graph));
	if (view->root_degree == 0 && (is_inheritance || !settings->uml_look))
		return GB_OK;
	graph.switched_off =
	    !(is_inheritance ? settings->class_graphs : settings->collaboration_graphs);
	graph.too_big = is_inheritance && view->root_degree >= settings->max_nodes;
	GB_TRY(keep_name(&graph.name, plan, graph.subject,
	                 is_inheritance ? GB_PAGE_INHERITANCE_GRAPH : GB_PAGE_COLLABORATION_GRAPH));
	return GB_PUSH(&plan->graphs, graph);
}

static int add_class_graphs(gb_class_plan *plan, gb_class_view *view)
{
	for (uint32_t node = 0; node < gb_graph_size(plan->graph); node++) {
		if (gb_graph_has_flag(plan->graph, node, GB_NODE_NO_PAGE | GB_NODE_INSTANCE))
			continue;
		GB_TRY(keep_name(&plan->classes[node].page, plan, node, GB_PAGE_FILE));
		GB_TRY(add_class_graph(plan, view,
		                       (gb_plan_graph){.kind = GB_DOXYGEN_INHERITANCE, .subject = node}));
		GB_TRY(add_class_graph(plan, view,
		                       (gb_plan_graph){.kind = GB_DOXYGEN_COLLABORATION, .subject = node}));
	}
	for (uint32_t node = 0; node < gb_graph_size(plan->graph); node++)
		plan->classes[node].page = plan->classes[plan->classes[node].origin].page;
	return GB_OK;
}

typedef struct tree {
	const char *label;
	uint32_t root;
	uint32_t rank; /* Doxygen meets the project's classes first, then instances, then the rest */
} tree;

static int compare_ranks(const void *left, const void *right)
{
	const tree *a = left;
	const tree *b = right;

	return a->rank != b->rank ? GB_COMPARE(a->rank, b->rank) : GB_COMPARE(a->root, b->root);
}

static int compare_labels(const void *left, const void *right)
{
	const int order = strcasecmp(((const tree *)left)->label, ((const tree *)right)->label);

	return order != 0 ? order : compare_ranks(left, right);
}

typedef GB_ARRAY(tree) trees;

static int list_roots(trees *out, const gb_class_plan *plan)
{
	const gb_graph *hierarchy = plan->hierarchy;

	for (uint32_t node = 0; node < gb_graph_size(hierarchy); node++) {
		const uint32_t rank = gb_graph_has_flag(hierarchy, node, GB_NODE_INSTANCE)        ? 1
		                      : gb_graph_has_flag(hierarchy, node, GB_NODE_OUTSIDE_CLASS) ? 2
		                                                                                  : 0;

		if (hierarchy->out_start[node] == hierarchy->out_start[node + 1])
			GB_TRY(
			    GB_PUSH(out, (tree){label_of(plan, gb_graph_name(hierarchy, node)), node, rank}));
	}
	GB_SORT(out, compare_ranks);
	return GB_OK;
}

static int add_trees(gb_class_plan *plan, gb_class_view *view)
{
	bool *seen = gb_calloc(gb_graph_size(plan->hierarchy), sizeof *seen);
	trees roots = {0};
	size_t count = 0;
	int rc;

	GB_TRY(GB_ALLOCATED(seen));
	GB_STEP(list_roots(&roots, plan));
	for (size_t i = 0; i < roots.count; i++) {
		if (seen[roots.items[i].root])
			continue;
		GB_STEP(gb_class_view_of_tree(view, plan->hierarchy, roots.items[i].root));
		for (size_t k = 0; k < view->boxes.count; k++)
			seen[view->boxes.items[k].node] = true;
		roots.items[count++] = roots.items[i];
	}
	gb_sort(roots.items, count, sizeof *roots.items, compare_labels);
	for (size_t i = 0; i < count; i++) {
		const char *name = gb_arena_printf(&plan->strings, "inherit_graph_%zu", i);

		GB_STEP(GB_ALLOCATED(name));
		GB_STEP(GB_PUSH(&plan->graphs,
		                (gb_plan_graph){.kind = GB_DOXYGEN_HIERARCHY,
		                                .subject = roots.items[i].root,
		                                .name = name,
		                                .switched_off = !plan->settings->hierarchy_graphs}));
	}
done:
	free(seen);
	GB_RELEASE(&roots);
	return rc;
}

int gb_class_plan_make(gb_class_plan *plan)
{
	gb_class_view view = {0};
	int rc;

	GB_STEP(add_class_graphs(plan, &view));
	GB_STEP(gb_class_hierarchy(&plan->hierarchy, plan->graph));
	if (plan->hierarchy->edges.count > 0)
		rc = add_trees(plan, &view);
done:
	gb_class_view_release(&view);
	return rc;
}

void gb_class_plan_release(gb_class_plan *plan)
{
	gb_graph_free(plan->graph);
	gb_graph_free(plan->hierarchy);
	GB_RELEASE(&plan->graphs);
	gb_arena_release(&plan->strings);
	*plan = (gb_class_plan){0};
}

const char *gb_class_plan_subject(const gb_class_plan *plan, const gb_plan_graph *graph)
{
	return gb_graph_name(graph->kind == GB_DOXYGEN_HIERARCHY ? plan->hierarchy : plan->graph,
	                     graph->subject);
}

static int label_box(gb_layout_input *picture, const gb_class_plan *plan, gb_layout_node *node,
                     const gb_class_box *box, bool in_tree)
{
	const gb_plan_class *known = class_named(plan, node->name);

	if (box->alias == NULL)
		node->label = label_of(plan, node->name);
	if (node->role == GB_ROLE_ROOT) {
		picture->title = node->label;
		return GB_OK;
	}
	if (plan->settings->hide_scope_names && !in_tree)
		node->label = without_scopes(node->label);
	if (known == NULL || known->page == NULL)
		return GB_OK;
	node->anchor.doxygen_page = true;
	return gb_plan_link(&node->anchor, picture, plan->settings, known->page);
}

/* Doxygen gives a derived class the arguments of the alias that it derives through. */
static int add_alias_arguments(gb_layout_input *picture, const gb_class_view *view,
                               const gb_class_plan *plan)
{
	for (size_t i = 0; i < view->arrows.count; i++) {
		const gb_class_arrow *arrow = &view->arrows.items[i];
		const char *alias = plan->aliases[arrow->edge - plan->graph->edges.items];
		const char *arguments = alias != NULL ? strchr(without_scopes(alias), '<') : NULL;
		const char **label = &picture->nodes.items[arrow->from].label;

		if (arguments != NULL && view->boxes.items[arrow->from].is_below &&
		    strchr(*label, '<') == NULL)
			GB_TRY(GB_ALLOCATED(*label =
			                        gb_arena_printf(&picture->strings, "%s%s", *label, arguments)));
	}
	return GB_OK;
}

int gb_class_plan_draw(gb_layout_input *picture, gb_class_view *view, const gb_class_plan *plan,
                       const gb_plan_graph *graph)
{
	const bool is_tree = graph->kind == GB_DOXYGEN_HIERARCHY;

	gb_plan_start_picture(picture, plan->settings);
	GB_TRY(gb_class_plan_view(view, plan, graph));
	GB_TRY(gb_layout_of_class_view(picture, view, !is_tree));
	for (size_t i = 0; i < view->boxes.count; i++)
		GB_TRY(label_box(picture, plan, &picture->nodes.items[i], &view->boxes.items[i], is_tree));
	if (!is_tree)
		GB_TRY(add_alias_arguments(picture, view, plan));
	picture->sideways |= !plan->settings->uml_look && gb_class_layout_is_wide(picture, view);
	return GB_OK;
}
