/* noUnusedIncludes: a change may not add an include that can go, nor take away the last use of one.
 */
#include "commands/check/checker.h"
#include "git/tree.h"
#include "trim/last_use.h"
#include "trim/trim.h"

typedef struct judging {
	gb_checker *checker;
	const gb_rule *rule;
	gb_ids changed;
	gb_reach affected; /* those files, and the files that read them */
	gb_trimmer *tip;   /* each is opened at the first need */
	gb_trimmer *base;
} judging;

static int note_change(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	judging *self = context;
	const uint32_t node = gb_graph_find(self->affected.graph, path);

	(void)before, (void)after, (void)err;
	return node != GB_NONE ? GB_PUSH(&self->changed, node) : GB_OK;
}

static int find_affected(judging *self, gb_error *err)
{
	const gb_comparison *comparison = &self->checker->comparison;

	GB_TRY(gb_reach_init(&self->affected, comparison->new_graph));
	GB_TRY(gb_tree_diff(gb_repo_reader(self->checker->repo, 0), &comparison->old_commit->tree,
	                    &comparison->new_commit->tree,
	                    &(gb_tree_visitor){.visit = note_change, .context = self}, err));
	gb_reach_run(&self->affected, self->changed.items, self->changed.count, GB_BACKWARD);
	return GB_OK;
}

/* An excused include is judged wherever it is, to tell whether its exception is still needed. */
static bool is_worth_judging(const judging *self, const gb_edge *edge, const gb_dependency *named)
{
	const gb_checker *checker = self->checker;
	const uint32_t exception =
	    gb_checker_find_exception(checker, self->rule, named->from, named->to);

	return self->affected.distance[edge->from] == 0 || gb_reach_has(&self->affected, edge->to) ||
	       gb_checker_old_edge(checker, edge) == NULL ||
	       (exception != GB_NONE && !checker->exception_used[exception]);
}

/* As gb_trimmer_judge(). */
static int judge(gb_removal *out, judging *self, bool is_old, const gb_edge *edge, gb_error *err)
{
	const gb_comparison *comparison = &self->checker->comparison;
	const gb_graph *graph = is_old ? comparison->old_graph : comparison->new_graph;
	gb_trimmer **trimmer = is_old ? &self->base : &self->tip;

	if (*trimmer == NULL)
		GB_TRY(gb_trimmer_open(trimmer, gb_timeline_sources(comparison->timeline),
		                       is_old ? comparison->old_commit : comparison->new_commit, self->tip,
		                       err));
	return gb_trimmer_judge(out, *trimmer, gb_graph_name(graph, edge->from),
	                        gb_graph_name(graph, edge->to), err);
}

/* Of a file that cannot be read in the base, that is not known. */
static int was_used(judging *self, const gb_edge *old, gb_error *err)
{
	const char *file = gb_graph_name(self->checker->comparison.old_graph, old->from);
	const gb_graph *base;
	gb_removal removal;
	uint32_t node;
	int unused;

	GB_TRY(unused = judge(&removal, self, true, old, err));
	GB_RELEASE(&removal.additions);
	base = gb_trimmer_project(self->base)->shown;
	node = gb_graph_find(base, file);
	return unused == 0 && node != GB_NONE && !gb_graph_has_flag(base, node, GB_NODE_UNKNOWN);
}

static int report(judging *self, const gb_removal *removal, bool is_new)
{
	const gb_addition *additions = removal->additions.items;
	const size_t count = removal->additions.count;
	gb_violation *violation;
	gb_buf text = {0};

	GB_TRY(gb_checker_add_named(&violation, self->checker, self->rule, removal->edge));
	gb_buf_printf(&text, "includes %s, but %s of it", removal->edge.to,
	              is_new ? "uses nothing" : "no longer uses anything");
	if (count > 0)
		gb_buf_printf(&text, "; without it, %s needs %s", additions->edge.from, additions->edge.to);
	if (count > 1)
		gb_buf_printf(&text, ", and 'graphblame trim' names %zu more to add", count - 1);
	return GB_ALLOCATED(violation->message = gb_arena_take(&self->checker->result->strings, &text));
}

static int check_include(judging *self, const gb_edge *edge, gb_error *err)
{
	const gb_dependency named = gb_graph_dependency(self->checker->comparison.new_graph, edge);
	const gb_edge *old = gb_checker_old_edge(self->checker, edge);
	gb_removal removal = {0};
	int rc;

	if (!gb_patterns_select(&self->rule->from, named.from) || !is_worth_judging(self, edge, &named))
		return GB_OK;
	GB_STEP(judge(&removal, self, false, edge, err));
	if (rc == 0 || (removal.doubt != GB_TRIM_SURE && removal.doubt != GB_TRIM_NO_GAIN) ||
	    gb_checker_excuses(self->checker, self->rule, named.from, named.to))
		goto done;
	GB_STEP(old != NULL ? was_used(self, old, err) : true);
	if (rc > 0)
		rc = report(self, &removal, old == NULL);
done:
	GB_RELEASE(&removal.additions);
	return GB_MIN(rc, GB_OK);
}

static int note_missing_base(gb_checker *checker, const gb_rule *rule)
{
	const gb_rules *rules = checker->result->rules;

	/* Nothing shows that one of these is stale. */
	for (size_t i = 0; i < rules->exceptions.count; i++)
		checker->exception_used[i] |= rules->exceptions.items[i].rule == rule;
	return gb_check_note(checker->result, "[rule \"%s\"]: noUnusedIncludes " GB_NEEDS_A_BASE,
	                     rule->name);
}

int gb_check_unused(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	const gb_graph *graph = checker->comparison.new_graph;
	gb_check_result *result = checker->result;
	const size_t first = result->violations.count;
	judging self = {.checker = checker, .rule = rule};
	gb_edge_list edges = {0};
	int rc;

	if (result->range.base == NULL)
		return note_missing_base(checker, rule);
	GB_STEP(find_affected(&self, err));
	for (size_t i = 0; i < graph->edges.count; i++)
		GB_STEP(check_include(&self, &graph->edges.items[i], err));
	for (size_t i = first; gb_checker_has_history(checker) && i < result->violations.count; i++)
		GB_STEP(GB_PUSH(&edges, &result->violations.items[i].edge));
	rc = gb_credit_last_uses(&edges, checker->comparison.timeline,
	                         gb_comparison_range(&checker->comparison), err);
done:
	GB_RELEASE(&edges);
	GB_RELEASE(&self.changed);
	gb_reach_release(&self.affected);
	gb_trimmer_free(self.base);
	gb_trimmer_free(self.tip);
	return rc;
}
