/* One committed graph against the sources. What Doxygen's limits hid is no difference. */
#include "commands/verify/internal.h"

typedef struct comparison {
	gb_stale_graph *stale;
	gb_site_check *check;
	const gb_plan *plan;
	const gb_doxygen_graph *generated;
	gb_ids identities;  /* by node of the graph: the plan's node or directory, or GB_NONE */
	gb_ids uncommitted; /* likewise: nonzero if the sources cannot say what it includes */
	bool has_uncommitted;
	gb_table shown; /* the identities */
	gb_table drawn; /* their pairs, for each edge of the graph */
} comparison;

static int identify_all(comparison *self)
{
	const gb_graph *graph = self->generated->graph;
	uint32_t id;

	GB_TRY(GB_RESIZE(&self->identities, gb_graph_size(graph)));
	GB_TRY(GB_RESIZE(&self->uncommitted, gb_graph_size(graph)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		uint32_t *identity = &self->identities.items[node];

		GB_TRY(gb_site_check_identify(identity, self->check, self->generated, node));
		if (*identity == GB_NONE) {
			GB_TRY(gb_site_check_find_uncommitted(identity, self->check, self->generated, node));
			self->uncommitted.items[node] = *identity != GB_NONE;
			self->has_uncommitted |= *identity != GB_NONE;
		}
		GB_TRY(gb_table_add(&id, &self->shown, identity, sizeof *identity));
	}
	return GB_OK;
}

static bool is_shown(const comparison *self, uint32_t identity)
{
	return gb_table_find(&self->shown, &identity, sizeof identity) != GB_NONE;
}

/* A drawn edge is told from others by its ends and its count. */
static bool is_drawn(const comparison *self, uint32_t from, uint32_t to, uint32_t count)
{
	const uint32_t key[] = {from, to, count};

	return gb_table_find(&self->drawn, key, sizeof key) != GB_NONE;
}

static int list_drawn(comparison *self)
{
	const gb_graph *graph = self->generated->graph;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const uint32_t key[] = {self->identities.items[edge->from],
		                        self->identities.items[edge->to], edge->count};
		uint32_t id;

		GB_TRY(gb_table_add(&id, &self->drawn, key, sizeof key));
	}
	return GB_OK;
}

/* The repository path if the sources have it, else what the graph says. */
static const char *name_of(const comparison *self, uint32_t node)
{
	const uint32_t identity = self->identities.items[node];

	if (identity == GB_NONE)
		return gb_graph_name(self->generated->graph, node);
	if (self->generated->kind == GB_DOXYGEN_DIRECTORY)
		return self->plan->directories.items[identity].path;
	return gb_graph_name(self->plan->drawn, identity);
}

static int add_extra(comparison *self, uint32_t from, uint32_t to, uint32_t count)
{
	return GB_PUSH(
	    &self->stale->extra,
	    (gb_dependency){.from = name_of(self, from), .to = name_of(self, to), .count = count});
}

static int add_missing(gb_stale_graph *stale, const gb_plan *plan, const gb_edge *edge)
{
	return GB_PUSH(&stale->missing, gb_graph_dependency(plan->drawn, edge));
}

/* An edge to a node that the graph lacks is missing only where the graph claims to be whole. */
static int find_missing_at(comparison *self, uint32_t node)
{
	const bool backward = self->generated->kind == GB_DOXYGEN_INCLUDED_BY;
	const gb_visible_part whole = {.graph = self->plan->drawn, .options.backward = backward};
	const gb_doxygen_graph_node *shown = &self->generated->nodes[node];
	const uint32_t identity = self->identities.items[node];

	for (uint32_t i = 0; identity != GB_NONE && i < gb_visible_degree(&whole, identity); i++) {
		const gb_edge *edge = gb_visible_edge(&whole, identity, i);

		if (self->generated->nameless > 0 &&
		    self->plan->files[gb_visible_child(&whole, edge)].page == NULL)
			continue; /* a map does not say which its unlinked nodes are */
		if (!is_drawn(self, edge->from, edge->to, 0) &&
		    ((backward ? shown->all_in : shown->all_out) ||
		     is_shown(self, gb_visible_child(&whole, edge))))
			GB_TRY(add_missing(self->stale, self->plan, edge));
	}
	return GB_OK;
}

static int compare_includes(comparison *self)
{
	const gb_graph *graph = self->generated->graph;
	const uint32_t *identities = self->identities.items;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		if (!self->uncommitted.items[edge->from] &&
		    !gb_graph_find_edge(self->plan->drawn, identities[edge->from], identities[edge->to]))
			GB_TRY(add_extra(self, edge->from, edge->to, 0));
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (!self->uncommitted.items[node])
			GB_TRY(find_missing_at(self, node));
	return GB_OK;
}

/* Before 1.9.7 a map has no edges, only the linked files. One too many is told from the subject. */
static int compare_linked_files(comparison *self, uint32_t subject)
{
	const gb_doxygen_graph *generated = self->generated;
	const bool backward = generated->kind == GB_DOXYGEN_INCLUDED_BY;
	gb_visible_part *view = &self->check->view;
	bool is_cut = self->has_uncommitted;

	GB_TRY(gb_plan_view(view, self->plan,
	                    &(gb_plan_graph){.kind = generated->kind, .subject = subject}, false));
	for (size_t i = 0; i < view->nodes.count; i++)
		is_cut = is_cut || view->nodes.items[i].hidden > 0;
	for (size_t i = 1; i < view->nodes.count; i++) {
		const gb_visible_node *shown = &view->nodes.items[i];
		const uint32_t parent = backward ? shown->reached_by->to : shown->reached_by->from;

		if (self->plan->files[shown->node].page != NULL && !is_shown(self, shown->node) &&
		    (parent == subject || (!is_cut && is_shown(self, parent))))
			GB_TRY(add_missing(self->stale, self->plan, shown->reached_by));
	}
	for (uint32_t node = 0; node < gb_graph_size(generated->graph); node++) {
		const uint32_t identity = self->identities.items[node];

		if (identity == GB_NONE || (!is_cut && gb_visible_place(view, identity) == GB_NONE))
			GB_TRY(add_extra(self, backward ? node : generated->root,
			                 backward ? generated->root : node, 0));
	}
	return GB_OK;
}

static uint32_t directory_of(const gb_plan *plan, const gb_graph *graph, uint32_t node)
{
	return gb_directories_find(plan->tree, gb_graph_name(graph, node));
}

static uint32_t node_of(const gb_plan *plan, const gb_graph *graph, uint32_t directory)
{
	if (directory == GB_NONE)
		return GB_NONE;
	return gb_graph_find(graph, gb_directories_path(plan->tree, directory));
}

static int find_missing_counts(const comparison *self, const gb_graph *expected)
{
	const gb_plan_directory *directories = self->plan->directories.items;

	for (size_t i = 0; i < expected->edges.count; i++) {
		const gb_edge *edge = &expected->edges.items[i];
		const uint32_t from = directory_of(self->plan, expected, edge->from);
		const uint32_t to = directory_of(self->plan, expected, edge->to);

		if (!is_drawn(self, from, to, edge->count))
			GB_TRY(GB_PUSH(&self->stale->missing, (gb_dependency){.from = directories[from].path,
			                                                      .to = directories[to].path,
			                                                      .count = edge->count}));
	}
	return GB_OK;
}

/* Where the directory is gone, nothing is `expected`, and only its own edges are judged. */
static int find_extra_counts(comparison *self, const gb_graph *expected)
{
	const gb_graph *graph = self->generated->graph;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_edge *true_edge = NULL;

		if (expected != NULL)
			true_edge = gb_graph_find_edge(
			    expected, node_of(self->plan, expected, self->identities.items[edge->from]),
			    node_of(self->plan, expected, self->identities.items[edge->to]));
		else if (edge->from != self->generated->root && edge->to != self->generated->root)
			continue;
		if (true_edge == NULL || true_edge->count != edge->count)
			GB_TRY(add_extra(self, edge->from, edge->to, edge->count));
	}
	return GB_OK;
}

static int compare_directories(comparison *self, uint32_t subject)
{
	gb_graph *expected = NULL;
	int rc;

	if (subject != GB_NONE) {
		GB_STEP(gb_plan_directory_graph(&expected, self->plan, subject));
		GB_STEP(find_missing_counts(self, expected));
	}
	rc = find_extra_counts(self, expected);
done:
	gb_graph_free(expected);
	return rc;
}

/* The graph of a file that is gone: its own edges are gone with it, and the rest is moot. */
static int list_edges_of_root(comparison *self)
{
	const gb_doxygen_graph *generated = self->generated;
	const gb_visible_part whole = {.graph = generated->graph,
	                               .options.backward = generated->kind == GB_DOXYGEN_INCLUDED_BY};

	for (uint32_t i = 0; i < gb_visible_degree(&whole, generated->root); i++) {
		const gb_edge *edge = gb_visible_edge(&whole, generated->root, i);

		GB_TRY(add_extra(self, edge->from, edge->to, 0));
	}
	return GB_OK;
}

int gb_compare_committed(gb_stale_graph *stale, uint32_t *subject, gb_site_check *check,
                         const gb_doxygen_graph *generated)
{
	comparison self = {
	    .stale = stale, .check = check, .plan = &check->plan, .generated = generated};
	int rc;

	GB_STEP(identify_all(&self));
	GB_STEP(list_drawn(&self));
	*subject = self.identities.items[generated->root];
	stale->subject = name_of(&self, generated->root);
	if (generated->kind == GB_DOXYGEN_DIRECTORY)
		rc = compare_directories(&self, *subject);
	else if (*subject == GB_NONE)
		rc = list_edges_of_root(&self);
	else
		rc = generated->edges_known ? compare_includes(&self)
		                            : compare_linked_files(&self, *subject);
done:
	GB_RELEASE(&self.identities);
	GB_RELEASE(&self.uncommitted);
	gb_table_release(&self.shown);
	gb_table_release(&self.drawn);
	return rc;
}

int gb_compare_absent(gb_stale_graph *stale, const gb_site_check *check, const gb_plan_graph *graph)
{
	const gb_plan *plan = &check->plan;
	const gb_visible_part whole = {.graph = plan->drawn,
	                               .options.backward = graph->kind == GB_DOXYGEN_INCLUDED_BY};
	gb_graph *expected = NULL;
	int rc;

	stale->subject = gb_plan_subject_path(plan, graph);
	if (graph->kind != GB_DOXYGEN_DIRECTORY) {
		for (uint32_t i = 0; i < gb_visible_degree(&whole, graph->subject); i++)
			GB_TRY(add_missing(stale, plan, gb_visible_edge(&whole, graph->subject, i)));
		return GB_OK;
	}
	GB_TRY(gb_plan_directory_graph(&expected, plan, graph->subject));
	rc = find_missing_counts(&(comparison){.stale = stale, .plan = plan}, expected);
	gb_graph_free(expected);
	return rc;
}
