#include "source/walks.h"

#include "source/database.h"
#include "source/walker.h"

struct gb_walks {
	gb_walker walker;
};

int gb_walks_new(gb_walks **out, gb_project *project)
{
	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	return gb_walker_init(&(*out)->walker, project);
}

void gb_walks_free(gb_walks *walks)
{
	if (walks == NULL)
		return;
	gb_walker_release(&walks->walker);
	free(walks);
}

/* Adds a root's walk to the counts, or with a `step` of -1 takes it out. */
static int count_walk(gb_walker *walker, uint32_t root, int step)
{
	const gb_walked_file *start = &walker->files.items[root];

	for (size_t i = 0; i < start->steps.count; i++) {
		const gb_step taken = start->steps.items[i];
		gb_walked_file *file = &walker->files.items[taken.file];

		if (taken.take != GB_NONE) {
			file->takes.items[taken.take / 2].walks[start->root_kind][taken.take % 2] +=
			    (uint32_t)step;
			continue;
		}
		file->unit_walks += start->root_kind == GB_ROOT_UNIT ? (uint32_t)step : 0;
		GB_TRY(gb_project_mark_dirty(walker->project, taken.file, false));
	}
	return GB_OK;
}

static int drop_walk(gb_walker *walker, uint32_t root)
{
	GB_TRY(count_walk(walker, root, -1));
	GB_RELEASE(&walker->files.items[root].steps);
	return GB_OK;
}

static int add_walk(gb_walker *walker, uint32_t root, gb_root_kind kind, gb_error *err)
{
	gb_walked_file *file;

	GB_TRY(gb_walker_run(walker, root, err));
	file = &walker->files.items[root];
	file->root_kind = kind;
	GB_TRY(GB_ALLOCATED(file->steps.items = gb_calloc(walker->steps.count, sizeof(gb_step))));
	file->steps.count = file->steps.capacity = walker->steps.count;
	memcpy(file->steps.items, walker->steps.items, walker->steps.count * sizeof(gb_step));
	return count_walk(walker, root, 1);
}

static bool passes_stale_file(const gb_walker *walker, const gb_steps *steps)
{
	for (size_t i = 0; i < steps->count; i++)
		if (steps->items[i].take == GB_NONE &&
		    gb_project_file_at(walker->project, steps->items[i].file)->stale)
			return true;
	return false;
}

static int drop_stale_walks(gb_walker *walker)
{
	const gb_project *project = walker->project;
	bool any = false;

	for (size_t i = 0; i < project->dirty.count; i++)
		any |= gb_project_file_at(project, project->dirty.items[i])->stale &&
		       walker->files.items[project->dirty.items[i]].notes != NULL;
	for (uint32_t root = 0; any && root < walker->files.count; root++)
		if (passes_stale_file(walker, &walker->files.items[root].steps))
			GB_TRY(drop_walk(walker, root));
	for (size_t i = 0; i < project->dirty.count; i++)
		if (gb_project_file_at(project, project->dirty.items[i])->stale)
			gb_walked_file_forget(&walker->files.items[project->dirty.items[i]]);
	return GB_OK;
}

static bool is_unit_root(const gb_project *project, uint32_t node)
{
	const gb_source_options *options = &project->sources->options;
	const char *path = gb_project_name(project, node);
	const gb_compilation *entries;

	if (gb_source_options_are_doxygens(options))
		return gb_sources_scans(project->sources, path);
	if (options->database != NULL)
		return gb_database_find(&entries, options->database, path) > 0;
	return gb_sources_compiles(project->sources, path);
}

static int review_root(gb_walker *walker, uint32_t node, gb_root_kind kind, gb_error *err)
{
	const gb_project *project = walker->project;
	const gb_walked_file *file = &walker->files.items[node];
	const bool walked = file->steps.count > 0;

	if (!gb_project_file_at(project, node)->wants_own ||
	    (walked && file->root_kind == GB_ROOT_UNIT))
		return GB_OK;
	if (kind == GB_ROOT_UNIT)
		return !walked && is_unit_root(project, node) ? add_walk(walker, node, kind, err) : GB_OK;
	if (file->unit_walks > 0)
		return drop_walk(walker, node);
	return walked ? GB_OK : add_walk(walker, node, kind, err);
}

int gb_walks_update(gb_walks *walks, gb_error *err)
{
	gb_walker *walker = &walks->walker;
	const gb_project *project = walker->project;
	const bool units_only = gb_source_options_are_doxygens(&project->sources->options);

	GB_TRY(gb_walker_grow(walker));
	GB_TRY(drop_stale_walks(walker));
	for (size_t i = 0; i < project->dirty.count; i++)
		GB_TRY(review_root(walker, project->dirty.items[i], GB_ROOT_UNIT, err));
	for (size_t i = 0; i < project->dirty.count && !units_only; i++)
		GB_TRY(review_root(walker, project->dirty.items[i], GB_ROOT_OTHER, err));
	return GB_OK;
}

/* The order of takes is that of the walks, which depends on the project's past. */
static int compare_links(const void *left, const void *right)
{
	const gb_link *a = left;
	const gb_link *b = right;
	const int order = strcmp(a->include.spelling, b->include.spelling);

	if (a->line != b->line)
		return GB_COMPARE(a->line, b->line);
	return order != 0 ? order : GB_COMPARE(a->node, b->node);
}

int gb_walks_link(gb_links_of_file *out, gb_walks *walks, uint32_t node)
{
	const gb_scan *scan = gb_project_file_at(walks->walker.project, node)->blob.scan;
	const gb_walked_file *file = &walks->walker.files.items[node];
	const gb_root_kind kind = file->unit_walks > 0 ? GB_ROOT_UNIT : GB_ROOT_OTHER;

	for (size_t i = 0; i < file->takes.count; i++) {
		const gb_take *take = &file->takes.items[i];
		const gb_link link = {
		    .include = take->include,
		    .line = take->directive < scan->count ? scan->directives[take->directive].line : 0,
		    .node = take->resolution.node,
		    .ambiguous = take->resolution.ambiguous,
		    .conditional = take->walks[kind][0] == 0};

		if (take->walks[kind][0] + take->walks[kind][1] > 0)
			GB_TRY(GB_PUSH(out, link));
	}
	GB_SORT(out, compare_links);
	return GB_OK;
}
