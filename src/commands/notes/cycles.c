/* The include cycles that only one of the releases has. */
#include "graph/cycles.h"
#include "commands/notes/release_pair.h"

typedef struct side {
	gb_edition *edition;
	gb_components tangles;
	const gb_edge *
	    *news; /* by tangle: an edge that ties what the other release does not, or NULL */
} side;

/* The tangle of the other release that has the file, or GB_NONE. */
static uint32_t other_tangle(const side *own, const side *other, uint32_t node)
{
	const uint32_t twin = own->edition->twin[node];

	return twin != GB_NONE ? other->tangles.of_node[twin] : GB_NONE;
}

static int find_news(side *own, const side *other)
{
	const gb_graph *graph = own->edition->graph;

	GB_TRY(GB_ALLOCATED(own->news = gb_calloc(own->tangles.count, sizeof(const gb_edge *))));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const uint32_t tangle = own->tangles.of_node[edge->from];
		const uint32_t before = other_tangle(own, other, edge->from);

		if (gb_edge_is_in_cycle(&own->tangles, edge) && own->news[tangle] == NULL &&
		    (before == GB_NONE || before != other_tangle(own, other, edge->to)) &&
		    gb_edition_has_alone(own->edition, edge))
			own->news[tangle] = edge;
	}
	return GB_OK;
}

/* The one old tangle that had all of this one's files that are not new; else GB_NONE. */
static uint32_t forerunner_of(const side *after, const side *before, uint32_t tangle)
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
static void drop_successions(side *after, side *before)
{
	for (uint32_t tangle = 0; tangle < after->tangles.count; tangle++) {
		const uint32_t old =
		    after->news[tangle] != NULL ? forerunner_of(after, before, tangle) : GB_NONE;

		if (old != GB_NONE && before->news[old] != NULL)
			after->news[tangle] = before->news[old] = NULL;
	}
}

static int add_cycle(gb_turnover *out, const gb_notes *notes, gb_edition *edition,
                     const gb_edge *edge, gb_error *err)
{
	gb_dependencies *cycle;
	gb_route loop = {0};
	int rc;

	GB_STEP(gb_cycle_through(&loop, &edition->reach, edge));
	GB_STEP(GB_PUSH(&out->cycles, (gb_dependencies){0}));
	cycle = &out->cycles.items[out->cycles.count - 1];
	for (size_t i = 0; i < loop.count; i++)
		GB_STEP(GB_PUSH(cycle, gb_graph_dependency(edition->graph, loop.items[i])));
	rc = gb_edition_credit(edition, notes, cycle->items, cycle->count, sizeof *cycle->items, err);
done:
	GB_RELEASE(&loop);
	return rc;
}

/* One loop for each tangle. */
static int add_cycles(gb_turnover *out, const gb_notes *notes, const side *own, gb_error *err)
{
	for (size_t i = 0; i < own->tangles.cycles.count; i++) {
		const gb_edge *edge = own->news[own->tangles.cycles.items[i]];

		if (edge != NULL)
			GB_TRY(add_cycle(out, notes, own->edition, edge, err));
	}
	return GB_OK;
}

int gb_notes_find_cycles(gb_notes *notes, gb_editions *editions, gb_error *err)
{
	side before = {.edition = &editions->before};
	side after = {.edition = &editions->after};
	int rc;

	GB_STEP(gb_components_find(&before.tangles, editions->before.graph, (gb_edge_filter){0}));
	GB_STEP(gb_components_find(&after.tangles, editions->after.graph, (gb_edge_filter){0}));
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
