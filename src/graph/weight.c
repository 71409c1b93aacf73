#include "graph/weight.h"

#include "graph/reach.h"

#include <stdio.h>
#include <string.h>

const gb_ids *gb_outside_parts(const gb_outside_headers *headers, const char *node_name)
{
	const size_t size = strlen(node_name);
	const uint32_t header =
	    size > 2 ? gb_table_find(&headers->names, node_name + 1, size - 2) : GB_NONE;

	return header != GB_NONE ? &headers->brings.items[header] : NULL;
}

gb_weighed_as gb_own_language(uint32_t flags, int64_t lead_of_c)
{
	if ((flags & GB_NODE_PLAIN_C) != 0)
		return GB_WEIGHED_AS_C;
	return (flags & GB_NODE_C_OR_CXX) != 0 && lead_of_c > 0 ? GB_WEIGHED_AS_C : GB_WEIGHED_AS_CXX;
}

static int copy_nodes(gb_graph *out, const gb_graph *graph, gb_weighed_as language)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		gb_node file = graph->nodes.items[node];
		uint32_t id;

		if (gb_own_language(file.flags, 0) != language)
			file.flags &= ~(uint32_t)GB_NODE_UNIT;
		file.size = file.code.as[language];
		GB_TRY(gb_graph_copy_node(&id, out, &file));
	}
	return GB_OK;
}

/* Two slashes keep a part's name apart from every path. */
static int add_parts(gb_graph *out, uint32_t header, const gb_outside_headers *outside)
{
	const gb_ids *parts = gb_outside_parts(outside, gb_graph_name(out, header));

	for (size_t i = 0; parts != NULL && i < parts->count; i++) {
		gb_edge edge = {.from = header};
		char name[16];

		snprintf(name, sizeof name, "//%u", (unsigned)parts->items[i]);
		GB_TRY(gb_graph_add_node(&edge.to, out, name, GB_NODE_EXTERNAL));
		out->nodes.items[edge.to].size = outside->sizes.items[parts->items[i]];
		GB_TRY(gb_graph_add_edge(out, edge));
	}
	return GB_OK;
}

static int fill(gb_graph *out, const gb_graph *graph, const gb_outside_weights *outside,
                gb_weighed_as language)
{
	GB_TRY(copy_nodes(out, graph, language));
	for (size_t i = 0; i < graph->edges.count; i++) {
		gb_edge edge = graph->edges.items[i];

		edge.spelling = NULL;
		if (gb_edge_is_weighed(edge.flags, language))
			GB_TRY(gb_graph_add_edge(out, edge));
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL))
			GB_TRY(add_parts(out, node, &outside->as[language]));
	}
	return GB_OK;
}

int gb_weight_graph(gb_graph **out, const gb_graph *graph, const gb_outside_weights *outside,
                    gb_weighed_as language)
{
	GB_TRY(gb_graph_new(out));
	return gb_graph_finish(out, fill(*out, graph, outside, language));
}

bool gb_node_is_weighed(const gb_graph *graph, uint32_t node, const gb_outside_weights *outside)
{
	if (!gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL))
		return !gb_graph_has_flag(graph, node, GB_NODE_UNKNOWN);
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		if (gb_outside_parts(&outside->as[as], gb_graph_name(graph, node)) != NULL)
			return true;
	}
	return false;
}

int64_t gb_lead_of_c(const gb_graph *graph)
{
	int64_t lead = 0;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (gb_graph_has_flag(graph, node, GB_NODE_UNIT))
			lead += gb_graph_has_flag(graph, node, GB_NODE_PLAIN_C) ? 1 : -1;
	}
	return lead;
}

static bool is_used(const gb_graph *graph, gb_weighed_as language, uint32_t flags, int64_t lead)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		const uint32_t own = graph->nodes.items[node].flags;

		if ((own & flags) == flags && gb_own_language(own, lead) == language)
			return true;
	}
	return false;
}

/* Marks in `out`, which is by node, all that some unit reads. */
static int mark_read(bool *out, const gb_graph *graph)
{
	gb_reach reach = {0};
	gb_ids plain = {0};
	int rc;

	GB_TRY(gb_reach_init(&reach, graph));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (!gb_graph_has_flag(graph, node, GB_NODE_UNIT))
			continue;
		if (graph->nodes.items[node].skips == NULL) {
			GB_STEP(GB_PUSH(&plain, node));
			continue;
		}
		gb_reach_run_own(&reach, node);
		for (uint32_t i = 0; i < reach.count; i++)
			out[reach.nodes[i]] = true;
	}
	gb_reach_run(&reach, plain.items, plain.count, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		out[reach.nodes[i]] = true;
	rc = GB_OK;
done:
	gb_reach_release(&reach);
	GB_RELEASE(&plain);
	return rc;
}

static bool lacks_a_header(const gb_graph *graph, const gb_outside_headers *outside)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) &&
		    gb_outside_parts(outside, gb_graph_name(graph, node)) == NULL)
			return true;
	}
	return false;
}

static int weigh_as(gb_weights *out, bool *unweighed, const gb_graph *graph,
                    const gb_outside_weights *outside, gb_weighed_as language)
{
	const int64_t lead = gb_lead_of_c(graph);
	gb_graph *weighed = NULL;
	uint64_t *sums = NULL;
	bool *is_read = NULL;
	int rc;

	if (!is_used(graph, language, 0, lead))
		return GB_OK;
	GB_STEP(gb_weight_graph(&weighed, graph, outside, language));
	GB_STEP(gb_reach_measure(&sums, weighed, GB_MEASURE_BYTES));
	GB_STEP(GB_ALLOCATED(is_read = gb_calloc(gb_graph_size(weighed), sizeof *is_read)));
	if (lacks_a_header(graph, &outside->as[language]))
		GB_STEP(mark_read(is_read, weighed));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		const gb_node *file = &graph->nodes.items[node];
		const bool external = (file->flags & GB_NODE_EXTERNAL) != 0;
		const uint32_t same = gb_graph_find(weighed, file->name);
		const bool lacking =
		    external && gb_outside_parts(&outside->as[language], file->name) == NULL;

		unweighed[node] |= lacking && is_read[same];
		if (external ? out->of_node[node] == 0 || (lead <= 0 && !lacking)
		             : gb_own_language(file->flags, lead) == language)
			out->of_node[node] = sums[same];
	}
done:
	free(sums);
	free(is_read);
	gb_graph_free(weighed);
	return rc;
}

int gb_weigh(gb_weights *out, const gb_graph *graph, const gb_outside_weights *outside)
{
	bool *unweighed = gb_calloc(gb_graph_size(graph), sizeof *unweighed);
	int rc;

	*out = (gb_weights){.of_node = gb_calloc(gb_graph_size(graph), sizeof *out->of_node)};
	GB_STEP(unweighed != NULL ? GB_ALLOCATED(out->of_node) : GB_ENOMEM);
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++)
		GB_STEP(weigh_as(out, unweighed, graph, outside, language));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (unweighed[node])
			GB_STEP(GB_PUSH(&out->unweighed, node));
		if (gb_graph_has_flag(graph, node, GB_NODE_UNIT)) {
			out->total += out->of_node[node];
			out->units++;
		}
	}
done:
	free(unweighed);
	return rc;
}

void gb_weights_release(gb_weights *weights)
{
	free(weights->of_node);
	GB_RELEASE(&weights->unweighed);
	*weights = (gb_weights){0};
}

static int add_costs(gb_edge_cost *out, const gb_graph *graph, const gb_graph *weighed,
                     const gb_edge_cost *costs)
{
	gb_ids nodes = {0};

	GB_TRY(GB_RESIZE(&nodes, gb_graph_size(graph)));
	for (uint32_t node = 0; node < nodes.count; node++)
		nodes.items[node] = gb_graph_find(weighed, gb_graph_name(graph, node));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = gb_graph_find_edge(weighed, nodes.items[graph->edges.items[i].from],
		                                         nodes.items[graph->edges.items[i].to]);

		if (edge != NULL) {
			out[i].bytes += costs[edge - weighed->edges.items].bytes;
			out[i].units += costs[edge - weighed->edges.items].units;
		}
	}
	GB_RELEASE(&nodes);
	return GB_OK;
}

int gb_edge_weights(gb_edge_cost **out, const gb_graph *graph, const gb_outside_weights *outside,
                    unsigned jobs, gb_error *err)
{
	int rc = GB_ALLOCATED(*out = gb_calloc(graph->edges.count, sizeof **out));

	for (gb_weighed_as language = 0; rc == GB_OK && language < GB_WEIGHED_LANGUAGES; language++) {
		gb_graph *weighed = NULL;
		gb_edge_cost *costs = NULL;

		if (!is_used(graph, language, GB_NODE_UNIT, 0))
			continue;
		rc = gb_weight_graph(&weighed, graph, outside, language);
		if (rc == GB_OK)
			rc = gb_edge_costs(&costs, weighed, jobs, err);
		if (rc == GB_OK)
			rc = add_costs(*out, graph, weighed, costs);
		free(costs);
		gb_graph_free(weighed);
	}
	return rc;
}
