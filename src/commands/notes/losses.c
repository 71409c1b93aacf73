/*
 * What each public header provided before and no longer does. On the old route to a lost file, the
 * cause is the edge that leaves what the header still reaches.
 */
#include "commands/notes/public_names.h"
#include "graph/chains.h"

#include <string.h>

typedef struct loss_key {
	uint32_t cause;
	uint32_t include;
	gb_loss_kind kind;
	uint16_t is_opt_in;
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
	gb_header_provision *old;
	gb_header_provision *now;
	const gb_standard_names *standard;
	gb_ids unread;   /* old nodes that the header in hand reaches, and that cannot be read now */
	gb_reach hidden; /* what those provided, and so may still */
	gb_reach behind_edits; /* old nodes that reach a file which was edited */
	edge_fate *fates;      /* by old edge */
	uint32_t *causes;      /* by old node */
	gb_table keys;         /* numbers notes->losses */
	gb_chain *chains;      /* by new node, as is the next */
	outcome *outcomes;
	gb_ids found;
} finder;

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

/* Appends the files that lost an edge, and those that were edited. */
static int judge_edges(gb_ids *changed, gb_ids *edited, finder *self)
{
	gb_release_side *before = self->before;

	gb_reach_run(&before->reach, before->public_headers.items, before->public_headers.count,
	             GB_FORWARD);
	for (size_t i = 0; i < before->graph->edges.count; i++) {
		const gb_edge *edge = &before->graph->edges.items[i];
		const gb_edge *twin = gb_side_twin_edge(before, edge);

		if (!gb_reach_has(&before->reach, edge->from))
			continue;
		if (twin != NULL)
			continue;
		self->fates[i] = fate_of_gone_edge(self, edge);
		GB_TRY(GB_PUSH(changed, edge->from));
	}
	for (uint32_t i = 0; i < before->reach.count; i++) {
		const uint32_t node = before->reach.nodes[i];

		if (before->twin[node] != GB_NONE &&
		    !gb_oid_equal(&before->blobs[node], &self->after->blobs[before->twin[node]]))
			GB_TRY(GB_PUSH(edited, node));
	}
	return GB_OK;
}

/* <cstdint> gives all that <stdint.h> does, in every implementation if not by the standard. */
static bool has_cxx_form(const finder *self, const char *include)
{
	const uint32_t id = gb_table_find_string(&self->standard->header_names, include);
	const gb_standard_header *header = id != GB_NONE ? &self->standard->headers.items[id] : NULL;
	uint32_t node;

	if (header == NULL || header->origin != GB_HEADER_OF_C || header->twin == GB_NONE)
		return false;
	node = gb_graph_find(self->after->graph,
	                     gb_table_key(&self->standard->header_names, header->twin));
	return node != GB_NONE && gb_reach_has(&self->now->sure, node);
}

static int add_loss(finder *self, uint32_t lost, uint32_t cause, gb_loss_kind kind)
{
	const gb_graph *old_graph = self->before->graph;
	const gb_graph *new_graph = self->after->graph;
	const gb_edge *edge = &old_graph->edges.items[cause];
	const uint32_t twin = self->before->twin[lost];
	const uint32_t culprit =
	    edge->from == self->old->ever.nodes[0] && !still_has(self, &self->now->ever, edge->from)
	        ? self->now->ever.nodes[0]
	        : self->before->twin[edge->from];
	const char *include =
	    twin != GB_NONE ? gb_graph_name(new_graph, twin) : gb_graph_name(old_graph, lost);
	const bool minor =
	    (twin != GB_NONE && *include != '<' && !gb_side_is_public(self->after, twin)) ||
	    has_cxx_form(self, include);
	const bool is_opt_in =
	    kind != GB_LOSS_WAS_CONDITIONAL && still_has(self, &self->now->ever, lost);
	bool arrives = false;
	loss_key key;
	uint32_t id;

	/* Nobody can include a deleted file themselves. It is listed as removed. */
	if ((twin == GB_NONE && *include != '<') || self->fates[cause] == EDGE_UNCERTAIN ||
	    gb_reach_has(&self->hidden, lost))
		return GB_OK;
	if (kind == GB_LOSS_CERTAIN && *include == '<' && !minor)
		GB_TRY(gb_header_provision_brings(&arrives, self->now, self->standard, include));
	key = (loss_key){cause, lost, arrives ? GB_LOSS_STILL_ARRIVES : kind, is_opt_in, minor};
	GB_TRY(gb_table_add(&id, &self->keys, &key, sizeof key));
	if (id == self->notes->losses.count)
		GB_TRY(
		    GB_PUSH(&self->notes->losses, (gb_loss){.include = include,
		                                            .cause = gb_graph_dependency(old_graph, edge),
		                                            .culprit = gb_graph_name(new_graph, culprit),
		                                            .kind = key.kind,
		                                            .direct = edge->to == lost,
		                                            .is_opt_in = is_opt_in,
		                                            .minor = minor}));
	return GB_PUSH(&self->found, id);
}

/* A condition that was there before, and only cannot be settled now, is no news. */
static bool is_of_kind(const finder *self, uint32_t lost, gb_loss_kind kind)
{
	const gb_edge *cause = &self->before->graph->edges.items[self->causes[lost]];

	if (kind == GB_LOSS_WAS_CONDITIONAL)
		return !gb_reach_has(&self->old->sure, lost);
	return kind == GB_LOSS_CERTAIN ||
	       (still_has(self, &self->now->maybe, lost) && (cause->flags & GB_EDGE_CONDITIONAL) == 0);
}

static int add_losses(finder *self, gb_loss_kind kind)
{
	const gb_reach *old = kind == GB_LOSS_WAS_CONDITIONAL ? &self->old->ever : &self->old->sure;
	const gb_reach *now = kind == GB_LOSS_NOW_CONDITIONAL ? &self->now->sure
	                      : kind == GB_LOSS_CERTAIN       ? &self->now->maybe
	                                                      : &self->now->ever;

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

/* Which standard headers a file has besides decides whether it misses one, so all are watched. */
static int find_chains(finder *self)
{
	const gb_graph *graph = self->after->graph;
	gb_ids watched = {0};
	int rc;

	for (uint32_t id = 0; id < self->standard->headers.count; id++) {
		const uint32_t node = gb_graph_find(graph, gb_table_key(&self->standard->header_names, id));

		if (node != GB_NONE)
			GB_STEP(GB_PUSH(&watched, node));
	}
	rc = gb_chains_find(&self->chains, (gb_paired_graph){self->before->graph, self->before->twin},
	                    (gb_paired_graph){graph, self->after->twin}, &watched);
done:
	GB_RELEASE(&watched);
	return rc;
}

static int find_hidden(finder *self)
{
	self->unread.count = 0;
	for (uint32_t i = 0; i < self->now->ever.count; i++) {
		const uint32_t old = self->after->twin[self->now->ever.nodes[i]];

		if (old != GB_NONE && gb_side_reads_alone(self->before, old))
			GB_TRY(GB_PUSH(&self->unread, old));
	}
	gb_reach_run(&self->hidden, self->unread.items, self->unread.count, GB_FORWARD);
	return GB_OK;
}

static int find_outcome(outcome *out, finder *self, uint32_t old_file, uint32_t file, gb_error *err)
{
	const size_t start = self->found.count;

	GB_TRY(gb_header_provision_run(self->old, old_file, err));
	GB_TRY(gb_header_provision_run(self->now, file, err));
	GB_TRY(find_hidden(self));
	GB_TRY(add_losses(self, GB_LOSS_CERTAIN));
	GB_TRY(add_losses(self, GB_LOSS_WAS_CONDITIONAL));
	GB_TRY(add_losses(self, GB_LOSS_NOW_CONDITIONAL));
	*out = (outcome){true, start, self->found.count};
	return GB_OK;
}

static bool has_conditions(const finder *self, uint32_t old, uint32_t header)
{
	return gb_header_provision_has_conditions(self->old, old) ||
	       gb_header_provision_has_conditions(self->now, header);
}

/* A header may set macros for what it includes, so only those without conditions share a chain. */
static int examine_header(finder *self, uint32_t old, uint32_t header, gb_error *err)
{
	const uint32_t end = self->chains[header].end;
	outcome own = {0};
	outcome *lost = old == self->after->twin[header] && !has_conditions(self, old, header)
	                    ? &self->outcomes[end]
	                    : &own;

	if (lost == &own)
		GB_TRY(find_outcome(lost, self, old, header, err));
	else if (!lost->known)
		GB_TRY(find_outcome(lost, self, self->after->twin[end], end, err));
	for (size_t i = lost->start; i < lost->end; i++)
		GB_TRY(GB_PUSH(&self->notes->losses.items[self->found.items[i]].headers,
		               gb_graph_name(self->after->graph, header)));
	return GB_OK;
}

static int examine_headers(finder *self, const gb_ids *changed, const gb_ids *edited, gb_error *err)
{
	const gb_release_side *after = self->after;

	GB_TRY(GB_ALLOCATED(self->outcomes = gb_calloc(after->graph->nodes.count, sizeof(outcome))));
	GB_TRY(find_chains(self));
	gb_reach_run(&self->behind_edits, edited->items, edited->count, GB_BACKWARD);
	gb_reach_run(&self->before->reach, changed->items, changed->count, GB_BACKWARD);
	for (size_t i = 0; i < after->public_headers.count; i++) {
		const uint32_t header = after->public_headers.items[i];
		/* Users include a path, also where a forwarder or another file has taken it. */
		const uint32_t at_path =
		    gb_graph_find(self->before->graph, gb_graph_name(after->graph, header));
		const uint32_t old = at_path != GB_NONE ? at_path : after->twin[header];
		const bool is_new_path =
		    at_path == GB_NONE && old != GB_NONE &&
		    gb_graph_find(after->graph, gb_graph_name(self->before->graph, old)) != GB_NONE;

		if (old != GB_NONE && !is_new_path && gb_side_is_public(self->before, old) &&
		    (old != after->twin[header] || gb_reach_has(&self->before->reach, old) ||
		     (gb_reach_has(&self->behind_edits, old) && has_conditions(self, old, header))))
			GB_TRY(examine_header(self, old, header, err));
	}
	return GB_OK;
}

static int compare_losses(const void *left, const void *right)
{
	const gb_loss *a = left;
	const gb_loss *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(a->minor, b->minor);
	order = order != 0 ? order : GB_COMPARE(a->is_opt_in, b->is_opt_in);
	order = order != 0 ? order : GB_COMPARE(b->headers.count, a->headers.count);
	order = order != 0 ? order : strcmp(a->include, b->include);
	return order != 0 ? order : gb_compare_dependencies(&a->cause, &b->cause);
}

typedef struct loss_credit {
	const gb_release_side *before;
	const gb_edge_list *causes;
} loss_credit;

static bool is_kept(const gb_release_side *before, const gb_dependency *cause)
{
	const gb_graph *graph = before->graph;

	return gb_side_twin_edge(before, gb_graph_find_edge(graph, gb_graph_find(graph, cause->from),
	                                                    gb_graph_find(graph, cause->to))) != NULL;
}

/* A cause that both releases have was put under a condition. */
static bool counts_as_cause(void *context, size_t index, const gb_dependency *edge)
{
	const loss_credit *self = context;

	return !edge->conditional || !is_kept(self->before, self->causes->items[index]);
}

/* The timeline does not know when a condition that was there all along turned false. */
static int credit_losses(const finder *self, gb_error *err)
{
	gb_edge_list causes = {0};
	loss_credit credit = {self->before, &causes};
	int rc;

	for (size_t i = 0; i < self->notes->losses.count; i++) {
		gb_dependency *cause = &self->notes->losses.items[i].cause;

		if (!cause->conditional || !is_kept(self->before, cause))
			GB_STEP(GB_PUSH(&causes, cause));
	}
	rc = gb_side_credit(self->before, self->notes, &causes,
	                    &(gb_credit_options){.counts = counts_as_cause, .context = &credit}, err);
done:
	GB_RELEASE(&causes);
	return rc;
}

int gb_notes_find_losses(gb_notes *notes, gb_release_pair *releases, gb_notes_readers *readers,
                         gb_error *err)
{
	const gb_graph *graph = releases->before.graph;
	finder self = {.notes = notes,
	               .before = &releases->before,
	               .after = &releases->after,
	               .old = &readers->old,
	               .now = &readers->now,
	               .standard = &readers->standard};
	gb_ids changed = {0};
	gb_ids edited = {0};
	int rc;

	GB_STEP(gb_reach_init(&self.behind_edits, graph));
	GB_STEP(gb_reach_init(&self.hidden, graph));
	GB_STEP(GB_ALLOCATED(self.fates = gb_calloc(graph->edges.count, sizeof *self.fates)));
	GB_STEP(GB_ALLOCATED(self.causes = gb_calloc(graph->nodes.count, sizeof *self.causes)));
	GB_STEP(judge_edges(&changed, &edited, &self));
	GB_STEP(examine_headers(&self, &changed, &edited, err));
	GB_SORT(&notes->losses, compare_losses);
	rc = credit_losses(&self, err);
done:
	gb_reach_release(&self.behind_edits);
	gb_reach_release(&self.hidden);
	GB_RELEASE(&self.unread);
	free(self.fates);
	free(self.causes);
	free(self.chains);
	free(self.outcomes);
	GB_RELEASE(&self.found);
	gb_table_release(&self.keys);
	GB_RELEASE(&changed);
	GB_RELEASE(&edited);
	return rc;
}
