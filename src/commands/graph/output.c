#include "commands/graph/output.h"

#include "graph/overlay.h"
#include "output/json.h"

gb_commit *gb_result_origin(const gb_graph_result *result, const char *from, const char *to)
{
	const gb_dependency *edge =
	    result->origins != NULL ? gb_dependencies_find(result->origins, from, to) : NULL;

	return edge != NULL ? edge->commit : NULL;
}

size_t gb_result_count_unresolved(const gb_graph_result *result, gb_unresolved_reason reason)
{
	size_t count = 0;

	for (size_t i = 0; result->unresolved != NULL && i < result->unresolved->includes.count; i++)
		count += result->unresolved->includes.items[i].reason == reason;
	return count;
}

static void add_nodes(gb_json *json, const gb_graph *graph)
{
	json_t *nodes = gb_json_set(json, json->root, "nodes", json_array());

	for (uint32_t id = 0; id < gb_graph_size(graph); id++) {
		json_t *node = gb_json_append(json, nodes, json_object());

		gb_json_set(json, node, "name", gb_json_text(gb_graph_name(graph, id)));
		gb_json_set(json, node, "external",
		            json_boolean(gb_graph_has_flag(graph, id, GB_NODE_EXTERNAL)));
		if (graph->nodes.items[id].file != NULL)
			gb_json_set(json, node, "file", gb_json_text(graph->nodes.items[id].file));
		if (gb_graph_has_flag(graph, id, GB_NODE_CUT))
			gb_json_set(json, node, "truncated", json_true());
		if (gb_graph_has_flag(graph, id, GB_NODE_UNKNOWN))
			gb_json_set(json, node, "unknown", json_true());
	}
}

static void add_unresolved(gb_json *json, const gb_unresolved_list *list)
{
	static const char *const reasons[] = {[GB_UNRESOLVED_AMBIGUOUS] = "ambiguous",
	                                      [GB_UNRESOLVED_MACRO] = "macro",
	                                      [GB_UNRESOLVED_GUESSED] = "guessed",
	                                      [GB_UNRESOLVED_GENERATED] = "generated"};
	json_t *all = gb_json_set(json, json->root, "unresolved", json_array());

	for (size_t i = 0; list != NULL && i < list->includes.count; i++) {
		const gb_unresolved *include = &list->includes.items[i];
		json_t *object = gb_json_append(json, all, json_object());
		json_t *candidates;

		gb_json_set(json, object, "file", gb_json_text(include->file));
		gb_json_set(json, object, "line", gb_json_count(include->line));
		gb_json_set(json, object, "include", gb_json_text(include->spelling));
		gb_json_set(json, object, "reason", gb_json_text(reasons[include->reason]));
		if (include->chosen != NULL)
			gb_json_set(json, object, "chosen", gb_json_text(include->chosen));
		candidates = gb_json_set(json, object, "candidates", json_array());
		for (size_t k = 0; k < include->candidate_count; k++)
			gb_json_append(json, candidates, gb_json_text(include->candidates[k]));
	}
}

static void add_edge(gb_json *json, json_t *edges, gb_dependency edge,
                     const gb_dependencies *origins)
{
	const gb_dependency *origin =
	    origins != NULL && origins->count > 0
	        ? bsearch(&edge, origins->items, origins->count, sizeof edge, gb_compare_relations)
	        : NULL;

	edge.commit = origin != NULL ? origin->commit : NULL;
	gb_json_append(json, edges, gb_json_edge(json, &edge));
}

int gb_write_graph_json(const gb_writer *writer, const gb_graph_result *result, gb_error *err)
{
	const gb_graph *graph = result->subgraph->graph;
	json_t *edges;
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "kind", gb_json_text(gb_query_kind_name(result->subgraph->kind)));
	gb_json_set(&json, json.root, "path", gb_json_text(result->subgraph->subject));
	add_nodes(&json, graph);
	edges = gb_json_set(&json, json.root, "edges", json_array());
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		gb_dependency named = gb_graph_dependency(graph, edge);

		add_edge(&json, edges, named, result->origins);
		named.kind = GB_KIND_MEMBER;
		if ((edge->flags & GB_EDGE_RELATIONS) == GB_EDGE_RELATIONS)
			add_edge(&json, edges, named, result->origins);
	}
	add_unresolved(&json, result->unresolved);
	if (result->rebuilt != NULL)
		gb_json_set_rebuilt(&json, result->rebuilt);
	return gb_json_finish(&json, err);
}
