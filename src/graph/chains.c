/*
 * Say a commit adds the include c.h -> x.h:
 *
 *     a.c --> b.h --> c.h --> x.h
 *              '----> y.h
 *
 * x.h is affected: some file may gain it. Of b.h's includes only c.h leads there, so b.h gains just
 * what c.h gains, and a.c just what b.h gains. Both chains end at c.h, with lengths 2 and 1 for a.c
 * and b.h, and only c.h has to be searched. A chain ends at a file whose own includes changed, that
 * has a second way to an affected node, or whose one way is conditional or in a cycle.
 */
#include "graph/chains.h"

#include "graph/cycles.h"
#include "graph/reach.h"

typedef struct side {
	const gb_graph *graph;
	const uint32_t *twins;
	const struct side *other;
	bool *rewired;   /* by node: one of its edges differs */
	gb_ids affected; /* the nodes that some file may gain or lose */
	gb_reach reach;  /* in the end: the nodes that lead to those */
	gb_components components;
} side;

static const gb_edge *twin_edge(const side *self, const gb_edge *edge)
{
	return gb_graph_find_edge(self->other->graph, self->twins[edge->from], self->twins[edge->to]);
}

static int find_affected(side *self)
{
	const gb_graph *graph = self->graph;

	GB_TRY(GB_ALLOCATED(self->rewired = gb_calloc(graph->nodes.count, sizeof(bool))));
	GB_TRY(gb_reach_init(&self->reach, graph));
	GB_TRY(gb_components_find(&self->components, graph, (gb_edge_filter){0}));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_edge *twin = twin_edge(self, edge);

		if (twin != NULL && ((twin->flags ^ edge->flags) & GB_EDGE_CONDITIONAL) == 0)
			continue;
		self->rewired[edge->from] = true;
		GB_TRY(GB_PUSH(&self->affected, edge->to));
	}
	gb_reach_run(&self->reach, self->affected.items, self->affected.count, GB_FORWARD);
	self->affected.count = 0;
	return GB_OK;
}

static int share_affected(side *self, side *other)
{
	for (uint32_t i = 0; i < self->reach.count; i++) {
		const uint32_t node = self->reach.nodes[i];

		GB_TRY(GB_PUSH(&self->affected, node));
		if (self->twins[node] != GB_NONE)
			GB_TRY(GB_PUSH(&other->affected, self->twins[node]));
	}
	return GB_OK;
}

/* The only include through which the change reaches the node, or NULL. */
static const gb_edge *only_way(const side *after, uint32_t node)
{
	const gb_graph *graph = after->graph;
	const side *before = after->other;
	const gb_edge *way = NULL;

	if (after->twins[node] == GB_NONE || after->rewired[node] ||
	    before->rewired[after->twins[node]] || graph->nodes.items[node].skips != NULL ||
	    before->graph->nodes.items[after->twins[node]].skips != NULL)
		return NULL;
	for (uint32_t i = graph->out_start[node]; i < graph->out_start[node + 1]; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		if (!gb_reach_has(&after->reach, edge->to) &&
		    !gb_reach_has(&before->reach, after->twins[edge->to]))
			continue;
		if (way != NULL)
			return NULL;
		way = edge;
	}
	if (way == NULL || (way->flags & GB_EDGE_CONDITIONAL) != 0 ||
	    gb_edge_is_in_cycle(&after->components, way) ||
	    gb_edge_is_in_cycle(&before->components, twin_edge(after, way)))
		return NULL;
	return way;
}

/* Components come after all that they reach. */
static void follow_ways(gb_chain *chains, const side *after)
{
	for (uint32_t i = 0; i < gb_graph_size(after->graph); i++) {
		const uint32_t node = after->components.members[i];
		const gb_edge *way = only_way(after, node);

		chains[node] = way != NULL ? (gb_chain){chains[way->to].end, chains[way->to].length + 1}
		                           : (gb_chain){node, 0};
	}
}

static void release_side(side *self)
{
	free(self->rewired);
	GB_RELEASE(&self->affected);
	gb_reach_release(&self->reach);
	gb_components_release(&self->components);
}

int gb_chains_find(gb_chain **out, gb_paired_graph before, gb_paired_graph after,
                   const gb_ids *watched)
{
	side old = {.graph = before.graph, .twins = before.twins};
	side now = {.graph = after.graph, .twins = after.twins, .other = &old};
	int rc;

	*out = NULL;
	old.other = &now;
	GB_STEP(find_affected(&old));
	GB_STEP(find_affected(&now));
	GB_STEP(share_affected(&old, &now));
	GB_STEP(share_affected(&now, &old));
	for (size_t i = 0; i < watched->count; i++)
		GB_STEP(GB_PUSH(&now.affected, watched->items[i]));
	gb_reach_run(&old.reach, old.affected.items, old.affected.count, GB_BACKWARD);
	gb_reach_run(&now.reach, now.affected.items, now.affected.count, GB_BACKWARD);
	GB_STEP(GB_ALLOCATED(*out = gb_calloc(after.graph->nodes.count, sizeof **out)));
	follow_ways(*out, &now);
done:
	release_side(&old);
	release_side(&now);
	return rc;
}
