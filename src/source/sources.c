#include "source/sources.h"

#include "source/language.h"
#include "source/toolchain.h"

struct gb_sources {
	gb_repo *repo;
	gb_source_options options;
	gb_scan_cache *cache;
	gb_name_store *names; /* if the graph is of classes */
	gb_live_graph *live;  /* the graph of `tree`; NULL until the first is asked for */
	gb_oid tree;
	size_t name_count;
};

int gb_sources_new(gb_sources **out, gb_repo *repo, gb_source_options *options)
{
	gb_source_options defaults = {0};
	gb_sources *sources = calloc(1, sizeof *sources);
	int rc;

	*out = NULL;
	options = options != NULL ? options : &defaults;
	if (sources == NULL) {
		gb_source_options_release(options);
		return GB_ENOMEM;
	}
	*sources = (gb_sources){.repo = repo, .options = *options};
	*options = (gb_source_options){0};
	rc = gb_scan_cache_new(&sources->cache, repo, &sources->options);
	if (rc >= 0 && sources->options.classes)
		rc = gb_name_store_new(&sources->names, repo, GB_NAMES_OF_TYPES);
	if (rc < 0)
		gb_sources_free(sources);
	else
		*out = sources;
	return rc;
}

void gb_sources_share_scans(gb_sources *unused, gb_sources *other)
{
	gb_scan_cache_share(&unused->cache, other->cache);
}

void gb_sources_take_turn(gb_sources *sources)
{
	gb_scan_cache_use_options(sources->cache, &sources->options);
}

int gb_live_graph_new(gb_live_graph **out, gb_sources *sources)
{
	return gb_live_graph_open(out, sources->repo, &sources->options, sources->cache,
	                          sources->names);
}

void gb_sources_free(gb_sources *sources)
{
	if (sources == NULL)
		return;
	gb_live_graph_free(sources->live);
	gb_scan_cache_free(sources->cache);
	gb_name_store_free(sources->names);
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

const gb_outside_weights *gb_sources_outside(const gb_sources *sources)
{
	return &sources->options.toolchain->outside;
}

const char *gb_sources_toolchain_name(const gb_sources *sources)
{
	return sources->options.toolchain->name;
}

static int move_to(gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	const gb_oid tree = commit != NULL ? commit->tree : (gb_oid){{0}};
	int rc = GB_OK;

	if (sources->live == NULL) {
		sources->tree = (gb_oid){{0}};
		GB_TRY(gb_live_graph_new(&sources->live, sources));
	}
	if (gb_oid_equal(&tree, &sources->tree))
		return GB_OK;
	GB_STEP(gb_live_graph_put_diff(sources->live,
	                               gb_oid_is_zero(&sources->tree) ? NULL : &sources->tree,
	                               commit != NULL ? &tree : NULL, err));
	GB_STEP(gb_live_graph_refresh(NULL, sources->live, err));
	sources->tree = tree;
	sources->name_count = gb_live_graph_size(sources->live);
done:
	if (rc < 0) {
		gb_live_graph_free(sources->live);
		sources->live = NULL;
	}
	return rc;
}

/* Emptying the sources' own live graph would have the next commit's built anew. */
static int make_empty_graph(gb_graph **out, gb_sources *sources)
{
	gb_live_graph *empty;
	int rc;

	GB_TRY(gb_live_graph_new(&empty, sources));
	rc = gb_live_graph_graph(out, empty);
	gb_live_graph_free(empty);
	return rc;
}

int gb_sources_graph(gb_graph **out, gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	*out = NULL;
	if (commit == NULL && sources->live != NULL)
		return make_empty_graph(out, sources);
	GB_TRY(move_to(sources, commit, err));
	return gb_live_graph_graph(out, sources->live);
}

bool gb_sources_hand_over(gb_live_graph **unused, gb_sources *sources, const gb_commit *commit)
{
	if (sources->live == NULL || !gb_oid_equal(&commit->tree, &sources->tree))
		return false;
	gb_live_graph_free(*unused);
	*unused = sources->live;
	sources->live = NULL;
	return true;
}

size_t gb_sources_name_count(const gb_sources *sources)
{
	return sources->name_count;
}

int gb_sources_unresolved(gb_unresolved_list *out, gb_sources *sources, const gb_commit *commit,
                          gb_error *err)
{
	GB_TRY(move_to(sources, commit, err));
	return gb_live_graph_unresolved(out, sources->live);
}

bool gb_sources_excludes(const gb_sources *sources, const char *path)
{
	return gb_path_is_excluded(&sources->options, path);
}

bool gb_sources_may_read(void *sources, const char *path)
{
	return !gb_is_artifact_path(path) && !gb_sources_excludes(sources, path);
}

int gb_sources_scan(const gb_scan **out, gb_sources *sources, const char *path, const gb_oid *blob,
                    gb_error *err)
{
	gb_scanned_blob scanned;

	GB_TRY(gb_scan_cache_get(&scanned, sources->cache, path, blob, err));
	*out = scanned.scan;
	return GB_OK;
}

int gb_sources_is_source(gb_sources *sources, const char *path, const gb_oid *blob)
{
	const gb_source_options *options = &sources->options;
	gb_scanned_blob scanned = {0};

	if (gb_path_is_always_source(options, path))
		return 1;
	if (gb_path_reading_of(options, path) != GB_PATH_UNREAD)
		GB_TRY(gb_scan_cache_sample(&scanned, sources->cache, path, blob));
	return gb_path_is_source(options, path, scanned.scan);
}

int gb_sources_announce(gb_sources *sources, const char *path, const gb_oid *blob)
{
	if (sources->names == NULL)
		return gb_scan_cache_announce(sources->cache, path, blob);
	if (!gb_path_has_classes(&sources->options, path))
		return 0;
	GB_TRY(gb_name_store_announce(sources->names, path, blob));
	return 1;
}

int gb_sources_read_ahead(gb_sources *sources, gb_error *err)
{
	return sources->names != NULL ? gb_name_store_read_ahead(sources->names, err)
	                              : gb_scan_cache_read_ahead(sources->cache, err);
}
