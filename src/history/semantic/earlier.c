#include "history/semantic/earlier.h"

#include "history/semantic/release_folder.h"

int gb_held_site_open(gb_held_site **out, gb_site_cache *cache, const gb_commit *commit,
                      const char *folder, gb_error *err)
{
	gb_held_site *held = calloc(1, sizeof *held);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(held));
	held->holders = 1;
	rc = gb_site_open(&held->site, cache, &commit->tree, folder, err);
	if (rc < 0)
		free(held);
	else
		*out = held;
	return rc;
}

void gb_held_site_drop(gb_held_site *held)
{
	if (held == NULL || --held->holders > 0)
		return;
	gb_site_free(held->site);
	free(held);
}

int gb_earlier_sites_open(gb_earlier_sites *earlier, gb_error *err)
{
	return gb_held_site_open(&earlier->same, earlier->cache, earlier->parent, earlier->folder, err);
}

void gb_earlier_sites_release(gb_earlier_sites *earlier)
{
	gb_held_site_drop(earlier->same);
	gb_held_site_drop(earlier->previous_release);
	for (size_t i = 0; i < earlier->left.count; i++)
		gb_held_site_drop(earlier->left.items[i]);
	GB_RELEASE(&earlier->left);
	gb_table_release(&earlier->deleted);
}

int gb_earlier_is_identical(bool *out, uint32_t *namesake, gb_earlier_sites *earlier,
                            const gb_graph_version *version, gb_error *err)
{
	gb_site *site = version->held->site;

	*namesake =
	    gb_site_find_path(NULL, earlier->same->site, gb_site_main_path(site, version->graph));
	*out = *namesake != GB_NONE;
	for (gb_file_role role = GB_FILE_SVG; role <= GB_FILE_MAP && *out; role++) {
		gb_oid now;
		gb_oid then;

		GB_TRY(gb_site_file_id(&now, site, version->graph, role, err));
		GB_TRY(gb_site_file_id(&then, earlier->same->site, *namesake, role, err));
		*out = gb_oid_equal(&now, &then);
	}
	return GB_OK;
}

static int note_if_deleted(void *context, const char *path, const gb_entry *before,
                           const gb_entry *after, gb_error *err)
{
	uint32_t number;

	(void)err;
	if (before->kind == GB_ENTRY_FILE && after->kind == GB_ENTRY_ABSENT &&
	    gb_site_is_graph_file(path))
		GB_TRY(gb_table_add_string(&number, context, path));
	return GB_OK;
}

static int open_left_folders(gb_earlier_sites *earlier, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = note_if_deleted, .context = &earlier->deleted};
	gb_table folders = {0};
	uint32_t number;
	int rc;

	GB_STEP(gb_tree_diff(gb_repo_reader(earlier->repo, 0), &earlier->parent->tree,
	                     &earlier->commit->tree, &visitor, err));
	GB_STEP(gb_table_add_string(&number, &folders, earlier->folder));
	for (uint32_t i = 0; i < gb_table_count(&earlier->deleted); i++) {
		const char *path = gb_table_key(&earlier->deleted, i);

		GB_STEP(gb_table_add(&number, &folders, path, gb_site_folder_size(path)));
	}
	GB_STEP(GB_RESIZE(&earlier->left, gb_table_count(&folders) - 1));
	for (uint32_t i = 0; i < earlier->left.count; i++)
		GB_STEP(gb_held_site_open(&earlier->left.items[i], earlier->cache, earlier->parent,
		                          gb_table_key(&folders, i + 1), err));
done:
	gb_table_release(&folders);
	return rc;
}

static int open_previous_release(gb_earlier_sites *earlier, gb_error *err)
{
	gb_table folders = {0};
	const char *folder;
	int rc;

	GB_STEP(gb_site_folders(&folders, earlier->repo, NULL, &earlier->parent->tree, err));
	folder = gb_previous_release_folder(&folders, earlier->folder);
	if (folder != NULL)
		GB_STEP(gb_held_site_open(&earlier->previous_release, earlier->cache, earlier->parent,
		                          folder, err));
done:
	gb_table_release(&folders);
	return rc;
}

static int find_in(gb_graph_version *out, gb_held_site *held, const gb_diagram *diagram,
                   gb_error *err)
{
	*out = (gb_graph_version){0};
	GB_TRY(gb_site_counterpart(&out->graph, held->site, diagram, err));
	if (out->graph == GB_NONE)
		return GB_OK;
	out->held = held;
	return gb_site_diagram(&out->diagram, held->site, out->graph, err);
}

int gb_earlier_find(gb_graph_version *out, gb_earlier_sites *earlier, const gb_diagram *diagram,
                    gb_error *err)
{
	GB_TRY(find_in(out, earlier->same, diagram, err));
	if (out->held != NULL)
		return GB_OK;
	if (!earlier->searched) {
		earlier->searched = true;
		GB_TRY(open_left_folders(earlier, err));
		if (gb_site_count(earlier->same->site) == 0)
			GB_TRY(open_previous_release(earlier, err));
	}
	for (size_t i = 0; i < earlier->left.count; i++) {
		GB_TRY(find_in(out, earlier->left.items[i], diagram, err));
		if (out->held != NULL &&
		    gb_table_find_string(&earlier->deleted,
		                         gb_site_main_path(out->held->site, out->graph)) != GB_NONE)
			return GB_OK;
	}
	*out = (gb_graph_version){0};
	return earlier->previous_release != NULL ? find_in(out, earlier->previous_release, diagram, err)
	                                         : GB_OK;
}
