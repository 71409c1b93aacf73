#include "doxygen/committed_version.h"

#include "util/path.h"
#include "util/text.h"

bool gb_is_dependency_graph_path(const char *path)
{
	const char *name = gb_path_basename(path);

	return (strstr(name, "__incl.") != NULL ||
	        (gb_starts_with(name, "dir_") && strstr(name, "_dep.") != NULL)) &&
	       gb_site_is_graph_file(path);
}

int gb_site_version(gb_doxygen_version *out, gb_site *site, gb_error *err)
{
	const char *text;

	GB_TRY(gb_site_doxygen_version(&text, site, err));
	gb_doxygen_version_parse(out, text);
	return GB_OK;
}

static int raise_to_folder(gb_doxygen_version *newest, gb_site_cache *cache,
                           const gb_commit *commit, const char *folder, gb_error *err)
{
	gb_doxygen_version version = 0;
	gb_site *site = NULL;
	int rc;

	GB_TRY(gb_site_open(&site, cache, &commit->tree, folder, err));
	rc = gb_site_version(&version, site, err);
	*newest = GB_MAX(*newest, version);
	gb_site_free(site);
	return rc;
}

int gb_committed_version(gb_doxygen_version *out, gb_repo *repo, const gb_commit *commit,
                         const gb_listing *listing, gb_error *err)
{
	gb_site_cache *cache = NULL;
	gb_table folders = {0};
	int rc;

	GB_STEP(gb_site_cache_new(&cache, repo, gb_repo_runtime(repo)));
	for (uint32_t id = 0; id < gb_table_count(&listing->paths); id++) {
		const char *path = gb_table_key(&listing->paths, id);
		uint32_t folder;

		if (gb_is_dependency_graph_path(path))
			GB_STEP(gb_table_add(&folder, &folders, path, gb_site_folder_size(path)));
	}
	for (uint32_t id = 0; id < gb_table_count(&folders); id++)
		GB_STEP(raise_to_folder(out, cache, commit, gb_table_key(&folders, id), err));
done:
	gb_table_release(&folders);
	gb_site_cache_free(cache);
	return rc;
}
