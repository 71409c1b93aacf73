/* The include cycles that only one of the releases has. */
#include "graph/cycles.h"
#include "commands/notes/release_pair.h"

typedef struct cycle_search {
	gb_release_side *side;
	gb_components tangles;
	const gb_edge *
	    *news; /* by tangle: an edge that ties what the other release does not, or NULL */
} cycle_search;

/* The tangle of the other release that has the file, or GB_NONE. */
static uint32_t other_tangle(const cycle_search *own, const cycle_search *other, uint32_t node)
{
	const uint32_t twin = own->side->twin[node];

	return twin != GB_NONE ? other->tangles.of_node[twin] : GB_NONE;
}

static int find_news(cycle_search *own, const cycle_search *other)
{
	const gb_graph *graph = own->side->graph;

	GB_TRY(GB_ALLOCATED(own->news = gb_calloc(own->tangles.count, sizeof(const gb_edge *))));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const uint32_t tangle = own->tangles.of_node[edge->from];
		const uint32_t before = other_tangle(own, other, edge->from);

		if (gb_edge_is_in_cycle(&own->tangles, edge) && own->news[tangle] == NULL &&
		    (before == GB_NONE || before != other_tangle(own, other, edge->to)) &&
		    gb_side_has_alone(own->side, edge))
			own->news[tangle] = edge;
	}
	return GB_OK;
}

/* The one old tangle that had all of this one's files that are not new; else GB_NONE. */
static uint32_t forerunner_of(const cycle_search *after, const cycle_search *before,
                              uint32_t tangle)
{
	uint32_t found = GB_NONE;

	for (uint32_t i = after->tangles.start[tangle]; i < after->tangles.start[tangle + 1]; i++) {
		const uint32_t old = other_tangle(after, before, after->tangles.members[i]);

		if (old != GB_NONE && found != GB_NONE && old != found)
			return GB_NONE;
		found = old != GB_NONE ? old : found;
	}
	return found;
}

/* Where a new file took an old one's place in a cycle, that cycle neither came nor went. */
static void drop_successions(cycle_search *after, cycle_search *before)
{
	for (uint32_t tangle = 0; tangle < after->tangles.count; tangle++) {
		const uint32_t old =
		    after->news[tangle] != NULL ? forerunner_of(after, before, tangle) : GB_NONE;

		if (old != GB_NONE && before->news[old] != NULL)
			after->news[tangle] = before->news[old] = NULL;
	}
}

static int add_cycle(gb_added_or_removed *out, const gb_notes *notes, gb_release_side *side,
                     const gb_edge *edge, gb_error *err)
{
	gb_dependencies *cycle;
	gb_route loop = {0};
	int rc;

	GB_STEP(gb_cycle_through(&loop, &side->reach, edge));
	GB_STEP(GB_PUSH(&out->cycles, (gb_dependencies){0}));
	cycle = &out->cycles.items[out->cycles.count - 1];
	for (size_t i = 0; i < loop.count; i++)
		GB_STEP(GB_PUSH(cycle, gb_graph_dependency(side->graph, loop.items[i])));
	rc = gb_side_credit(side, notes, cycle->items, cycle->count, sizeof *cycle->items, err);
done:
	GB_RELEASE(&loop);
	return rc;
}

/* One loop for each tangle. */
static int add_cycles(gb_added_or_removed *out, const gb_notes *notes, const cycle_search *own,
                      gb_error *err)
{
	for (size_t i = 0; i < own->tangles.cycles.count; i++) {
		const gb_edge *edge = own->news[own->tangles.cycles.items[i]];

		if (edge != NULL)
			GB_TRY(add_cycle(out, notes, own->side, edge, err));
	}
	return GB_OK;
}

int gb_notes_find_cycles(gb_notes *notes, gb_release_pair *releases, gb_error *err)
{
	cycle_search before = {.side = &releases->before};
	cycle_search after = {.side = &releases->after};
	int rc;

	GB_STEP(gb_components_find(&before.tangles, releases->before.graph, (gb_edge_filter){0}));
	GB_STEP(gb_components_find(&after.tangles, releases->after.graph, (gb_edge_filter){0}));
	GB_STEP(find_news(&before, &after));
	GB_STEP(find_news(&after, &before));
	drop_successions(&after, &before);
	GB_STEP(add_cycles(&notes->added, notes, &after, err));
	rc = add_cycles(&notes->removed, notes, &before, err);
done:
	gb_components_release(&before.tangles);
	gb_components_release(&after.tangles);
	free((void *)before.news);
	free((void *)after.news);
	return rc;
}
