#include "source/live_graph/files.h"

#include "source/language.h"
#include "util/path.h"

#include <string.h>
#include <strings.h>

enum {
	MOST_NAMED_DETOURS = 8 /* seeking more names in every include costs as much as resolving it */
};

static int add_new_files(gb_live_files *live)
{
	const size_t count = live->index.paths.count;

	return live->files.count < count ? GB_RESIZE(&live->files, count) : GB_OK;
}

int gb_live_files_intern(uint32_t *node, gb_live_files *live, const char *name)
{
	GB_TRY(gb_index_intern(node, &live->index, name));
	return add_new_files(live);
}

int gb_live_files_put(gb_live_files *live, uint32_t node, const gb_entry *entry)
{
	gb_live_file *file = gb_live_file_at(live, node);
	const bool listed = file->is_pending;

	file->pending = *entry;
	file->is_pending = true;
	return listed ? GB_OK : GB_PUSH(&live->pending, node);
}

int gb_live_files_remember_past(gb_past_file **out, gb_live_files *live, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(live, node);

	if (file->past == 0) {
		GB_TRY(GB_PUSH(&live->past, (gb_past_file){.node = node,
		                                           .in_graph = file->in_graph,
		                                           .flags = file->flags,
		                                           .size = file->size}));
		file->past = (uint32_t)live->past.count;
	}
	*out = &live->past.items[file->past - 1];
	return GB_OK;
}

/* For a new content with the same scan: the edges stay. */
static int mark_resized(gb_live_files *live, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(live, node);
	gb_past_file *past;

	GB_TRY(gb_live_files_remember_past(&past, live, node));
	file->size = file->blob.size;
	return GB_OK;
}

int gb_live_files_mark_dirty(gb_live_files *live, uint32_t node, gb_file_state state)
{
	gb_live_file *file = gb_live_file_at(live, node);
	const bool listed = file->dirty;

	file->dirty = true;
	file->state = GB_MAX(file->state, state);
	if (state == GB_DISPLACED)
		GB_RELEASE(&file->includes);
	return listed ? GB_OK : GB_PUSH(&live->dirty, node);
}

static int watch(gb_live_files *live, uint32_t key, gb_watcher watcher, bool is_sheltered)
{
	const uintptr_t all[] = {key, watcher.node,
	                         watcher.is_placed ? (uintptr_t)watcher.search : 1U + is_sheltered};
	uint32_t id;
	const int added = gb_table_add(&id, &live->watches, all, sizeof all);

	if (added <= 0)
		return added;
	watcher.folders = watcher.search != NULL
	                      ? gb_placed_folders(&live->resolver, watcher.node, watcher.search)
	                      : UINT64_MAX;
	if (key == GB_NONE)
		return GB_PUSH(&live->watchers_of_all, watcher);
	if (key >= live->watchers.count)
		GB_TRY(GB_RESIZE(&live->watchers, live->index.buckets.count));
	return GB_PUSH(is_sheltered ? &live->watchers.items[key].sheltered
	                            : &live->watchers.items[key].close,
	               watcher);
}

int gb_live_files_resolve(gb_resolution *out, gb_live_files *live, const gb_include *include)
{
	*out = (gb_resolution){.node = GB_NONE, .file = GB_NONE, .key = GB_NONE};
	if ((include->flags & GB_INCLUDE_MODULE) != 0 &&
	    !gb_path_may_use_modules(live->options, gb_live_file_name(live, include->includer)))
		return GB_OK;
	if ((include->flags & GB_INCLUDE_NAMED) != 0) {
		GB_TRY(gb_modules_resolve(out, &live->modules, &live->resolver, include));
		return add_new_files(live);
	}
	GB_TRY(gb_resolve(out, &live->resolver, include));
	if ((include->flags & GB_INCLUDE_EMBED) != 0)
		out->file = GB_NONE;
	if (out->watches_all || out->key != GB_NONE)
		GB_TRY(watch(live, out->watches_all ? GB_NONE : out->key,
		             (gb_watcher){.search = out->is_placed ? include->search : NULL,
		                          .node = include->includer,
		                          .is_placed = out->is_placed},
		             false));
	if (out->is_sheltered)
		GB_TRY(watch(live, out->wide_key, (gb_watcher){.node = include->includer}, true));
	return add_new_files(live);
}

static int displace(gb_live_files *live, const gb_ids *nodes)
{
	for (size_t i = 0; i < nodes->count; i++)
		GB_TRY(gb_live_files_mark_dirty(live, nodes->items[i], GB_DISPLACED));
	return GB_OK;
}

/* As strcasestr(), which takes longer to prepare than these short texts take to search. */
static bool has_name(const char *spelling, const char *name)
{
	for (; *spelling != '\0'; spelling++)
		if ((*spelling | 0x20) == (*name | 0x20) && strncasecmp(spelling, name, strlen(name)) == 0)
			return true;
	return false;
}

static bool may_cross_turned_detour(const gb_index *index, const gb_counted_include *counted)
{
	for (size_t i = 0; i < index->turned.count && !counted->via_link; i++)
		if (has_name(counted->include.spelling,
		             gb_path_basename(gb_index_name(index, index->turned.items[i]))))
			return true;
	return counted->via_link && index->turned.count > 0;
}

/* GB_NONE stands for any path, and for the turned detours. */
static bool is_concerned(const gb_live_files *live, const gb_counted_include *counted, uint32_t key)
{
	if (key == GB_NONE)
		return counted->watches_all || may_cross_turned_detour(&live->index, counted);
	return counted->key == key || counted->wide_key == key;
}

/* Walks keep their answers elsewhere, and lose them all. */
static int alert_file(gb_live_files *live, uint32_t node, uint32_t key)
{
	const gb_counted_includes *includes = &gb_live_file_at(live, node)->includes;
	bool any = false;

	if (gb_source_options_evaluate(live->options))
		return gb_live_files_mark_dirty(live, node, GB_DISPLACED);
	for (size_t i = 0; i < includes->count; i++)
		if (is_concerned(live, &includes->items[i], key))
			any = includes->items[i].is_stale = true;
	return any ? gb_live_files_mark_dirty(live, node, GB_EDITED) : GB_OK;
}

static int alert_all(gb_live_files *live, const gb_watchers *watchers, uint32_t path, uint32_t key)
{
	uint64_t near[2] = {0};

	if (path != GB_NONE && watchers->count > 0)
		gb_displaced_folders(near, &live->resolver, path);
	for (size_t i = 0; i < watchers->count; i++) {
		const gb_watcher *watcher = &watchers->items[i];

		if ((near[0] & ~watcher->folders) != 0 && (near[1] & ~watcher->folders) != 0)
			continue;
		if (!watcher->is_placed ||
		    gb_path_may_displace(&live->resolver, path, watcher->node, watcher->search))
			GB_TRY(alert_file(live, watcher->node, key));
	}
	return GB_OK;
}

static int alert_watchers(gb_live_files *live, uint32_t node)
{
	for (size_t i = 0; i < live->index.paths.items[node].key_count; i++) {
		const uint32_t key = live->index.paths.items[node].keys[i];

		if (key >= live->watchers.count)
			continue;
		GB_TRY(alert_all(live, &live->watchers.items[key].close, node, key));
		if (live->watchers.items[key].sheltered.count > 0 &&
		    gb_path_may_unshelter(&live->resolver, node))
			GB_TRY(alert_all(live, &live->watchers.items[key].sheltered, node, key));
	}
	return GB_OK;
}

static int read_link(const char **out, gb_live_files *live, uint32_t node, const gb_oid *blob,
                     gb_error *err)
{
	gb_object object = {0};

	GB_TRY(gb_object_read(&object, gb_repo_reader(live->repo, 0), blob, GB_OBJECT_BLOB,
	                      gb_live_file_name(live, node), err));
	*out = gb_table_intern(&live->link_targets, object.data);
	gb_object_release(&object);
	return GB_ALLOCATED(*out);
}

/* Returns 1 if the path came, went or is a changed link. */
static int update_index(gb_live_files *live, uint32_t node, gb_error *err)
{
	const gb_entry *entry = &gb_live_file_at(live, node)->pending;
	gb_indexed_path *path = &live->index.paths.items[node];
	const char *name = gb_live_file_name(live, node);
	const char *link_target = NULL;
	int moved;

	if (path->key_count == 0) {
		path->excluded = gb_path_is_excluded(live->options, name);
		gb_live_file_at(live, node)->reading = (uint8_t)gb_path_reading_of(live->options, name);
	}
	if (entry->kind == GB_ENTRY_ABSENT)
		GB_RELEASE(&gb_live_file_at(live, node)->includes);
	if (entry->kind == GB_ENTRY_SYMLINK && !path->excluded)
		GB_TRY(read_link(&link_target, live, node, &entry->id, err));
	moved = gb_index_set(&live->index, node, entry, link_target);
	if (moved == 1)
		GB_TRY(alert_watchers(live, node));
	return moved;
}

int gb_live_files_load(gb_live_files *live, uint32_t node, gb_error *err)
{
	gb_live_file *file = gb_live_file_at(live, node);

	if (file->blob.scan != NULL)
		return GB_OK;
	return gb_scan_cache_get(&file->blob, live->cache, gb_live_file_name(live, node),
	                         &file->content, err);
}

/* To Doxygen a link to a file is a copy of it. Otherwise a link only leads includes on. */
static int find_content(gb_oid *out, gb_live_files *live, uint32_t node)
{
	const gb_indexed_path *path = &live->index.paths.items[node];
	gb_path_target found_at;

	if (path->link_target != NULL && gb_source_options_are_doxygens(live->options)) {
		GB_TRY(gb_index_locate(&found_at, &live->index, gb_live_file_name(live, node)));
		path = found_at.file != GB_NONE ? &live->index.paths.items[found_at.file] : path;
	}
	*out = path->entry.kind == GB_ENTRY_FILE && !path->excluded ? path->entry.id : (gb_oid){{0}};
	return GB_OK;
}

static bool is_unreadable_unit(const char *name, const gb_scan *scan)
{
	const gb_file_type *type =
	    scan != NULL && scan->obstacle >= GB_OBSTACLE_ABSENT ? gb_file_type_of(name) : NULL;

	return type != NULL && type->unit;
}

/* A file that is read only while it is included declares nothing. */
static int update_modules(gb_live_files *live, uint32_t node, const gb_scan *before)
{
	const gb_scan *after = gb_live_file_at(live, node)->blob.scan;
	const unsigned flags =
	    (before != NULL ? before->flags : 0U) | (after != NULL ? after->flags : 0U);
	const char *name = gb_live_file_name(live, node);
	const bool unreadable = is_unreadable_unit(name, after);
	const bool turned = unreadable != is_unreadable_unit(name, before);
	gb_ids displaced = {0};
	int rc;

	if (before == after || ((flags & GB_SCAN_DECLARING) == 0 && !turned) ||
	    gb_live_file_at(live, node)->reading != GB_PATH_SCANNED ||
	    !gb_path_may_use_modules(live->options, name))
		return GB_OK;
	GB_STEP(gb_modules_update(&displaced, &live->modules, node, before, after));
	if (turned)
		GB_STEP(gb_modules_set_unreadable(&displaced, &live->modules, node, unreadable));
	GB_STEP(displace(live, &displaced));
done:
	GB_RELEASE(&displaced);
	return rc;
}

static int update_content(gb_live_files *live, uint32_t node, gb_error *err)
{
	const char *name = gb_live_file_name(live, node);
	gb_live_file *file = gb_live_file_at(live, node);
	const gb_scan *before = file->blob.scan;
	const gb_scan *after;
	gb_oid content;
	bool readable;

	GB_TRY(find_content(&content, live, node));
	if (gb_oid_equal(&content, &file->content))
		return GB_OK;
	readable = !gb_oid_is_zero(&content);
	file->content = content;
	file->blob = (gb_scanned_blob){0};
	if (readable &&
	    (file->is_given_as_source || (!live->reads_on_demand && file->reading == GB_PATH_SCANNED)))
		GB_TRY(gb_live_files_load(live, node, err));
	else if (readable && !live->reads_on_demand && file->reading == GB_PATH_SAMPLED)
		GB_TRY(gb_scan_cache_sample(&file->blob, live->cache, name, &content));
	GB_TRY(update_modules(live, node, before));
	after = file->blob.scan;
	file->will_be_source =
	    readable && (file->is_given_as_source || gb_path_is_source(live->options, name, after));
	if (before != NULL && before == after && file->is_source == file->will_be_source)
		return mark_resized(live, node);
	if (before == NULL && after == NULL && !file->in_graph && !file->will_be_source)
		return GB_OK;
	return gb_live_files_mark_dirty(
	    live, node,
	    before != NULL && after != NULL && gb_scans_agree(before, after) ? GB_KEPT : GB_EDITED);
}

static int review_symbolic_links(gb_live_files *live)
{
	const gb_ids *turned = &live->index.turned;
	bool everything;

	GB_TRY(gb_index_review_detours(&live->index));
	everything = turned->count > MOST_NAMED_DETOURS;
	for (size_t i = 0; i < turned->count; i++)
		everything |=
		    gb_folder_may_be_searched(&live->resolver, gb_live_file_name(live, turned->items[i]));
	for (uint32_t node = 0; turned->count > 0 && node < live->files.count; node++)
		if (gb_live_file_at(live, node)->blob.scan != NULL ||
		    gb_live_file_at(live, node)->includes.count > 0)
			GB_TRY(everything ? gb_live_files_mark_dirty(live, node, GB_DISPLACED)
			                  : alert_file(live, node, GB_NONE));
	return alert_all(live, &live->watchers_of_all, GB_NONE, GB_NONE);
}

static bool is_same(const gb_entry *a, const gb_entry *b)
{
	return a->kind == b->kind && (a->kind == GB_ENTRY_ABSENT || gb_oid_equal(&a->id, &b->id));
}

/* Keeps pending those that changed. Returns 1 if a path came, went or is a changed link. */
static int index_pending(void *context, gb_error *err)
{
	gb_live_files *live = context;
	const size_t count = live->pending.count;
	int any_moved = 0;

	live->pending.count = 0;
	for (size_t i = 0; i < count; i++) {
		const uint32_t node = live->pending.items[i];
		gb_live_file *file = gb_live_file_at(live, node);
		int moved;

		file->is_pending = false;
		if (is_same(&file->pending, &live->index.paths.items[node].entry))
			continue;
		GB_TRY(moved = update_index(live, node, err));
		any_moved |= moved;
		live->pending.items[live->pending.count++] = node;
	}
	return any_moved;
}

int gb_live_files_apply_pending(gb_live_files *live, gb_error *err)
{
	const bool copies_links = gb_source_options_are_doxygens(live->options);
	size_t changed;
	int any_moved;

	GB_TRY(any_moved = gb_scan_cache_read_ahead_during(live->cache,
	                                                   (gb_side_job){index_pending, live, err}));
	changed = live->pending.count;
	live->pending.count = 0;
	for (size_t i = 0; i < changed; i++)
		GB_TRY(update_content(live, live->pending.items[i], err));
	for (size_t i = 0; copies_links && i < live->index.detours.count; i++)
		GB_TRY(update_content(live, live->index.detours.items[i], err));
	return any_moved == 1 ? review_symbolic_links(live) : GB_OK;
}

static bool has_same_edges(const gb_past_file *past, const gb_live_file *file)
{
	if (past->edge_count != file->edge_count)
		return false;
	for (uint32_t i = 0; i < file->edge_count; i++) {
		const gb_edge *a = &past->edges[i];
		const gb_edge *b = &file->edges[i];

		if (a->to != b->to || a->line != b->line || a->flags != b->flags ||
		    (a->spelling != b->spelling && strcmp(a->spelling, b->spelling) != 0))
			return false;
	}
	return true;
}

static bool has_changed(const gb_past_file *past, const gb_live_file *file)
{
	return past->in_graph != file->in_graph || (past->replaced && !has_same_edges(past, file)) ||
	       (file->in_graph && (past->flags != file->flags || past->size != file->size));
}

int gb_live_files_end_update(gb_ids *out, gb_live_files *live)
{
	int rc = GB_OK;

	for (size_t i = 0; i < live->past.count; i++) {
		const gb_past_file *past = &live->past.items[i];

		if (rc == GB_OK && out != NULL && has_changed(past, gb_live_file_at(live, past->node)))
			rc = GB_PUSH(out, past->node);
		gb_live_file_at(live, past->node)->past = 0;
		free(past->edges);
	}
	live->past.count = 0;
	return rc;
}

void gb_live_files_release(gb_live_files *live)
{
	gb_live_files_end_update(NULL, live);
	for (size_t i = 0; i < live->files.count; i++) {
		free(live->files.items[i].edges);
		GB_RELEASE(&live->files.items[i].includes);
	}
	for (size_t i = 0; i < live->watchers.count; i++) {
		GB_RELEASE(&live->watchers.items[i].close);
		GB_RELEASE(&live->watchers.items[i].sheltered);
	}
	gb_index_release(&live->index);
	gb_resolver_release(&live->resolver);
	gb_modules_release(&live->modules);
	gb_table_release(&live->link_targets);
	gb_table_release(&live->watches);
	GB_RELEASE(&live->files);
	GB_RELEASE(&live->watchers);
	GB_RELEASE(&live->watchers_of_all);
	GB_RELEASE(&live->pending);
	GB_RELEASE(&live->dirty);
	GB_RELEASE(&live->past);
}
