/* maxWeightGrowth: what a change may add to the weight of the whole project. */
#include "commands/check/checker.h"
#include "graph/units.h"
#include "history/weight.h"
#include "output/writer.h"
#include "source/sources.h"

static bool is_too_much(const gb_rule *rule, const gb_weight_change *change)
{
	return gb_grew_too_much(rule->budget.weight_growth, rule->budget.floor, change->before,
	                        change->after);
}

static int rests_on_guesses(bool *out, const gb_checker *checker, const gb_rule *rule)
{
	gb_comparison sure = checker->comparison;
	gb_weight_change change = {0};
	gb_graph *base = NULL;
	gb_graph *tip = NULL;
	int rc;

	*out = false;
	GB_STEP(gb_graph_without_guesses(&tip, sure.new_graph));
	if (tip == NULL)
		goto done;
	GB_STEP(gb_graph_without_guesses(&base, sure.old_graph));
	sure.new_graph = tip;
	sure.old_graph = base != NULL ? base : sure.old_graph;
	GB_STEP(gb_weight_change_between(&change, &sure));
	*out = !is_too_much(rule, &change);
done:
	gb_weight_change_release(&change);
	gb_graph_free(base);
	gb_graph_free(tip);
	return rc;
}

/* Where no include and no edit explains the growth, the heaviest new unit stands for it. */
static int find_new_unit(const char **out, const gb_comparison *comparison)
{
	const gb_graph *graph = comparison->new_graph;
	gb_weights weights;
	uint64_t most = 0;
	const int rc =
	    gb_weigh(&weights, graph, gb_sources_outside(gb_timeline_sources(comparison->timeline)));

	*out = gb_graph_name(graph, 0);
	for (uint32_t node = 0; rc >= 0 && node < gb_graph_size(graph); node++) {
		const uint64_t score =
		    comparison->diff.old_of_new[node] == GB_NONE ? weights.of_node[node] + 1 : 1;

		if (gb_graph_has_flag(graph, node, GB_NODE_UNIT) && score > most) {
			most = score;
			*out = gb_graph_name(graph, node);
		}
	}
	gb_weights_release(&weights);
	return rc;
}

static void describe(gb_buf *text, const gb_rule *rule, const gb_weight_change *change)
{
	const uint64_t growth = change->after - change->before;

	if (change->include.from != NULL)
		gb_buf_printf(text, "includes %s, which adds", change->include.to);
	else
		gb_buf_puts(text, "adds");
	gb_buf_printf(text, " most to the project's weight: that grows by %s",
	              gb_format_bytes(growth).text);
	if (change->before > 0)
		gb_buf_printf(text, " (%.1f%%)", (double)growth * 100 / (double)change->before);
	gb_buf_printf(text, " to %s", gb_format_bytes(change->after).text);
	gb_put_growth(text, rule->budget.weight_growth, rule->budget.floor, true);
	if (change->units_added > 0)
		gb_buf_printf(text, "; %u of its units %s new", change->units_added,
		              change->units_added == 1 ? "is" : "are");
	if (change->unweighed_lost.count > 0) {
		gb_buf_puts(text, "; it may have grown less, as fewer units read the unweighed ");
		gb_put_some(text, &change->unweighed_lost);
	}
}

static int credit(gb_violation *violation, gb_checker *checker, gb_weight_change *change,
                  gb_error *err)
{
	const gb_comparison *comparison = &checker->comparison;
	const uint32_t file = gb_graph_find(comparison->new_graph, violation->file);
	gb_reach alone = {0};
	int rc;

	if (!gb_checker_has_history(checker))
		return GB_OK;
	if (change->include.from != NULL) {
		GB_TRY(gb_weight_change_credit(change, comparison->timeline,
		                               gb_comparison_range(comparison), err));
		violation->edge.commit = change->include.commit;
		return GB_OK;
	}
	GB_STEP(gb_reach_init(&alone, comparison->new_graph));
	alone.distance[file] = 0;
	rc = gb_checker_credit_growth(violation, checker, &alone, err);
done:
	gb_reach_release(&alone);
	return rc;
}

static const char *newly_readable(const gb_checker *checker, const gb_weight_change *change)
{
	const gb_graph *tip = checker->comparison.new_graph;
	const uint32_t node = change->unread != NULL ? gb_graph_find(tip, change->unread) : GB_NONE;

	return node != GB_NONE && !gb_graph_has_flag(tip, node, GB_NODE_UNKNOWN) ? change->unread
	                                                                         : NULL;
}

static int report(gb_checker *checker, const gb_rule *rule, gb_weight_change *change, gb_error *err)
{
	gb_dependency edge = change->include;
	gb_violation *violation;
	gb_buf text = {0};

	if (edge.from == NULL) {
		edge.from = change->edited != NULL ? change->edited : newly_readable(checker, change);
		if (edge.from == NULL)
			GB_TRY(find_new_unit(&edge.from, &checker->comparison));
		edge.to = edge.from;
	}
	if (gb_checker_excuses(checker, rule, edge.from, edge.to))
		return GB_OK;
	GB_TRY(rests_on_guesses(&edge.guessed, checker, rule));
	GB_TRY(gb_checker_add_named(&violation, checker, rule, edge));
	describe(&text, rule, change);
	GB_TRY(GB_ALLOCATED(violation->message = gb_arena_take(&checker->result->strings, &text)));
	return credit(violation, checker, change, err);
}

static int warn_of_unweighed(gb_checker *checker, const gb_rule *rule, const gb_strings *headers)
{
	gb_buf names = {0};
	int rc;

	gb_put_some(&names, headers);
	GB_STEP(gb_buf_status(&names));
	rc = gb_check_warn(checker->result,
	                   "[rule \"%s\"]: the weight may have grown more, as more units read the "
	                   "unweighed %s; " GB_CALIBRATE_ADVICE,
	                   rule->name, gb_buf_text(&names));
done:
	gb_buf_release(&names);
	return rc;
}

int gb_check_weight_growth(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	gb_weight_change change;
	int rc;

	if (checker->result->range.base == NULL)
		return gb_check_note(checker->result, "[rule \"%s\"]: maxWeightGrowth " GB_NEEDS_A_BASE,
		                     rule->name);
	GB_STEP(gb_weight_change_between(&change, &checker->comparison));
	if (is_too_much(rule, &change))
		rc = report(checker, rule, &change, err);
	else if (change.unweighed_gained.count > 0)
		rc = warn_of_unweighed(checker, rule, &change.unweighed_gained);
done:
	gb_weight_change_release(&change);
	return rc;
}
