#include "commands/check/unread.h"

#include "graph/reach.h"

static bool was_unread(const gb_comparison *comparison, uint32_t node)
{
	const uint32_t old = comparison->diff.old_of_new[node];

	return old != GB_NONE && gb_graph_has_flag(comparison->old_graph, old, GB_NODE_UNKNOWN) &&
	       !gb_graph_has_flag(comparison->new_graph, node, GB_NODE_UNKNOWN);
}

static int copy_base(gb_graph *out, const gb_graph *base)
{
	for (uint32_t node = 0; node < gb_graph_size(base); node++) {
		uint32_t id;

		GB_TRY(gb_graph_copy_node(&id, out, &base->nodes.items[node]));
	}
	for (size_t i = 0; i < base->edges.count; i++)
		GB_TRY(gb_graph_add_edge(out, base->edges.items[i]));
	return GB_OK;
}

static int add_node(uint32_t *id, gb_graph *out, const gb_comparison *comparison, uint32_t node)
{
	const gb_node *file = &comparison->new_graph->nodes.items[node];

	*id = comparison->diff.old_of_new[node];
	return *id != GB_NONE ? GB_OK : gb_graph_add_node(id, out, file->name, file->flags);
}

/* Files that the base lacks come along: what they bring in may have been included directly. */
static int add_files(gb_graph *out, const gb_comparison *comparison, gb_ids *files)
{
	const gb_graph *tip = comparison->new_graph;

	GB_TRY(copy_base(out, comparison->old_graph));
	for (size_t i = 0; i < files->count; i++) {
		const uint32_t node = files->items[i];
		uint32_t from;

		GB_TRY(add_node(&from, out, comparison, node));
		out->nodes.items[from].size = tip->nodes.items[node].size;
		out->nodes.items[from].code = tip->nodes.items[node].code;
		for (uint32_t k = tip->out_start[node]; k < tip->out_start[node + 1]; k++) {
			const uint32_t size = gb_graph_size(out);
			const uint32_t target = tip->edges.items[k].to;
			gb_edge edge = tip->edges.items[k];

			edge.from = from;
			GB_TRY(add_node(&edge.to, out, comparison, target));
			GB_TRY(gb_graph_add_edge(out, edge));
			if (gb_graph_size(out) > size)
				GB_TRY(GB_PUSH(files, target));
		}
	}
	return GB_OK;
}

/* A file that the base lacks stays new, and so do its own violations. */
static int pair_nodes(gb_assumed_base *base, const gb_comparison *comparison)
{
	const gb_graph *tip = comparison->new_graph;

	GB_TRY(GB_ALLOCATED(base->old_of_new = gb_calloc(tip->nodes.count, sizeof(uint32_t))));
	GB_TRY(GB_ALLOCATED(base->new_of_old = gb_calloc(base->graph->nodes.count, sizeof(uint32_t))));
	for (uint32_t node = 0; node < gb_graph_size(base->graph); node++)
		base->new_of_old[node] = GB_NONE;
	for (uint32_t node = 0; node < gb_graph_size(tip); node++) {
		uint32_t old = comparison->diff.old_of_new[node];

		if (old != GB_NONE)
			old = gb_graph_find(base->graph, gb_graph_name(comparison->old_graph, old));
		else if (gb_graph_has_flag(tip, node, GB_NODE_EXTERNAL))
			old = gb_graph_find(base->graph, gb_graph_name(tip, node));
		base->old_of_new[node] = old;
		if (old != GB_NONE)
			base->new_of_old[old] = node;
	}
	return GB_OK;
}

int gb_assume_base(gb_assumed_base *out, const gb_comparison *comparison)
{
	gb_ids files = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(comparison->new_graph); node++)
		if (was_unread(comparison, node))
			GB_STEP(GB_PUSH(&files, node));
	if (files.count == 0)
		goto done;
	GB_STEP(gb_graph_new(&out->graph));
	GB_STEP(gb_graph_finish(&out->graph, add_files(out->graph, comparison, &files)));
	rc = pair_nodes(out, comparison);
done:
	GB_RELEASE(&files);
	return rc;
}

void gb_assumed_base_release(gb_assumed_base *base)
{
	gb_graph_free(base->graph);
	free(base->old_of_new);
	free(base->new_of_old);
}

int gb_unread_file_behind(const char **out, const gb_comparison *comparison, const char *from)
{
	const uint32_t start = gb_graph_find(comparison->new_graph, from);
	uint32_t found = 0;
	gb_reach reach = {0};
	int rc;

	while (!was_unread(comparison, found))
		found++;
	GB_STEP(gb_reach_init(&reach, comparison->new_graph));
	gb_reach_run(&reach, &start, start != GB_NONE ? 1 : 0, GB_FORWARD);
	for (uint32_t i = reach.count; i-- > 0;)
		found = was_unread(comparison, reach.nodes[i]) ? reach.nodes[i] : found;
	*out = gb_graph_name(comparison->old_graph, comparison->diff.old_of_new[found]);
done:
	gb_reach_release(&reach);
	return rc;
}
