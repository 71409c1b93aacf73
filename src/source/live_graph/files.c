/* The first step of settling: take in the new entries, and find the files that they can affect. */
#include "source/internal.h"

int gb_live_graph_mark_dirty(gb_live_graph *project, uint32_t node, gb_file_state staleness)
{
	gb_live_file *file = gb_live_file_at(project, node);
	const bool listed = file->dirty;

	file->dirty = true;
	file->staleness = GB_MAX(file->staleness, staleness);
	if (staleness == GB_DISPLACED)
		GB_RELEASE(&file->links);
	return listed ? GB_OK : GB_PUSH(&project->dirty, node);
}

static int watch(gb_live_graph *project, uint32_t key, uint32_t watcher)
{
	const uint32_t pair[] = {key, watcher};
	uint32_t id;
	const int added = gb_table_add(&id, &project->watches, pair, sizeof pair);

	if (added <= 0)
		return added;
	if (key == GB_NONE)
		return GB_PUSH(&project->fragile, watcher);
	if (key >= project->watchers.count)
		GB_TRY(GB_RESIZE(&project->watchers, project->index.buckets.count));
	return GB_PUSH(&project->watchers.items[key], watcher);
}

int gb_live_graph_resolve(gb_resolution *out, gb_live_graph *project, const gb_include *include)
{
	GB_TRY(gb_resolve(out, &project->resolver, include));
	if (out->fragile || out->key != GB_NONE)
		GB_TRY(watch(project, out->fragile ? GB_NONE : out->key, include->includer));
	return gb_live_graph_grow(project);
}

static int displace(gb_live_graph *project, const gb_ids *nodes)
{
	for (size_t i = 0; i < nodes->count; i++)
		GB_TRY(gb_live_graph_mark_dirty(project, nodes->items[i], GB_DISPLACED));
	return GB_OK;
}

static int alert_watchers(gb_live_graph *project, uint32_t node)
{
	for (size_t i = 0; i < project->index.paths.items[node].key_count; i++) {
		const uint32_t key = project->index.paths.items[node].keys[i];

		if (key < project->watchers.count)
			GB_TRY(displace(project, &project->watchers.items[key]));
	}
	return GB_OK;
}

static int read_link(const char **out, gb_live_graph *project, uint32_t node, const gb_oid *blob,
                     gb_error *err)
{
	gb_object object = {0};

	GB_TRY(gb_object_read(&object, gb_repo_reader(project->sources->repo, 0), blob, GB_OBJECT_BLOB,
	                      gb_live_graph_name(project, node), err));
	*out = gb_table_intern(&project->link_targets, object.data);
	gb_object_release(&object);
	return GB_ALLOCATED(*out);
}

/* Returns 1 if the path came, went or is a changed link. */
static int update_index(gb_live_graph *project, uint32_t node, gb_error *err)
{
	const gb_entry *entry = &gb_live_file_at(project, node)->pending;
	gb_indexed_path *path = &project->index.paths.items[node];
	const char *name = gb_live_graph_name(project, node);
	const char *link_target = NULL;
	int moved;

	if (path->entry.kind == GB_ENTRY_ABSENT)
		path->excluded = gb_sources_excludes(project->sources, name);
	if (entry->kind == GB_ENTRY_SYMLINK && !path->excluded)
		GB_TRY(read_link(&link_target, project, node, &entry->id, err));
	if (entry->kind == GB_ENTRY_FILE)
		GB_TRY(gb_sources_announce(project->sources, name, &entry->id));
	moved = gb_index_set(&project->index, node, entry, link_target);
	if (moved == 1)
		GB_TRY(alert_watchers(project, node));
	return moved;
}

int gb_live_graph_load(gb_live_graph *project, uint32_t node, gb_error *err)
{
	gb_live_file *file = gb_live_file_at(project, node);

	if (file->blob.scan != NULL)
		return GB_OK;
	return gb_scan_cache_get(&file->blob, project->sources->cache,
	                         gb_live_graph_name(project, node), &file->content, err);
}

/* To Doxygen a link to a file is a copy of it. Otherwise a link only leads includes on. */
static int find_content(gb_oid *out, gb_live_graph *project, uint32_t node)
{
	const gb_indexed_path *path = &project->index.paths.items[node];
	gb_path_target location;

	if (path->link_target != NULL && gb_source_options_are_doxygens(&project->sources->options)) {
		GB_TRY(gb_index_locate(&location, &project->index, gb_live_graph_name(project, node)));
		path = location.file != GB_NONE ? &project->index.paths.items[location.file] : path;
	}
	*out = path->entry.kind == GB_ENTRY_FILE && !path->excluded ? path->entry.id : (gb_oid){{0}};
	return GB_OK;
}

static int update_content(gb_live_graph *project, uint32_t node, gb_error *err)
{
	const char *name = gb_live_graph_name(project, node);
	gb_live_file *file = gb_live_file_at(project, node);
	const gb_scan *before = file->blob.scan;
	const gb_scan *after;
	gb_oid content;
	bool readable;

	GB_TRY(find_content(&content, project, node));
	if (gb_oid_equal(&content, &file->content))
		return GB_OK;
	readable = !gb_oid_is_zero(&content);
	file->content = content;
	file->blob = (gb_scanned_blob){0};
	if (readable && gb_sources_scans(project->sources, name))
		GB_TRY(gb_live_graph_load(project, node, err));
	after = file->blob.scan;
	file->wants_own = readable && gb_sources_owns(project->sources, name, after);
	if (before != NULL && before == after && file->own == file->wants_own)
		return gb_live_graph_mark_resized(project, node);
	if (before == NULL && after == NULL && !file->member && !file->wants_own)
		return GB_OK;
	return gb_live_graph_mark_dirty(
	    project, node,
	    before != NULL && after != NULL && gb_scans_agree(before, after) ? GB_KEPT : GB_EDITED);
}

static int review_links(gb_live_graph *project)
{
	const int everything = gb_index_review_detours(&project->index);

	GB_TRY(everything);
	for (uint32_t node = 0; everything == 1 && node < gb_live_graph_size(project); node++)
		if (gb_live_file_at(project, node)->blob.scan != NULL ||
		    gb_live_file_at(project, node)->links.count > 0)
			GB_TRY(gb_live_graph_mark_dirty(project, node, GB_DISPLACED));
	return displace(project, &project->fragile);
}

static bool is_same(const gb_entry *a, const gb_entry *b)
{
	return a->kind == b->kind && (a->kind == GB_ENTRY_ABSENT || gb_oid_equal(&a->id, &b->id));
}

int gb_live_graph_apply_pending(gb_live_graph *project, gb_error *err)
{
	const bool copies_links = gb_source_options_are_doxygens(&project->sources->options);
	gb_ids *pending = &project->pending;
	bool any_moved = false;
	size_t changed = 0;

	for (size_t i = 0; i < pending->count; i++) {
		const uint32_t node = pending->items[i];
		gb_live_file *file = gb_live_file_at(project, node);
		int moved;

		file->is_pending = false;
		if (is_same(&file->pending, &project->index.paths.items[node].entry))
			continue;
		GB_TRY(moved = update_index(project, node, err));
		any_moved |= moved == 1;
		pending->items[changed++] = node;
	}
	pending->count = 0;
	GB_TRY(gb_sources_read_ahead(project->sources, err));
	for (size_t i = 0; i < changed; i++)
		GB_TRY(update_content(project, pending->items[i], err));
	for (size_t i = 0; copies_links && i < project->index.detours.count; i++)
		GB_TRY(update_content(project, project->index.detours.items[i], err));
	return any_moved ? review_links(project) : GB_OK;
}
