#include "history/weight.h"

#include "history/credit.h"
#include "source/sources.h"

typedef struct two_steps {
	const gb_comparison *comparison;

	gb_weigher *weigher;
	gb_ids slots[2]; /* by gb_side, then node */
} two_steps;

static const gb_graph *graph_on(const two_steps *self, gb_side side)
{
	return side == GB_OLD ? self->comparison->old_graph : self->comparison->new_graph;
}

static uint32_t across(const two_steps *self, gb_side side, uint32_t node)
{
	const gb_graph_diff *diff = &self->comparison->diff;

	return side == GB_OLD ? diff->new_of_old[node] : diff->old_of_new[node];
}

static int put_side(two_steps *self, gb_side side)
{
	const gb_graph *graph = graph_on(self, side);
	gb_ids *slots = &self->slots[side];

	GB_TRY(GB_RESIZE(slots, gb_graph_size(graph)));
	for (uint32_t node = 0; node < slots->count; node++) {
		if (side == GB_NEW && across(self, side, node) != GB_NONE)
			slots->items[node] = self->slots[GB_OLD].items[across(self, side, node)];
		else
			GB_TRY(gb_weigher_add_slot(&slots->items[node], self->weigher));
	}
	for (uint32_t node = 0; node < slots->count; node++) {
		for (uint32_t i = graph->out_start[node]; i < graph->out_start[node + 1]; i++)
			GB_TRY(gb_weigher_add_edge(self->weigher, slots->items[graph->edges.items[i].to],
			                           graph->edges.items[i].flags));
		GB_TRY(gb_weigher_put(self->weigher, slots->items[node], &graph->nodes.items[node],
		                      slots->items, gb_graph_has_flag(graph, node, GB_NODE_UNIT)));
	}
	for (uint32_t node = 0; side == GB_NEW && node < self->slots[GB_OLD].count; node++) {
		if (across(self, GB_OLD, node) == GB_NONE)
			GB_TRY(
			    gb_weigher_put(self->weigher, self->slots[GB_OLD].items[node], NULL, NULL, false));
	}
	return gb_weigher_update(self->weigher);
}

int gb_weight_change_between(gb_weight_change *out, const gb_comparison *comparison)
{
	const gb_graph *graph = comparison->new_graph;
	two_steps self = {.comparison = comparison};
	int rc;

	*out = (gb_weight_change){0};
	GB_STEP(gb_weigher_new(&self.weigher,
	                       gb_sources_outside(gb_timeline_sources(comparison->timeline)),
	                       gb_lead_of_c(graph)));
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
	GB_RELEASE(&self.slots[GB_OLD]);
	GB_RELEASE(&self.slots[GB_NEW]);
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
