/*
 * What a commit changed against its first parent: which file is which, and the edges that came and
 * went. A difference compares a reused name by name if neither of its files has another name in the
 * other commit, since the graph has then not changed where the two have the same includes.
 */
#include "history/internal.h"

#include "git/tree.h"

static int compare_pairs(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_node_pair *)a)->key, ((const gb_node_pair *)b)->key);
}

static const gb_node_pair *find_rename(const gb_file_map *map, uint32_t node, bool forward)
{
	if (map->rename_count == 0)
		return NULL;
	return bsearch(&(gb_node_pair){node, 0}, forward ? map->new_of_old : map->old_of_new,
	               map->rename_count, sizeof(gb_node_pair), compare_pairs);
}

bool gb_file_map_reuses(const gb_file_map *map, uint32_t node)
{
	return map->reused_count > 0 &&
	       bsearch(&node, map->reused, map->reused_count, sizeof node, gb_compare_ids) != NULL;
}

/* The node that a difference compares this one with. */
static uint32_t match(const gb_file_map *map, uint32_t node, bool forward)
{
	const gb_node_pair *rename = find_rename(map, node, forward);

	if (rename != NULL)
		return rename->value;
	return find_rename(map, node, !forward) != NULL ? GB_NONE : node;
}

uint32_t gb_file_map_follow(const gb_file_map *map, uint32_t node, bool forward)
{
	const gb_node_pair *rename = find_rename(map, node, forward);

	if (rename != NULL)
		return rename->value;
	return gb_file_map_reuses(map, node) ? GB_NONE : node;
}

static uint32_t moment_of(const gb_timeline *timeline, const gb_commit *commit)
{
	return commit != NULL ? gb_timeline_record_of(timeline, commit)->moment : 0;
}

/* Only a node that began a period between the two moments can differ. */
static int compare_versions(gb_ids *out, const gb_timeline *timeline, const gb_commit *a,
                            const gb_commit *b)
{
	const uint32_t first = GB_MIN(moment_of(timeline, a), moment_of(timeline, b));
	const uint32_t last = GB_MAX(moment_of(timeline, a), moment_of(timeline, b));
	const gb_period_start *starts = timeline->starts.items;
	bool *has_begun = gb_calloc(gb_timeline_node_count(timeline), sizeof *has_begun);
	size_t at;
	int rc;

	GB_STEP(GB_ALLOCATED(has_begun));
	GB_BISECT(at, timeline->starts.count, starts[at].moment <= first);
	for (; at < timeline->starts.count && starts[at].moment <= last; at++)
		has_begun[starts[at].node] = true;
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++)
		if ((has_begun[node] || timeline->focus != NULL) &&
		    gb_timeline_version(timeline, a, node) != gb_timeline_version(timeline, b, node))
			GB_STEP(GB_PUSH(out, node));
done:
	free(has_begun);
	return rc;
}

int gb_timeline_differing(gb_ids *out, const gb_timeline *timeline, const gb_commit *old_commit,
                          const gb_commit *new_commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, new_commit);
	const bool has_list = !record->followed && gb_first_parent(new_commit) == old_commit;

	for (size_t i = 0; has_list && i < record->change_count; i++)
		GB_TRY(GB_PUSH(out, GB_MIN(record->changes[i].old_node, record->changes[i].new_node)));
	if (!has_list)
		GB_TRY(compare_versions(out, timeline, old_commit, new_commit));
	return gb_timeline_sort_by_name(out, timeline);
}

int gb_timeline_keep_map(gb_file_map *out, gb_timeline *timeline, const gb_pairing *pairing,
                         gb_ids *reused)
{
	const size_t most = GB_MIN(pairing->deleted.count, pairing->added.count);
	gb_node_pair *forward = NULL;
	size_t count = 0;

	*out = (gb_file_map){.reused_count = reused->count};
	GB_SORT(reused, gb_compare_ids);
	if (reused->count > 0)
		GB_TRY(GB_ALLOCATED(out->reused = gb_arena_copy(&timeline->arena, reused->items,
		                                                reused->count * sizeof *reused->items)));
	if (most == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(forward = gb_arena_alloc(&timeline->arena, 2 * most, sizeof *forward)));
	for (size_t i = 0; i < pairing->deleted.count; i++) {
		const gb_candidate *deleted = &pairing->deleted.items[i];
		gb_node_pair pair;

		if (deleted->partner == GB_NONE)
			continue;
		pair.key = gb_timeline_find(timeline, deleted->path);
		pair.value = gb_timeline_find(timeline, pairing->added.items[deleted->partner].path);
		forward[count] = pair;
		forward[most + count++] = (gb_node_pair){pair.value, pair.key};
	}
	gb_sort(forward, count, sizeof *forward, compare_pairs);
	gb_sort(forward + most, count, sizeof *forward, compare_pairs);
	out->new_of_old = forward;
	out->old_of_new = forward + most;
	out->rename_count = count;
	return GB_OK;
}

bool gb_timeline_recall_map(gb_file_map *out, const gb_timeline *timeline, gb_map_key key)
{
	const uint32_t id = gb_table_find(&timeline->map_keys, &key, sizeof key);

	if (id != GB_NONE)
		*out = timeline->maps.items[id];
	return id != GB_NONE;
}

int gb_timeline_remember_map(gb_timeline *timeline, gb_map_key key, const gb_file_map *map)
{
	uint32_t id;

	GB_TRY(GB_PUSH(&timeline->maps, *map));
	GB_TRY(gb_table_add(&id, &timeline->map_keys, &key, sizeof key));
	return GB_OK;
}

/* Appends the changes of the files that have this name in the parent and in the commit. */
static int add_changes(gb_file_changes *out, const gb_timeline *timeline, const gb_commit *commit,
                       const gb_file_map *map, uint32_t node)
{
	const gb_version *before = gb_timeline_version(timeline, commit->parents[0], node);
	const gb_version *after = gb_timeline_version(timeline, commit, node);
	const uint32_t source = match(map, node, false);

	if (before != NULL && gb_timeline_version(timeline, commit, match(map, node, true)) == NULL)
		GB_TRY(GB_PUSH(out, (gb_file_change){node, GB_NONE, before, NULL}));
	if (after == NULL)
		return GB_OK;
	before = gb_timeline_version(timeline, commit->parents[0], source);
	return GB_PUSH(out, (gb_file_change){before != NULL ? source : GB_NONE, node, before, after});
}

/* A file that nobody touched has changed if a name that it includes now stands for another file. */
static int add_includers_of_reused(gb_file_changes *out, const gb_timeline *timeline,
                                   const gb_commit *commit, const gb_file_map *map)
{
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const gb_version *file = gb_timeline_version(timeline, commit, node);
		bool changed = false;

		if (file == NULL || file != gb_timeline_version(timeline, commit->parents[0], node))
			continue;
		for (uint32_t i = 0; i < file->arc_count && !changed; i++)
			changed = gb_file_map_reuses(map, file->arcs[i].to);
		if (changed)
			GB_TRY(GB_PUSH(out, (gb_file_change){node, node, file, file}));
	}
	return GB_OK;
}

int gb_timeline_set_map(gb_timeline *timeline, const gb_commit *commit, const gb_file_map *map)
{
	gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	gb_file_changes changes = {0};
	int rc = GB_OK;

	record->files = *map;
	record->followed = true;
	if (map->rename_count == 0 && map->reused_count == 0)
		return GB_OK;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		GB_STEP(add_changes(&changes, timeline, commit, map,
		                    change->after != NULL ? change->new_node : change->old_node));
	}
	if (map->reused_count > 0)
		GB_STEP(add_includers_of_reused(&changes, timeline, commit, map));
	GB_STEP(GB_ALLOCATED(record->changes = gb_arena_copy(&timeline->arena, changes.items,
	                                                     changes.count * sizeof *changes.items)));
	record->change_count = changes.count;
done:
	GB_RELEASE(&changes);
	return rc;
}

int gb_timeline_skip_branches(gb_timeline *timeline, const gb_commit *merge)
{
	gb_commit_record *record = gb_timeline_record_of(timeline, merge);

	if (record->followed || gb_timeline_has_listed(timeline, merge->parents[1]))
		return GB_OK;
	record->is_step = true;
	return gb_timeline_set_map(timeline, merge,
	                           record->step_files != NULL ? record->step_files : &(gb_file_map){0});
}

const gb_file_change *gb_timeline_changes(size_t *count, const gb_timeline *timeline,
                                          const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);

	*count = record->change_count;
	return record->changes;
}

const gb_file_map *gb_timeline_file_map(const gb_timeline *timeline, const gb_commit *commit)
{
	return &gb_timeline_record_of(timeline, commit)->files;
}

const char *gb_timeline_counterpart(const gb_timeline *timeline, const gb_commit *commit,
                                    const char *name, bool from_parent)
{
	const uint32_t other = match(gb_timeline_file_map(timeline, commit),
	                             gb_timeline_find(timeline, name), from_parent);

	if (gb_timeline_version(timeline, from_parent ? commit : gb_first_parent(commit), other) ==
	    NULL)
		return NULL;
	return gb_timeline_name(timeline, other);
}

int gb_timeline_name_renames(gb_renames *out, const gb_timeline *timeline, const gb_file_map *map)
{
	for (size_t i = 0; i < map->rename_count; i++)
		GB_TRY(GB_PUSH(out, (gb_rename){gb_timeline_name(timeline, map->new_of_old[i].key),
		                                gb_timeline_name(timeline, map->new_of_old[i].value)}));
	return GB_OK;
}

/* Appends the edges that the file is known to have gained, or to have lost. */
static int add_edges(gb_dependencies *out, const gb_timeline *timeline, gb_commit *commit,
                     const gb_file_change *change, bool gained)
{
	const gb_file_map *map = gb_timeline_file_map(timeline, commit);
	const gb_version *file = gained ? change->after : change->before;
	const gb_version *other = gained ? change->before : change->after;
	const size_t known = out->count;

	if (file == NULL || gb_version_is_unknown(other) ||
	    (other != NULL && other->arcs == file->arcs && map->reused_count == 0))
		return GB_OK;
	for (uint32_t i = 0; i < file->arc_count; i++) {
		const gb_arc *arc = &file->arcs[i];
		const gb_arc *twin = gb_version_find_arc(other, match(map, arc->to, !gained));
		gb_dependency edge;

		if (twin != NULL && twin->flags == arc->flags)
			continue;
		edge = gb_timeline_dependency(timeline, gained ? change->new_node : change->old_node, arc);
		edge.commit = commit;
		GB_TRY(
		    gb_dependencies_add_missing(out, edge, arc->flags, twin != NULL ? &twin->flags : NULL));
	}
	for (size_t i = known; i < out->count; i++)
		gb_version_locate(&out->items[i], file);
	return GB_OK;
}

/* Adds the targets of `file` that `other` has in its tree, but not in its graph. */
static int add_hidden_targets(gb_table *hidden, const gb_timeline *timeline, const gb_version *file,
                              const gb_commit *other)
{
	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		const uint32_t to = file->arcs[i].to;
		gb_error ignored;
		gb_entry entry;
		uint32_t id;

		if (gb_timeline_is_external(timeline, to) ||
		    gb_timeline_version(timeline, other, to) != NULL)
			continue;
		GB_TRY(gb_tree_find(&entry, gb_repo_reader(gb_timeline_repo(timeline), 0), &other->tree,
		                    gb_timeline_name(timeline, to), &ignored));
		if (entry.kind == GB_ENTRY_FILE)
			GB_TRY(gb_table_add(&id, hidden, &to, sizeof to));
	}
	return GB_OK;
}

/* Adds the files that one side's graph lacks only because it cannot read what includes them. */
static int add_hidden(gb_table *hidden, const gb_timeline *timeline, const gb_commit *commit,
                      bool in_parent)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	const gb_commit *blind = in_parent ? gb_first_parent(commit) : commit;
	const gb_commit *seeing = in_parent ? commit : gb_first_parent(commit);
	uint32_t next = gb_table_count(hidden);

	if (gb_timeline_is_of_classes(timeline))
		return GB_OK;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (gb_version_is_unknown(in_parent ? change->before : change->after))
			GB_TRY(add_hidden_targets(hidden, timeline, in_parent ? change->after : change->before,
			                          blind));
	}
	for (; next < gb_table_count(hidden); next++) {
		const uint32_t *node = (const void *)gb_table_key(hidden, next);

		GB_TRY(add_hidden_targets(hidden, timeline, gb_timeline_version(timeline, seeing, *node),
		                          blind));
	}
	return GB_OK;
}

int gb_timeline_delta(gb_delta *out, const gb_timeline *timeline, gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	gb_table hidden = {0};
	int rc;

	GB_STEP(add_hidden(&hidden, timeline, commit, true));
	GB_STEP(add_hidden(&hidden, timeline, commit, false));
	out->added.count = out->removed.count = out->renamed.count = out->unknown.count = 0;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];
		const uint32_t node = change->after != NULL ? change->new_node : change->old_node;
		const bool is_hidden = gb_table_find(&hidden, &node, sizeof node) != GB_NONE;

		if (!is_hidden) {
			GB_STEP(add_edges(&out->added, timeline, commit, change, true));
			GB_STEP(add_edges(&out->removed, timeline, commit, change, false));
		}
		if (is_hidden || gb_version_is_unknown(change->before) ||
		    gb_version_is_unknown(change->after))
			GB_STEP(GB_PUSH(&out->unknown, gb_timeline_name(timeline, node)));
	}
	GB_STEP(gb_timeline_name_renames(&out->renamed, timeline, &record->files));
	gb_delta_sort(out);
done:
	gb_table_release(&hidden);
	return rc;
}
