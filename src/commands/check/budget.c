/* The budgets: maxReach, maxBytes and maxGrowth. */
#include "commands/check/checker.h"
#include "git/worktree.h"
#include "graph/chains.h"
#include "graph/pattern.h"
#include "graph/units.h"
#include "source/options.h"

#include <inttypes.h>
#include <string.h>

typedef struct cost {
	uint64_t *files;
	uint64_t *bytes;
	gb_reach reach;
} cost;

typedef enum excess {
	WITHIN_BUDGET,
	TOO_MANY_FILES,
	TOO_MANY_BYTES,
	TOO_MUCH_GROWTH
} excess;

/* A file over its budget. */
typedef struct offender {
	uint32_t node;
	excess excess;
	uint32_t cause;    /* the edge that brought in most, or GB_NONE if it gained no file */
	uint32_t distance; /* to that edge */
} offender;

typedef struct audit {
	gb_checker *checker;
	const gb_rule *rule;
	const gb_graph *graph;
	cost tip;
	cost base;
	cost sure_tip; /* without the guessed edges; {0} if there are none */
	cost sure_base;
	uint32_t *cause;    /* by node: the edge on its route that made it reachable, or GB_NONE */
	uint64_t *gain;     /* by edge: the weight of the nodes that it is the cause of */
	gb_chain *chains;   /* by node */
	offender *searched; /* by the end of a chain, twice: for files and for bytes */
	GB_ARRAY(offender) offenders;
	gb_commits commits; /* of the range; listed at the first need */
} audit;

static int measure(cost *out, const gb_graph *graph)
{
	GB_TRY(gb_reach_measure(&out->files, graph, GB_MEASURE_FILES));
	GB_TRY(gb_reach_measure(&out->bytes, graph, GB_MEASURE_BYTES));
	return gb_reach_init(&out->reach, graph);
}

static int measure_without_guesses(cost *out, const gb_graph *graph)
{
	gb_graph *sure;
	int rc;

	GB_TRY(gb_graph_without_guesses(&sure, graph));
	if (sure == NULL)
		return GB_OK;
	GB_STEP(gb_reach_measure(&out->files, sure, GB_MEASURE_FILES));
	rc = gb_reach_measure(&out->bytes, sure, GB_MEASURE_BYTES);
done:
	gb_graph_free(sure);
	return rc;
}

static void release_cost(cost *self)
{
	free(self->files);
	free(self->bytes);
	gb_reach_release(&self->reach);
}

bool gb_has_budget(const gb_rule *rule, const gb_graph *graph, uint32_t node)
{
	return gb_patterns_select(&rule->from, gb_graph_name(graph, node)) &&
	       (rule->from.include.count > 0 || gb_is_header_node(graph, node));
}

/* The node in the base, if the budget held for it there. */
static uint32_t old_node_of(const audit *self, uint32_t node)
{
	const gb_comparison *comparison = &self->checker->comparison;
	const uint32_t old = comparison->diff.old_of_new[node];

	return old != GB_NONE && gb_has_budget(self->rule, comparison->old_graph, old) ? old : GB_NONE;
}

static excess excess_of(const gb_budget *budget, const cost *costs, uint32_t node)
{
	if (costs->files[node] > budget->reach)
		return TOO_MANY_FILES;
	return costs->bytes[node] > budget->bytes ? TOO_MANY_BYTES : WITHIN_BUDGET;
}

static bool grew_too_much(const gb_budget *budget, uint64_t before, uint64_t after)
{
	return gb_grew_too_much(budget->growth, budget->floor, before, after);
}

static const cost *sure_costs(const cost *sure, const cost *all)
{
	return sure->files != NULL ? sure : all;
}

/* A file that was over its budget already is at fault again only if it reaches more files. */
static bool was_as_bad(const audit *self, const cost *base, const cost *tip, uint32_t node)
{
	const uint32_t old = old_node_of(self, node);

	return old != GB_NONE && tip->files[node] <= base->files[old] &&
	       excess_of(&self->rule->budget, base, old) != WITHIN_BUDGET;
}

/* Whether the file is newly over a limit when both sides are without their guessed edges. */
static bool is_surely_over(const audit *self, uint32_t node)
{
	const cost *tip = sure_costs(&self->sure_tip, &self->tip);

	return excess_of(&self->rule->budget, tip, node) != WITHIN_BUDGET &&
	       !was_as_bad(self, sure_costs(&self->sure_base, &self->base), tip, node);
}

/* Whether the file would not be at fault without the guessed edges. */
static bool rests_on_guesses(const audit *self, uint32_t node)
{
	const cost *base = sure_costs(&self->sure_base, &self->base);
	const uint32_t old = old_node_of(self, node);

	return self->sure_tip.files != NULL && !is_surely_over(self, node) &&
	       (old == GB_NONE ||
	        !grew_too_much(&self->rule->budget, base->files[old], self->sure_tip.files[node]));
}

/* Whether it took guesses to make the base as bad. */
static bool was_settled(const audit *self, uint32_t node)
{
	return was_as_bad(self, &self->base, &self->tip, node) && is_surely_over(self, node);
}

static bool is_older(const audit *self, const offender *file)
{
	return was_as_bad(self, &self->base, &self->tip, file->node) &&
	       !is_surely_over(self, file->node);
}

static bool is_sure(void *context, const gb_edge *edge)
{
	(void)context;
	return (edge->flags & GB_EDGE_GUESSED) == 0;
}

/* Finds the edge through which most of what the file did not reach in the base comes in. */
static void search_cause(audit *self, offender *file, uint32_t old)
{
	const uint32_t *old_of_new = self->checker->comparison.diff.old_of_new;
	gb_reach *reach = &self->tip.reach;

	gb_reach_run_own(reach, file->node);
	if (old != GB_NONE)
		gb_reach_run_own(&self->base.reach, old);
	else
		gb_reach_run(&self->base.reach, NULL, 0, GB_FORWARD);
	self->cause[file->node] = file->cause = GB_NONE;
	for (uint32_t i = 1; i < reach->count; i++) {
		const uint32_t node = reach->nodes[i];
		const uint32_t via = reach->via[node];
		uint32_t *cause = &self->cause[node];

		self->gain[via] = 0;
		*cause = GB_NONE;
		if (gb_graph_has_flag(self->graph, node, GB_NODE_EXTERNAL) ||
		    (old_of_new[node] != GB_NONE && gb_reach_has(&self->base.reach, old_of_new[node])))
			continue;
		*cause = self->cause[self->graph->edges.items[via].from];
		*cause = *cause != GB_NONE ? *cause : via;
		self->gain[*cause] +=
		    file->excess == TOO_MANY_BYTES ? self->graph->nodes.items[node].size : 1;
		if (file->cause == GB_NONE || self->gain[*cause] > self->gain[file->cause])
			file->cause = *cause;
	}
	if (file->cause != GB_NONE)
		file->distance = reach->distance[self->graph->edges.items[file->cause].from];
}

/* The index of the file's only include of another file of the repository, or GB_NONE. */
static uint32_t only_include(const gb_graph *graph, uint32_t node)
{
	uint32_t only = GB_NONE;

	for (uint32_t i = graph->out_start[node]; i < graph->out_start[node + 1]; i++) {
		const uint32_t to = graph->edges.items[i].to;

		if (to == node || gb_graph_has_flag(graph, to, GB_NODE_EXTERNAL))
			continue;
		if (only != GB_NONE)
			return GB_NONE;
		only = i;
	}
	return only;
}

static void find_cause(audit *self, offender *file)
{
	const gb_chain chain = self->chains[file->node];
	offender *end = &self->searched[(size_t)chain.end * 2 + (file->excess == TOO_MANY_BYTES)];

	if (old_node_of(self, file->node) == GB_NONE) {
		file->cause = only_include(self->graph, file->node);
		if (file->cause == GB_NONE)
			search_cause(self, file, GB_NONE);
		return;
	}
	if (was_settled(self, file->node)) {
		self->base.reach.filter.accepts = is_sure;
		search_cause(self, file, old_node_of(self, file->node));
		self->base.reach.filter.accepts = NULL;
		return;
	}
	if (end->excess == WITHIN_BUDGET) {
		*end = (offender){.node = chain.end, .excess = file->excess};
		search_cause(self, end, self->checker->comparison.diff.old_of_new[chain.end]);
	}
	file->cause = end->cause;
	file->distance = end->cause != GB_NONE ? end->distance + chain.length : 0;
}

static const char *target_of(const audit *self, const offender *file)
{
	return gb_graph_name(self->graph, file->cause != GB_NONE
	                                      ? self->graph->edges.items[file->cause].to
	                                      : file->node);
}

static int examine(audit *self, uint32_t node)
{
	const gb_budget *budget = &self->rule->budget;
	const uint32_t old = old_node_of(self, node);
	offender file = {.node = node, .excess = excess_of(budget, &self->tip, node), .cause = GB_NONE};

	if (file.excess == WITHIN_BUDGET && old != GB_NONE &&
	    grew_too_much(budget, self->base.files[old], self->tip.files[node]))
		file.excess = TOO_MUCH_GROWTH;
	if (file.excess == WITHIN_BUDGET)
		return GB_OK;
	if (!is_older(self, &file) || self->checker->result->rules->exceptions.count > 0)
		find_cause(self, &file);
	if (gb_checker_excuses(self->checker, self->rule, gb_graph_name(self->graph, node),
	                       target_of(self, &file)))
		return GB_OK;
	if (!is_older(self, &file))
		return GB_PUSH(&self->offenders, file);
	self->checker->result->older_count++;
	return GB_OK;
}

static void describe(gb_buf *text, const audit *self, const offender *file)
{
	const gb_budget *budget = &self->rule->budget;
	const uint32_t old = old_node_of(self, file->node);
	const bool bytes = file->excess == TOO_MANY_BYTES;
	const cost *base =
	    was_settled(self, file->node) ? sure_costs(&self->sure_base, &self->base) : &self->base;

	gb_buf_printf(text, bytes ? "pulls in %" PRIu64 " bytes" : "reaches %" PRIu64 " files",
	              (bytes ? self->tip.bytes : self->tip.files)[file->node]);
	if (old != GB_NONE)
		gb_buf_printf(text, ", up from %" PRIu64, (bytes ? base->bytes : base->files)[old]);
	if (file->excess == TOO_MUCH_GROWTH)
		gb_put_growth(text, budget->growth, budget->floor, false);
	else
		gb_buf_printf(text, ", and its budget is %" PRIu64, bytes ? budget->bytes : budget->reach);
	if (file->cause != GB_NONE)
		gb_buf_printf(text, "; the largest part comes with %s", target_of(self, file));
}

/* By how many bytes the commit grew the files of the last search. */
static int64_t growth_by(const audit *self, const gb_commit *commit)
{
	const gb_timeline *timeline = self->checker->comparison.timeline;
	size_t count;
	const gb_file_change *changes = gb_timeline_changes(&count, timeline, commit);
	int64_t growth = 0;

	for (const gb_file_change *change = changes; count-- > 0; change++) {
		const uint32_t node =
		    change->after != NULL
		        ? gb_graph_find(self->graph, gb_timeline_name(timeline, change->new_node))
		        : GB_NONE;

		if (node != GB_NONE && gb_reach_has(&self->tip.reach, node))
			growth += (int64_t)change->after->size - (change->before ? change->before->size : 0);
	}
	return growth;
}

/* With no include to blame, the commit that added most bytes gets the credit. */
static int credit_growth(gb_violation *violation, audit *self, gb_error *err)
{
	gb_checker *checker = self->checker;
	gb_commits *commits = &self->commits;
	int64_t most = 0;

	if (!gb_checker_has_history(checker))
		return GB_OK;
	if (commits->count == 0)
		GB_TRY(gb_range_commits(commits, checker->repo, checker->landing.range, false, err));
	GB_TRY(
	    gb_timeline_visit(checker->comparison.timeline, commits->items, commits->count, true, err));
	for (size_t i = 0; i < commits->count; i++) {
		const int64_t growth =
		    commits->items[i]->parent_count <= 1 ? growth_by(self, commits->items[i]) : 0;

		if (growth > most) {
			most = growth;
			violation->edge.commit =
			    gb_commit_is_pending(checker->repo, commits->items[i]) ? NULL : commits->items[i];
		}
	}
	return GB_OK;
}

/* Without a cause there is no route, and `tip.reach` holds what the file reaches. */
static int find_route(gb_route *out, audit *self, const offender *file)
{
	const gb_edge *cause = file->cause != GB_NONE ? &self->graph->edges.items[file->cause] : NULL;

	if (cause != NULL && cause->from == file->node)
		return GB_PUSH(out, cause);
	gb_reach_run_own(&self->tip.reach, file->node);
	return cause != NULL ? gb_route_append(out, &self->tip.reach, cause->to) : GB_OK;
}

static int report(audit *self, const offender *file, gb_error *err)
{
	gb_arena *strings = &self->checker->result->strings;
	gb_violation *violation;
	gb_route route = {0};
	gb_buf text = {0};
	int rc;

	GB_STEP(find_route(&route, self, file));
	GB_STEP(gb_checker_add(&violation, self->checker, self->rule, &route));
	if (file->cause == GB_NONE) {
		GB_STEP(GB_ALLOCATED(violation->file = gb_arena_strdup(strings, target_of(self, file))));
		violation->edge.from = violation->edge.to = violation->file;
		GB_STEP(credit_growth(violation, self, err));
	}
	violation->edge.guessed = rests_on_guesses(self, file->node);
	describe(&text, self, file);
	GB_STEP(gb_buf_status(&text));
	rc = GB_ALLOCATED(violation->message = gb_arena_strdup(strings, text.data));
done:
	GB_RELEASE(&route);
	gb_buf_release(&text);
	return rc;
}

static int compare_offenders(const void *left, const void *right)
{
	const offender *a = left;
	const offender *b = right;

	if (a->cause != b->cause)
		return GB_COMPARE(a->cause, b->cause);
	return a->distance != b->distance ? GB_COMPARE(a->distance, b->distance)
	                                  : GB_COMPARE(a->node, b->node);
}

/* One new include can push hundreds of files over. It is reported once, for the nearest. */
static int report_offenders(audit *self, gb_error *err)
{
	GB_SORT(&self->offenders, compare_offenders);
	for (size_t i = 0; i < self->offenders.count; i++) {
		const offender *file = &self->offenders.items[i];

		if (i > 0 && file->cause != GB_NONE && file->cause == file[-1].cause &&
		    rests_on_guesses(self, file->node) == rests_on_guesses(self, file[-1].node))
			GB_TRY(gb_checker_add_also(self->checker, self->checker->result->violations.count - 1,
			                           gb_graph_name(self->graph, file->node)));
		else
			GB_TRY(report(self, file, err));
	}
	return GB_OK;
}

int gb_check_budget(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	const gb_comparison *comparison = &checker->comparison;
	const gb_graph *graph = comparison->new_graph;
	audit self = {.checker = checker, .rule = rule, .graph = graph};
	int rc;

	GB_STEP(measure(&self.tip, graph));
	GB_STEP(measure(&self.base, comparison->old_graph));
	GB_STEP(measure_without_guesses(&self.sure_tip, graph));
	GB_STEP(measure_without_guesses(&self.sure_base, comparison->old_graph));
	GB_STEP(gb_chains_find(&self.chains,
	                       (gb_paired_graph){comparison->old_graph, comparison->diff.new_of_old},
	                       (gb_paired_graph){graph, comparison->diff.old_of_new}, &(gb_ids){0}));
	GB_STEP(GB_ALLOCATED(self.searched = gb_calloc(graph->nodes.count * 2, sizeof(offender))));
	GB_STEP(GB_ALLOCATED(self.cause = gb_calloc(graph->nodes.count, sizeof *self.cause)));
	GB_STEP(GB_ALLOCATED(self.gain = gb_calloc(graph->edges.count, sizeof *self.gain)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_has_budget(rule, graph, node))
			GB_STEP(examine(&self, node));
	rc = report_offenders(&self, err);
done:
	release_cost(&self.tip);
	release_cost(&self.base);
	release_cost(&self.sure_tip);
	release_cost(&self.sure_base);
	free(self.cause);
	free(self.gain);
	free(self.chains);
	free(self.searched);
	GB_RELEASE(&self.offenders);
	GB_RELEASE(&self.commits);
	return rc;
}
