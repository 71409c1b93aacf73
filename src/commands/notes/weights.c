/* What the project and each public header weigh in the two releases, and why that changed. */
#include "commands/notes/release_pair.h"

#include "history/weight.h"
#include "source/sources.h"

#include <inttypes.h>
#include <string.h>

enum {
	/* Each explanation visits all that a header reaches, so the lesser changes may get none. */
	MOST_FILES_VISITED = 500000
};

typedef struct weighing {
	gb_release_side *sides[2]; /* by gb_side */
	const gb_outside_weights *outside;
	gb_ids starts[2];
	gb_weighed_file header;
} weighing;

/* A file that the header reaches in one release is put in both, or its includes would seem new. */
static int reach_from(weighing *self, const uint32_t header[static 2])
{
	for (size_t i = 0; i < 2; i++) {
		gb_release_side *side = self->sides[i];
		gb_ids *starts = &self->starts[1 - i];

		gb_reach_run(&side->reach, &header[i], 1, GB_FORWARD);
		starts->count = 0;
		for (uint32_t k = 0; k < side->reach.count; k++) {
			if (side->twin[side->reach.nodes[k]] != GB_NONE)
				GB_TRY(GB_PUSH(starts, side->twin[side->reach.nodes[k]]));
		}
	}
	for (size_t i = 0; i < 2; i++)
		gb_reach_run(&self->sides[i]->reach, self->starts[i].items, self->starts[i].count,
		             GB_FORWARD);
	return GB_OK;
}

/* Leaves in `side->reach` what reaches an include that only this side has. */
static int find_rewired(gb_release_side *side)
{
	const gb_graph *graph = side->graph;
	gb_ids files = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_edge *twin = gb_side_twin_edge(side, edge);

		if (twin == NULL ||
		    ((twin->flags ^ edge->flags) & (GB_EDGE_DEAD_IN_C | GB_EDGE_DEAD_IN_CXX)) != 0)
			GB_STEP(GB_PUSH(&files, edge->from));
	}
	gb_reach_run(&side->reach, files.items, files.count, GB_BACKWARD);
done:
	GB_RELEASE(&files);
	return rc;
}

/* The others changed in their text at most, not in their dependencies. */
static int keep_rewired(gb_ids *out, gb_notes *notes, gb_release_pair *releases,
                        const gb_ids *headers)
{
	GB_TRY(find_rewired(&releases->before));
	GB_TRY(find_rewired(&releases->after));
	notes->is_rewired = releases->before.reach.count + releases->after.reach.count > 0;
	for (size_t i = 0; i < headers->count; i++) {
		const uint32_t node = headers->items[i];

		if (gb_reach_has(&releases->after.reach, node) ||
		    gb_reach_has(&releases->before.reach, releases->after.twin[node]))
			GB_TRY(GB_PUSH(out, node));
	}
	return GB_OK;
}

static bool holds_cause(const gb_header_weight *weight)
{
	return weight->change.include.from != NULL &&
	       strcmp(weight->change.include.from, weight->header) == 0;
}

static int compare_weights(const void *left, const void *right)
{
	const gb_header_weight *a = left;
	const gb_header_weight *b = right;
	int order =
	    GB_COMPARE(imaxabs(gb_weight_growth(&b->change)), imaxabs(gb_weight_growth(&a->change)));

	order = order != 0 ? order : GB_COMPARE(holds_cause(b), holds_cause(a));
	return order != 0 ? order : strcmp(a->header, b->header);
}

static int credit(gb_notes *notes, const gb_release_side *side, gb_error *err)
{
	gb_edge_list edges = {0};
	int rc = GB_OK;

	for (size_t i = 0; i <= notes->weights.count; i++) {
		gb_weight_change *change =
		    i < notes->weights.count ? &notes->weights.items[i].change : &notes->weight;

		if (change->include.from != NULL && (gb_weight_growth(change) < 0) == side->is_old)
			GB_STEP(GB_PUSH(&edges, &change->include));
	}
	if (edges.count > 0)
		rc = gb_side_credit(side, notes, &edges, NULL, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

static int list_changes(gb_notes *notes, const weighing *self, const gb_ids *headers)
{
	const gb_release_side *after = self->sides[GB_NEW];
	gb_weights weights[2] = {0};
	int rc = GB_OK;

	for (size_t i = 0; headers->count > 0 && i < 2; i++)
		GB_STEP(gb_weigh(&weights[i], self->sides[i]->graph, self->outside));
	for (size_t i = 0; i < headers->count; i++) {
		const uint32_t node = headers->items[i];
		const gb_header_weight weight = {
		    .header = gb_graph_name(after->graph, node),
		    .change = {.before = weights[GB_OLD].of_node[after->twin[node]],
		               .after = weights[GB_NEW].of_node[node]}};

		if (gb_weight_growth(&weight.change) != 0)
			GB_STEP(GB_PUSH(&notes->weights, weight));
	}
	GB_SORT(&notes->weights, compare_weights);
done:
	gb_weights_release(&weights[GB_OLD]);
	gb_weights_release(&weights[GB_NEW]);
	return rc;
}

static int explain_changes(gb_notes *notes, weighing *self)
{
	uint32_t *node = self->header.node;
	size_t visited = 0;

	for (size_t i = 0; i < notes->weights.count && visited < MOST_FILES_VISITED; i++) {
		gb_header_weight *weight = &notes->weights.items[i];

		node[GB_NEW] = gb_graph_find(self->sides[GB_NEW]->graph, weight->header);
		node[GB_OLD] = self->sides[GB_NEW]->twin[node[GB_NEW]];
		GB_TRY(reach_from(self, node));
		GB_TRY(gb_file_weight_change(&weight->change, &notes->comparison, &self->header));
		weight->is_explained = true;
		visited += (size_t)self->sides[GB_OLD]->reach.count + self->sides[GB_NEW]->reach.count;
	}
	GB_SORT(&notes->weights, compare_weights);
	return GB_OK;
}

int gb_notes_find_weights(gb_notes *notes, gb_release_pair *releases, const gb_ids *headers,
                          gb_error *err)
{
	weighing self = {
	    .sides = {[GB_OLD] = &releases->before, [GB_NEW] = &releases->after},
	    .outside = gb_sources_outside(gb_timeline_sources(notes->comparison.timeline)),
	    .header = {.reach = {[GB_OLD] = &releases->before.reach, [GB_NEW] = &releases->after.reach},
	               .lead_of_c = gb_lead_of_c(releases->after.graph)}};
	gb_ids rewired = {0};
	int rc;

	GB_STEP(gb_weight_change_between(&notes->weight, &notes->comparison));
	GB_STEP(keep_rewired(&rewired, notes, releases, headers));
	GB_STEP(list_changes(notes, &self, &rewired));
	GB_STEP(explain_changes(notes, &self));
	GB_STEP(credit(notes, &releases->before, err));
	rc = credit(notes, &releases->after, err);
done:
	for (size_t i = 0; i < 2; i++) {
		GB_RELEASE(&self.starts[i]);
		GB_RELEASE(&self.header.slots[i]);
	}
	GB_RELEASE(&rewired);
	return rc;
}
