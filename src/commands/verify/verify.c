/* Finds the sites of a commit, and the sources and Doxyfile of each. */
#include "commands/verify/internal.h"

#include "cause/explainer.h"
#include "cause/generated_from.h"
#include "cause/provenance.h"
#include "doxygen/committed_version.h"
#include "util/path.h"

typedef struct verifier {
	gb_verification *out;
	gb_repo *repo;
	const gb_verify_options *options;
	gb_site_cache *cache;
	gb_provenance provenance; /* of the last regeneration, unless the commit holds sources */
	const char *orphan;       /* a site whose sources were not found */
} verifier;

int gb_verification_keep(gb_verification *verification, const char **text)
{
	if (*text == NULL)
		return GB_OK;
	return GB_ALLOCATED(*text = gb_table_intern(&verification->strings, *text));
}

int gb_verification_keep_edge(gb_verification *verification, gb_dependency *edge)
{
	GB_TRY(gb_verification_keep(verification, &edge->from));
	return gb_verification_keep(verification, &edge->to);
}

gb_dependency *gb_find_same_edge(const gb_dependencies *sorted, const gb_dependency *edge)
{
	if (sorted->count == 0)
		return NULL;
	return bsearch(edge, sorted->items, sorted->count, sizeof *edge, gb_compare_dependencies);
}

void gb_stale_graph_release(gb_stale_graph *stale)
{
	GB_RELEASE(&stale->missing);
	GB_RELEASE(&stale->extra);
	GB_RELEASE(&stale->causes);
}

void gb_verification_release(gb_verification *verification)
{
	for (size_t i = 0; i < verification->stale.count; i++)
		gb_stale_graph_release(&verification->stale.items[i]);
	GB_RELEASE(&verification->stale);
	GB_RELEASE(&verification->sites);
	gb_table_release(&verification->strings);
}

static bool is_asked_for(const gb_site_check *check, uint32_t graph)
{
	if (check->options->paths == NULL)
		return true;
	for (gb_file_role role = 0; role < GB_FILE_ROLES; role++) {
		const char *path = gb_site_path(check->site, graph, role);

		if (path != NULL && gb_pathspec_matches(check->options->paths, path))
			return true;
	}
	return false;
}

static int sort_out_graph(gb_site_check *check, uint32_t graph, gb_error *err)
{
	gb_doxygen_graph_kind kind = gb_site_named_kind(check->site, graph);

	if (kind == GB_DOXYGEN_OTHER) {
		const gb_doxygen_graph *generated;

		GB_TRY(gb_site_diagram(&generated, check->site, graph, err));
		if (!gb_doxygen_graph_is_read(generated))
			return GB_OK;
		kind = generated->kind;
	}
	if (kind == GB_DOXYGEN_DIRECTORY || gb_doxygen_graph_family(kind) == GB_FAMILY_FILES)
		return GB_PUSH(&check->graphs, graph);
	check->out->unchecked++;
	return GB_OK;
}

/* A folder that is named after a tag, on a branch of pages, holds that release. */
static int find_sources(gb_commit **out, const verifier *self, const char *folder, gb_error *err)
{
	*out = self->options->sources;
	if (*out == NULL)
		GB_TRY(gb_release_of_folder(out, self->repo, folder, err));
	if (*out == NULL)
		*out = self->provenance.sources;
	return GB_OK;
}

/* Narrows a version to those that draw this graph so. Its colours and its edges can tell. */
static int fit_version(gb_doxygen_version *version, gb_site_check *check, uint32_t graph,
                       gb_buf *svg, gb_error *err)
{
	const gb_doxygen_graph *generated;
	bool has_outside_source = false;

	GB_TRY(gb_site_diagram(&generated, check->site, graph, err));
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

/* A Doxyfile's first line tells who wrote the Doxyfile, which need not be who drew the graphs. */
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

static int read_settings(gb_site_check *check, gb_verified_site *site, gb_error *err)
{
	const gb_verify_options *options = check->options;
	gb_doxygen_request request = {options->doxyfile, options->working_directory, options->version};
	gb_doxygen_setup *setup = &check->setup;

	if (request.doxyfile == NULL)
		GB_TRY(gb_doxygen_setup_find(&request.doxyfile, setup, site->folder, err));
	if (request.version == 0)
		GB_TRY(gb_site_version(&request.version, check->site, err));
	site->version_is_assumed = request.version == 0;
	GB_TRY(gb_doxygen_setup_read(setup, &request, err));
	if (site->version_is_assumed)
		GB_TRY(fit_version_to_graphs(check, &request, err));
	gb_doxygen_warn(gb_repo_runtime(setup->repo), &setup->settings.warnings);
	site->version = setup->settings.version;
	site->doxyfile = setup->settings.path;
	GB_TRY(gb_verification_keep(check->out, &site->doxyfile));
	if (request.doxyfile != NULL)
		return GB_OK;
	gb_warn(gb_repo_runtime(setup->repo),
	        "no Doxyfile in %s, so the folders in the graphs are read with Doxygen's defaults; "
	        "name one with --doxyfile",
	        gb_oid_short(&site->sources->id).text);
	return gb_site_check_infer_settings(check, err);
}

static int compare_site(const verifier *self, gb_site_check *check, gb_verified_site *site,
                        gb_error *err)
{
	const size_t first = self->out->stale.count;

	GB_TRY(gb_site_preload(check->site, &check->graphs, err));
	GB_TRY(gb_doxygen_setup_start(&check->setup, self->repo, site->sources, err));
	GB_TRY(read_settings(check, site, err));
	GB_TRY(gb_doxygen_setup_open(&check->setup, self->options->source_options));
	GB_TRY(gb_doxygen_setup_plan(&check->plan, &check->setup, false, err));
	GB_TRY(gb_site_check_index(check));
	GB_TRY(gb_explain_or_warn(
	    gb_generated_from(&check->generated_from, self->repo, self->options->docs, err), self->repo,
	    err));
	GB_TRY(gb_site_check_compare(check, site, err));
	GB_TRY(gb_site_check_explain(check, site, first, err));
	self->out->checked += site->checked;
	return GB_PUSH(&self->out->sites, *site);
}

static int verify_site(verifier *self, const char *folder, gb_error *err)
{
	gb_site_check check = {.out = self->out, .options = self->options};
	gb_verified_site site = {.folder = folder};
	int rc;

	GB_STEP(gb_site_open(&check.site, self->cache, &self->options->docs->tree, folder, err));
	for (uint32_t graph = 0; graph < gb_site_count(check.site); graph++) {
		if (is_asked_for(&check, graph))
			GB_STEP(sort_out_graph(&check, graph, err));
	}
	if (check.graphs.count == 0)
		goto done;
	GB_STEP(gb_verification_keep(self->out, &site.folder));
	GB_STEP(find_sources(&site.sources, self, folder, err));
	if (site.sources != NULL) {
		rc = compare_site(self, &check, &site, err);
	} else {
		self->orphan = site.folder;
		self->out->unreadable += check.graphs.count;
	}
done:
	gb_visible_release(&check.view);
	gb_site_check_release_index(&check);
	gb_plan_release(&check.plan);
	gb_doxygen_setup_release(&check.setup);
	GB_RELEASE(&check.graphs);
	gb_site_free(check.site);
	return rc;
}

static int find_provenance(verifier *self, gb_error *err)
{
	gb_commit *regeneration;

	if (self->options->sources != NULL)
		return GB_OK;
	GB_TRY(gb_provenance_of(&self->provenance, self->repo, self->options->docs, err));
	if (self->provenance.sources != NULL || !gb_oid_is_zero(&self->provenance.absent))
		return GB_OK;
	GB_TRY(gb_last_regeneration(&regeneration, self->repo, self->options->docs, err));
	return gb_provenance_of(&self->provenance, self->repo, regeneration, err);
}

/* A run that compared nothing must not look like one that passed. */
static int judge_coverage(const verifier *self, gb_error *err)
{
	const gb_verification *out = self->out;
	const gb_oid_text docs = gb_oid_short(&self->options->docs->id);

	if (self->orphan != NULL && out->checked > 0)
		gb_warn(gb_repo_runtime(self->repo),
		        "the sources of '%s' are not known; verify it alone with --sources", self->orphan);
	if (out->checked > 0 || (out->unchecked > 0 && out->unreadable == 0))
		return GB_OK;
	if (self->orphan != NULL && !gb_oid_is_zero(&self->provenance.absent))
		return GB_FAIL(err, GB_ENOTFOUND,
		               "the graphs were generated from %s, which this clone lacks; fetch it, or "
		               "give --sources",
		               gb_oid_hex(&self->provenance.absent).text);
	if (self->orphan != NULL)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "%s neither holds sources nor names them; give them with --sources REV",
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
	if (gb_table_count(&folders) > 0)
		GB_STEP(find_provenance(&self, err));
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
