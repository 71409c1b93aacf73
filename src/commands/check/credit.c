/*
 * Who made a violation. That need not be who wrote the #include: moving a file can turn an old
 * include into a violation, and a route is completed by its newest hop.
 */
#include "commands/check/checker.h"
#include "git/worktree.h"
#include "graph/pattern.h"
#include "history/origin.h"

bool gb_checker_has_history(const gb_checker *checker)
{
	return !gb_commit_is_pending(checker->repo, checker->result->range.tip);
}

int gb_checker_list_commits(gb_checker *checker, gb_error *err)
{
	if (checker->ages.count > 0)
		return GB_OK;
	GB_TRY(gb_range_commits(&checker->commits, checker->repo, checker->result->range, false, err));
	GB_TRY(GB_RESIZE(&checker->ages, gb_commit_count(checker->repo)));
	for (uint32_t i = 0; i < checker->commits.count; i++)
		checker->ages.items[checker->commits.items[i]->index] = i + 1;
	return GB_OK;
}

uint32_t gb_checker_age(const gb_checker *checker, const gb_commit *commit)
{
	if (commit == NULL || commit->index >= checker->ages.count)
		return GB_NONE;
	return checker->ages.items[commit->index] > 0 ? checker->ages.items[commit->index] : GB_NONE;
}

/* Whether the hop would serve the violation if its files had these names. */
static bool serves(const gb_violation *violation, size_t position, const char *from, const char *to)
{
	const gb_rule *rule = violation->rule;

	if (rule->kind == GB_RULE_ACYCLIC)
		return gb_patterns_select(&rule->from, from) && gb_patterns_select(&rule->from, to);
	if (rule->kind == GB_RULE_BUDGET)
		return position > 0 || gb_patterns_select(&rule->from, from);
	return gb_rule_forbids(rule, position == 0 ? from : violation->edge.from,
	                       position + 1 == violation->route.count ? to : violation->edge.to);
}

static int copy_route(gb_violation *violation, gb_checker *checker, const gb_route *route)
{
	gb_arena *strings = &checker->result->strings;

	for (size_t i = 0; i < route->count; i++) {
		gb_dependency hop = gb_graph_dependency(checker->comparison.new_graph, route->items[i]);

		GB_TRY(GB_ALLOCATED(hop.from = gb_arena_strdup(strings, hop.from)));
		GB_TRY(GB_ALLOCATED(hop.to = gb_arena_strdup(strings, hop.to)));
		GB_TRY(GB_PUSH(&violation->route, hop));
		if (i == 0)
			violation->edge = hop;
		violation->edge.conditional |= hop.conditional;
		/* A cycle ends where it starts: its first hop names it. */
		if (violation->rule->kind != GB_RULE_ACYCLIC)
			violation->edge.to = hop.to;
	}
	violation->file = violation->edge.from;
	return GB_OK;
}

int gb_checker_add(gb_violation **out, gb_checker *checker, const gb_rule *rule,
                   const gb_route *route)
{
	const gb_graph *base = checker->comparison.old_graph;
	const size_t index = checker->result->violations.count;

	GB_TRY(GB_PUSH(&checker->result->violations, (gb_violation){.rule = rule}));
	*out = &checker->result->violations.items[index];
	GB_TRY(copy_route(*out, checker, route));
	for (size_t i = 0; i < route->count; i++) {
		const gb_edge *old = gb_checker_old_edge(checker, route->items[i]);

		if (old == NULL ||
		    !serves(*out, i, gb_graph_name(base, old->from), gb_graph_name(base, old->to)))
			GB_TRY(GB_PUSH(&checker->open_hops, (gb_open_hop){index, i}));
	}
	return GB_OK;
}

static bool open_hop_counts(void *context, size_t index, const char *from, const char *to)
{
	const gb_checker *checker = context;
	const gb_open_hop hop = checker->open_hops.items[index];

	return serves(&checker->result->violations.items[hop.violation], hop.position, from, to);
}

static int credit_hop(gb_checker *checker, gb_open_hop hop, gb_commit *origin, gb_error *err)
{
	gb_violation *violation = &checker->result->violations.items[hop.violation];
	gb_commit **credited = &violation->edge.commit;

	violation->route.items[hop.position].commit = origin;
	if (*credited == NULL || *credited == origin) {
		*credited = origin;
		return GB_OK;
	}
	GB_TRY(gb_checker_list_commits(checker, err));
	if (gb_checker_age(checker, origin) < gb_checker_age(checker, *credited))
		*credited = origin;
	return GB_OK;
}

int gb_checker_credit(gb_checker *checker, gb_error *err)
{
	const gb_check_result *result = checker->result;
	const gb_origin_options options = {
	    .base = result->range.base, .counts = open_hop_counts, .context = checker};
	gb_dependencies edges = {0};
	int rc;

	if (checker->open_hops.count == 0 || !gb_checker_has_history(checker))
		return GB_OK;
	for (size_t i = 0; i < checker->open_hops.count; i++) {
		const gb_open_hop hop = checker->open_hops.items[i];

		GB_STEP(GB_PUSH(&edges, result->violations.items[hop.violation].route.items[hop.position]));
	}
	GB_STEP(gb_origins_find(edges.items, edges.count, checker->comparison.timeline,
	                        result->range.tip, &options, err));
	for (size_t i = 0; i < edges.count; i++)
		GB_STEP(credit_hop(checker, checker->open_hops.items[i], edges.items[i].commit, err));
done:
	GB_RELEASE(&edges);
	return rc;
}
