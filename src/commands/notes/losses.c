/*
 * What each public header reached before and no longer does. On the old route to a lost file, the
 * cause is the edge that leaves what the header still reaches.
 */
#include "commands/notes/release_pair.h"
#include "graph/chains.h"
#include "util/text.h"

#include <stdio.h>
#include <string.h>

/* One header's reach in one side. */
typedef struct provision {
	gb_reach ever;
	gb_reach always; /* by unconditional includes alone */
} provision;

typedef struct loss_key {
	uint32_t cause;
	uint32_t include;
	uint16_t now_conditional;
	uint16_t minor;
} loss_key;

typedef enum edge_fate {
	EDGE_KEPT,
	EDGE_REDUNDANT, /* gone, but its file still reaches the target, or is gone itself */
	EDGE_DROPPED,
	EDGE_UNCERTAIN /* the #include is still there and cannot be followed as before */
} edge_fate;

/* What one file lost: a slice of the finder's `found`. */
typedef struct outcome {
	bool known;
	size_t start;
	size_t end;
} outcome;

typedef struct finder {
	gb_notes *notes;
	gb_release_side *before;
	gb_release_side *after;
	provision old;
	provision now;
	gb_ids unread;    /* old nodes that the header in hand reaches, and that cannot be read now */
	gb_reach hidden;  /* what those provided, and so may still */
	edge_fate *fates; /* by old edge */
	uint32_t *causes; /* by old node */
	gb_table keys;    /* numbers notes->losses */
	gb_chain *chains; /* by new node, as is the next */
	outcome *outcomes;
	gb_ids found;
} finder;

static bool is_unconditional(void *context, const gb_edge *edge)
{
	(void)context;
	return (edge->flags & GB_EDGE_CONDITIONAL) == 0;
}

static int open_provision(provision *out, const gb_graph *graph)
{
	GB_TRY(gb_reach_init(&out->ever, graph));
	GB_TRY(gb_reach_init(&out->always, graph));
	out->always.filter.accepts = is_unconditional;
	return GB_OK;
}

static void provide(provision *self, uint32_t header)
{
	gb_reach_run(&self->ever, &header, 1, GB_FORWARD);
	gb_reach_run(&self->always, &header, 1, GB_FORWARD);
}

static bool still_has(const finder *self, const gb_reach *now, uint32_t old_node)
{
	const uint32_t twin = self->before->twin[old_node];

	return twin != GB_NONE && gb_reach_has(now, twin);
}

static edge_fate fate_of_gone_edge(finder *self, const gb_edge *edge)
{
	const uint32_t from = self->before->twin[edge->from];

	if (from == GB_NONE)
		return EDGE_REDUNDANT;
	if (gb_graph_has_flag(self->after->graph, from, GB_NODE_UNKNOWN) ||
	    gb_side_resolves_elsewhere(self->before, edge))
		return EDGE_UNCERTAIN;
	gb_reach_run(&self->after->reach, &from, 1, GB_FORWARD);
	return still_has(self, &self->after->reach, edge->to) ? EDGE_REDUNDANT : EDGE_DROPPED;
}

/* Appends the files that lost an edge or put one under a condition. */
static int judge_edges(gb_ids *changed, finder *self)
{
	gb_release_side *before = self->before;

	gb_reach_run(&before->reach, before->public_headers.items, before->public_headers.count,
	             GB_FORWARD);
	for (size_t i = 0; i < before->graph->edges.count; i++) {
		const gb_edge *edge = &before->graph->edges.items[i];
		const gb_edge *twin = gb_side_twin_edge(before, edge);

		if (!gb_reach_has(&before->reach, edge->from))
			continue;
		if (twin == NULL)
			self->fates[i] = fate_of_gone_edge(self, edge);
		if (twin == NULL || (is_unconditional(NULL, edge) && !is_unconditional(NULL, twin)))
			GB_TRY(GB_PUSH(changed, edge->from));
	}
	return GB_OK;
}

/* <cstdint> gives all that <stdint.h> does, in every implementation if not by the standard. */
static uint32_t cxx_form_of(const finder *self, const char *include)
{
	char form[32];

	if (*include != '<' || !gb_ends_with(include, ".h>") || strlen(include) >= sizeof form)
		return GB_NONE;
	snprintf(form, sizeof form, "<c%.*s>", (int)(strlen(include) - strlen("<.h>")), include + 1);
	return gb_graph_find(self->after->graph, form);
}

static bool has_cxx_form(const finder *self, const char *include)
{
	const uint32_t node = cxx_form_of(self, include);

	return node != GB_NONE && gb_reach_has(&self->now.always, node);
}

static int add_loss(finder *self, uint32_t lost, uint32_t cause, gb_loss_kind kind)
{
	const gb_graph *old_graph = self->before->graph;
	const gb_graph *new_graph = self->after->graph;
	const gb_edge *edge = &old_graph->edges.items[cause];
	const uint32_t twin = self->before->twin[lost];
	const uint32_t culprit =
	    edge->from == self->old.ever.nodes[0] && !still_has(self, &self->now.ever, edge->from)
	        ? self->now.ever.nodes[0]
	        : self->before->twin[edge->from];
	const char *include =
	    twin != GB_NONE ? gb_graph_name(new_graph, twin) : gb_graph_name(old_graph, lost);
	const bool minor =
	    (twin != GB_NONE && *include != '<' && !gb_side_is_public(self->after, twin)) ||
	    has_cxx_form(self, include);
	const loss_key key = {cause, lost, kind == GB_LOSS_NOW_CONDITIONAL, minor};
	gb_loss *loss;
	uint32_t id;

	/* Nobody can include a deleted file themselves. It is listed as removed. */
	if ((twin == GB_NONE && *include != '<') || self->fates[cause] == EDGE_UNCERTAIN ||
	    gb_reach_has(&self->hidden, lost))
		return GB_OK;
	GB_TRY(gb_table_add(&id, &self->keys, &key, sizeof key));
	if (id == self->notes->losses.count)
		GB_TRY(
		    GB_PUSH(&self->notes->losses, (gb_loss){.include = include,
		                                            .cause = gb_graph_dependency(old_graph, edge),
		                                            .culprit = gb_graph_name(new_graph, culprit),
		                                            .kind = kind,
		                                            .direct = edge->to == lost,
		                                            .minor = minor}));
	loss = &self->notes->losses.items[id];
	loss->kind = GB_MIN(loss->kind, kind);
	return GB_PUSH(&self->found, id);
}

static bool is_of_kind(const finder *self, uint32_t lost, gb_loss_kind kind)
{
	if (kind == GB_LOSS_WAS_CONDITIONAL)
		return !gb_reach_has(&self->old.always, lost);
	return kind == GB_LOSS_CERTAIN || still_has(self, &self->now.ever, lost);
}

static int add_losses(finder *self, gb_loss_kind kind)
{
	const gb_reach *old = kind == GB_LOSS_WAS_CONDITIONAL ? &self->old.ever : &self->old.always;
	const gb_reach *now = kind == GB_LOSS_NOW_CONDITIONAL ? &self->now.always : &self->now.ever;

	for (uint32_t i = 1; i < old->count; i++) {
		const uint32_t node = old->nodes[i];
		const uint32_t via = old->via[node];
		const uint32_t includer = old->graph->edges.items[via].from;

		if (still_has(self, now, node))
			continue;
		self->causes[node] = includer == old->nodes[0] || still_has(self, now, includer)
		                         ? via
		                         : self->causes[includer];
		/* If the includer dropped it too, getting the includer back would not help. */
		if (is_of_kind(self, node, kind))
			GB_TRY(add_loss(self, node, self->fates[via] == EDGE_DROPPED ? via : self->causes[node],
			                kind));
	}
	return GB_OK;
}

static int find_chains(finder *self, const gb_ids *changed)
{
	gb_reach *behind = &self->before->reach;
	gb_ids forms = {0};
	int rc;

	gb_reach_run(behind, changed->items, changed->count, GB_FORWARD);
	for (uint32_t i = 0; i < behind->count; i++) {
		const uint32_t form = cxx_form_of(self, gb_graph_name(behind->graph, behind->nodes[i]));

		if (form != GB_NONE)
			GB_STEP(GB_PUSH(&forms, form));
	}
	rc = gb_chains_find(&self->chains, (gb_paired_graph){behind->graph, self->before->twin},
	                    (gb_paired_graph){self->after->graph, self->after->twin}, &forms);
done:
	GB_RELEASE(&forms);
	return rc;
}

static int find_hidden(finder *self)
{
	self->unread.count = 0;
	for (uint32_t i = 0; i < self->now.ever.count; i++) {
		const uint32_t old = self->after->twin[self->now.ever.nodes[i]];

		if (old != GB_NONE && gb_side_reads_alone(self->before, old))
			GB_TRY(GB_PUSH(&self->unread, old));
	}
	gb_reach_run(&self->hidden, self->unread.items, self->unread.count, GB_FORWARD);
	return GB_OK;
}

static int find_outcome(outcome *out, finder *self, uint32_t old_file, uint32_t file)
{
	const size_t start = self->found.count;

	provide(&self->old, old_file);
	provide(&self->now, file);
	GB_TRY(find_hidden(self));
	GB_TRY(add_losses(self, GB_LOSS_CERTAIN));
	GB_TRY(add_losses(self, GB_LOSS_WAS_CONDITIONAL));
	GB_TRY(add_losses(self, GB_LOSS_NOW_CONDITIONAL));
	*out = (outcome){true, start, self->found.count};
	return GB_OK;
}

static int examine_header(finder *self, uint32_t old, uint32_t header)
{
	const uint32_t end = self->chains[header].end;
	outcome replaced = {0};
	outcome *lost = old == self->after->twin[header] ? &self->outcomes[end] : &replaced;

	if (lost == &replaced)
		GB_TRY(find_outcome(lost, self, old, header));
	else if (!lost->known)
		GB_TRY(find_outcome(lost, self, self->after->twin[end], end));
	for (size_t i = lost->start; i < lost->end; i++)
		GB_TRY(GB_PUSH(&self->notes->losses.items[self->found.items[i]].headers,
		               gb_graph_name(self->after->graph, header)));
	return GB_OK;
}

static int examine_headers(finder *self, const gb_ids *changed)
{
	const gb_release_side *after = self->after;

	GB_TRY(GB_ALLOCATED(self->outcomes = gb_calloc(after->graph->nodes.count, sizeof(outcome))));
	GB_TRY(find_chains(self, changed));
	gb_reach_run(&self->before->reach, changed->items, changed->count, GB_BACKWARD);
	for (size_t i = 0; i < after->public_headers.count; i++) {
		const uint32_t header = after->public_headers.items[i];
		/* Users include a path, also where a forwarder or another file has taken it. */
		const uint32_t at_path =
		    gb_graph_find(self->before->graph, gb_graph_name(after->graph, header));
		const uint32_t old = at_path != GB_NONE ? at_path : after->twin[header];

		if (old != GB_NONE && gb_side_is_public(self->before, old) &&
		    (old != after->twin[header] || gb_reach_has(&self->before->reach, old)))
			GB_TRY(examine_header(self, old, header));
	}
	return GB_OK;
}

static int compare_losses(const void *left, const void *right)
{
	const gb_loss *a = left;
	const gb_loss *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(a->minor, b->minor);
	order = order != 0 ? order : GB_COMPARE(b->headers.count, a->headers.count);
	order = order != 0 ? order : strcmp(a->include, b->include);
	return order != 0 ? order : gb_compare_dependencies(&a->cause, &b->cause);
}

typedef struct loss_credit {
	const gb_release_side *before;
	const gb_edge_list *causes;
} loss_credit;

/* A cause that both releases have was put under a condition. */
static bool counts_as_cause(void *context, size_t index, const gb_dependency *edge)
{
	const loss_credit *self = context;
	const gb_graph *graph = self->before->graph;
	const gb_dependency *cause = self->causes->items[index];

	return !edge->conditional ||
	       gb_side_twin_edge(self->before,
	                         gb_graph_find_edge(graph, gb_graph_find(graph, cause->from),
	                                            gb_graph_find(graph, cause->to))) == NULL;
}

static int credit_losses(const finder *self, gb_error *err)
{
	gb_edge_list causes = {0};
	loss_credit credit = {self->before, &causes};
	int rc;

	for (size_t i = 0; i < self->notes->losses.count; i++)
		GB_STEP(GB_PUSH(&causes, &self->notes->losses.items[i].cause));
	rc = gb_side_credit(self->before, self->notes, &causes,
	                    &(gb_credit_options){.counts = counts_as_cause, .context = &credit}, err);
done:
	GB_RELEASE(&causes);
	return rc;
}

int gb_notes_find_losses(gb_notes *notes, gb_release_pair *releases, gb_error *err)
{
	const gb_graph *graph = releases->before.graph;
	finder self = {.notes = notes, .before = &releases->before, .after = &releases->after};
	gb_ids changed = {0};
	int rc;

	GB_STEP(open_provision(&self.old, graph));
	GB_STEP(gb_reach_init(&self.hidden, graph));
	GB_STEP(open_provision(&self.now, releases->after.graph));
	GB_STEP(GB_ALLOCATED(self.fates = gb_calloc(graph->edges.count, sizeof *self.fates)));
	GB_STEP(GB_ALLOCATED(self.causes = gb_calloc(graph->nodes.count, sizeof *self.causes)));
	GB_STEP(judge_edges(&changed, &self));
	GB_STEP(examine_headers(&self, &changed));
	GB_SORT(&notes->losses, compare_losses);
	rc = credit_losses(&self, err);
done:
	gb_reach_release(&self.old.ever);
	gb_reach_release(&self.old.always);
	gb_reach_release(&self.now.ever);
	gb_reach_release(&self.now.always);
	gb_reach_release(&self.hidden);
	GB_RELEASE(&self.unread);
	free(self.fates);
	free(self.causes);
	free(self.chains);
	free(self.outcomes);
	GB_RELEASE(&self.found);
	gb_table_release(&self.keys);
	GB_RELEASE(&changed);
	return rc;
}

/* Gathers losses by cause, so that a reader meets each cause once. */

/* Names are those of the graphs, so equal names are equal pointers. */
typedef struct breakage_key {
	const void *owner;
	const void *item;
	uintptr_t detail;
} breakage_key;

typedef struct gatherer {
	gb_notes *notes;
	gb_table breakages; /* numbers notes->breakages */
	gb_table members;
} gatherer;

/* Their addresses tell the lists of a breakage apart. */
static const char culprit_list, include_list, header_list;

static int add_once(gatherer *self, gb_strings *list, breakage_key member)
{
	uint32_t id;
	const int is_new = gb_table_add(&id, &self->members, &member, sizeof member);

	return is_new == 1 ? GB_PUSH(list, member.item) : is_new;
}

/* The breakage that has certain losses for the same cause, or GB_NONE. */
static uint32_t find_certain(const gatherer *self, const gb_loss *loss)
{
	const breakage_key key = {loss->cause.commit, loss->cause.to, GB_LOSS_CERTAIN};
	const uint32_t id = gb_table_find(&self->breakages, &key, sizeof key);
	const breakage_key member = {&culprit_list, loss->culprit, id};

	return gb_table_find(&self->members, &member, sizeof member) != GB_NONE ? id : GB_NONE;
}

static int gather_loss(gatherer *self, const gb_loss *loss, bool all)
{
	const breakage_key key = {loss->cause.commit, loss->cause.to, loss->kind};
	uint32_t id = all || loss->kind == GB_LOSS_CERTAIN ? GB_NONE : find_certain(self, loss);
	gb_breakage *breakage;

	if (id != GB_NONE)
		return loss->direct ? GB_OK
		                    : add_once(self, &self->notes->breakages.items[id].conditional,
		                               (breakage_key){&include_list, loss->include, id});
	GB_TRY(gb_table_add(&id, &self->breakages, &key, sizeof key));
	if (id == self->notes->breakages.count)
		GB_TRY(GB_PUSH(&self->notes->breakages, (gb_breakage){.kind = loss->kind,
		                                                      .dropped = loss->cause.to,
		                                                      .commit = loss->cause.commit}));
	breakage = &self->notes->breakages.items[id];
	if (loss->direct) {
		breakage->dropped = loss->include;
		breakage->dropped_is_lost = true;
	} else {
		GB_TRY(
		    add_once(self, &breakage->includes, (breakage_key){&include_list, loss->include, id}));
	}
	GB_TRY(add_once(self, &breakage->culprits, (breakage_key){&culprit_list, loss->culprit, id}));
	for (size_t i = 0; i < loss->headers.count; i++)
		GB_TRY(add_once(self, &breakage->headers,
		                (breakage_key){&header_list, loss->headers.items[i], id}));
	return GB_OK;
}

/* Standard headers are what code most often gets without asking. */
static void put_externals_first(gb_strings *names)
{
	size_t externals = 0;

	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];

		if (*name != '<')
			continue;
		memmove(names->items + externals + 1, names->items + externals,
		        (i - externals) * sizeof name);
		names->items[externals++] = name;
	}
}

static int compare_breakages(const void *left, const void *right)
{
	const gb_breakage *a = left;
	const gb_breakage *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(b->headers.count, a->headers.count);
	order = order != 0 ? order : strcmp(a->culprits.items[0], b->culprits.items[0]);
	return order != 0 ? order : strcmp(a->dropped, b->dropped);
}

int gb_notes_group_losses(gb_notes *notes, bool all)
{
	gatherer self = {.notes = notes};
	int rc = GB_OK;

	for (size_t i = 0; i < notes->losses.count; i++)
		if (all || !notes->losses.items[i].minor)
			GB_STEP(gather_loss(&self, &notes->losses.items[i], all));
	for (size_t i = 0; i < notes->breakages.count; i++)
		put_externals_first(&notes->breakages.items[i].includes);
	GB_SORT(&notes->breakages, compare_breakages);
done:
	gb_table_release(&self.breakages);
	gb_table_release(&self.members);
	return rc;
}
