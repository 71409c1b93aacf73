#include "source/sources.h"

#include "source/database.h"
#include "source/internal.h"
#include "util/pathspec.h"

int gb_sources_new(gb_sources **out, gb_repo *repo, gb_source_options *options)
{
	gb_source_options taken = {0};
	gb_scan_options scanning = {0};
	gb_sources *sources = calloc(1, sizeof *sources);
	int rc;

	*out = NULL;
	if (options != NULL) {
		taken = *options;
		*options = (gb_source_options){0};
	}
	if (sources == NULL) {
		gb_source_options_release(&taken);
		return GB_ENOMEM;
	}
	sources->repo = repo;
	sources->options = taken;
	scanning.everything = gb_source_options_evaluate(&taken);
	if (gb_source_options_are_doxygens(&taken))
		scanning.sections = &sources->options.doxygen.enabled_sections;
	rc = gb_scan_cache_new(&sources->cache, repo, scanning);
	if (rc < 0)
		gb_sources_free(sources);
	else
		*out = sources;
	return rc;
}

void gb_sources_free(gb_sources *sources)
{
	if (sources == NULL)
		return;
	gb_live_graph_free(sources->project);
	gb_scan_cache_free(sources->cache);
	gb_table_release(&sources->warned);
	gb_source_options_release(&sources->options);
	free(sources);
}

gb_repo *gb_sources_repo(const gb_sources *sources)
{
	return sources->repo;
}

const gb_source_options *gb_sources_options(const gb_sources *sources)
{
	return &sources->options;
}

static int move_to(gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	const gb_oid tree = commit != NULL ? commit->tree : (gb_oid){{0}};
	int rc = GB_OK;

	if (sources->project == NULL) {
		sources->tree = (gb_oid){{0}};
		GB_TRY(gb_live_graph_new(&sources->project, sources));
	}
	if (gb_oid_equal(&tree, &sources->tree))
		return GB_OK;
	GB_STEP(gb_live_graph_put_diff(sources->project,
	                               gb_oid_is_zero(&sources->tree) ? NULL : &sources->tree,
	                               commit != NULL ? &tree : NULL, err));
	GB_STEP(gb_live_graph_settle(NULL, sources->project, err));
	sources->tree = tree;
done:
	if (rc < 0) {
		gb_live_graph_free(sources->project);
		sources->project = NULL;
	}
	return rc;
}

int gb_sources_graph(gb_graph **out, gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	*out = NULL;
	GB_TRY(move_to(sources, commit, err));
	return gb_live_graph_graph(out, sources->project);
}

int gb_sources_unresolved(gb_unresolved_list *out, gb_sources *sources, const gb_commit *commit,
                          gb_error *err)
{
	GB_TRY(move_to(sources, commit, err));
	return gb_live_graph_unresolved(out, sources->project);
}

bool gb_sources_excludes(const gb_sources *sources, const char *path)
{
	return gb_patterns_match(&sources->options.excludes, path);
}

static bool is_in_database(const gb_sources *sources, const char *path)
{
	const gb_compilation *entries;

	return sources->options.database != NULL &&
	       gb_database_find(&entries, sources->options.database, path) > 0;
}

static bool doxygen_scans(const gb_doxygen_dialect *doxygen, const char *path)
{
	if (doxygen->no_preprocessing || !doxygen->is_input(doxygen->context, path))
		return false;
	return doxygen->is_preprocessed != NULL ? doxygen->is_preprocessed(doxygen->context, path)
	                                        : gb_doxygen_preprocesses(path);
}

bool gb_sources_scans(const gb_sources *sources, const char *path)
{
	const bool wanted = gb_source_options_are_doxygens(&sources->options)
	                        ? doxygen_scans(&sources->options.doxygen, path)
	                        : gb_file_type_of(path) != NULL || is_in_database(sources, path);

	return wanted && !gb_sources_excludes(sources, path);
}

bool gb_sources_compiles(const gb_sources *sources, const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);

	return (type != NULL && type->unit) || is_in_database(sources, path);
}

bool gb_sources_owns(const gb_sources *sources, const char *path, const gb_scan *scan)
{
	const gb_doxygen_dialect *doxygen = &sources->options.doxygen;
	const gb_file_type *type;

	if (doxygen->is_input != NULL)
		return doxygen->is_input(doxygen->context, path);
	if (scan == NULL)
		return false;
	type = gb_file_type_of(path);
	return (type != NULL && (!type->shared || (scan->flags & GB_SCAN_INCLUDING) != 0)) ||
	       is_in_database(sources, path);
}

bool gb_sources_may_read(void *sources, const char *path)
{
	return !gb_is_artifact_path(path) && !gb_sources_excludes(sources, path);
}

int gb_sources_announce(gb_sources *sources, const char *path, const gb_oid *blob)
{
	return gb_sources_scans(sources, path) ? gb_scan_cache_announce(sources->cache, path, blob)
	                                       : GB_OK;
}

int gb_sources_read_ahead(gb_sources *sources, gb_error *err)
{
	return gb_scan_cache_read_ahead(sources->cache, err);
}
