/* The include cycles that only one of the releases has. */
#include "graph/cycles.h"
#include "commands/notes/release_pair.h"

typedef struct cycle_search {
	gb_release_side *side;
	const struct cycle_search *other;
	gb_components cycles;
	bool *is_news; /* by component */
} cycle_search;

/* The component of the other release that has the file, or GB_NONE. */
static uint32_t other_component(const cycle_search *own, uint32_t node)
{
	const uint32_t twin = own->side->twin[node];

	return twin != GB_NONE ? own->other->cycles.of_node[twin] : GB_NONE;
}

/* Whether the edge lies on a cycle here, and its files share none in the other release. */
static bool joins_anew(const cycle_search *own, const gb_edge *edge)
{
	const uint32_t before = other_component(own, edge->from);

	return gb_edge_is_in_cycle(&own->cycles, edge) &&
	       (before == GB_NONE || before != other_component(own, edge->to)) &&
	       gb_side_has_alone(own->side, edge);
}

static int find_news(cycle_search *own)
{
	const gb_graph *graph = own->side->graph;

	GB_TRY(GB_ALLOCATED(own->is_news = gb_calloc(own->cycles.count, sizeof *own->is_news)));
	for (size_t i = 0; i < graph->edges.count; i++)
		own->is_news[own->cycles.of_node[graph->edges.items[i].from]] |=
		    joins_anew(own, &graph->edges.items[i]);
	return GB_OK;
}

/* The one old component that had all of this one's files that are not new; else GB_NONE. */
static uint32_t forerunner_of(const cycle_search *after, uint32_t component)
{
	uint32_t found = GB_NONE;

	for (uint32_t i = after->cycles.start[component]; i < after->cycles.start[component + 1]; i++) {
		const uint32_t old = other_component(after, after->cycles.members[i]);

		if (old != GB_NONE && found != GB_NONE && old != found)
			return GB_NONE;
		found = old != GB_NONE ? old : found;
	}
	return found;
}

/* Where a new file took an old one's place in a cycle, that cycle neither came nor went. */
static void drop_successions(cycle_search *after, cycle_search *before)
{
	for (uint32_t component = 0; component < after->cycles.count; component++) {
		const uint32_t old = after->is_news[component] ? forerunner_of(after, component) : GB_NONE;

		if (old != GB_NONE && before->is_news[old])
			after->is_news[component] = before->is_news[old] = false;
	}
}

static bool is_wanted(void *context, const gb_edge *edge)
{
	const cycle_search *own = context;

	return own->is_news[own->cycles.of_node[edge->from]] && joins_anew(own, edge);
}

static bool is_changed(void *context, const gb_edge *edge)
{
	return gb_side_twin_edge(context, edge) == NULL;
}

static int add_cycles(gb_added_or_removed *out, const gb_notes *notes, cycle_search *own,
                      gb_error *err)
{
	const gb_cycle_query query = {.graph = own->side->graph,
	                              .range = gb_comparison_range(&notes->comparison),
	                              .removed = own->side->is_old,
	                              .changed = {is_changed, own->side},
	                              .wanted = {is_wanted, own}};

	return gb_credit_cycles(&out->cycles, &query, notes->comparison.timeline, err);
}

int gb_notes_find_cycles(gb_notes *notes, gb_release_pair *releases, gb_error *err)
{
	cycle_search before = {.side = &releases->before};
	cycle_search after = {.side = &releases->after, .other = &before};
	int rc;

	before.other = &after;
	GB_STEP(gb_components_find(&before.cycles, releases->before.graph, (gb_edge_filter){0}));
	GB_STEP(gb_components_find(&after.cycles, releases->after.graph, (gb_edge_filter){0}));
	GB_STEP(find_news(&before));
	GB_STEP(find_news(&after));
	drop_successions(&after, &before);
	GB_STEP(add_cycles(&notes->added, notes, &after, err));
	rc = add_cycles(&notes->removed, notes, &before, err);
done:
	gb_components_release(&before.cycles);
	gb_components_release(&after.cycles);
	free(before.is_news);
	free(after.is_news);
	return rc;
}
