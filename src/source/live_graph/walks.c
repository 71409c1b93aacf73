#include "source/live_graph/walks.h"

#include "source/database.h"

static bool is_current(const gb_walker *walker, gb_walker_visit visit)
{
	return walker->files.items[visit.root].serial == visit.serial;
}

/* Visits of dropped walks are cleared out once they are the majority. */
static int add_visit(gb_walker *walker, gb_walked_file *file, uint32_t root)
{
	size_t kept = 0;

	if (file->visits.count / 2 > file->walks[GB_ROOT_UNIT] + file->walks[GB_ROOT_OTHER]) {
		for (size_t i = 0; i < file->visits.count; i++)
			if (is_current(walker, file->visits.items[i]))
				file->visits.items[kept++] = file->visits.items[i];
		file->visits.count = kept;
	}
	return GB_PUSH(&file->visits, (gb_walker_visit){root, walker->files.items[root].serial});
}

/* Adds a root's walk to the counts, or removes it. Edges change only when a count leaves or reaches
 * 0. */
static int count_walk(gb_walker *walker, uint32_t root, bool adding)
{
	const gb_walked_file *start = &walker->files.items[root];
	const gb_root_kind kind = start->root_kind;

	for (size_t i = 0; i < start->steps.count; i++) {
		const gb_walker_step step = start->steps.items[i];
		gb_walked_file *file = &walker->files.items[step.file];
		uint32_t *count =
		    step.resolved == GB_NONE
		        ? &file->walks[kind]
		        : &file->resolutions.items[step.resolved / 2].walks[kind][step.resolved % 2];

		if ((adding ? (*count)++ : --*count) == 0)
			GB_TRY(gb_live_files_mark_dirty(walker->live, step.file, GB_KEPT));
		if (adding && step.resolved == GB_NONE)
			GB_TRY(add_visit(walker, file, root));
	}
	return GB_OK;
}

static int drop_walk(gb_walker *walker, uint32_t root)
{
	GB_TRY(count_walk(walker, root, false));
	GB_RELEASE(&walker->files.items[root].steps);
	walker->files.items[root].serial++;
	return gb_live_files_mark_dirty(walker->live, root, GB_KEPT);
}

static int add_walk(gb_walker *walker, uint32_t root, gb_root_kind kind, gb_error *err)
{
	gb_walked_file *file;

	GB_TRY(gb_walker_run(walker, root, err));
	file = &walker->files.items[root];
	file->root_kind = kind;
	GB_TRY(
	    GB_ALLOCATED(file->steps.items = gb_calloc(walker->steps.count, sizeof(gb_walker_step))));
	file->steps.count = file->steps.capacity = walker->steps.count;
	memcpy(file->steps.items, walker->steps.items, walker->steps.count * sizeof(gb_walker_step));
	return count_walk(walker, root, true);
}

static int drop_walks_if_stale(gb_walker *walker, uint32_t node)
{
	const gb_live_file *source = gb_live_file_at(walker->live, node);
	gb_walked_file *file = &walker->files.items[node];
	int holds = 0;

	if (source->state == GB_KEPT || file->program.scan == NULL)
		return GB_OK;
	if (source->state == GB_EDITED && source->blob.scan != NULL)
		holds = gb_walker_adopt_scan(walker, node);
	if (holds != 0)
		return holds;
	for (size_t i = 0; i < file->visits.count; i++)
		if (is_current(walker, file->visits.items[i]))
			GB_TRY(drop_walk(walker, file->visits.items[i].root));
	gb_walked_file_forget(file);
	return GB_OK;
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
	const bool walked = file->steps.count > 0;

	if (!gb_live_file_at(live, node)->will_be_source || (walked && file->root_kind == GB_ROOT_UNIT))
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
	for (size_t i = 0; i < live->dirty.count; i++)
		GB_TRY(drop_walks_if_stale(walker, live->dirty.items[i]));
	for (size_t i = 0; i < live->dirty.count; i++)
		GB_TRY(review_root(walker, live->dirty.items[i], GB_ROOT_UNIT, err));
	for (size_t i = 0; i < live->dirty.count && !units_only; i++)
		GB_TRY(review_root(walker, live->dirty.items[i], GB_ROOT_OTHER, err));
	return GB_OK;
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

static bool has_new_targets(const gb_past_file *past, const gb_live_file *file)
{
	bool differs = past->replaced && past->edge_count != file->edge_count;

	for (uint32_t i = 0; past->replaced && i < file->edge_count && !differs; i++)
		differs = past->edges[i].to != file->edges[i].to;
	return differs;
}

static int add_unit(gb_unit_skips *self, uint32_t node)
{
	if (self->stamps.items[node] == self->stamp)
		return GB_OK;
	self->stamps.items[node] = self->stamp;
	return GB_PUSH(&self->units, node);
}

/* The file of the named module that the step imports, or GB_NONE. */
static uint32_t module_of(const gb_walker *walker, gb_walker_step step)
{
	const gb_resolved_include *resolved;

	if (step.resolved == GB_NONE)
		return GB_NONE;
	resolved = &walker->files.items[step.file].resolutions.items[step.resolved / 2];
	return (resolved->include.flags & GB_INCLUDE_MODULE) != 0 ? resolved->resolution.node : GB_NONE;
}

/* Lists the root if its walk came, went or was repeated, and watches what it imports. */
static int notice_walk(gb_unit_skips *self, const gb_walker *walker, uint32_t root)
{
	const gb_walked_file *file = &walker->files.items[root];
	const uint32_t walk = file->serial * 2 + (file->steps.count > 0);

	if (self->modules.items[root].walk == walk)
		return GB_OK;
	self->modules.items[root].walk = walk;
	for (size_t i = 0; i < file->steps.count; i++) {
		const uint32_t pair[] = {module_of(walker, file->steps.items[i]), root};
		uint32_t id;
		int added;

		if (pair[0] == GB_NONE)
			continue;
		GB_TRY(added = gb_table_add(&id, &self->imports, pair, sizeof pair));
		if (added == 1)
			GB_TRY(GB_PUSH(&self->modules.items[pair[0]].importers, root));
	}
	return add_unit(self, root);
}

/*
 * A unit that was walked again has been dirty. One that was not may pass a file with new edges, or
 * import a module of either kind.
 */
static int list_units(gb_unit_skips *self, const gb_walker *walker)
{
	const gb_live_files *live = walker->live;

	self->units.count = 0;
	self->stamp++;
	for (size_t i = 0; i < live->past.count; i++) {
		const gb_past_file *past = &live->past.items[i];
		const gb_walked_file *file = &walker->files.items[past->node];

		GB_TRY(notice_walk(self, walker, past->node));
		if (!has_new_targets(past, gb_live_file_at(live, past->node)))
			continue;
		for (size_t k = 0; k < file->visits.count; k++) {
			if (is_current(walker, file->visits.items[k]))
				GB_TRY(add_unit(self, file->visits.items[k].root));
		}
	}
	for (size_t i = 0; i < self->units.count; i++) {
		const gb_ids *importers = &self->modules.items[self->units.items[i]].importers;

		for (size_t k = 0; k < importers->count; k++)
			GB_TRY(add_unit(self, importers->items[k]));
	}
	return GB_OK;
}

/* Includes are followed in the order of their lines, so the search goes on from the last. */
static void mark_taken(gb_unit_skips *self, const gb_live_file *file, uint32_t node,
                       uint32_t target)
{
	uint32_t *at = &self->last_taken.items[node];

	for (uint32_t tried = 0; tried < file->edge_count;
	     tried++, *at = (*at + 1) % file->edge_count) {
		if (file->edges[*at].to == target) {
			self->taken.items[self->first_flag.items[node] + *at] = true;
			return;
		}
	}
}

static int add_root(gb_unit_skips *self, uint32_t root)
{
	if (root == GB_NONE || self->modules.items[root].stamp == self->stamp)
		return GB_OK;
	self->modules.items[root].stamp = self->stamp;
	return GB_PUSH(&self->roots, root);
}

static int mark_steps(gb_unit_skips *self, const gb_walker *walker, const gb_walker_steps *steps)
{
	for (size_t i = 0; i < steps->count; i++) {
		const gb_walker_step step = steps->items[i];
		const gb_live_file *file = gb_live_file_at(walker->live, step.file);

		if (self->stamps.items[step.file] != self->stamp) {
			self->stamps.items[step.file] = self->stamp;
			self->first_flag.items[step.file] = (uint32_t)self->taken.count;
			self->last_taken.items[step.file] = 0;
			GB_TRY(GB_RESIZE(&self->taken, self->taken.count + file->edge_count));
			GB_TRY(GB_PUSH(&self->entered, step.file));
		}
		GB_TRY(add_root(self, module_of(walker, step)));
		if (step.resolved != GB_NONE)
			mark_taken(self, file, step.file,
			           walker->files.items[step.file]
			               .resolutions.items[step.resolved / 2]
			               .resolution.node);
	}
	return GB_OK;
}

static int find_skips(gb_unit_skips *self, const gb_walker *walker, uint32_t unit)
{
	self->found.count = self->taken.count = self->entered.count = self->roots.count = 0;
	if (walker->files.items[unit].root_kind != GB_ROOT_UNIT)
		return GB_OK;
	self->stamp++;
	GB_TRY(add_root(self, unit));
	for (size_t i = 0; i < self->roots.count; i++)
		GB_TRY(mark_steps(self, walker, &walker->files.items[self->roots.items[i]].steps));
	for (size_t i = 0; i < self->entered.count; i++) {
		const uint32_t node = self->entered.items[i];
		const gb_live_file *file = gb_live_file_at(walker->live, node);

		for (uint32_t k = 0; k < file->edge_count; k++) {
			if (!self->taken.items[self->first_flag.items[node] + k])
				GB_TRY(GB_PUSH(&self->found, (gb_skip){node, file->edges[k].to}));
		}
	}
	GB_SORT(&self->found, gb_compare_skips);
	return GB_OK;
}

/* Returns 1 if they differ from what the unit had. */
static int keep_skips(gb_unit_skips *self, uint32_t unit)
{
	gb_skips **kept = &self->of_node.items[unit];
	const size_t count = self->found.count;

	if (count == (*kept != NULL ? (*kept)->count : 0) &&
	    (count == 0 || memcmp((*kept)->items, self->found.items, count * sizeof(gb_skip)) == 0))
		return 0;
	free(*kept);
	*kept = NULL;
	if (count == 0)
		return 1;
	GB_TRY(GB_ALLOCATED(*kept = malloc(gb_skips_size(count))));
	(*kept)->count = (uint32_t)count;
	memcpy((*kept)->items, self->found.items, count * sizeof(gb_skip));
	return 1;
}

int gb_unit_skips_update(gb_ids *changed, gb_unit_skips *skips, const gb_walker *walker)
{
	const size_t count = walker->files.count;

	GB_TRY(GB_RESIZE(&skips->of_node, count));
	GB_TRY(GB_RESIZE(&skips->stamps, count));
	GB_TRY(GB_RESIZE(&skips->first_flag, count));
	GB_TRY(GB_RESIZE(&skips->last_taken, count));
	GB_TRY(GB_RESIZE(&skips->modules, count));
	GB_TRY(list_units(skips, walker));
	for (size_t i = 0; i < skips->units.count; i++) {
		int differs;

		GB_TRY(find_skips(skips, walker, skips->units.items[i]));
		GB_TRY(differs = keep_skips(skips, skips->units.items[i]));
		if (differs == 1)
			GB_TRY(GB_PUSH(changed, skips->units.items[i]));
	}
	return GB_OK;
}

void gb_unit_skips_release(gb_unit_skips *skips)
{
	for (size_t i = 0; i < skips->of_node.count; i++)
		free(skips->of_node.items[i]);
	GB_RELEASE(&skips->of_node);
	GB_RELEASE(&skips->stamps);
	GB_RELEASE(&skips->first_flag);
	GB_RELEASE(&skips->last_taken);
	GB_RELEASE(&skips->taken);
	GB_RELEASE(&skips->found);
	GB_RELEASE(&skips->units);
	GB_RELEASE(&skips->roots);
	GB_RELEASE(&skips->entered);
	for (size_t i = 0; i < skips->modules.count; i++)
		GB_RELEASE(&skips->modules.items[i].importers);
	GB_RELEASE(&skips->modules);
	gb_table_release(&skips->imports);
}
