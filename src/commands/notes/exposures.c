/* Public headers that now need a private one, and so fail where only public ones are installed. */
#include "commands/notes/release_pair.h"

#include <string.h>

typedef struct finder {
	gb_notes *notes;
	gb_release_side *before;
	gb_release_side *after;
	gb_reach includers;         /* of one private header, through public files alone */
	uint32_t *leaks;            /* by node of those: the last edge of its route */
	bool *was_tainted;          /* by old node: it reached a private file */
	gb_table known_directories; /* top directories that public headers needed before */
	bool has_unread;            /* without such a file, no route need be walked for it */
} finder;

static bool leaves_public(void *context, const gb_edge *edge)
{
	return gb_side_ships(context, edge->from);
}

static bool is_leak(const gb_release_side *side, const gb_edge *edge)
{
	return edge != NULL && gb_side_ships(side, edge->from) && gb_side_is_private(side, edge->to) &&
	       !gb_graph_has_flag(side->graph, edge->from, GB_NODE_UNIT);
}

static int study_old_leaks(finder *self)
{
	const gb_graph *graph = self->before->graph;
	gb_ids leaking = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(self->was_tainted = gb_calloc(graph->nodes.count, sizeof(bool))));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const char *name = gb_graph_name(graph, edge->to);
		uint32_t id;

		if (!is_leak(self->before, edge))
			continue;
		GB_STEP(GB_PUSH(&leaking, edge->from));
		GB_STEP(gb_table_add(&id, &self->known_directories, name, strcspn(name, "/")));
	}
	gb_reach_run(&self->before->reach, leaking.items, leaking.count, GB_BACKWARD);
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		self->was_tainted[node] = gb_reach_has(&self->before->reach, node);
done:
	GB_RELEASE(&leaking);
	return GB_MIN(rc, GB_OK);
}

static void find_includers(finder *self, uint32_t target)
{
	const gb_reach *includers = &self->includers;

	gb_reach_run(&self->includers, &target, 1, GB_BACKWARD);
	for (uint32_t i = 1; i < includers->count; i++) {
		const uint32_t via = includers->via[includers->nodes[i]];
		const uint32_t next = includers->graph->edges.items[via].to;

		self->leaks[includers->nodes[i]] = next == target ? via : self->leaks[next];
	}
}

static const gb_edge *leak_of(const finder *self, uint32_t node)
{
	return &self->after->graph->edges.items[self->leaks[node]];
}

static bool is_new_edge(const finder *self, const gb_edge *edge)
{
	return gb_side_twin_edge(self->after, edge) == NULL &&
	       !gb_side_reads_alone(self->after, edge->from);
}

/* Whether the old release may have had the whole route, in files that cannot be read there. */
static bool may_be_old(const finder *self, uint32_t header)
{
	const gb_edge *edges = self->after->graph->edges.items;
	bool unread = false;

	for (uint32_t node = header; node != self->includers.nodes[0];
	     node = edges[self->includers.via[node]].to) {
		if (is_new_edge(self, &edges[self->includers.via[node]]))
			return false;
		unread |= gb_side_reads_alone(self->after, node);
	}
	return unread;
}

/* The edge on a node's route that is new, or else the leak: then a move made it one. */
static const gb_edge *cause_of(const finder *self, uint32_t header)
{
	const gb_edge *edges = self->after->graph->edges.items;
	const gb_edge *leak = leak_of(self, header);

	if (!is_leak(self->before, gb_side_twin_edge(self->after, leak)) &&
	    !gb_side_reads_alone(self->after, leak->from))
		return leak;
	for (uint32_t node = header; node != leak->from; node = edges[self->includers.via[node]].to)
		if (is_new_edge(self, &edges[self->includers.via[node]]))
			return &edges[self->includers.via[node]];
	return leak;
}

/* An old leak is news only for a header that could do without private ones until now. */
static bool is_news(const finder *self, uint32_t header)
{
	const uint32_t old = self->after->twin[header];
	const bool was_public = old != GB_NONE && gb_side_ships(self->before, old);

	if (was_public && gb_reach_has(&self->before->reach, old))
		return false;
	return (was_public && !self->was_tainted[old]) ||
	       !is_leak(self->before, gb_side_twin_edge(self->after, leak_of(self, header)));
}

static int examine(finder *self, uint32_t target)
{
	const gb_graph *graph = self->after->graph;
	const char *name = gb_graph_name(graph, target);
	const uint32_t old = self->after->twin[target];
	gb_exposure *exposure = NULL;

	find_includers(self, target);
	if (self->includers.count == 1)
		return GB_OK;
	gb_reach_run(&self->before->reach, &old,
	             old != GB_NONE && !gb_side_ships(self->before, old) ? 1 : 0, GB_BACKWARD);
	for (uint32_t i = 1; i < self->includers.count; i++) {
		const uint32_t header = self->includers.nodes[i];

		if (!gb_side_is_public(self->after, header) || !is_news(self, header) ||
		    (self->has_unread && may_be_old(self, header)))
			continue;
		if (exposure == NULL) {
			GB_TRY(GB_PUSH(&self->notes->exposures, (gb_exposure){0}));
			exposure = &self->notes->exposures.items[self->notes->exposures.count - 1];
			exposure->include = name;
			exposure->cause = gb_graph_dependency(graph, cause_of(self, header));
			exposure->cause.conditional |=
			    (leak_of(self, header)->flags & GB_EDGE_CONDITIONAL) != 0;
			exposure->minor =
			    gb_table_find(&self->known_directories, name, strcspn(name, "/")) != GB_NONE;
		}
		GB_TRY(GB_PUSH(&exposure->headers, gb_graph_name(graph, header)));
	}
	return GB_OK;
}

static int compare_exposures(const void *left, const void *right)
{
	const gb_exposure *a = left;
	const gb_exposure *b = right;
	int order = GB_COMPARE(a->minor, b->minor);

	order = order != 0 ? order : GB_COMPARE(a->cause.conditional, b->cause.conditional);
	order = order != 0 ? order : GB_COMPARE(b->headers.count, a->headers.count);
	return order != 0 ? order : strcmp(a->include, b->include);
}

/* A cause that the old release has too became one when a file moved. */
static int credit(const finder *self, bool moved, gb_error *err)
{
	const gb_graph *graph = self->after->graph;
	gb_edge_list causes = {0};
	int rc;

	for (size_t i = 0; i < self->notes->exposures.count; i++) {
		gb_dependency *cause = &self->notes->exposures.items[i].cause;
		const gb_edge *edge = gb_graph_find_edge(graph, gb_graph_find(graph, cause->from),
		                                         gb_graph_find(graph, cause->to));

		if ((gb_side_twin_edge(self->after, edge) != NULL) == moved)
			GB_STEP(GB_PUSH(&causes, cause));
	}
	rc = gb_side_credit(self->after, self->notes, &causes,
	                    &(gb_credit_options){.same_names = moved}, err);
done:
	GB_RELEASE(&causes);
	return rc;
}

int gb_notes_find_exposures(gb_notes *notes, gb_release_pair *releases, gb_error *err)
{
	finder self = {.notes = notes, .before = &releases->before, .after = &releases->after};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(self.after->graph); node++)
		self.has_unread |= gb_side_reads_alone(self.after, node);
	GB_STEP(gb_reach_init(&self.includers, self.after->graph));
	self.includers.filter = (gb_edge_filter){leaves_public, self.after};
	GB_STEP(
	    GB_ALLOCATED(self.leaks = gb_calloc(self.after->graph->nodes.count, sizeof *self.leaks)));
	GB_STEP(study_old_leaks(&self));
	for (uint32_t node = 0; node < gb_graph_size(self.after->graph); node++)
		if (gb_side_is_private(self.after, node))
			GB_STEP(examine(&self, node));
	GB_SORT(&notes->exposures, compare_exposures);
	GB_STEP(credit(&self, false, err));
	rc = credit(&self, true, err);
done:
	gb_reach_release(&self.includers);
	free(self.leaks);
	free(self.was_tainted);
	gb_table_release(&self.known_directories);
	return rc;
}
