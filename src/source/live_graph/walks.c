#include "source/live_graph/walks.h"

#include "source/database.h"
#include "source/live_graph/counts.h"
#include "source/live_graph/sharing.h"

static int drop_walk(gb_walker *walker, uint32_t root)
{
	gb_walked_file *file = &walker->files.items[root];

	GB_TRY(gb_kept_walk_delete(walker, file->own_walk - 1));
	file->own_walk = 0;
	file->serial++;
	return gb_live_files_mark_dirty(walker->live, root, GB_KEPT);
}

static int add_walk(gb_walker *walker, uint32_t root, gb_root_kind kind, gb_error *err)
{
	uint32_t id;
	int commands;

	walker->kind = kind;
	GB_TRY(commands = gb_walker_run(walker, root, err));
	GB_TRY(gb_kept_walk_new(&id, walker, root, true));
	gb_kept_walk_at(walker, id)->is_mixed = commands > 1;
	walker->files.items[root].own_walk = id + 1;
	return gb_kept_walk_fill(walker, id, 0, 0);
}

/* A root is dropped, to be reviewed later. A shared walk keeps its users while it waits. */
static int undo_visits(gb_walker *walker, const gb_walker_visits *visits)
{
	for (size_t i = 0; i < visits->count; i++) {
		const uint32_t id = visits->items[i].walk;

		if (!gb_visit_is_current(walker, visits->items[i]))
			continue;
		if (gb_kept_walk_at(walker, id)->is_root) {
			GB_TRY(drop_walk(walker, gb_kept_walk_at(walker, id)->file));
		} else {
			GB_TRY(gb_kept_walk_empty(walker, id));
			GB_TRY(GB_PUSH(&walker->stale, id));
		}
	}
	return GB_OK;
}

static int undo_walks_if_stale(gb_walker *walker, uint32_t node)
{
	const gb_live_file *source = gb_live_file_at(walker->live, node);
	gb_walked_file *file = &walker->files.items[node];
	int holds = 0;

	if (source->state == GB_KEPT || file->program.scan == NULL)
		return GB_OK;
	if (source->state == GB_EDITED && source->blob.scan != NULL)
		GB_TRY(holds = gb_walker_adopt_scan(walker, node));
	if (holds == 1)
		return gb_sharing_note_program(walker, &file->program, node);
	GB_TRY(undo_visits(walker, &file->visits));
	gb_walked_file_forget(file);
	return GB_OK;
}

/* Its users go on as they went unless its effects have changed. */
static int repeat_shared_walk(gb_walker *walker, uint32_t id, gb_error *err)
{
	gb_kept_walk *walk = gb_kept_walk_at(walker, id);
	const gb_walk_effects before = walk->effects;
	gb_walk_effects after = {0};
	int is_kept = 0;
	int loops = 0;

	if (walk->is_listed && walk->user_count > 0 &&
	    gb_live_file_at(walker->live, walk->file)->blob.scan != NULL)
		GB_TRY(is_kept = gb_walker_repeat(&after, walker, id, err));
	if (is_kept == 1)
		GB_TRY(loops = gb_kept_walk_would_loop(walker, id));
	walk = gb_kept_walk_at(walker, id);
	if (is_kept == 0 || loops == 1 || !walk->is_listed) {
		GB_TRY(gb_sharing_retire(walker, id));
		return undo_visits(walker, &walk->users);
	}
	GB_TRY(gb_kept_walk_fill(walker, id, 0, 0));
	walk->effects = after;
	walk->effects.searched = GB_MAX(before.searched, after.searched);
	if (after.searched <= before.searched && after.lacks_header == before.lacks_header &&
	    after.left_repository == before.left_repository)
		return GB_OK;
	return undo_visits(walker, &walk->users);
}

static bool is_unit_root(const gb_live_files *live, uint32_t node)
{
	const gb_source_options *options = live->options;
	const char *path = gb_live_file_name(live, node);
	const gb_compilation *entries;

	if (gb_source_options_are_doxygens(options))
		return gb_path_is_scanned(live->options, path);
	if (options->database != NULL)
		return gb_database_find(&entries, options->database, path) > 0;
	return gb_path_is_unit(live->options, path);
}

static int review_root(gb_walker *walker, uint32_t node, gb_root_kind kind, gb_error *err)
{
	const gb_live_files *live = walker->live;
	const gb_walked_file *file = &walker->files.items[node];
	const bool walked = file->own_walk > 0;

	if (!gb_live_file_at(live, node)->will_be_source ||
	    (walked && gb_kept_walk_at(walker, file->own_walk - 1)->kind == GB_ROOT_UNIT))
		return GB_OK;
	if (kind == GB_ROOT_UNIT)
		return !walked && is_unit_root(live, node) ? add_walk(walker, node, kind, err) : GB_OK;
	if (file->walks[GB_ROOT_UNIT] > 0)
		return walked ? drop_walk(walker, node) : GB_OK;
	return walked ? GB_OK : add_walk(walker, node, kind, err);
}

int gb_walks_update(gb_walker *walker, gb_error *err)
{
	const gb_live_files *live = walker->live;
	const bool units_only = gb_source_options_are_doxygens(live->options);

	GB_TRY(gb_walker_grow(walker));
	walker->stale.count = walker->filled.count = 0;
	for (size_t i = 0; i < live->dirty.count; i++)
		GB_TRY(undo_walks_if_stale(walker, live->dirty.items[i]));
	for (size_t i = 0; i < walker->stale.count; i++)
		GB_TRY(repeat_shared_walk(walker, walker->stale.items[i], err));
	for (size_t i = 0; i < live->dirty.count; i++)
		GB_TRY(review_root(walker, live->dirty.items[i], GB_ROOT_UNIT, err));
	GB_TRY(gb_walks_sweep(walker));
	for (size_t i = 0; i < live->dirty.count && !units_only; i++)
		GB_TRY(review_root(walker, live->dirty.items[i], GB_ROOT_OTHER, err));
	return gb_walks_sweep(walker);
}

static unsigned doubt_of(const gb_counted_include *counted)
{
	return (counted->guessed ? 1U : 0) | (counted->ambiguous ? 2U : 0) |
	       (counted->generated ? 4U : 0);
}

/* Resolutions are stored in the order of the walks, which depends on earlier updates. */
static int compare_includes(const void *left, const void *right)
{
	const gb_counted_include *a = left;
	const gb_counted_include *b = right;
	const int order = strcmp(a->include.spelling, b->include.spelling);

	if (a->line != b->line)
		return GB_COMPARE(a->line, b->line);
	if (order != 0 || a->node != b->node)
		return order != 0 ? order : GB_COMPARE(a->node, b->node);
	return GB_COMPARE(doubt_of(a), doubt_of(b));
}

int gb_walks_list_includes(gb_counted_includes *out, const gb_walker *walker, uint32_t node)
{
	const gb_scan *scan = gb_live_file_at(walker->live, node)->blob.scan;
	const gb_walked_file *file = &walker->files.items[node];
	const gb_root_kind kind = file->walks[GB_ROOT_UNIT] > 0 ? GB_ROOT_UNIT : GB_ROOT_OTHER;

	for (size_t i = 0; i < file->resolutions.count; i++) {
		const gb_resolved_include *resolved = &file->resolutions.items[i];
		const gb_counted_include counted = {.include = resolved->include,
		                                    .line = resolved->directive < scan->count
		                                                ? scan->directives[resolved->directive].line
		                                                : 0,
		                                    .node = resolved->resolution.node,
		                                    .ambiguous = resolved->resolution.ambiguous,
		                                    .guessed = resolved->resolution.guessed,
		                                    .generated = resolved->resolution.generated,
		                                    .conditional = resolved->walks[kind][0] == 0};

		if (resolved->walks[kind][0] + resolved->walks[kind][1] > 0)
			GB_TRY(GB_PUSH(out, counted));
	}
	GB_SORT(out, compare_includes);
	return GB_OK;
}
