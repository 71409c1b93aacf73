#include "graph/overlay.h"

#include <string.h>

static const char *name_across(const gb_graph *here, const gb_graph *there, const uint32_t *map,
                               const char *name)
{
	const uint32_t node = gb_graph_find(here, name);

	return node != GB_NONE && map[node] != GB_NONE ? gb_graph_name(there, map[node]) : name;
}

const char *gb_graph_pair_new_name(const gb_graph_pair *pair, const char *old_name)
{
	return name_across(pair->old_graph, pair->new_graph, pair->diff->new_of_old, old_name);
}

const char *gb_graph_pair_old_name(const gb_graph_pair *pair, const char *new_name)
{
	return name_across(pair->new_graph, pair->old_graph, pair->diff->old_of_new, new_name);
}

/* The new graph's nodes come first, and so keep their numbers until the overlay is sealed. */
static int add_nodes(gb_graph *overlay, const gb_graph_pair *pair)
{
	uint32_t id;

	for (uint32_t node = 0; node < gb_graph_size(pair->new_graph); node++) {
		const gb_node *now = &pair->new_graph->nodes.items[node];
		const uint32_t before = pair->diff->old_of_new[node];
		uint32_t flags = now->flags;

		if (before == GB_NONE)
			flags |= GB_OVERLAY_ADDED;
		else if (strcmp(gb_graph_name(pair->old_graph, before), now->name) != 0)
			flags |= GB_OVERLAY_CHANGED;
		GB_TRY(gb_graph_add_node(&id, overlay, now->name, flags));
		GB_TRY(gb_graph_set_file(overlay, id, now->file));
	}
	for (uint32_t node = 0; node < gb_graph_size(pair->old_graph); node++) {
		const gb_node *gone = &pair->old_graph->nodes.items[node];

		if (pair->diff->new_of_old[node] == GB_NONE &&
		    gb_graph_find(overlay, gone->name) == GB_NONE)
			GB_TRY(gb_graph_add_node(&id, overlay, gone->name, gone->flags | GB_OVERLAY_REMOVED));
	}
	return GB_OK;
}

static bool is_recounted(const gb_graph_diff *diff, const gb_dependency *edge)
{
	return diff->recounted.count > 0 &&
	       bsearch(edge, diff->recounted.items, diff->recounted.count, sizeof(gb_recount),
	               gb_compare_dependencies) != NULL;
}

static int add_new_edges(gb_graph *overlay, const gb_graph_pair *pair)
{
	const gb_graph_diff *diff = pair->diff;

	for (size_t i = 0; i < pair->new_graph->edges.count; i++) {
		gb_edge edge = pair->new_graph->edges.items[i];
		const gb_dependency named = gb_graph_dependency(pair->new_graph, &edge);
		const gb_edge *before = gb_graph_find_edge(pair->old_graph, diff->old_of_new[edge.from],
		                                           diff->old_of_new[edge.to]);

		if (gb_dependencies_find(&diff->delta.added, named.from, named.to) != NULL)
			edge.flags |= GB_OVERLAY_ADDED;
		else if (before != NULL && (before->flags & ~edge.flags & GB_EDGE_RELATIONS) == 0)
			edge.flags |= is_recounted(diff, &named) ? GB_OVERLAY_CHANGED : 0;
		else
			continue;
		GB_TRY(gb_graph_add_edge(overlay, edge));
	}
	return GB_OK;
}

static int add_removed_edges(gb_graph *overlay, const gb_graph_pair *pair)
{
	for (size_t i = 0; i < pair->diff->delta.removed.count; i++) {
		const gb_dependency *gone = &pair->diff->delta.removed.items[i];
		const gb_edge edge = {.from =
		                          gb_graph_find(overlay, gb_graph_pair_new_name(pair, gone->from)),
		                      .to = gb_graph_find(overlay, gb_graph_pair_new_name(pair, gone->to)),
		                      .line = gone->line,
		                      .count = gone->count,
		                      .flags = GB_OVERLAY_REMOVED | gb_flag_of_kind(gone->kind)};
		/* A base that became a member, or the reverse, is drawn as what it is now. */
		const bool is_replaced =
		    gone->file != NULL &&
		    gb_dependencies_find(&pair->diff->delta.added, gb_graph_pair_new_name(pair, gone->from),
		                         gb_graph_pair_new_name(pair, gone->to)) != NULL;

		if (edge.from != GB_NONE && edge.to != GB_NONE && !is_replaced)
			GB_TRY(gb_graph_add_edge(overlay, edge));
	}
	return GB_OK;
}

int gb_overlay(gb_graph **out, const gb_graph_pair *pair)
{
	int rc;

	GB_TRY(gb_graph_new(out));
	GB_STEP(add_nodes(*out, pair));
	GB_STEP(add_new_edges(*out, pair));
	rc = add_removed_edges(*out, pair);
done:
	return gb_graph_finish(out, rc);
}
