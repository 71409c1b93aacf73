#include "graph/diff.h"

#include <string.h>

/* By `from`; for GB_SORT. */
static int compare_renames(const void *a, const void *b)
{
	return strcmp(((const gb_rename *)a)->from, ((const gb_rename *)b)->from);
}

bool gb_delta_is_empty(const gb_delta *delta)
{
	return delta->added.count == 0 && delta->removed.count == 0 && delta->renamed.count == 0;
}

void gb_delta_sort(gb_delta *delta)
{
	GB_SORT(&delta->added, gb_compare_relations);
	GB_SORT(&delta->removed, gb_compare_relations);
	GB_SORT(&delta->renamed, compare_renames);
	GB_SORT(&delta->unknown, gb_compare_strings);
}

void gb_delta_release(gb_delta *delta)
{
	GB_RELEASE(&delta->added);
	GB_RELEASE(&delta->removed);
	GB_RELEASE(&delta->renamed);
	GB_RELEASE(&delta->unknown);
}

static int new_node_map(uint32_t **out, const gb_graph *graph)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(gb_graph_size(graph), sizeof **out)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		(*out)[node] = GB_NONE;
	return GB_OK;
}

static bool match(gb_graph_diff *diff, uint32_t old_node, uint32_t new_node)
{
	if (old_node == GB_NONE || new_node == GB_NONE || diff->new_of_old[old_node] != GB_NONE ||
	    diff->old_of_new[new_node] != GB_NONE)
		return false;
	diff->new_of_old[old_node] = new_node;
	diff->old_of_new[new_node] = old_node;
	return true;
}

static int match_nodes(gb_graph_diff *diff, const gb_graph *old_graph, const gb_graph *new_graph,
                       const gb_renames *renames)
{
	gb_table passed_on = {0}; /* names that a file outside one of the graphs had or has */
	uint32_t id;
	int rc;

	GB_STEP(new_node_map(&diff->new_of_old, old_graph));
	GB_STEP(new_node_map(&diff->old_of_new, new_graph));
	for (size_t i = 0; renames != NULL && i < renames->count; i++) {
		const gb_rename *rename = &renames->items[i];
		const uint32_t from = gb_graph_find(old_graph, rename->from);
		const uint32_t to = gb_graph_find(new_graph, rename->to);

		if (match(diff, from, to))
			GB_STEP(GB_PUSH(&diff->delta.renamed, (gb_rename){gb_graph_name(old_graph, from),
			                                                  gb_graph_name(new_graph, to)}));
		else if ((from == GB_NONE) != (to == GB_NONE))
			GB_STEP(
			    gb_table_add_string(&id, &passed_on, to == GB_NONE ? rename->from : rename->to));
	}
	for (uint32_t node = 0; node < gb_graph_size(old_graph); node++) {
		const char *name = gb_graph_name(old_graph, node);

		if (gb_table_find_string(&passed_on, name) == GB_NONE)
			match(diff, node, gb_graph_find(new_graph, name));
	}
done:
	gb_table_release(&passed_on);
	return rc;
}

static bool is_unknown(const gb_graph *graph, uint32_t node)
{
	return node != GB_NONE && gb_graph_has_flag(graph, node, GB_NODE_UNKNOWN);
}

/* Lists the edges of `graph` that `other` is known to lack. */
static int list_missing(gb_dependencies *out, const gb_graph *graph, const gb_graph *other,
                        const uint32_t *in_other)
{
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_edge *twin = gb_graph_find_edge(other, in_other[edge->from], in_other[edge->to]);

		if (!is_unknown(other, in_other[edge->from]))
			GB_TRY(gb_dependencies_add_missing(out, gb_graph_dependency(graph, edge), edge->flags,
			                                   twin != NULL ? &twin->flags : NULL));
	}
	return GB_OK;
}

static int list_recounted(gb_graph_diff *diff, const gb_graph *old_graph, const gb_graph *new_graph)
{
	for (size_t i = 0; i < new_graph->edges.count; i++) {
		const gb_edge *edge = &new_graph->edges.items[i];
		const gb_edge *old_edge = edge->count == 0
		                              ? NULL
		                              : gb_graph_find_edge(old_graph, diff->old_of_new[edge->from],
		                                                   diff->old_of_new[edge->to]);

		if (old_edge != NULL && old_edge->count != edge->count)
			GB_TRY(GB_PUSH(&diff->recounted,
			               (gb_recount){gb_graph_dependency(new_graph, edge), old_edge->count}));
	}
	GB_SORT(&diff->recounted, gb_compare_dependencies);
	return GB_OK;
}

static int list_unknown(gb_graph_diff *diff, const gb_graph *old_graph, const gb_graph *new_graph)
{
	for (uint32_t node = 0; node < gb_graph_size(new_graph); node++) {
		if (is_unknown(new_graph, node) || is_unknown(old_graph, diff->old_of_new[node]))
			GB_TRY(GB_PUSH(&diff->delta.unknown, gb_graph_name(new_graph, node)));
	}
	for (uint32_t node = 0; node < gb_graph_size(old_graph); node++) {
		if (is_unknown(old_graph, node) && diff->new_of_old[node] == GB_NONE)
			GB_TRY(GB_PUSH(&diff->delta.unknown, gb_graph_name(old_graph, node)));
	}
	return GB_OK;
}

int gb_graph_diff_make(gb_graph_diff *out, const gb_graph *old_graph, const gb_graph *new_graph,
                       const gb_renames *renames)
{
	int rc;

	*out = (gb_graph_diff){0};
	GB_STEP(match_nodes(out, old_graph, new_graph, renames));
	GB_STEP(list_missing(&out->delta.added, new_graph, old_graph, out->old_of_new));
	GB_STEP(list_missing(&out->delta.removed, old_graph, new_graph, out->new_of_old));
	GB_STEP(list_recounted(out, old_graph, new_graph));
	GB_STEP(list_unknown(out, old_graph, new_graph));
	gb_delta_sort(&out->delta);
done:
	if (rc < 0)
		gb_graph_diff_release(out);
	return rc;
}

void gb_graph_diff_release(gb_graph_diff *diff)
{
	gb_delta_release(&diff->delta);
	GB_RELEASE(&diff->recounted);
	free(diff->new_of_old);
	free(diff->old_of_new);
	*diff = (gb_graph_diff){0};
}
