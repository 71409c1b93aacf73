/*
 * Finds the sites of a commit with the sources and Doxyfile of each, compares them, and names the
 * includes and commits that made graphs stale.
 */
#include "commands/verify/verify.h"

#include "cause/explainer.h"
#include "commands/verify/calls.h"
#include "commands/verify/classes.h"
#include "commands/verify/compare.h"
#include "doxygen/site.h"
#include "util/path.h"

enum {
	/* A regeneration may have skipped a graph, so earlier ones are tried too. */
	MOST_REGENERATIONS = 4
};

typedef struct cause_search {
	gb_site_check *check;
	const gb_cause_options *origin;
	gb_explainer *explainer;
	gb_commit *sources;
	gb_commit *next_docs; /* where the search for an earlier regeneration goes on */
	gb_commits bases;     /* the sources of the regenerations found so far, newest first */
	gb_causes found;
	bool searches_history; /* for an include that did not change since the last regeneration */
} cause_search;

/* The sources of the nth regeneration back, or NULL. */
static int find_base(gb_commit **out, cause_search *self, size_t number, gb_error *err)
{
	while (self->bases.count <= number && self->next_docs != NULL) {
		gb_provenance provenance;
		gb_commit *regeneration;

		GB_TRY(gb_last_regeneration(&regeneration, self->next_docs, self->origin, err));
		GB_TRY(gb_generated_from(&provenance, regeneration, self->origin, err));
		GB_TRY(GB_PUSH(&self->bases, provenance.sources));
		GB_TRY(gb_commit_parent(&self->next_docs, regeneration, 0, regeneration->repo, err));
	}
	*out = number < self->bases.count ? self->bases.items[number] : NULL;
	return GB_OK;
}

static int64_t net_change(const gb_causes *causes)
{
	int64_t net = 0;

	for (size_t i = 0; i < causes->count; i++)
		net += causes->items[i].removed ? -1 : 1;
	return net;
}

static int try_base(cause_search *self, size_t number, const gb_cause_query *query, gb_error *err)
{
	gb_source_span span = {.new_sources = self->sources};

	self->found.count = 0;
	GB_TRY(find_base(&span.old_sources, self, number, err));
	if (span.old_sources == NULL)
		return GB_OK;
	return gb_explain_between(&self->found, self->explainer, &span, query, err);
}

/*
 * `growth` is the count in the sources minus that in the graph. The causes must add up to it,
 * except for an edge that only one side has: Doxygen's rules may have left it undrawn.
 */
static int find_causes(cause_search *self, const gb_cause_query *query, int64_t growth,
                       bool is_recount, gb_error *err)
{
	for (size_t number = 0; number < MOST_REGENERATIONS; number++) {
		GB_TRY(try_base(self, number, query, err));
		if (net_change(&self->found) == growth ||
		    (number == 0 && !is_recount && self->found.count > 0))
			return GB_OK;
		if (!self->searches_history)
			break;
		if (query->kind == GB_CAUSE_OF_INCLUDE)
			return gb_explain_from_history(&self->found, self->explainer, self->sources, INT64_MAX,
			                               query, err);
	}
	self->found.count = 0;
	return GB_OK;
}

static gb_commit *older_commit(gb_commit *a, gb_commit *b)
{
	return a == NULL || (b != NULL && b->time < a->time) ? b : a;
}

static gb_cause_kind cause_kind_of(const gb_dependency *edge)
{
	if (edge->kind == GB_KIND_BASE || edge->kind == GB_KIND_MEMBER)
		return edge->kind == GB_KIND_BASE ? GB_CAUSE_OF_BASE : GB_CAUSE_OF_MEMBER;
	if (edge->kind == GB_KIND_CALL)
		return GB_CAUSE_OF_CALL;
	return edge->count > 0 ? GB_CAUSE_OF_DIRECTORY : GB_CAUSE_OF_INCLUDE;
}

static int explain_edge(cause_search *self, gb_stale_graph *stale, gb_dependency *edge,
                        bool is_extra, uint32_t other_count, gb_error *err)
{
	const gb_cause_query query = {
	    .kind = cause_kind_of(edge), .from = edge->from, .to = edge->to, .removed = is_extra};
	const int64_t surplus = (int64_t)GB_MAX(edge->count, 1) - other_count;

	GB_TRY(find_causes(self, &query, is_extra ? -surplus : surplus, other_count > 0, err));
	for (size_t i = 0; i < self->found.count; i++) {
		gb_cause cause = self->found.items[i];

		if (query.kind == GB_CAUSE_OF_INCLUDE && !is_extra) {
			cause.include = *edge; /* under today's names and line */
			cause.include.commit = self->found.items[i].include.commit;
		}
		edge->commit = older_commit(edge->commit, cause.include.commit);
		GB_TRY(gb_verification_keep_edge(self->check->out, &cause.include));
		GB_TRY(gb_verification_keep(self->check->out, &cause.spelling));
		GB_TRY(GB_PUSH(&stale->causes, cause));
	}
	stale->commit = older_commit(stale->commit, edge->commit);
	return GB_OK;
}

static int explain_graph(cause_search *self, gb_stale_graph *stale, gb_error *err)
{
	self->searches_history = stale->staleness != GB_STALE_ABSENT;
	for (size_t i = 0; i < stale->missing.count; i++) {
		gb_dependency *edge = &stale->missing.items[i];
		gb_dependency *drawn = gb_find_same_edge(&stale->extra, edge);

		GB_TRY(explain_edge(self, stale, edge, false, drawn != NULL ? drawn->count : 0, err));
		if (drawn != NULL)
			drawn->commit = edge->commit;
	}
	for (size_t i = 0; i < stale->extra.count; i++) {
		gb_dependency *edge = &stale->extra.items[i];

		if (gb_find_same_edge(&stale->missing, edge) == NULL)
			GB_TRY(explain_edge(self, stale, edge, true, 0, err));
	}
	return GB_OK;
}

static int note_older_sources(cause_search *self, gb_verified_site *site, gb_error *err)
{
	gb_commit *base;
	bool is_older = false;

	GB_TRY(find_base(&base, self, 0, err));
	if (base != NULL && base != self->sources)
		GB_TRY(gb_is_ancestor(&is_older, self->check->setup.repo, self->sources, base, err));
	site->later_sources = is_older ? base : NULL;
	return GB_OK;
}

static void warn_if_cut_off(const gb_site_check *check, size_t first)
{
	for (size_t i = first; i < check->out->stale.count; i++) {
		const gb_stale_graph *stale = &check->out->stale.items[i];

		if (stale->commit == NULL && stale->missing.count + stale->extra.count > 0) {
			gb_warn(gb_repo_runtime(check->setup.repo),
			        "the commits behind some stale graphs lie beyond the cut of this shallow "
			        "clone; deepen it with: git fetch --unshallow");
			return;
		}
	}
}

static int explain_site(gb_site_check *check, gb_verified_site *site,
                        const gb_verify_options *options, size_t first, gb_error *err)
{
	cause_search self = {
	    .check = check, .origin = &options->origin, .sources = site->provenance.sources};
	gb_plain_histories plain = {.repo = check->setup.repo};
	gb_commit *release;
	int rc;

	if (first == check->out->stale.count)
		return GB_OK;
	GB_STEP(gb_release_of_folder(&release, options->docs, site->folder, self.origin, err));
	if (release != NULL)
		GB_STEP(GB_PUSH(&self.bases, release));
	else
		self.next_docs = options->docs;
	GB_STEP(gb_explainer_new(&self.explainer, &check->setup, &plain));
	GB_STEP(note_older_sources(&self, site, err));
	for (size_t i = first; i < check->out->stale.count; i++)
		GB_STEP(explain_graph(&self, &check->out->stale.items[i], err));
	if (gb_repo_is_shallow(check->setup.repo))
		warn_if_cut_off(check, first);
done:
	gb_explainer_free(self.explainer);
	gb_plain_histories_release(&plain);
	GB_RELEASE(&self.bases);
	GB_RELEASE(&self.found);
	return gb_explain_or_warn(rc, check->setup.repo, err);
}

typedef struct verifier {
	gb_verification *out;
	gb_repo *repo;
	const gb_verify_options *options;
	gb_site_cache *cache;
	gb_oid absent;      /* the commit that the orphan names, or zero */
	const char *orphan; /* a site whose sources were not found */
} verifier;

static bool is_asked_for(const gb_site_check *check, uint32_t graph)
{
	if (check->paths == NULL)
		return true;
	for (gb_file_role role = 0; role < GB_FILE_ROLES; role++) {
		const char *path = gb_site_path(check->site, graph, role);

		if (path != NULL && gb_pathspec_matches(check->paths, path))
			return true;
	}
	return false;
}

static int sort_out_graph(gb_site_check *check, uint32_t graph, gb_error *err)
{
	gb_doxygen_graph_kind kind = gb_site_named_kind(check->site, graph);

	if (kind == GB_DOXYGEN_OTHER) {
		const gb_doxygen_graph *generated;

		GB_TRY(gb_site_graph(&generated, check->site, graph, err));
		if (!gb_doxygen_graph_is_read(generated))
			return GB_OK;
		kind = generated->kind;
	}
	if (gb_family_has_paths(gb_doxygen_graph_family(kind)))
		return GB_PUSH(&check->graphs, graph);
	if (gb_doxygen_graph_family(kind) == GB_FAMILY_FUNCTIONS)
		return GB_PUSH(&check->call_graphs, graph);
	if (gb_doxygen_graph_family(kind) == GB_FAMILY_CLASSES)
		return GB_PUSH(&check->class_graphs, graph);
	check->out->unchecked++;
	return GB_OK;
}

/* Moves the version across 1.9.3 if this directory graph's colours or edges demand it. */
static int fit_version(gb_doxygen_version *version, gb_site_check *check, uint32_t graph,
                       gb_buf *svg, gb_error *err)
{
	const gb_doxygen_graph *generated;
	bool has_outside_source = false;

	GB_TRY(gb_site_graph(&generated, check->site, graph, err));
	gb_buf_truncate(svg, 0);
	if (gb_site_path(check->site, graph, GB_FILE_SVG) != NULL)
		GB_TRY(gb_site_file_bytes(svg, check->site, graph, GB_FILE_SVG, err));
	for (size_t i = 0; i < generated->graph->edges.count && check->setup.settings.full_path_names;
	     i++)
		has_outside_source |= !gb_path_is_within(
		    gb_graph_name(generated->graph, generated->graph->edges.items[i].from),
		    generated->subject);
	if (strstr(gb_buf_text(svg), "\"#edf0f7\"") != NULL)
		*version = GB_MAX(*version, GB_DOXYGEN(1, 9, 3));
	else if (strstr(gb_buf_text(svg), "\"#eeeeff\"") != NULL || has_outside_source)
		*version = GB_MIN(*version, GB_DOXYGEN(1, 9, 2));
	return GB_OK;
}

/* The version in a Doxyfile's first line need not be the one that drew the graphs. */
static int fit_version_to_graphs(gb_site_check *check, gb_doxygen_request *request, gb_error *err)
{
	gb_doxygen_setup *setup = &check->setup;
	gb_buf svg = {0};
	int rc = GB_OK;

	request->version = setup->settings.version;
	for (size_t i = 0; i < check->graphs.count && rc == GB_OK; i++) {
		if (gb_site_named_kind(check->site, check->graphs.items[i]) == GB_DOXYGEN_DIRECTORY)
			rc = fit_version(&request->version, check, check->graphs.items[i], &svg, err);
	}
	gb_buf_release(&svg);
	if (rc < 0 || request->version == setup->settings.version)
		return rc;
	gb_doxygen_settings_release(&setup->settings);
	setup->settings = (gb_doxygen_settings){0};
	return gb_doxygen_setup_read(setup, request, err);
}

/* Without any input, every graph would seem to be left over. */
static int require_input(const gb_doxygen_setup *setup, const char *doxyfile, gb_error *err)
{
	for (uint32_t id = 0; id < setup->listing.entries.count; id++) {
		const char *path = gb_table_key(&setup->listing.paths, id);

		if (setup->listing.entries.items[id].kind == GB_ENTRY_FILE &&
		    !gb_is_documentation_path(path) &&
		    gb_inputs_find(&setup->settings.inputs, path) != GB_NONE)
			return GB_OK;
	}
	return GB_FAIL(err, GB_ENOTFOUND,
	               "the INPUT of '%s' finds no sources in %s; name another Doxyfile with "
	               "--doxyfile, or " GB_NAME_THE_SOURCES,
	               doxyfile, gb_oid_short(&setup->commit->id).text);
}

static int read_settings(gb_site_check *check, gb_verified_site *site,
                         const gb_verify_options *options, gb_error *err)
{
	gb_doxygen_request request = {.doxyfile = options->origin.doxyfile,
	                              .working_directory = options->working_directory,
	                              .version = options->version};
	gb_doxygen_setup *setup = &check->setup;

	GB_TRY(gb_doxygen_setup_choose(&request, setup, options->docs, site->folder, err));
	if (request.version == 0)
		GB_TRY(gb_site_version(&request.version, check->site, err));
	site->version_is_assumed = request.version == 0;
	GB_TRY(gb_doxygen_setup_read(setup, &request, err));
	if (request.doxyfile != NULL && options->origin.doxyfile == NULL)
		GB_TRY(gb_drop_foreign_doxyfile(setup, options->docs, site->folder, request.version, err));
	if (setup->settings.path == NULL)
		request = (gb_doxygen_request){.version = request.version};
	if (site->version_is_assumed)
		GB_TRY(fit_version_to_graphs(check, &request, err));
	gb_doxygen_warn(gb_repo_runtime(setup->repo), &setup->settings.warnings);
	site->version = setup->settings.version;
	site->doxyfile = setup->settings.path;
	if (request.home != NULL && request.home != setup->commit)
		GB_TRY(GB_ALLOCATED(site->doxyfile = gb_arena_printf(&setup->strings, "%s:%s",
		                                                     gb_oid_short(&request.home->id).text,
		                                                     request.doxyfile)));
	GB_TRY(gb_verification_keep(check->out, &site->doxyfile));
	if (request.doxyfile != NULL)
		return require_input(setup, site->doxyfile, err);
	gb_warn(gb_repo_runtime(setup->repo),
	        "no Doxyfile in %s, so the folders in the graphs are read with Doxygen's defaults; "
	        "name one with --doxyfile",
	        gb_oid_short(&site->provenance.sources->id).text);
	setup->settings.classes.hides_private = true;
	return gb_site_check_infer_settings(check, err);
}

static int compare_site(const verifier *self, gb_site_check *check, gb_verified_site *site,
                        gb_error *err)
{
	const size_t first = self->out->stale.count;
	gb_commit *sources = site->provenance.sources;
	gb_provenance generated;

	GB_TRY(gb_site_preload(check->site, &check->graphs, err));
	GB_TRY(gb_doxygen_setup_start(&check->setup, sources->repo, sources, err));
	GB_TRY(read_settings(check, site, self->options, err));
	GB_TRY(gb_doxygen_setup_open(&check->setup, self->options->source_options));
	GB_TRY(gb_doxygen_setup_plan(&check->plan, &check->setup, false, err));
	GB_TRY(gb_site_check_index(check));
	GB_TRY(gb_explain_or_warn(
	    gb_generated_from(&generated, self->options->docs, &self->options->origin, err), self->repo,
	    err));
	check->generated_from = generated.sources;
	GB_TRY(gb_site_check_compare(check, site, err));
	GB_TRY(gb_site_check_calls(check, site, err));
	GB_TRY(gb_site_check_classes(check, site, err));
	GB_TRY(explain_site(check, site, self->options, first, err));
	self->out->checked += site->checked;
	return GB_PUSH(&self->out->sites, *site);
}

static int verify_site(verifier *self, const char *folder, gb_error *err)
{
	gb_site_check check = {.out = self->out, .paths = self->options->paths};
	gb_verified_site site = {.folder = folder};
	int rc;

	GB_STEP(gb_site_open(&check.site, self->cache, &self->options->docs->tree, folder, err));
	for (uint32_t graph = 0; graph < gb_site_count(check.site); graph++) {
		if (is_asked_for(&check, graph))
			GB_STEP(sort_out_graph(&check, graph, err));
	}
	if (check.graphs.count + check.call_graphs.count + check.class_graphs.count == 0)
		goto done;
	GB_STEP(gb_verification_keep(self->out, &site.folder));
	GB_STEP(gb_sources_of_site(&site.provenance, self->options->docs, folder,
	                           &self->options->origin, err));
	if (site.provenance.sources != NULL) {
		rc = compare_site(self, &check, &site, err);
	} else {
		self->orphan = site.folder;
		self->absent = site.provenance.absent;
		self->out->unreadable += check.graphs.count;
		self->out->unchecked += check.class_graphs.count + check.call_graphs.count;
	}
done:
	gb_visible_release(&check.view);
	gb_site_check_release_index(&check);
	gb_plan_release(&check.plan);
	gb_doxygen_setup_release(&check.setup);
	GB_RELEASE(&check.graphs);
	GB_RELEASE(&check.call_graphs);
	GB_RELEASE(&check.class_graphs);
	gb_site_free(check.site);
	return rc;
}

/* A run that compared nothing must not look like one that passed. */
static int judge_coverage(const verifier *self, gb_error *err)
{
	const gb_verification *out = self->out;
	const gb_oid_text docs = gb_oid_short(&self->options->docs->id);

	if (self->orphan != NULL && out->checked > 0)
		gb_warn(gb_repo_runtime(self->repo),
		        "the sources of '%s' are not known; verify it alone with --sources", self->orphan);
	if (out->checked > 0)
		return GB_OK;
	if (out->unchecked > 0 && out->unreadable == 0) {
		gb_warn(gb_repo_runtime(self->repo), "nothing was checked: %s",
		        self->orphan != NULL ? "the sources were not found; " GB_NAME_THE_SOURCES
		                             : "no graph is about what the C and C++ sources declare");
		return GB_OK;
	}
	if (self->orphan != NULL && !gb_oid_is_zero(&self->absent))
		return GB_FAIL(err, GB_ENOTFOUND,
		               "the graphs were generated from %s, which this clone lacks; fetch it, "
		               "or " GB_NAME_THE_SOURCES,
		               gb_oid_hex(&self->absent).text);
	if (self->orphan != NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "the sources of %s were not found; " GB_NAME_THE_SOURCES,
		               docs.text);
	if (out->unreadable > 0)
		return GB_FAIL(err, GB_EINVALID, "none of the %zu graphs can be read; regenerate them",
		               out->unreadable);
	return GB_FAIL(err, GB_ENOTFOUND,
	               "no generated graphs in %s%s; name the revision that has them, such as gh-pages",
	               docs.text,
	               self->options->paths != NULL && !gb_pathspec_is_empty(self->options->paths)
	                   ? " under these paths"
	                   : "");
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const gb_stale_graph *)a)->path, ((const gb_stale_graph *)b)->path);
}

int gb_verify(gb_verification *out, gb_repo *repo, const gb_verify_options *options, gb_error *err)
{
	verifier self = {.out = out, .repo = repo, .options = options};
	gb_table folders = {0};
	int rc;

	*out = (gb_verification){0};
	GB_STEP(gb_site_cache_new(&self.cache, repo, gb_repo_runtime(repo)));
	GB_STEP(gb_site_folders(&folders, repo, NULL, &options->docs->tree, err));
	for (uint32_t id = 0; id < gb_table_count(&folders); id++) {
		const char *folder = gb_table_key(&folders, id);

		if (options->paths == NULL || gb_pathspec_may_match_below(options->paths, folder))
			GB_STEP(verify_site(&self, folder, err));
	}
	GB_SORT(&out->stale, compare_paths);
	rc = judge_coverage(&self, err);
done:
	gb_table_release(&folders);
	gb_site_cache_free(self.cache);
	return rc;
}
