/* All graphs of one site against the plan: those that differ, are left over, or are not there. */
#include "commands/verify/internal.h"

#include "util/path.h"

enum {
	/* A folder without pages that has less than one in so many of the graphs is a selection. */
	SELECTION_SHARE = 4,
	MOST_WARNINGS = 10
};

typedef struct site_comparison {
	gb_site_check *check;
	gb_verified_site *site;
	gb_table planned; /* kind and subject, numbered like the plan's graphs */
	bool *committed;  /* likewise */
	const char *extension;
} site_comparison;

static int keep_edges(gb_verification *out, gb_dependencies *edges)
{
	GB_SORT(edges, gb_compare_dependencies);
	for (size_t i = 0; i < edges->count; i++)
		GB_TRY(gb_verification_keep_edge(out, &edges->items[i]));
	return GB_OK;
}

/* Takes over `stale` on success. */
static int add_stale(site_comparison *self, gb_stale_graph *stale)
{
	gb_verification *out = self->check->out;

	GB_TRY(gb_verification_keep(out, &stale->path));
	GB_TRY(gb_verification_keep(out, &stale->subject));
	GB_TRY(keep_edges(out, &stale->missing));
	GB_TRY(keep_edges(out, &stale->extra));
	GB_TRY(GB_PUSH(&out->stale, *stale));
	*stale = (gb_stale_graph){0};
	self->site->stale++;
	return GB_OK;
}

static const char *why_not_comparable(const gb_doxygen_graph *generated)
{
	if (!gb_doxygen_graph_is_read(generated))
		return generated->drawing->problem;
	if (generated->root == GB_NONE)
		return "a graph whose subject cannot be told";
	if (generated->kind == GB_DOXYGEN_DIRECTORY && !generated->edges_known)
		return "a map whose edges cannot be told";
	return NULL;
}

/* Why the graph cannot be compared, or NULL. */
static int find_obstacle(const char **out, const gb_site_check *check,
                         const gb_doxygen_graph *generated)
{
	uint32_t found = 0;

	*out = why_not_comparable(generated);
	if (*out == NULL)
		GB_TRY(gb_site_check_identify(&found, check, generated, generated->root));
	if (found != GB_NONE)
		return GB_OK;
	GB_TRY(gb_site_check_find_uncommitted(&found, check, generated, generated->root));
	if (found != GB_NONE)
		*out = "the graph of a file that is included but not committed";
	return GB_OK;
}

/* Where only the Doxyfile or a comment has changed, the sources say nothing against its edges. */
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
	int rc;

	GB_TRY(gb_site_diagram(&generated, check->site, graph, err));
	GB_TRY(find_obstacle(&obstacle, check, generated));
	if (obstacle != NULL) {
		if (check->out->unreadable++ < MOST_WARNINGS)
			gb_warn(gb_repo_runtime(check->setup.repo), "'%s' is not checked: it is %s", stale.path,
			        obstacle);
		return GB_OK;
	}
	self->site->checked++;
	self->extension = gb_path_extension(stale.path);
	stale.kind = gb_doxygen_graph_kind_name(generated->kind);
	key[0] = generated->kind;
	GB_STEP(gb_compare_committed(&stale, &key[1], check, generated));
	planned = gb_table_find(&self->planned, key, sizeof key);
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

/* Also marks as committed what is there by name, though unread or not asked for. */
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

	GB_STEP(gb_compare_absent(&stale, self->check, graph));
	if (stale.missing.count > 0)
		rc = add_stale(self, &stale);
done:
	gb_stale_graph_release(&stale);
	return rc;
}

static int find_absent(site_comparison *self, gb_error *err)
{
	const gb_plan *plan = &self->check->plan;
	const gb_pathspec *paths = self->check->options->paths;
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
