/*
 * The rules that forbid pairs of files: forbid, layer, independent and allowExternal. Each
 * forbidden file is searched backwards, in the tip and in the base, for the files that must not
 * reach it.
 */
#include "commands/check/checker.h"
#include "graph/pattern.h"
#include "output/edge.h"

#include <string.h>

/* One of the two graphs. */
typedef struct side {
	const gb_checker *checker;
	const gb_rule *rule;
	const gb_graph *graph;
	gb_rule_role *roles;
	uint32_t target; /* of the last search; GB_NONE if this graph has no such node */
	gb_reach reach;
	bool takes_guesses;
	gb_reach own; /* forward, from a unit that skips edges */
} side;

/* A route ends at its first forbidden file, and an exception for one file covers its includers. */
static bool may_take(void *context, const gb_edge *edge)
{
	const side *self = context;
	const gb_rule_role middle = self->roles[edge->to];

	if (!self->takes_guesses && (edge->flags & GB_EDGE_GUESSED) != 0)
		return false;
	if (edge->to == self->target)
		return true;
	if (!self->rule->transitive || middle.target)
		return false;
	return !middle.subject || gb_checker_find_exception(
	                              self->checker, self->rule, gb_graph_name(self->graph, edge->to),
	                              gb_graph_name(self->graph, self->target)) == GB_NONE;
}

static bool leads_on(void *context, const gb_edge *edge)
{
	const side *self = context;

	return gb_reach_has(&self->reach, edge->to) && may_take(context, edge);
}

static int open_side(side *out, const gb_checker *checker, const gb_rule *rule,
                     const gb_graph *graph)
{
	*out = (side){.checker = checker, .rule = rule, .graph = graph, .takes_guesses = true};
	GB_TRY(GB_ALLOCATED(out->roles = gb_calloc(graph->nodes.count, sizeof *out->roles)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		out->roles[node] = gb_rule_role_of(rule, gb_graph_name(graph, node));
	GB_TRY(gb_reach_init(&out->reach, graph));
	GB_TRY(gb_reach_init(&out->own, graph));
	out->reach.filter = (gb_edge_filter){may_take, out};
	out->own.filter = (gb_edge_filter){leads_on, out};
	return GB_OK;
}

static void close_side(side *self)
{
	free(self->roles);
	gb_reach_release(&self->reach);
	gb_reach_release(&self->own);
}

static void search(side *self, uint32_t target)
{
	self->target = target;
	if (target != GB_NONE)
		gb_reach_run(&self->reach, &target, 1, GB_BACKWARD);
}

/* Leaves the route of a unit that skips edges in `own`. */
static bool violates(side *self, uint32_t node)
{
	if (node == GB_NONE || self->target == GB_NONE || !gb_reach_has(&self->reach, node) ||
	    !gb_rule_roles_clash(self->roles[node], self->roles[self->target]))
		return false;
	if (self->graph->nodes.items[node].skips == NULL)
		return true;
	gb_reach_run_own(&self->own, node);
	return gb_reach_has(&self->own, self->target);
}

/* A new direct include is a new violation even of a file that reached the target before. */
static bool is_older(const gb_checker *checker, const side *tip, side *base, uint32_t node)
{
	const uint32_t old = checker->comparison.diff.old_of_new[node];

	return violates(base, old) && (tip->reach.distance[node] > 1 || base->reach.distance[old] == 1);
}

/* Says so if the base has the same dependency, allowed under another name. */
static void explain_move(gb_buf *text, const gb_checker *checker, const side *tip, const side *base,
                         uint32_t node)
{
	const uint32_t ends[] = {node, tip->target};
	const uint32_t *old_of_new = checker->comparison.diff.old_of_new;

	if (old_of_new[node] == GB_NONE || base->target == GB_NONE ||
	    !gb_reach_has(&base->reach, old_of_new[node]))
		return;
	for (size_t i = 0; i < GB_COUNT_OF(ends); i++) {
		const char *old_name = gb_graph_name(base->graph, old_of_new[ends[i]]);

		if (strcmp(old_name, gb_graph_name(tip->graph, ends[i])) != 0)
			gb_buf_printf(text, "; %s moved from %s", i == 0 ? "this file" : "that file", old_name);
	}
}

static void describe(gb_buf *text, const side *tip, uint32_t node, const gb_violation *violation)
{
	const gb_layer *from = tip->roles[node].layer;
	const gb_layer *to = tip->roles[tip->target].layer;
	const char *target = gb_graph_name(tip->graph, tip->target);
	const bool direct = violation->route.count == 1;
	const gb_edge_words *words = gb_words_of(violation->edge.kind);

	if (tip->rule->kind == GB_RULE_FORBID) {
		gb_buf_printf(text, "must not %s %s", direct ? words->noun : "reach", target);
		return;
	}
	gb_buf_printf(text, "%s %s, ", direct ? words->does : "reaches", target);
	if (tip->rule->kind == GB_RULE_INDEPENDENT)
		gb_buf_printf(text, "but %.*s must be independent of %.*s",
		              (int)tip->roles[node].sibling_size, tip->roles[node].sibling,
		              (int)tip->roles[tip->target].sibling_size, target);
	else if (from == NULL || to == NULL)
		gb_buf_puts(text, "which is not an allowed external header");
	else
		gb_buf_printf(text, "but layer %s is %s %s", to->name,
		              from->level == to->level ? "beside" : "above", from->name);
}

static int report(gb_checker *checker, const side *tip, const side *base, uint32_t node)
{
	gb_violation *violation;
	gb_route route = {0};
	gb_buf text = {0};
	int rc;

	GB_STEP(tip->graph->nodes.items[node].skips != NULL
	            ? gb_route_append(&route, &tip->own, tip->target)
	            : gb_route_append(&route, &tip->reach, node));
	GB_STEP(gb_checker_add(&violation, checker, tip->rule, &route));
	describe(&text, tip, node, violation);
	explain_move(&text, checker, tip, base, node);
	GB_STEP(gb_buf_status(&text));
	rc = GB_ALLOCATED(violation->message = gb_arena_strdup(&checker->result->strings, text.data));
done:
	GB_RELEASE(&route);
	gb_buf_release(&text);
	return rc;
}

/*
 * `reported` holds, for each node found, the violation on its way to the target, or GB_NONE.
 * `judged` holds 1 + the last target for which it was found to break the rule.
 */
static int report_target(gb_checker *checker, side *tip, side *base, uint32_t *reported,
                         uint32_t *judged)
{
	const gb_graph *graph = tip->graph;

	reported[tip->target] = GB_NONE;
	for (uint32_t i = 1; i < tip->reach.count; i++) {
		const uint32_t node = tip->reach.nodes[i];
		const uint32_t next = graph->edges.items[tip->reach.via[node]].to;
		const char *name = gb_graph_name(graph, node);

		reported[node] = reported[next];
		if (judged[node] == tip->target + 1 || !violates(tip, node))
			continue;
		judged[node] = tip->target + 1;
		if (gb_checker_excuses(checker, tip->rule, name, gb_graph_name(graph, tip->target)))
			continue;
		if (is_older(checker, tip, base, node)) {
			checker->result->older_count += next == tip->target || !violates(tip, next) ? 1 : 0;
		} else if (reported[node] != GB_NONE) {
			GB_TRY(gb_checker_add_also(checker, reported[node], name));
		} else {
			reported[node] = (uint32_t)checker->result->violations.count;
			GB_TRY(report(checker, tip, base, node));
		}
	}
	return GB_OK;
}

int gb_check_edges(gb_checker *checker, const gb_rule *rule)
{
	const gb_comparison *comparison = &checker->comparison;
	uint32_t *reported = gb_calloc(comparison->new_graph->nodes.count, sizeof *reported);
	uint32_t *judged = gb_calloc(comparison->new_graph->nodes.count, sizeof *judged);
	bool has_guesses = false;
	side tip = {0};
	side base = {0};
	int rc;

	GB_STEP(reported != NULL && judged != NULL ? GB_OK : GB_ENOMEM);
	for (size_t i = 0; i < comparison->new_graph->edges.count; i++)
		has_guesses |= (comparison->new_graph->edges.items[i].flags & GB_EDGE_GUESSED) != 0;
	GB_STEP(open_side(&tip, checker, rule, comparison->new_graph));
	GB_STEP(open_side(&base, checker, rule, comparison->old_graph));
	for (uint32_t target = 0; target < gb_graph_size(tip.graph); target++) {
		if (!tip.roles[target].target)
			continue;
		/* Sure routes go first, so that no guessed one, shorter or older, hides them. */
		for (int guessing = 0; guessing <= has_guesses; guessing++) {
			tip.takes_guesses = base.takes_guesses = guessing;
			search(&base, comparison->diff.old_of_new[target]);
			search(&tip, target);
			GB_STEP(report_target(checker, &tip, &base, reported, judged));
		}
	}
done:
	close_side(&tip);
	close_side(&base);
	free(reported);
	free(judged);
	return rc;
}
