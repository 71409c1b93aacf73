#include "history/weight.h"

#include "history/credit.h"
#include "source/sources.h"

typedef struct two_steps {
	const gb_comparison *comparison;
	gb_weighed_file *file; /* without a reach, it stands for all units */
	gb_weigher *weigher;
} two_steps;

static const gb_graph *graph_on(const two_steps *self, gb_side side)
{
	return side == GB_OLD ? self->comparison->old_graph : self->comparison->new_graph;
}

static uint32_t count_on(const two_steps *self, gb_side side)
{
	const gb_reach *reach = self->file->reach[side];

	return reach != NULL ? reach->count : gb_graph_size(graph_on(self, side));
}

static uint32_t node_on(const two_steps *self, gb_side side, uint32_t index)
{
	return self->file->reach[side] != NULL ? self->file->reach[side]->nodes[index] : index;
}

/* The same node on the other side, if it is weighed there; else GB_NONE. */
static uint32_t across(const two_steps *self, gb_side side, uint32_t node)
{
	const gb_graph_diff *diff = &self->comparison->diff;
	const gb_reach *reach = self->file->reach[gb_other_side(side)];
	const uint32_t other = side == GB_OLD ? diff->new_of_old[node] : diff->old_of_new[node];

	return other == GB_NONE || reach == NULL || gb_reach_has(reach, other) ? other : GB_NONE;
}

static int put_node(const two_steps *self, gb_side side, uint32_t node)
{
	const gb_graph *graph = graph_on(self, side);
	const uint32_t *slots = self->file->slots[side].items;
	const bool is_whole = self->file->reach[side] == NULL;
	gb_node file = graph->nodes.items[node];

	file.skips = is_whole ? file.skips : NULL;
	for (uint32_t i = graph->out_start[node]; i < graph->out_start[node + 1]; i++)
		GB_TRY(gb_weigher_add_edge(self->weigher, slots[graph->edges.items[i].to],
		                           graph->edges.items[i].flags));
	return gb_weigher_put(self->weigher, slots[node], &file, slots,
	                      is_whole ? (file.flags & GB_NODE_UNIT) != 0
	                               : node == self->file->node[side]);
}

static int put_side(const two_steps *self, gb_side side)
{
	gb_ids *slots = self->file->slots;

	GB_TRY(GB_RESIZE(&slots[side], gb_graph_size(graph_on(self, side))));
	for (uint32_t i = 0; i < count_on(self, side); i++) {
		const uint32_t node = node_on(self, side, i);

		if (side == GB_NEW && across(self, side, node) != GB_NONE)
			slots[side].items[node] = slots[GB_OLD].items[across(self, side, node)];
		else
			GB_TRY(gb_weigher_add_slot(&slots[side].items[node], self->weigher));
	}
	for (uint32_t i = 0; i < count_on(self, side); i++)
		GB_TRY(put_node(self, side, node_on(self, side, i)));
	for (uint32_t i = 0; side == GB_NEW && i < count_on(self, GB_OLD); i++) {
		const uint32_t node = node_on(self, GB_OLD, i);

		if (across(self, GB_OLD, node) == GB_NONE)
			GB_TRY(gb_weigher_put(self->weigher, slots[GB_OLD].items[node], NULL, NULL, false));
	}
	return gb_weigher_update(self->weigher);
}

int gb_file_weight_change(gb_weight_change *out, const gb_comparison *comparison,
                          gb_weighed_file *file)
{
	two_steps self = {.comparison = comparison, .file = file};
	const gb_graph *graph;
	int rc;

	*out = (gb_weight_change){0};
	GB_STEP(gb_weigher_new(&self.weigher,
	                       gb_sources_outside(gb_timeline_sources(comparison->timeline)),
	                       file->lead_of_c));
	GB_STEP(put_side(&self, GB_OLD));
	GB_STEP(put_side(&self, GB_NEW));
	GB_STEP(gb_weigher_explain(out, self.weigher));
	graph = graph_on(&self, gb_weight_growth(out) > 0 ? GB_NEW : GB_OLD);
	if (out->include.from != NULL)
		out->include = gb_graph_dependency(
		    graph, gb_graph_find_edge(graph, gb_graph_find(graph, out->include.from),
		                              gb_graph_find(graph, out->include.to)));
done:
	gb_weigher_free(self.weigher);
	return rc;
}

int gb_weight_change_between(gb_weight_change *out, const gb_comparison *comparison)
{
	gb_weighed_file all = {0};
	const int rc = gb_file_weight_change(out, comparison, &all);

	GB_RELEASE(&all.slots[GB_OLD]);
	GB_RELEASE(&all.slots[GB_NEW]);
	return rc;
}

int gb_weight_change_credit(gb_weight_change *change, gb_timeline *timeline, gb_range range,
                            gb_error *err)
{
	gb_dependency *include = &change->include;

	if (include->from == NULL)
		return GB_OK;
	return gb_credit_changes(&(gb_edge_list){&include, 1, 1}, gb_weight_growth(change) < 0,
	                         timeline, range, NULL, err);
}
