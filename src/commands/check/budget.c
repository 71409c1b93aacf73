/* The budgets of single files: maxReach, maxBytes, maxWeight and maxGrowth. */
#include "commands/check/checker.h"
#include "graph/chains.h"
#include "graph/pattern.h"
#include "graph/units.h"
#include "graph/weight.h"
#include "output/writer.h"
#include "source/sources.h"

#include <inttypes.h>
#include <string.h>

typedef struct cost {
	uint64_t *files;
	uint64_t *bytes;    /* NULL unless the rule limits them */
	gb_weights weights; /* likewise {0} */
	/* The sum of the weights of the outside headers that a file reaches; if any is too heavy. */
	uint64_t *outside;
	gb_reach reach;
} cost;

typedef enum excess {
	WITHIN_BUDGET,
	TOO_MANY_FILES,
	TOO_MANY_BYTES,
	TOO_HEAVY,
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
	const gb_outside_weights *toolchain; /* NULL unless the rule limits weights */
	int64_t lead_of_c;
	gb_weighed_as language;  /* of the search in hand */
	GB_ARRAY(bool) has_part; /* of the toolchain, in that search */
} audit;

/* The tip must be weighed first. */
static int weigh(cost *out, const gb_graph *graph, const audit *self)
{
	bool any_is_heavy = false;
	uint32_t *own;
	int rc;

	GB_TRY(gb_weigh(&out->weights, graph, self->toolchain));
	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++)
		any_is_heavy |= self->tip.weights.of_node[node] > self->rule->budget.weight;
	if (!any_is_heavy)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(own = gb_calloc(graph->nodes.count, sizeof *own)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL))
			own[node] = (uint32_t)GB_MIN(out->weights.of_node[node], UINT32_MAX);
	rc = gb_reach_sums(&out->outside, graph, GB_FORWARD, own);
	free(own);
	return rc;
}

/* A unit with skips costs a search for each sum, so those without a budget lose theirs. */
static int measure(cost *out, const gb_graph *graph, const audit *self)
{
	gb_node *nodes = gb_calloc(graph->nodes.count, sizeof *nodes);
	gb_graph view = *graph;
	int rc;

	GB_TRY(GB_ALLOCATED(view.nodes.items = nodes));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		nodes[node] = graph->nodes.items[node];
		if (nodes[node].skips != NULL && !gb_has_budget(self->rule, graph, node))
			nodes[node].skips = NULL;
	}
	GB_STEP(gb_reach_measure(&out->files, &view, GB_MEASURE_FILES));
	if (self->rule->budget.bytes != GB_NO_LIMIT)
		GB_STEP(gb_reach_measure(&out->bytes, &view, GB_MEASURE_BYTES));
	if (self->toolchain != NULL)
		rc = weigh(out, &view, self);
done:
	free(nodes);
	return rc;
}

static int measure_without_guesses(cost *out, const gb_graph *graph, const audit *self)
{
	gb_graph *sure;
	int rc;

	GB_TRY(gb_graph_without_guesses(&sure, graph));
	if (sure == NULL)
		return GB_OK;
	rc = measure(out, sure, self);
	gb_graph_free(sure);
	return rc;
}

static void release_cost(cost *self)
{
	free(self->files);
	free(self->bytes);
	gb_weights_release(&self->weights);
	free(self->outside);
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

static bool is_too_heavy(const gb_budget *budget, const cost *costs, uint32_t node)
{
	return costs->weights.of_node != NULL && costs->weights.of_node[node] > budget->weight;
}

static excess excess_of(const gb_budget *budget, const cost *costs, uint32_t node)
{
	if (costs->files[node] > budget->reach)
		return TOO_MANY_FILES;
	if (costs->bytes != NULL && costs->bytes[node] > budget->bytes)
		return TOO_MANY_BYTES;
	return is_too_heavy(budget, costs, node) ? TOO_HEAVY : WITHIN_BUDGET;
}

static bool grew_too_much(const gb_budget *budget, uint64_t before, uint64_t after)
{
	return gb_grew_too_much(budget->growth, budget->floor, before, after);
}

static const cost *sure_costs(const cost *sure, const cost *all)
{
	return sure->files != NULL ? sure : all;
}

/* A file that was over its budget already is at fault again only if it includes more. */
static bool was_as_bad(const audit *self, const cost *base, const cost *tip, uint32_t node)
{
	const gb_budget *budget = &self->rule->budget;
	const uint32_t old = old_node_of(self, node);

	if (old == GB_NONE || excess_of(budget, base, old) == WITHIN_BUDGET)
		return false;
	if (!is_too_heavy(budget, tip, node))
		return tip->files[node] <= base->files[old];
	if (tip->weights.of_node[node] <= base->weights.of_node[old])
		return excess_of(budget, tip, node) == TOO_HEAVY || tip->files[node] <= base->files[old];
	return tip->files[node] <= base->files[old] && tip->outside[node] <= base->outside[old];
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

static bool is_weighed(void *context, const gb_edge *edge)
{
	const audit *self = context;

	return gb_edge_is_weighed(edge->flags, self->language);
}

static bool is_weighed_and_sure(void *context, const gb_edge *edge)
{
	return is_weighed(context, edge) && is_sure(context, edge);
}

static gb_weighed_as language_of(const audit *self, uint32_t node)
{
	return gb_own_language(self->graph->nodes.items[node].flags, self->lead_of_c);
}

/* What a node adds to the weight of those before it in the search. */
static uint64_t take_weight(audit *self, const gb_node *node)
{
	const gb_outside_headers *headers = &self->toolchain->as[self->language];
	const gb_ids *parts =
	    (node->flags & GB_NODE_EXTERNAL) != 0 ? gb_outside_parts(headers, node->name) : NULL;
	uint64_t weight = node->code.as[self->language];

	for (size_t i = 0; parts != NULL && i < parts->count; i++) {
		weight += self->has_part.items[parts->items[i]] ? 0 : headers->sizes.items[parts->items[i]];
		self->has_part.items[parts->items[i]] = true;
	}
	return weight;
}

static uint64_t gain_of(audit *self, const offender *file, uint32_t node)
{
	if (file->excess == TOO_HEAVY)
		return take_weight(self, &self->graph->nodes.items[node]);
	return file->excess == TOO_MANY_BYTES ? self->graph->nodes.items[node].size : 1;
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
	for (uint32_t i = 0; file->excess == TOO_HEAVY && i < self->base.reach.count; i++)
		take_weight(self, &self->base.reach.graph->nodes.items[self->base.reach.nodes[i]]);
	self->cause[file->node] = file->cause = GB_NONE;
	for (uint32_t i = 1; i < reach->count; i++) {
		const uint32_t node = reach->nodes[i];
		const uint32_t via = reach->via[node];
		uint32_t *cause = &self->cause[node];

		self->gain[via] = 0;
		*cause = GB_NONE;
		if ((file->excess != TOO_HEAVY && gb_graph_has_flag(self->graph, node, GB_NODE_EXTERNAL)) ||
		    (old_of_new[node] != GB_NONE && gb_reach_has(&self->base.reach, old_of_new[node])))
			continue;
		*cause = self->cause[self->graph->edges.items[via].from];
		*cause = *cause != GB_NONE ? *cause : via;
		self->gain[*cause] += gain_of(self, file, node);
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

static void search_heavy_cause(audit *self, offender *file)
{
	self->language = language_of(self, file->node);
	for (size_t i = 0; i < self->has_part.count; i++)
		self->has_part.items[i] = false;
	self->tip.reach.filter = (gb_edge_filter){is_weighed, self};
	self->base.reach.filter =
	    (gb_edge_filter){was_settled(self, file->node) ? is_weighed_and_sure : is_weighed, self};
	search_cause(self, file, old_node_of(self, file->node));
	self->tip.reach.filter = self->base.reach.filter = (gb_edge_filter){0};
	if (file->cause != GB_NONE && self->gain[file->cause] == 0)
		file->cause = GB_NONE;
}

static void find_cause(audit *self, offender *file)
{
	const gb_chain chain = self->chains[file->node];
	offender *end = &self->searched[(size_t)chain.end * 2 + (file->excess == TOO_MANY_BYTES)];

	if (file->excess == TOO_HEAVY) {
		search_heavy_cause(self, file);
		return;
	}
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

static void describe_weight(gb_buf *text, const audit *self, const cost *base, uint32_t node)
{
	const uint32_t old = old_node_of(self, node);

	gb_buf_printf(text, "weighs %s", gb_format_bytes(self->tip.weights.of_node[node]).text);
	if (old != GB_NONE)
		gb_buf_printf(text, ", up from %s", gb_format_bytes(base->weights.of_node[old]).text);
	gb_buf_printf(text, ", and its budget is %s", gb_format_bytes(self->rule->budget.weight).text);
}

static void describe_reach(gb_buf *text, const audit *self, const cost *base, const offender *file)
{
	const gb_budget *budget = &self->rule->budget;
	const uint32_t old = old_node_of(self, file->node);
	const bool bytes = file->excess == TOO_MANY_BYTES;

	gb_buf_printf(text, bytes ? "pulls in %" PRIu64 " bytes" : "reaches %" PRIu64 " files",
	              (bytes ? self->tip.bytes : self->tip.files)[file->node]);
	if (old != GB_NONE)
		gb_buf_printf(text, ", up from %" PRIu64, (bytes ? base->bytes : base->files)[old]);
	if (file->excess == TOO_MUCH_GROWTH)
		gb_put_growth(text, budget->growth, budget->floor, false);
	else
		gb_buf_printf(text, ", and its budget is %" PRIu64, bytes ? budget->bytes : budget->reach);
}

static void describe(gb_buf *text, const audit *self, const offender *file)
{
	const cost *base =
	    was_settled(self, file->node) ? sure_costs(&self->sure_base, &self->base) : &self->base;

	if (file->excess == TOO_HEAVY)
		describe_weight(text, self, base, file->node);
	else
		describe_reach(text, self, base, file);
	if (file->cause != GB_NONE)
		gb_buf_printf(text, "; the largest part comes with %s", target_of(self, file));
}

/* Without a cause there is no route, and `tip.reach` holds what the file reaches. */
static int find_route(gb_route *out, audit *self, const offender *file)
{
	const gb_edge *cause = file->cause != GB_NONE ? &self->graph->edges.items[file->cause] : NULL;

	if (cause != NULL && cause->from == file->node)
		return GB_PUSH(out, cause);
	if (file->excess == TOO_HEAVY) {
		self->language = language_of(self, file->node);
		self->tip.reach.filter = (gb_edge_filter){is_weighed, self};
	}
	gb_reach_run_own(&self->tip.reach, file->node);
	self->tip.reach.filter = (gb_edge_filter){0};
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
		GB_STEP(gb_checker_credit_growth(violation, self->checker, &self->tip.reach, err));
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

/* Appends the unweighed headers that the files within their budget read in this language. */
static int list_unweighed(gb_strings *out, audit *self, gb_weighed_as language)
{
	gb_reach *reach = &self->tip.reach;
	gb_ids starts = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++)
		if (gb_has_budget(self->rule, self->graph, node) && language_of(self, node) == language &&
		    !is_too_heavy(&self->rule->budget, &self->tip, node))
			GB_STEP(GB_PUSH(&starts, node));
	self->language = language;
	reach->filter = (gb_edge_filter){is_weighed, self};
	gb_reach_run(reach, starts.items, starts.count, GB_FORWARD);
	for (uint32_t i = 0; i < reach->count; i++) {
		const char *name = gb_graph_name(self->graph, reach->nodes[i]);
		bool is_listed = !gb_graph_has_flag(self->graph, reach->nodes[i], GB_NODE_EXTERNAL) ||
		                 gb_outside_parts(&self->toolchain->as[language], name) != NULL;

		for (size_t k = 0; k < out->count && !is_listed; k++)
			is_listed = out->items[k] == name;
		if (!is_listed)
			GB_STEP(GB_PUSH(out, name));
	}
done:
	GB_RELEASE(&starts);
	return rc;
}

static int note_unweighed(audit *self)
{
	gb_strings headers = {0};
	gb_buf names = {0};
	int rc;

	GB_STEP(list_unweighed(&headers, self, GB_WEIGHED_AS_C));
	GB_STEP(list_unweighed(&headers, self, GB_WEIGHED_AS_CXX));
	gb_put_some(&names, &headers);
	GB_STEP(gb_buf_status(&names));
	if (headers.count > 0)
		rc = gb_check_note(self->checker->result,
		                   "[rule \"%s\"]: files that pass may be too heavy, as they read the "
		                   "unweighed %s; " GB_CALIBRATE_ADVICE,
		                   self->rule->name, names.data);
done:
	GB_RELEASE(&headers);
	gb_buf_release(&names);
	return rc;
}

int gb_check_budget(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	const gb_comparison *comparison = &checker->comparison;
	const gb_graph *graph = comparison->new_graph;
	audit self = {.checker = checker, .rule = rule, .graph = graph};
	int rc;

	if (rule->budget.weight != GB_NO_LIMIT) {
		self.toolchain = gb_sources_outside(gb_timeline_sources(comparison->timeline));
		self.lead_of_c = gb_lead_of_c(graph);
		GB_STEP(
		    GB_RESIZE(&self.has_part, GB_MAX(self.toolchain->as[GB_WEIGHED_AS_C].sizes.count,
		                                     self.toolchain->as[GB_WEIGHED_AS_CXX].sizes.count)));
	}
	GB_STEP(measure(&self.tip, graph, &self));
	GB_STEP(measure(&self.base, comparison->old_graph, &self));
	GB_STEP(gb_reach_init(&self.tip.reach, graph));
	GB_STEP(gb_reach_init(&self.base.reach, comparison->old_graph));
	GB_STEP(measure_without_guesses(&self.sure_tip, graph, &self));
	GB_STEP(measure_without_guesses(&self.sure_base, comparison->old_graph, &self));
	GB_STEP(gb_chains_find(&self.chains,
	                       (gb_paired_graph){comparison->old_graph, comparison->diff.new_of_old},
	                       (gb_paired_graph){graph, comparison->diff.old_of_new}, &(gb_ids){0}));
	GB_STEP(GB_ALLOCATED(self.searched = gb_calloc(graph->nodes.count * 2, sizeof(offender))));
	GB_STEP(GB_ALLOCATED(self.cause = gb_calloc(graph->nodes.count, sizeof *self.cause)));
	GB_STEP(GB_ALLOCATED(self.gain = gb_calloc(graph->edges.count, sizeof *self.gain)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_has_budget(rule, graph, node))
			GB_STEP(examine(&self, node));
	GB_STEP(report_offenders(&self, err));
	rc = self.toolchain != NULL ? note_unweighed(&self) : GB_OK;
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
	GB_RELEASE(&self.has_part);
	return rc;
}
