#include "source/walks.h"

#include "source/database.h"
#include "source/walker.h"

struct gb_walks {
	gb_walker walker;
};

int gb_walks_new(gb_walks **out, gb_live_graph *project)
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

static bool stands(const gb_walker *walker, gb_visit visit)
{
	return walker->files.items[visit.root].serial == visit.serial;
}

/* Former visits are cleared out once they are the majority. */
static int add_visit(gb_walker *walker, gb_walked_file *file, uint32_t root)
{
	size_t kept = 0;

	if (file->visits.count / 2 > file->walks[GB_ROOT_UNIT] + file->walks[GB_ROOT_OTHER]) {
		for (size_t i = 0; i < file->visits.count; i++)
			if (stands(walker, file->visits.items[i]))
				file->visits.items[kept++] = file->visits.items[i];
		file->visits.count = kept;
	}
	return GB_PUSH(&file->visits, (gb_visit){root, walker->files.items[root].serial});
}

/* Adds a root's walk to the counts, or takes it out. Links change only as a count leaves or gets to
 * 0. */
static int count_walk(gb_walker *walker, uint32_t root, bool adding)
{
	const gb_walked_file *start = &walker->files.items[root];
	const gb_root_kind kind = start->root_kind;

	for (size_t i = 0; i < start->steps.count; i++) {
		const gb_step step = start->steps.items[i];
		gb_walked_file *file = &walker->files.items[step.file];
		uint32_t *count = step.take == GB_NONE
		                      ? &file->walks[kind]
		                      : &file->takes.items[step.take / 2].walks[kind][step.take % 2];

		if ((adding ? (*count)++ : --*count) == 0)
			GB_TRY(gb_live_graph_mark_dirty(walker->project, step.file, GB_KEPT));
		if (adding && step.take == GB_NONE)
			GB_TRY(add_visit(walker, file, root));
	}
	return GB_OK;
}

static int drop_walk(gb_walker *walker, uint32_t root)
{
	GB_TRY(count_walk(walker, root, false));
	GB_RELEASE(&walker->files.items[root].steps);
	walker->files.items[root].serial++;
	return gb_live_graph_mark_dirty(walker->project, root, GB_KEPT);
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
	return count_walk(walker, root, true);
}

static int drop_walks_if_stale(gb_walker *walker, uint32_t node)
{
	const gb_live_file *source = gb_live_file_at(walker->project, node);
	gb_walked_file *file = &walker->files.items[node];
	int holds = 0;

	if (source->staleness == GB_KEPT || file->program.scan == NULL)
		return GB_OK;
	if (source->staleness == GB_EDITED && source->blob.scan != NULL)
		holds = gb_walker_adopt_scan(walker, node);
	if (holds != 0)
		return holds;
	for (size_t i = 0; i < file->visits.count; i++)
		if (stands(walker, file->visits.items[i]))
			GB_TRY(drop_walk(walker, file->visits.items[i].root));
	gb_walked_file_forget(file);
	return GB_OK;
}

static bool is_unit_root(const gb_live_graph *project, uint32_t node)
{
	const gb_source_options *options = &project->sources->options;
	const char *path = gb_live_graph_name(project, node);
	const gb_compilation *entries;

	if (gb_source_options_are_doxygens(options))
		return gb_sources_scans(project->sources, path);
	if (options->database != NULL)
		return gb_database_find(&entries, options->database, path) > 0;
	return gb_sources_compiles(project->sources, path);
}

static int review_root(gb_walker *walker, uint32_t node, gb_root_kind kind, gb_error *err)
{
	const gb_live_graph *project = walker->project;
	const gb_walked_file *file = &walker->files.items[node];
	const bool walked = file->steps.count > 0;

	if (!gb_live_file_at(project, node)->wants_own || (walked && file->root_kind == GB_ROOT_UNIT))
		return GB_OK;
	if (kind == GB_ROOT_UNIT)
		return !walked && is_unit_root(project, node) ? add_walk(walker, node, kind, err) : GB_OK;
	if (file->walks[GB_ROOT_UNIT] > 0)
		return walked ? drop_walk(walker, node) : GB_OK;
	return walked ? GB_OK : add_walk(walker, node, kind, err);
}

int gb_walks_update(gb_walks *walks, gb_error *err)
{
	gb_walker *walker = &walks->walker;
	const gb_live_graph *project = walker->project;
	const bool units_only = gb_source_options_are_doxygens(&project->sources->options);

	GB_TRY(gb_walker_grow(walker));
	for (size_t i = 0; i < project->dirty.count; i++)
		GB_TRY(drop_walks_if_stale(walker, project->dirty.items[i]));
	for (size_t i = 0; i < project->dirty.count; i++)
		GB_TRY(review_root(walker, project->dirty.items[i], GB_ROOT_UNIT, err));
	for (size_t i = 0; i < project->dirty.count && !units_only; i++)
		GB_TRY(review_root(walker, project->dirty.items[i], GB_ROOT_OTHER, err));
	return GB_OK;
}

/* The order of takes is that of the walks, which depends on the project's past. */
static int compare_links(const void *left, const void *right)
{
	const gb_counted_include *a = left;
	const gb_counted_include *b = right;
	const int order = strcmp(a->include.spelling, b->include.spelling);

	if (a->line != b->line)
		return GB_COMPARE(a->line, b->line);
	return order != 0 ? order : GB_COMPARE(a->node, b->node);
}

int gb_walks_link(gb_counted_includes *out, gb_walks *walks, uint32_t node)
{
	const gb_scan *scan = gb_live_file_at(walks->walker.project, node)->blob.scan;
	const gb_walked_file *file = &walks->walker.files.items[node];
	const gb_root_kind kind = file->walks[GB_ROOT_UNIT] > 0 ? GB_ROOT_UNIT : GB_ROOT_OTHER;

	for (size_t i = 0; i < file->takes.count; i++) {
		const gb_resolved_include *take = &file->takes.items[i];
		const gb_counted_include link = {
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
