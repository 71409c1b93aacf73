#include "graph/subgraph.h"

#include "graph/class_graphs.h"
#include "graph/directories.h"
#include "graph/rollup.h"
#include "graph/units.h"

#include <string.h>

static gb_visible_options direction_of(const gb_subgraph *subgraph)
{
	return (gb_visible_options){
	    .backward = subgraph->kind == GB_QUERY_INCLUDED_BY ||
	                (subgraph->kind == GB_QUERY_INHERITANCE && subgraph->whole_project)};
}

static int list_all(gb_ids *out, const gb_graph *graph)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_TRY(GB_PUSH(out, node));
	return GB_OK;
}

/* Narrows the subgraph to what `starts` reach. Its roots stay, as far as they are shown. */
static int narrow(gb_subgraph *subgraph, const gb_ids *starts, const gb_visible_options *options)
{
	gb_graph *part = NULL;
	gb_visible_part view = {0};
	size_t kept = 0;
	int rc;

	GB_STEP(gb_visible_fill(&view, subgraph->graph, starts->items, starts->count, options));
	GB_STEP(gb_visible_graph(&part, &view));
	for (size_t i = 0; i < subgraph->roots.count; i++) {
		const uint32_t root =
		    gb_graph_find(part, gb_graph_name(subgraph->graph, subgraph->roots.items[i]));

		if (root != GB_NONE)
			subgraph->roots.items[kept++] = root;
	}
	subgraph->roots.count = kept;
	gb_graph_free(subgraph->owned);
	subgraph->graph = subgraph->owned = part;
done:
	gb_visible_release(&view);
	return rc;
}

static int add_top(gb_subgraph *subgraph, gb_ids *pending, bool *reached, uint32_t top)
{
	const gb_visible_part direction = {.graph = subgraph->graph, .options = direction_of(subgraph)};

	GB_TRY(GB_PUSH(&subgraph->roots, top));
	GB_TRY(GB_PUSH(pending, top));
	reached[top] = true;
	while (pending->count > 0) {
		const uint32_t node = pending->items[--pending->count];

		for (uint32_t i = 0; i < gb_visible_degree(&direction, node); i++) {
			const uint32_t child =
			    gb_visible_child(&direction, gb_visible_edge(&direction, node, i));

			if (!reached[child])
				GB_TRY(GB_PUSH(pending, child));
			reached[child] = true;
		}
	}
	return GB_OK;
}

static int find_tops(gb_subgraph *subgraph)
{
	const gb_graph *graph = subgraph->graph;
	const uint32_t *entering = direction_of(subgraph).backward ? graph->out_start : graph->in_start;
	bool *reached = gb_calloc(graph->nodes.count, sizeof *reached);
	gb_ids pending = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(reached));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (entering[node] == entering[node + 1])
			GB_STEP(add_top(subgraph, &pending, reached, node));
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (!reached[node])
			GB_STEP(add_top(subgraph, &pending, reached, node));
	}
done:
	GB_RELEASE(&pending);
	free(reached);
	return rc;
}

static int select_all_files(gb_subgraph *subgraph, const gb_query *query)
{
	gb_visible_options options = direction_of(subgraph);
	gb_ids all = {0};
	int rc;

	if (query->no_external) {
		GB_STEP(list_all(&all, subgraph->graph));
		GB_STEP(narrow(subgraph, &all, &(const gb_visible_options){.no_external = true}));
	}
	GB_STEP(find_tops(subgraph));
	options.depth = query->depth;
	if (query->depth > 0)
		rc = narrow(subgraph, &subgraph->roots, &options);
done:
	GB_RELEASE(&all);
	return rc;
}

static bool is_start(const gb_graph *files, uint32_t node, const gb_pathspec *paths)
{
	const char *name = gb_graph_name(files, node);

	return gb_graph_has_flag(files, node, GB_NODE_EXTERNAL) ? gb_patterns_select(paths, name)
	                                                        : gb_pathspec_matches(paths, name);
}

static int select_files(gb_subgraph *subgraph, const gb_query *query)
{
	gb_visible_options options = direction_of(subgraph);

	for (uint32_t node = 0; node < gb_graph_size(subgraph->graph); node++) {
		if (is_start(subgraph->graph, node, &query->paths))
			GB_TRY(GB_PUSH(&subgraph->roots, node));
	}
	GB_TRY(options.backward
	           ? gb_graph_seen_towards(&subgraph->owned, subgraph->graph, &subgraph->roots)
	           : gb_graph_seen_from(&subgraph->owned, subgraph->graph, &subgraph->roots, NULL));
	if (subgraph->owned != NULL)
		subgraph->graph = subgraph->owned;
	options.depth = query->depth;
	options.no_external = query->no_external;
	return narrow(subgraph, &subgraph->roots, &options);
}

static int copy_bases(gb_graph *out, const gb_graph *classes)
{
	for (uint32_t node = 0; node < gb_graph_size(classes); node++) {
		uint32_t id;

		if (!gb_graph_has_flag(classes, node, GB_NODE_EXTERNAL))
			GB_TRY(gb_graph_copy_node(&id, out, &classes->nodes.items[node]));
	}
	for (size_t i = 0; i < classes->edges.count; i++) {
		gb_edge edge = classes->edges.items[i];

		if ((edge.flags & GB_EDGE_BASE) == 0)
			continue;
		GB_TRY(gb_graph_copy_node(&edge.from, out, &classes->nodes.items[edge.from]));
		GB_TRY(gb_graph_copy_node(&edge.to, out, &classes->nodes.items[edge.to]));
		edge.flags &= ~(uint32_t)GB_EDGE_MEMBER;
		edge.spelling = NULL;
		GB_TRY(gb_graph_add_edge(out, edge));
	}
	return GB_OK;
}

static int list_classes(gb_ids *out, const gb_graph *classes, const gb_pathspec *paths)
{
	out->count = 0;
	for (uint32_t node = 0; node < gb_graph_size(classes); node++) {
		if (gb_pathspec_matches_class(paths, gb_graph_name(classes, node),
		                              classes->nodes.items[node].file))
			GB_TRY(GB_PUSH(out, node));
	}
	return GB_OK;
}

/* Doxygen draws the edges that lead back from the deepest classes; other queries here do not. */
static void cut_at_depth(gb_class_view *view, uint32_t depth)
{
	size_t kept = 0;

	for (size_t i = 0; i < view->arrows.count; i++) {
		const gb_class_arrow arrow = view->arrows.items[i];
		gb_class_box *parent =
		    &view->boxes.items[view->boxes.items[arrow.from].is_below ? arrow.to : arrow.from];

		if (depth > 0 && parent->depth >= depth)
			parent->is_cut = true;
		else
			view->arrows.items[kept++] = arrow;
	}
	view->arrows.count = kept;
}

static int add_class_graphs(gb_graph *out, gb_subgraph *subgraph, const gb_query *query)
{
	const gb_class_query each = {.collaboration = query->kind == GB_QUERY_COLLABORATION,
	                             .depth = query->depth,
	                             .left_out = query->no_external ? GB_NODE_EXTERNAL : 0};
	gb_class_view view = {0};
	int rc;

	GB_STEP(list_classes(&subgraph->roots, subgraph->graph, &query->paths));
	for (size_t i = 0; i < subgraph->roots.count; i++) {
		GB_STEP(gb_class_view_fill(&view, subgraph->graph, subgraph->roots.items[i], &each));
		cut_at_depth(&view, query->depth);
		GB_STEP(gb_class_view_copy(out, &view, each.collaboration));
	}
done:
	gb_class_view_release(&view);
	return rc;
}

static int select_classes(gb_subgraph *subgraph, const gb_query *query)
{
	if (!subgraph->whole_project || query->kind == GB_QUERY_INHERITANCE) {
		GB_TRY(gb_graph_new(&subgraph->owned));
		GB_TRY(gb_graph_finish(&subgraph->owned,
		                       subgraph->whole_project
		                           ? copy_bases(subgraph->owned, subgraph->graph)
		                           : add_class_graphs(subgraph->owned, subgraph, query)));
		subgraph->graph = subgraph->owned;
	}
	return subgraph->whole_project ? select_all_files(subgraph, query)
	                               : list_classes(&subgraph->roots, subgraph->graph, &query->paths);
}

static int select_directory(gb_subgraph *subgraph, const gb_graph *files)
{
	gb_directories *directories;
	uint32_t subject;
	int rc;

	GB_TRY(gb_directories_new(&directories));
	GB_STEP(gb_directories_add_graph(directories, files));
	subject = gb_directories_find(directories, subgraph->subject);
	if (subject == GB_NONE) {
		GB_STEP(gb_graph_new(&subgraph->owned));
		GB_STEP(gb_graph_seal(subgraph->owned));
	} else {
		GB_STEP(
		    gb_directories_graph(&subgraph->owned, directories, subject, GB_DIRECTORY_RULE_INSIDE));
		GB_STEP(GB_PUSH(&subgraph->roots, gb_graph_find(subgraph->owned, subgraph->subject)));
	}
	subgraph->graph = subgraph->owned;
done:
	gb_directories_free(directories);
	return rc;
}

static int select_all_directories(gb_subgraph *subgraph, const gb_graph *files,
                                  const gb_query *query)
{
	const int folded = query->fold_to > 0 ? gb_fold(&subgraph->owned, files, query->fold_to)
	                                      : gb_rollup(&subgraph->owned, files, query->depth);

	GB_TRY(folded);
	subgraph->folded = folded > 0;
	subgraph->graph = subgraph->owned;
	return list_all(&subgraph->roots, subgraph->graph);
}

int gb_subgraph_take(gb_subgraph *out, const gb_graph *files, const gb_query *query)
{
	*out = (gb_subgraph){.kind = query->kind,
	                     .depth = query->depth,
	                     .whole_project = gb_pathspec_is_empty(&query->paths),
	                     .graph = files};
	if (query->paths.include.count == 1)
		out->subject = query->paths.include.items[0];
	if (gb_query_is_of_classes(query->kind))
		return select_classes(out, query);
	if (query->kind != GB_QUERY_DIRECTORIES)
		return out->whole_project ? select_all_files(out, query) : select_files(out, query);
	if (out->subject != NULL)
		return select_directory(out, files);
	return select_all_directories(out, files, query);
}

void gb_subgraph_release(gb_subgraph *subgraph)
{
	gb_graph_free(subgraph->owned);
	GB_RELEASE(&subgraph->roots);
	*subgraph = (gb_subgraph){0};
}

/* What a cut or a directory's graph leaves beyond the roots' reach becomes a start of its own. */
int gb_subgraph_show_all(gb_visible_part *view, const gb_subgraph *subgraph)
{
	const gb_visible_options options = direction_of(subgraph);
	gb_ids all = {0};
	int rc;

	GB_TRY(gb_visible_fill(view, subgraph->graph, subgraph->roots.items, subgraph->roots.count,
	                       &options));
	if (view->nodes.count == subgraph->graph->nodes.count)
		return GB_OK;
	GB_STEP(list_all(&all, subgraph->graph));
	rc = gb_visible_fill(view, subgraph->graph, all.items, all.count, &options);
done:
	GB_RELEASE(&all);
	return rc;
}

/* Adds the node and its way from a root to `chosen`, if they fit. */
static int choose_way(gb_table *chosen, const gb_visible_part *view, uint32_t node,
                      uint32_t max_nodes)
{
	gb_ids way = {0};
	int rc = GB_OK;

	while (way.count <= max_nodes && gb_table_find(chosen, &node, sizeof node) == GB_NONE) {
		const gb_edge *edge = view->nodes.items[gb_visible_place(view, node)].reached_by;

		GB_STEP(GB_PUSH(&way, node));
		if (edge == NULL)
			break;
		node = gb_visible_parent(view, edge);
	}
	if (gb_table_count(chosen) + way.count > max_nodes)
		way.count = 0;
	while (way.count > 0)
		GB_STEP(gb_table_add(&node, chosen, &way.items[--way.count], sizeof node));
done:
	GB_RELEASE(&way);
	return GB_MIN(rc, GB_OK);
}

/* The bases of the roots, and then the classes that derive from them, nearest first. */
static int choose_relatives(gb_table *chosen, gb_visible_part *view, const gb_subgraph *subgraph)
{
	for (int backward = 0; backward <= 1; backward++) {
		GB_TRY(gb_visible_fill(view, subgraph->graph, subgraph->roots.items, subgraph->roots.count,
		                       &(gb_visible_options){.backward = backward}));
		for (size_t i = 0; i < view->nodes.count; i++) {
			uint32_t id;

			GB_TRY(gb_table_add(&id, chosen, &view->nodes.items[i].node, sizeof id));
		}
	}
	return GB_OK;
}

static bool goes_both_ways(const gb_subgraph *subgraph)
{
	return subgraph->kind == GB_QUERY_INHERITANCE && !subgraph->whole_project;
}

static void mark_hidden_heirs(gb_graph *part, const gb_graph *whole)
{
	for (uint32_t node = 0; node < gb_graph_size(part); node++) {
		const uint32_t twin = gb_graph_find(whole, gb_graph_name(part, node));

		if (part->in_start[node + 1] - part->in_start[node] <
		    whole->in_start[twin + 1] - whole->in_start[twin])
			part->nodes.items[node].flags |= GB_NODE_CUT;
	}
}

/* The favoured nodes, then the roots or, where those say little, the nodes with most edges. */
static int choose_starts(gb_ids *starts, const gb_subgraph *subgraph, uint32_t max_nodes,
                         const gb_ids *favoured)
{
	const bool by_rank = subgraph->whole_project || subgraph->kind == GB_QUERY_DIRECTORIES;
	const gb_visible_options busiest = {.max_nodes = max_nodes};
	gb_table chosen = {0};
	gb_visible_part view = {0};
	gb_ids all = {0};
	const gb_ids *rest = by_rank ? &all : &subgraph->roots;
	int rc;

	GB_STEP(gb_subgraph_show_all(&view, subgraph));
	if (subgraph->roots.count == 1)
		GB_STEP(choose_way(&chosen, &view, subgraph->roots.items[0], max_nodes));
	for (size_t i = 0; favoured != NULL && i < favoured->count; i++)
		GB_STEP(choose_way(&chosen, &view, favoured->items[i], max_nodes));
	GB_STEP(list_all(&all, subgraph->graph));
	GB_STEP(gb_visible_fill(&view, subgraph->graph, rest->items, rest->count, &busiest));
	for (size_t i = 0; i < view.nodes.count && view.nodes.items[i].depth == 0; i++) {
		uint32_t id;

		GB_STEP(gb_table_add(&id, &chosen, &view.nodes.items[i].node, sizeof id));
	}
	if (goes_both_ways(subgraph))
		GB_STEP(choose_relatives(&chosen, &view, subgraph));
	for (uint32_t i = 0; i < gb_table_count(&chosen) && i < max_nodes; i++) {
		uint32_t node;

		memcpy(&node, gb_table_key(&chosen, i), sizeof node);
		GB_STEP(GB_PUSH(starts, node));
	}
done:
	gb_table_release(&chosen);
	gb_visible_release(&view);
	GB_RELEASE(&all);
	return rc;
}

int gb_subgraph_cut(gb_subgraph *out, const gb_subgraph *subgraph, uint32_t max_nodes,
                    const gb_ids *favoured)
{
	gb_visible_options options = direction_of(subgraph);
	gb_ids starts = {0};
	int rc;

	*out = *subgraph;
	out->owned = NULL;
	out->roots = (gb_ids){0};
	for (size_t i = 0; i < subgraph->roots.count; i++)
		GB_TRY(GB_PUSH(&out->roots, subgraph->roots.items[i]));
	if (max_nodes == 0 || gb_graph_size(subgraph->graph) <= max_nodes)
		return GB_OK;
	options.max_nodes = max_nodes;
	rc = choose_starts(&starts, subgraph, max_nodes, favoured);
	if (rc == GB_OK)
		rc = narrow(out, &starts, &options);
	if (rc == GB_OK && goes_both_ways(subgraph))
		mark_hidden_heirs(out->owned, subgraph->graph);
	GB_RELEASE(&starts);
	return rc;
}

const char *gb_query_kind_name(gb_query_kind kind)
{
	static const char *const names[] = {"includes", "included-by", "dirs", "inheritance",
	                                    "collaboration"};

	return names[kind];
}
