/*
 * Who made a violation. That need not be who wrote the #include: moving a file can turn an old
 * include into a violation, and a route is completed by its newest hop.
 */
#include "commands/check/checker.h"
#include "git/worktree.h"
#include "graph/pattern.h"
#include "session/worktree.h"

#include <string.h>

uint32_t gb_checker_find_exception(const gb_checker *checker, const gb_rule *rule, const char *from,
                                   const char *to)
{
	const gb_rules *rules = checker->result->rules;

	for (uint32_t i = 0; i < rules->exceptions.count; i++) {
		const gb_exception *exception = &rules->exceptions.items[i];

		if (exception->rule == rule && gb_patterns_select(&exception->from, from) &&
		    (gb_pathspec_is_empty(&exception->to) || gb_patterns_select(&exception->to, to)))
			return i;
	}
	return GB_NONE;
}

bool gb_checker_excuses(gb_checker *checker, const gb_rule *rule, const char *from, const char *to)
{
	const uint32_t exception = gb_checker_find_exception(checker, rule, from, to);

	if (exception == GB_NONE)
		return false;
	checker->exception_used[exception] = true;
	checker->result->excused_count++;
	return true;
}

const gb_edge *gb_checker_old_edge(const gb_checker *checker, const gb_edge *edge)
{
	const uint32_t *old_of_new = checker->comparison.diff.old_of_new;

	return gb_graph_find_edge(checker->comparison.old_graph, old_of_new[edge->from],
	                          old_of_new[edge->to]);
}

int gb_checker_add_also(gb_checker *checker, size_t violation, const char *file)
{
	gb_check_result *result = checker->result;

	GB_TRY(GB_ALLOCATED(file = gb_arena_strdup(&result->strings, file)));
	return GB_PUSH(&result->violations.items[violation].also, file);
}

GB_PRINTF(3, 0)
static int add_text(gb_strings *out, gb_arena *strings, const char *format, va_list arguments)
{
	gb_buf text = {0};
	const char *copy;

	gb_buf_vprintf(&text, format, arguments);
	GB_TRY(GB_ALLOCATED(copy = gb_arena_take(strings, &text)));
	/* A rule may be checked twice. */
	for (size_t i = out->count; i-- > 0;)
		if (strcmp(out->items[i], copy) == 0)
			return GB_OK;
	return GB_PUSH(out, copy);
}

int gb_check_warn(gb_check_result *result, const char *format, ...)
{
	va_list arguments;
	int rc;

	va_start(arguments, format);
	rc = add_text(&result->warnings, &result->strings, format, arguments);
	va_end(arguments);
	return rc;
}

int gb_check_note(gb_check_result *result, const char *format, ...)
{
	va_list arguments;
	int rc;

	va_start(arguments, format);
	rc = add_text(&result->notes, &result->strings, format, arguments);
	va_end(arguments);
	return rc;
}

bool gb_checker_has_history(const gb_checker *checker)
{
	const gb_range range = checker->result->range;

	return !gb_commit_is_pending(checker->repo, range.tip) ||
	       gb_first_parent(range.tip) != range.base;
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

int gb_checker_keep_names(gb_dependency *edge, gb_checker *checker)
{
	GB_TRY(GB_ALLOCATED(edge->from = gb_arena_strdup(&checker->result->strings, edge->from)));
	return GB_ALLOCATED(edge->to = gb_arena_strdup(&checker->result->strings, edge->to));
}

int gb_checker_add_named(gb_violation **out, gb_checker *checker, const gb_rule *rule,
                         gb_dependency edge)
{
	gb_check_result *result = checker->result;

	GB_TRY(gb_checker_keep_names(&edge, checker));
	GB_TRY(GB_PUSH(&result->violations,
	               (gb_violation){.rule = rule, .edge = edge, .file = edge.from}));
	*out = &result->violations.items[result->violations.count - 1];
	return GB_OK;
}

static int copy_route(gb_violation *violation, gb_checker *checker, const gb_route *route)
{
	for (size_t i = 0; i < route->count; i++) {
		gb_dependency hop = gb_graph_dependency(checker->comparison.new_graph, route->items[i]);

		GB_TRY(gb_checker_keep_names(&hop, checker));
		GB_TRY(GB_PUSH(&violation->route, hop));
		if (i == 0)
			violation->edge = hop;
		violation->edge.conditional |= hop.conditional;
		violation->edge.guessed |= hop.guessed;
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

		if (old == NULL || gb_edge_was_settled(old, route->items[i]) ||
		    !serves(*out, i, gb_graph_name(base, old->from), gb_graph_name(base, old->to)))
			GB_TRY(GB_PUSH(&checker->open_hops, (gb_open_hop){index, i}));
	}
	return GB_OK;
}

static bool open_hop_counts(void *context, size_t index, const gb_dependency *edge)
{
	const gb_checker *checker = context;
	const gb_open_hop hop = checker->open_hops.items[index];
	const gb_violation *violation = &checker->result->violations.items[hop.violation];

	if (edge->guessed && !violation->route.items[hop.position].guessed &&
	    checker->result->range.base != NULL)
		return false;
	return serves(violation, hop.position, edge->from, edge->to);
}

/* A hop of the base's may have landed last, or gone and come back, and so have closed the loop. */
static int credit_loop(gb_violation *violation, gb_checker *checker, gb_error *err)
{
	if (violation->rule->kind != GB_RULE_ACYCLIC || checker->landing.range.base == NULL)
		return GB_OK;
	return gb_credit_route(&violation->edge.commit, &violation->route, checker->comparison.timeline,
	                       &checker->landing, err);
}

int gb_checker_credit(gb_checker *checker, gb_error *err)
{
	const gb_credit_options options = {.counts = open_hop_counts, .context = checker};
	gb_violation *violations = checker->result->violations.items;
	const gb_open_hop *hops = checker->open_hops.items;
	gb_edge_list edges = {0};
	int rc;

	if (!gb_checker_has_history(checker))
		return GB_OK;
	for (size_t i = 0; i < checker->open_hops.count; i++)
		GB_STEP(GB_PUSH(&edges, &violations[hops[i].violation].route.items[hops[i].position]));
	GB_STEP(gb_credit_changes(&edges, false, checker->comparison.timeline,
	                          gb_comparison_range(&checker->comparison), &options, err));
	for (size_t i = 0; i < edges.count; i++)
		GB_STEP(gb_landing_keep_latest(&violations[hops[i].violation].edge.commit,
		                               &checker->landing, edges.items[i]->commit, err));
	for (size_t i = 0; i < checker->result->violations.count; i++)
		GB_STEP(credit_loop(&violations[i], checker, err));
	for (size_t i = 0; i < edges.count; i++) {
		/* No commit is to blame for a route that an edit on disk completes. */
		if (gb_is_uncommitted(edges.items[i], checker->comparison.timeline,
		                      checker->result->range.tip))
			violations[hops[i].violation].edge.commit = NULL;
	}
done:
	GB_RELEASE(&edges);
	return rc;
}

/* By how many bytes the commit grew those files. */
static int64_t growth_by(const gb_timeline *timeline, const gb_commit *commit,
                         const gb_reach *files)
{
	size_t count;
	const gb_file_change *changes = gb_timeline_changes(&count, timeline, commit);
	int64_t growth = 0;

	for (const gb_file_change *change = changes; count-- > 0; change++) {
		const uint32_t node =
		    change->after != NULL
		        ? gb_graph_find(files->graph, gb_timeline_name(timeline, change->new_node))
		        : GB_NONE;

		if (node != GB_NONE && gb_reach_has(files, node))
			growth += (int64_t)change->after->size - (change->before ? change->before->size : 0);
	}
	return growth;
}

int gb_checker_credit_growth(gb_violation *violation, gb_checker *checker, const gb_reach *files,
                             gb_error *err)
{
	gb_timeline *timeline = checker->comparison.timeline;
	gb_commits *commits = &checker->commits;
	int64_t most = 0;

	if (!gb_checker_has_history(checker))
		return GB_OK;
	if (commits->count == 0)
		GB_TRY(gb_range_commits(commits, checker->repo, checker->landing.range, false, err));
	GB_TRY(gb_timeline_visit(timeline, commits->items, commits->count, true, err));
	for (size_t i = 0; i < commits->count; i++) {
		const int64_t growth = commits->items[i]->parent_count <= 1
		                           ? growth_by(timeline, commits->items[i], files)
		                           : 0;

		if (growth > most) {
			most = growth;
			violation->edge.commit =
			    gb_commit_is_pending(checker->repo, commits->items[i]) ? NULL : commits->items[i];
		}
	}
	return GB_OK;
}

void gb_put_some(gb_buf *out, const gb_strings *names)
{
	const size_t shown = 3;

	for (size_t i = 0; i < GB_MIN(names->count, shown); i++)
		gb_buf_printf(out, "%s%s", i > 0 ? ", " : "", names->items[i]);
	if (names->count > shown)
		gb_buf_printf(out, " and %zu more", names->count - shown);
}
