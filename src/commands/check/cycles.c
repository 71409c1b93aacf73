/*
 * The acyclic rule. Edges are taken newest first, and each that still lies on a cycle is a
 * violation and is taken out. So a cycle is blamed on the include that closed it, and removing all
 * the reported includes satisfies the rule.
 */
#include "graph/cycles.h"
#include "commands/check/checker.h"
#include "graph/pattern.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

typedef struct suspect {
	uint32_t edge;
	uint32_t rank; /* of its origin, by landing */
	bool settled;  /* the base has it as a guess, so only a sure loop through it is new */
} suspect;

typedef struct cycle_search {
	gb_checker *checker;
	const gb_rule *rule;
	const gb_graph *graph;
	bool *live; /* by edge: it can still be part of a forbidden cycle */
	GB_ARRAY(suspect) suspects;
	bool has_guesses;      /* among the live edges */
	const gb_skips *skips; /* of the unit in hand, or NULL */
	gb_reach includers;
	gb_reach own;
} cycle_search;

/* Whether `name` is that of `header`, with or without its extension, and then `suffix`. */
static bool is_companion_name(const char *name, const char *header, const char *suffix)
{
	const size_t stem = strlen(name) - strlen(suffix);

	return gb_ends_with(name, suffix) && strncmp(name, header, stem) == 0 &&
	       (header[stem] == '\0' || header + stem == strrchr(header, '.'));
}

static bool leads_back_from_companion(const cycle_search *search, const gb_edge *edge)
{
	const char *name = gb_path_basename(gb_graph_name(search->graph, edge->from));
	const char *header = gb_path_basename(gb_graph_name(search->graph, edge->to));

	for (size_t i = 0; i < search->rule->companions.count; i++)
		if (is_companion_name(name, header, search->rule->companions.items[i]))
			return gb_graph_find_edge(search->graph, edge->to, edge->from) != NULL;
	return false;
}

static bool is_in_scope(const gb_rule *rule, const gb_graph *graph, const gb_edge *edge)
{
	return gb_patterns_select(&rule->from, gb_graph_name(graph, edge->from)) &&
	       gb_patterns_select(&rule->from, gb_graph_name(graph, edge->to));
}

static bool is_live(void *context, const gb_edge *edge)
{
	const cycle_search *search = context;

	return search->live[edge - search->graph->edges.items] &&
	       !gb_skips_have(search->skips, edge->from, edge->to);
}

static bool is_live_and_sure(void *context, const gb_edge *edge)
{
	return is_live(context, edge) && (edge->flags & GB_EDGE_GUESSED) == 0;
}

/* Leaves only the edges that lie on a cycle of live edges, and counts the tangles. */
static int keep_cycles(size_t *count, cycle_search *search)
{
	gb_components components = {0};
	const int rc =
	    gb_components_find(&components, search->graph, (gb_edge_filter){is_live, search});

	for (size_t i = 0; rc == GB_OK && i < search->graph->edges.count; i++)
		search->live[i] &= gb_edge_is_in_cycle(&components, &search->graph->edges.items[i]);
	*count = components.cycles.count;
	gb_components_release(&components);
	return rc;
}

static int find_suspects(cycle_search *search)
{
	const gb_graph *graph = search->graph;
	size_t tangles;

	for (size_t i = 0; i < graph->edges.count; i++)
		search->live[i] = is_in_scope(search->rule, graph, &graph->edges.items[i]) &&
		                  !leads_back_from_companion(search, &graph->edges.items[i]);
	GB_TRY(keep_cycles(&tangles, search));
	for (uint32_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_edge *old;

		if (!search->live[i])
			continue;
		old = gb_checker_old_edge(search->checker, edge);
		if (gb_checker_excuses(search->checker, search->rule, gb_graph_name(graph, edge->from),
		                       gb_graph_name(graph, edge->to)))
			search->live[i] = false;
		else if (old == NULL ||
		         !is_in_scope(search->rule, search->checker->comparison.old_graph, old))
			GB_TRY(GB_PUSH(&search->suspects, (suspect){.edge = i}));
		else if (gb_edge_was_settled(old, edge))
			GB_TRY(GB_PUSH(&search->suspects, (suspect){.edge = i, .settled = true}));
	}
	return GB_OK;
}

/* Dating reads history, so it is spared the cycles that exceptions have broken. */
static int drop_cleared_suspects(cycle_search *search)
{
	size_t kept = 0;
	size_t tangles;

	GB_TRY(keep_cycles(&tangles, search));
	for (size_t i = 0; i < search->suspects.count; i++)
		if (search->live[search->suspects.items[i].edge])
			search->suspects.items[kept++] = search->suspects.items[i];
	search->suspects.count = kept;
	return GB_OK;
}

static int compare_suspects(const void *left, const void *right)
{
	const suspect *a = left;
	const suspect *b = right;

	return a->rank != b->rank ? GB_COMPARE(b->rank, a->rank) : GB_COMPARE(b->edge, a->edge);
}

static int date_suspects(cycle_search *search, gb_error *err)
{
	gb_checker *checker = search->checker;
	gb_delta closers = {0};
	int rc;

	if (search->suspects.count < 2 || !gb_checker_has_history(checker))
		return GB_OK;
	for (size_t i = 0; i < search->suspects.count; i++) {
		const gb_edge *edge = &search->graph->edges.items[search->suspects.items[i].edge];

		GB_STEP(GB_PUSH(&closers.added, gb_graph_dependency(search->graph, edge)));
	}
	GB_STEP(gb_credit_delta(&closers, checker->comparison.timeline,
	                        gb_comparison_range(&checker->comparison), NULL, err));
	for (size_t i = 0; i < closers.added.count; i++)
		GB_STEP(gb_landing_rank(&search->suspects.items[i].rank, &checker->landing,
		                        closers.added.items[i].commit, err));
done:
	gb_delta_release(&closers);
	return rc;
}

/* Like gb_cycle_through(), but where units read the edge's file, one must take the whole loop. */
static int find_loop(gb_route *out, cycle_search *search, gb_reach *reach, const gb_edge *edge)
{
	const gb_reach *includers = &search->includers;
	const gb_node *nodes = search->graph->nodes.items;
	int rc = GB_OK;

	GB_TRY(gb_cycle_through(out, reach, edge));
	if (out->count == 0)
		return GB_OK;
	gb_reach_run(&search->includers, &edge->from, 1, GB_BACKWARD);
	for (uint32_t i = 0; i < includers->count; i++) {
		const gb_node *file = &nodes[includers->nodes[i]];

		if ((file->flags & GB_NODE_UNIT) != 0 && file->skips == NULL)
			return GB_OK;
	}
	for (uint32_t i = 0; i < includers->count; i++) {
		const uint32_t unit = includers->nodes[i];

		if (nodes[unit].skips == NULL)
			continue;
		gb_reach_run_own(&search->own, unit);
		if (!gb_reach_has(&search->own, edge->from))
			continue;
		out->count = 0;
		search->skips = nodes[unit].skips;
		if (is_live(search, edge))
			rc = gb_cycle_through(out, reach, edge);
		search->skips = NULL;
		if (rc < 0 || out->count > 0)
			break;
	}
	return rc;
}

/* Without `guessing`, it reports only the loops that rest on no guess. */
static int report_suspects(cycle_search *search, bool guessing)
{
	gb_violation *violation;
	gb_reach reach = {0};
	gb_route loop = {0};
	size_t tangles;
	int rc;

	GB_STEP(gb_reach_init(&reach, search->graph));
	reach.filter = (gb_edge_filter){guessing ? is_live : is_live_and_sure, search};
	GB_SORT(&search->suspects, compare_suspects);
	for (size_t i = 0; i < search->suspects.count; i++) {
		const uint32_t edge = search->suspects.items[i].edge;

		if (!gb_edge_filter_accepts(reach.filter, &search->graph->edges.items[edge]) ||
		    (guessing && search->has_guesses && search->suspects.items[i].settled))
			continue;
		GB_STEP(find_loop(&loop, search, &reach, &search->graph->edges.items[edge]));
		search->live[edge] = loop.count == 0 && !guessing;
		/* A long search in vain: rule out the rest of that broken cycle at once. */
		if (loop.count == 0 && (size_t)reach.count * reach.count > search->graph->edges.count)
			GB_STEP(keep_cycles(&tangles, search));
		if (loop.count == 0)
			continue;
		GB_STEP(gb_checker_add(&violation, search->checker, search->rule, &loop));
		violation->message = gb_arena_printf(&search->checker->result->strings,
		                                     "includes %s, which closes a cycle of %zu files",
		                                     violation->edge.to, loop.count);
		GB_STEP(GB_ALLOCATED(violation->message));
	}
done:
	gb_reach_release(&reach);
	GB_RELEASE(&loop);
	return rc;
}

int gb_check_cycles(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	cycle_search search = {
	    .checker = checker, .rule = rule, .graph = checker->comparison.new_graph};
	size_t older;
	int rc;

	GB_STEP(GB_ALLOCATED(search.live = gb_calloc(search.graph->edges.count, sizeof(bool))));
	GB_STEP(gb_reach_init(&search.includers, search.graph));
	GB_STEP(gb_reach_init(&search.own, search.graph));
	GB_STEP(find_suspects(&search));
	GB_STEP(drop_cleared_suspects(&search));
	GB_STEP(date_suspects(&search, err));
	for (size_t i = 0; i < search.graph->edges.count; i++)
		search.has_guesses |=
		    search.live[i] && (search.graph->edges.items[i].flags & GB_EDGE_GUESSED) != 0;
	if (search.has_guesses)
		GB_STEP(report_suspects(&search, false));
	GB_STEP(report_suspects(&search, true));
	GB_STEP(keep_cycles(&older, &search));
	checker->result->older_count += older;
done:
	free(search.live);
	gb_reach_release(&search.includers);
	gb_reach_release(&search.own);
	GB_RELEASE(&search.suspects);
	return rc;
}
