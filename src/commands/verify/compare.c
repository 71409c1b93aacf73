#include "commands/verify/compare.h"

#include "util/path.h"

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
			self->uncommitted.items[node] =
			    *identity != GB_NONE ||
			    gb_site_check_is_outside(self->check, gb_graph_name(graph, node));
			self->has_uncommitted |= self->uncommitted.items[node] != 0;
		}
		GB_TRY(gb_table_add(&id, &self->shown, identity, sizeof *identity));
	}
	return GB_OK;
}

static bool is_shown(const comparison *self, uint32_t identity)
{
	return gb_table_find(&self->shown, &identity, sizeof identity) != GB_NONE;
}

/* Whether the graph has an edge with these ends and this count. */
static bool is_drawn(const comparison *self, uint32_t from, uint32_t to, uint32_t count)
{
	const uint32_t key[] = {from, to, count};

	return gb_table_find(&self->drawn, key, sizeof key) != GB_NONE;
}

/* Each includer has its own spelling of a file that the sources lack. */
static uint32_t target_of(const comparison *self, const gb_edge *edge)
{
	const gb_graph *drawn = self->plan->drawn;
	const char *name = gb_graph_name(self->generated->graph, edge->to);
	const uint32_t from = self->identities.items[edge->from];

	if (from == GB_NONE || !self->uncommitted.items[edge->to] ||
	    self->generated->kind == GB_DOXYGEN_DIRECTORY)
		return self->identities.items[edge->to];
	for (uint32_t i = drawn->out_start[from]; i < drawn->out_start[from + 1]; i++) {
		const uint32_t to = drawn->edges.items[i].to;
		const char *spelling = gb_graph_name(drawn, to);

		spelling += strspn(spelling, "<./");
		if (gb_graph_has_flag(drawn, to, GB_NODE_EXTERNAL) &&
		    gb_path_ends_with(name, strlen(name), spelling, strcspn(spelling, ">")))
			return to;
	}
	return self->identities.items[edge->to];
}

static int list_drawn(comparison *self)
{
	const gb_graph *graph = self->generated->graph;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const uint32_t key[] = {self->identities.items[edge->from], target_of(self, edge),
		                        edge->count};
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

/* An edge to a node that the graph lacks is missing only if the graph is not truncated there. */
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
		    !gb_graph_find_edge(self->plan->drawn, identities[edge->from], target_of(self, edge)))
			GB_TRY(add_extra(self, edge->from, edge->to, 0));
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (!self->uncommitted.items[node])
			GB_TRY(find_missing_at(self, node));
	return GB_OK;
}

/* Before 1.9.7 a map has only the linked files. An extra one is reported as the subject's edge. */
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

		if ((identity == GB_NONE && !self->uncommitted.items[node]) ||
		    (!is_cut && gb_visible_place(view, identity) == GB_NONE))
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

/* In the graph of a file that is gone, only the edges of that file are reported. */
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

static int compare_committed(gb_stale_graph *stale, uint32_t *subject, gb_site_check *check,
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

static int compare_absent(gb_stale_graph *stale, const gb_site_check *check,
                          const gb_plan_graph *graph)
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

enum {
	/* A folder without pages and with under a quarter of the graphs is a deliberate selection. */
	SELECTION_SHARE = 4
};

typedef struct site_comparison {
	gb_site_check *check;
	gb_verified_site *site;
	gb_table planned; /* kind and subject, numbered like the plan's graphs */
	bool *committed;  /* likewise */
	const char *extension;
} site_comparison;

/* Takes over `stale` on success. */
static int add_stale(site_comparison *self, gb_stale_graph *stale)
{
	GB_TRY(gb_verification_add(self->check->out, stale));
	self->site->stale++;
	return GB_OK;
}

static const char *why_not_comparable(const gb_doxygen_graph *generated)
{
	if (!gb_doxygen_graph_is_read(generated))
		return generated->file->problem;
	if (generated->root == GB_NONE)
		return "a graph whose subject cannot be told";
	if (generated->kind == GB_DOXYGEN_DIRECTORY && !generated->edges_known)
		return "a map whose edges cannot be told";
	return NULL;
}

/* A directory's counts take in all that lies below it, so one such node spoils them all. */
static int reaches_outside(bool *out, const gb_site_check *check, const gb_doxygen_graph *generated)
{
	*out = false;
	for (uint32_t node = 0; !*out && node < gb_graph_size(generated->graph); node++) {
		uint32_t found;

		if (generated->kind != GB_DOXYGEN_DIRECTORY && node != generated->root)
			continue;
		GB_TRY(gb_site_check_identify(&found, check, generated, node));
		*out = found == GB_NONE &&
		       gb_site_check_is_outside(check, gb_graph_name(generated->graph, node));
	}
	return GB_OK;
}

/* Why the graph cannot be compared, or NULL. */
static int find_obstacle(const char **out, const gb_site_check *check,
                         const gb_doxygen_graph *generated)
{
	uint32_t found;
	bool outside;

	*out = generated->leftover ? NULL : why_not_comparable(generated);
	if (*out != NULL || generated->leftover)
		return GB_OK;
	GB_TRY(reaches_outside(&outside, check, generated));
	if (outside) {
		*out = "about something in a submodule or behind a link";
		return GB_OK;
	}
	GB_TRY(gb_site_check_identify(&found, check, generated, generated->root));
	if (found != GB_NONE)
		return GB_OK;
	GB_TRY(gb_site_check_find_uncommitted(&found, check, generated, generated->root));
	if (found != GB_NONE)
		*out = "the graph of a file that is included but not committed";
	else if (check->setup.settings.has_outside_input &&
	         !gb_site_check_has_path(check, generated->subject))
		*out = "about something that may be in the part of INPUT outside these sources";
	return GB_OK;
}

/* If only the Doxyfile or a \file comment has changed, the graph's edges are still true. */
static void declare_obsolete(gb_stale_graph *stale, const gb_site_check *check,
                             const gb_doxygen_graph *generated, uint32_t subject)
{
	const bool is_undocumented = subject != GB_NONE && generated->kind != GB_DOXYGEN_DIRECTORY &&
	                             !check->plan.files[subject].documented;
	const bool is_unread = subject == GB_NONE && gb_site_check_has_path(check, stale->subject);

	stale->staleness = GB_STALE_OBSOLETE;
	if (!is_undocumented && !is_unread) {
		stale->reason = subject == GB_NONE ? "is gone" : "has no such edges now";
		return;
	}
	stale->reason = is_unread ? "is not an input" : "is not documented";
	stale->missing.count = 0;
	stale->extra.count = 0;
}

static int check_committed(site_comparison *self, uint32_t graph, gb_error *err)
{
	gb_site_check *check = self->check;
	gb_stale_graph stale = {.path = gb_site_main_path(check->site, graph)};
	const gb_doxygen_graph *generated;
	uint32_t key[2];
	uint32_t planned;
	const char *obstacle;
	bool is_harmless = false;
	int rc;

	GB_TRY(gb_site_graph(&generated, check->site, graph, err));
	GB_TRY(find_obstacle(&obstacle, check, generated));
	if (obstacle != NULL) {
		gb_site_check_skip(check, stale.path, obstacle);
		return GB_OK;
	}
	self->site->checked++;
	self->extension = gb_path_extension(stale.path);
	stale.kind = gb_doxygen_graph_kind_name(generated->kind);
	if (generated->leftover) {
		stale.subject = generated->subject;
		stale.staleness = GB_STALE_OBSOLETE;
		stale.reason = "is left over from an earlier run";
		return add_stale(self, &stale);
	}
	key[0] = generated->kind;
	GB_STEP(compare_committed(&stale, &key[1], check, generated));
	planned = gb_table_find(&self->planned, key, sizeof key);
	/* The last run saw a folder that these sources lack, and drew no edge that could be wrong. */
	if (key[1] == GB_NONE && generated->kind == GB_DOXYGEN_DIRECTORY &&
	    generated->graph->edges.count == 0)
		GB_STEP(gb_site_lists_page(&is_harmless, check->site,
		                           generated->nodes[generated->root].page, err));
	if (is_harmless)
		goto done;
	if (planned != GB_NONE)
		self->committed[planned] = true;
	else
		declare_obsolete(&stale, check, generated, key[1]);
	if (stale.missing.count + stale.extra.count > 0 || planned == GB_NONE)
		rc = add_stale(self, &stale);
done:
	gb_stale_graph_release(&stale);
	return rc;
}

static int path_of(gb_buf *out, const site_comparison *self, const gb_plan_graph *graph)
{
	const char *folder = gb_site_folder(self->check->site);

	gb_buf_truncate(out, 0);
	gb_buf_printf(out, "%s%s%s.%s", folder, *folder != '\0' ? "/" : "", graph->name,
	              self->extension);
	return gb_buf_status(out);
}

/* Also marks as committed the graphs whose files exist but were unreadable or not asked for. */
static int expects_every_graph(bool *out, site_comparison *self, gb_buf *path, gb_error *err)
{
	const gb_plan *plan = &self->check->plan;
	size_t expected = 0;
	size_t found = 0;
	const char *version;

	for (size_t i = 0; i < plan->graphs.count; i++) {
		const gb_plan_graph *graph = &plan->graphs.items[i];

		GB_TRY(path_of(path, self, graph));
		if (gb_site_find_path(NULL, self->check->site, path->data) != GB_NONE)
			self->committed[i] = true;
		expected += !graph->switched_off && !graph->too_big;
		found += self->committed[i];
	}
	GB_TRY(gb_site_doxygen_version(&version, self->check->site, err));
	*out =
	    plan->settings->path != NULL && (*version != '\0' || found * SELECTION_SHARE >= expected);
	return GB_OK;
}

static int check_absent(site_comparison *self, const gb_plan_graph *graph, const char *path)
{
	gb_stale_graph stale = {.path = path,
	                        .kind = gb_doxygen_graph_kind_name(graph->kind),
	                        .staleness = GB_STALE_ABSENT};
	int rc;

	GB_STEP(compare_absent(&stale, self->check, graph));
	if (stale.missing.count > 0)
		rc = add_stale(self, &stale);
done:
	gb_stale_graph_release(&stale);
	return rc;
}

static int find_absent(site_comparison *self, gb_error *err)
{
	const gb_plan *plan = &self->check->plan;
	const gb_pathspec *paths = self->check->paths;
	gb_buf path = {0};
	bool expected;
	int rc;

	GB_STEP(expects_every_graph(&expected, self, &path, err));
	for (size_t i = 0; expected && i < plan->graphs.count; i++) {
		const gb_plan_graph *graph = &plan->graphs.items[i];

		if (self->committed[i] || graph->switched_off || graph->too_big)
			continue;
		GB_STEP(path_of(&path, self, graph));
		if (paths == NULL || gb_pathspec_matches(paths, path.data))
			GB_STEP(check_absent(self, graph, path.data));
	}
done:
	gb_buf_release(&path);
	return rc;
}

int gb_site_check_compare(gb_site_check *check, gb_verified_site *site, gb_error *err)
{
	const gb_plan *plan = &check->plan;
	site_comparison self = {.check = check, .site = site, .extension = "svg"};
	int rc;

	GB_STEP(GB_ALLOCATED(self.committed = gb_calloc(plan->graphs.count, sizeof *self.committed)));
	for (size_t i = 0; i < plan->graphs.count; i++) {
		const uint32_t key[] = {plan->graphs.items[i].kind, plan->graphs.items[i].subject};
		uint32_t id;

		GB_STEP(gb_table_add(&id, &self.planned, key, sizeof key));
	}
	for (size_t i = 0; i < check->graphs.count; i++)
		GB_STEP(check_committed(&self, check->graphs.items[i], err));
	rc = site->checked > 0 ? find_absent(&self, err) : GB_OK;
done:
	free(self.committed);
	gb_table_release(&self.planned);
	return rc;
}
