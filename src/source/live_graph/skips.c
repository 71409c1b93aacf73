/*
 * A unit skips the edges of the files that it enters which none of its steps follow. Within one run
 * a shared file is always read alike, so what a shared walk skips, its users skip too. Each keeps
 * the list for all below it, and a change goes up only as far as those lists change.
 *
 * A unit with several commands or with modules has several runs, and one may take what another
 * skips. For those, all steps are marked.
 */
#include "source/live_graph/skips.h"

#include "source/live_graph/counts.h"

#include <string.h>

enum {
	MOST_INHERITED = 512 /* skips; without a limit a deep chain would take quadratic memory */
};

static bool has_new_targets(const gb_past_file *past, const gb_live_file *file)
{
	bool differs = past->replaced && past->edge_count != file->edge_count;

	for (uint32_t i = 0; past->replaced && i < file->edge_count && !differs; i++)
		differs = past->edges[i].to != file->edges[i].to;
	return differs;
}

static int add_unit(gb_unit_skips *self, uint32_t node)
{
	if (self->modules.items[node].update == self->update)
		return GB_OK;
	self->modules.items[node].update = self->update;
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
	const uint32_t walk = file->serial * 2 + (file->own_walk > 0);
	const gb_kept_walk *own =
	    file->own_walk > 0 ? gb_kept_walk_at(walker, file->own_walk - 1) : NULL;

	if (self->modules.items[root].walk == walk)
		return GB_OK;
	self->modules.items[root].walk = walk;
	for (size_t i = 0; own != NULL && i < own->step_count; i++) {
		const uint32_t pair[] = {module_of(walker, gb_kept_walk_steps(own)[i]), root};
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

static int add_root(gb_unit_skips *self, const gb_walker *walker, uint32_t root)
{
	if (root == GB_NONE || walker->files.items[root].own_walk == 0 ||
	    self->modules.items[root].stamp == self->stamp)
		return GB_OK;
	self->modules.items[root].stamp = self->stamp;
	return GB_PUSH(&self->walks, walker->files.items[root].own_walk - 1);
}

static void start_marking(gb_unit_skips *self)
{
	self->taken.count = self->entered.count = 0;
	self->stamp++;
}

static int mark_steps(gb_unit_skips *self, const gb_walker *walker, const gb_kept_walk *walk)
{
	for (size_t i = 0; i < walk->step_count; i++) {
		const gb_walker_step step = gb_kept_walk_steps(walk)[i];
		const gb_live_file *file = gb_live_file_at(walker->live, step.file);

		if (self->stamps.items[step.file] != self->stamp) {
			self->stamps.items[step.file] = self->stamp;
			self->first_flag.items[step.file] = (uint32_t)self->taken.count;
			self->last_taken.items[step.file] = 0;
			GB_TRY(GB_RESIZE(&self->taken, self->taken.count + file->edge_count));
			GB_TRY(GB_PUSH(&self->entered, step.file));
		}
		GB_TRY(add_root(self, walker, module_of(walker, step)));
		if (step.resolved != GB_NONE)
			mark_taken(self, file, step.file,
			           walker->files.items[step.file]
			               .resolutions.items[step.resolved / 2]
			               .resolution.node);
	}
	return GB_OK;
}

static int add_unmarked(gb_unit_skips *self, const gb_walker *walker)
{
	for (size_t i = 0; i < self->entered.count; i++) {
		const uint32_t node = self->entered.items[i];
		const gb_live_file *file = gb_live_file_at(walker->live, node);

		for (uint32_t k = 0; k < file->edge_count; k++) {
			if (!self->taken.items[self->first_flag.items[node] + k])
				GB_TRY(GB_PUSH(&self->found, (gb_skip){node, file->edges[k].to}));
		}
	}
	return GB_OK;
}

/* Returns 1 if they differ from what was kept. */
static int keep_skips(gb_skips **kept, const gb_skip *found, size_t count)
{
	if (count == (*kept != NULL ? (*kept)->count : 0) &&
	    (count == 0 || memcmp((*kept)->items, found, count * sizeof(gb_skip)) == 0))
		return 0;
	free(*kept);
	*kept = NULL;
	if (count == 0)
		return 1;
	GB_TRY(GB_ALLOCATED(*kept = malloc(gb_skips_size(count))));
	(*kept)->count = (uint32_t)count;
	memcpy((*kept)->items, found, count * sizeof(gb_skip));
	return 1;
}

/* Either those of that file, or all the others. */
static int add_skips(gb_unit_skips *self, const gb_skips *skips, uint32_t file, bool of_file)
{
	for (uint32_t i = 0; skips != NULL && i < skips->count; i++) {
		if ((skips->items[i].from == file) == of_file)
			GB_TRY(GB_PUSH(&self->found, skips->items[i]));
	}
	return GB_OK;
}

static void sort_found(gb_unit_skips *self)
{
	gb_skip *found = self->found.items;
	size_t kept = 0;

	gb_skips_sort(found, self->found.count);
	for (size_t i = 0; i < self->found.count; i++) {
		if (kept == 0 || found[i].from != found[kept - 1].from || found[i].to != found[kept - 1].to)
			found[kept++] = found[i];
	}
	self->found.count = kept;
}

static int add_own_skips(gb_unit_skips *self, const gb_walker *walker, uint32_t id)
{
	const gb_kept_walk *walk = gb_kept_walk_at(walker, id);

	if (!self->shared.items[id].is_touched)
		return add_skips(self, self->shared.items[id].skips, walk->file, true);
	start_marking(self);
	GB_TRY(mark_steps(self, walker, walk));
	return add_unmarked(self, walker);
}

/* Returns 1 if its users must hear of it. */
static int review_shared(gb_unit_skips *self, const gb_walker *walker, uint32_t id)
{
	const gb_kept_walk *walk = gb_kept_walk_at(walker, id);
	gb_shared_skips *shared = &self->shared.items[id];
	const bool was_long = shared->is_long;
	size_t own;
	int differs;

	self->found.count = 0;
	GB_TRY(add_own_skips(self, walker, id));
	own = self->found.count;
	shared->is_long = shared->is_touched = shared->is_waiting = false;
	for (uint32_t i = 0; i < walk->link_count && !shared->is_long; i++) {
		const gb_shared_skips *below = &self->shared.items[walk->links[i]];

		GB_TRY(add_skips(self, below->skips, walk->file, false));
		shared->is_long = below->is_long || self->found.count - own > MOST_INHERITED;
	}
	self->found.count = shared->is_long ? own : self->found.count;
	sort_found(self);
	GB_TRY(differs = keep_skips(&shared->skips, self->found.items, self->found.count));
	if (was_long && shared->is_long && shared->told == self->update)
		return 0;
	shared->told = shared->is_long ? self->update : 0;
	return differs == 1 || was_long || shared->is_long;
}

static int alert_walk(gb_unit_skips *self, const gb_walker *walker, uint32_t id, bool is_touched)
{
	const gb_kept_walk *walk = gb_kept_walk_at(walker, id);
	gb_shared_skips *shared = &self->shared.items[id];

	if (walk->file == GB_NONE || walk->is_root)
		return walk->file != GB_NONE ? add_unit(self, walk->file) : GB_OK;
	shared->is_touched |= is_touched;
	if (shared->is_waiting)
		return GB_OK;
	shared->is_waiting = true;
	return GB_PUSH(&self->waiting, id);
}

static int alert_visits(gb_unit_skips *self, const gb_walker *walker,
                        const gb_walker_visits *visits, bool is_touched)
{
	for (size_t i = 0; i < visits->count; i++) {
		if (gb_visit_is_current(walker, visits->items[i]))
			GB_TRY(alert_walk(self, walker, visits->items[i].walk, is_touched));
	}
	return GB_OK;
}

/* What a mixed unit skips may change though no list below it does. */
static int alert_all_above(gb_unit_skips *self, gb_walker *walker)
{
	self->walks.count = 0;
	for (size_t i = 0; i < self->waiting.count; i++)
		GB_TRY(GB_PUSH(&self->walks, self->waiting.items[i]));
	GB_TRY(gb_walks_add_above(&self->walks, walker));
	for (size_t i = 0; i < self->walks.count; i++) {
		if (gb_kept_walk_at(walker, self->walks.items[i])->is_root)
			GB_TRY(alert_walk(self, walker, self->walks.items[i], false));
	}
	return GB_OK;
}

/*
 * A unit that was walked again has been dirty. One that was not may pass a file with new edges or
 * a shared walk that has changed, or import a module that does.
 */
static int list_units(gb_unit_skips *self, gb_walker *walker)
{
	const gb_live_files *live = walker->live;

	self->units.count = self->waiting.count = 0;
	self->update++;
	for (size_t i = 0; i < walker->filled.count; i++)
		GB_TRY(alert_walk(self, walker, walker->filled.items[i], true));
	for (size_t i = 0; i < live->past.count; i++) {
		const gb_past_file *past = &live->past.items[i];

		GB_TRY(notice_walk(self, walker, past->node));
		if (has_new_targets(past, gb_live_file_at(live, past->node)))
			GB_TRY(alert_visits(self, walker, &walker->files.items[past->node].visits, true));
	}
	if (self->has_mixed_units)
		GB_TRY(alert_all_above(self, walker));
	for (size_t i = 0; i < self->waiting.count; i++) {
		const uint32_t id = self->waiting.items[i];
		int differs;

		GB_TRY(differs = review_shared(self, walker, id));
		if (differs == 1)
			GB_TRY(alert_visits(self, walker, &gb_kept_walk_at(walker, id)->users, false));
	}
	for (size_t i = 0; i < self->units.count; i++) {
		const gb_ids *importers = &self->modules.items[self->units.items[i]].importers;

		for (size_t k = 0; k < importers->count; k++)
			GB_TRY(add_unit(self, importers->items[k]));
	}
	return GB_OK;
}

/* `walks` has the root. */
static int add_linked_skips(gb_unit_skips *self, gb_walker *walker)
{
	const gb_kept_walk *root = gb_kept_walk_at(walker, self->walks.items[0]);

	self->walks.count = 0;
	for (uint32_t i = 0; i < root->link_count; i++) {
		if (self->shared.items[root->links[i]].is_long)
			GB_TRY(GB_PUSH(&self->walks, root->links[i]));
		else
			GB_TRY(add_skips(self, self->shared.items[root->links[i]].skips, GB_NONE, false));
	}
	GB_TRY(gb_walks_add_below(&self->walks, walker));
	for (size_t i = 0; i < self->walks.count; i++)
		GB_TRY(add_skips(self, self->shared.items[self->walks.items[i]].skips,
		                 gb_kept_walk_at(walker, self->walks.items[i])->file, true));
	return GB_OK;
}

static int find_skips(gb_unit_skips *self, gb_walker *walker, uint32_t unit)
{
	size_t roots;

	self->found.count = self->walks.count = 0;
	start_marking(self);
	GB_TRY(add_root(self, walker, unit));
	if (self->walks.count == 0 ||
	    gb_kept_walk_at(walker, self->walks.items[0])->kind != GB_ROOT_UNIT)
		return GB_OK;
	for (roots = 0; roots < self->walks.count; roots++)
		GB_TRY(mark_steps(self, walker, gb_kept_walk_at(walker, self->walks.items[roots])));
	if (roots == 1 && !gb_kept_walk_at(walker, self->walks.items[0])->is_mixed) {
		GB_TRY(add_linked_skips(self, walker));
	} else {
		GB_TRY(gb_walks_add_below(&self->walks, walker));
		self->has_mixed_units |= self->walks.count > roots;
		for (size_t i = roots; i < self->walks.count; i++)
			GB_TRY(mark_steps(self, walker, gb_kept_walk_at(walker, self->walks.items[i])));
	}
	GB_TRY(add_unmarked(self, walker));
	sort_found(self);
	return GB_OK;
}

int gb_unit_skips_update(gb_ids *changed, gb_unit_skips *skips, gb_walker *walker)
{
	const size_t count = walker->files.count;

	GB_TRY(GB_RESIZE(&skips->of_node, count));
	GB_TRY(GB_RESIZE(&skips->stamps, count));
	GB_TRY(GB_RESIZE(&skips->first_flag, count));
	GB_TRY(GB_RESIZE(&skips->last_taken, count));
	GB_TRY(GB_RESIZE(&skips->modules, count));
	GB_TRY(GB_RESIZE(&skips->shared, walker->walks.count));
	GB_TRY(list_units(skips, walker));
	for (size_t i = 0; i < skips->units.count; i++) {
		int differs;

		GB_TRY(find_skips(skips, walker, skips->units.items[i]));
		GB_TRY(differs = keep_skips(&skips->of_node.items[skips->units.items[i]],
		                            skips->found.items, skips->found.count));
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
	GB_RELEASE(&skips->walks);
	GB_RELEASE(&skips->entered);
	for (size_t i = 0; i < skips->shared.count; i++)
		free(skips->shared.items[i].skips);
	GB_RELEASE(&skips->shared);
	GB_RELEASE(&skips->waiting);
	for (size_t i = 0; i < skips->modules.count; i++)
		GB_RELEASE(&skips->modules.items[i].importers);
	GB_RELEASE(&skips->modules);
	gb_table_release(&skips->imports);
}
