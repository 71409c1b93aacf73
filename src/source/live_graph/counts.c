#include "source/live_graph/counts.h"

#include <string.h>

int gb_kept_walk_new(uint32_t *out, gb_walker *walker, uint32_t file, bool is_root)
{
	gb_kept_walk *walk;

	if (walker->free_walks.count > 0) {
		*out = walker->free_walks.items[--walker->free_walks.count];
	} else {
		*out = (uint32_t)walker->walks.count;
		GB_TRY(GB_PUSH(&walker->walks, (gb_kept_walk){0}));
	}
	walk = gb_kept_walk_at(walker, *out);
	*walk = (gb_kept_walk){
	    .file = file, .serial = walk->serial, .kind = (uint8_t)walker->kind, .is_root = is_root};
	return is_root ? GB_OK : GB_PUSH(&walker->unlinked, *out);
}

/* Stale visits are cleared out once they are the majority. */
static int add_visit(gb_walker *walker, gb_walker_visits *visits, uint32_t current, uint32_t id)
{
	size_t kept = 0;

	if (visits->count / 2 > current) {
		for (size_t i = 0; i < visits->count; i++)
			if (gb_visit_is_current(walker, visits->items[i]))
				visits->items[kept++] = visits->items[i];
		visits->count = kept;
	}
	return GB_PUSH(visits, (gb_walker_visit){id, gb_kept_walk_at(walker, id)->serial});
}

/* Edges change only when a count leaves or reaches 0. */
static int count_steps(gb_walker *walker, uint32_t id, bool adding)
{
	const gb_kept_walk *walk = gb_kept_walk_at(walker, id);

	for (uint32_t i = 0; i < walk->step_count; i++) {
		const gb_walker_step step = gb_kept_walk_steps(walk)[i];
		gb_walked_file *file = &walker->files.items[step.file];
		uint32_t *count =
		    step.resolved == GB_NONE
		        ? &file->walks[walk->kind]
		        : &file->resolutions.items[step.resolved / 2].walks[walk->kind][step.resolved % 2];

		if ((adding ? (*count)++ : --*count) == 0)
			GB_TRY(gb_live_files_mark_dirty(walker->live, step.file, GB_KEPT));
		if (adding && step.resolved == GB_NONE)
			GB_TRY(add_visit(walker, &file->visits,
			                 file->walks[GB_ROOT_UNIT] + file->walks[GB_ROOT_OTHER], id));
	}
	return GB_OK;
}

int gb_kept_walk_fill(gb_walker *walker, uint32_t id, size_t first_step, size_t first_link)
{
	gb_kept_walk *walk = gb_kept_walk_at(walker, id);
	const size_t links = walker->links.count - first_link;
	const size_t steps = walker->steps.count - first_step;

	free(walk->links);
	GB_TRY(GB_ALLOCATED(walk->links =
	                        malloc(links * sizeof(uint32_t) + steps * sizeof(gb_walker_step))));
	walk->link_count = (uint32_t)links;
	walk->step_count = (uint32_t)steps;
	memcpy(walk->links + links, walker->steps.items + first_step, steps * sizeof(gb_walker_step));
	for (size_t i = 0; i < links; i++) {
		gb_kept_walk *shared =
		    gb_kept_walk_at(walker, walk->links[i] = walker->links.items[first_link + i]);

		GB_TRY(add_visit(walker, &shared->users, ++shared->user_count, id));
	}
	if (!walk->is_root)
		GB_TRY(GB_PUSH(&walker->filled, id));
	return count_steps(walker, id, true);
}

int gb_kept_walk_empty(gb_walker *walker, uint32_t id)
{
	gb_kept_walk *walk = gb_kept_walk_at(walker, id);

	if (walk->step_count == 0)
		return GB_OK;
	GB_TRY(count_steps(walker, id, false));
	for (uint32_t i = 0; i < walk->link_count; i++) {
		if (--gb_kept_walk_at(walker, walk->links[i])->user_count == 0)
			GB_TRY(GB_PUSH(&walker->unlinked, walk->links[i]));
	}
	walk->step_count = 0;
	walk->serial++;
	return GB_OK;
}

void gb_kept_walk_unlist(gb_walker *walker, uint32_t id)
{
	gb_walked_file *file = &walker->files.items[gb_kept_walk_at(walker, id)->file];

	gb_kept_walk_at(walker, id)->is_listed = false;
	for (size_t i = 0; i < file->shared.count; i++) {
		if (file->shared.items[i].walk == id)
			file->shared.items[i] = file->shared.items[--file->shared.count];
	}
}

int gb_kept_walk_delete(gb_walker *walker, uint32_t id)
{
	gb_kept_walk *walk = gb_kept_walk_at(walker, id);

	GB_TRY(gb_kept_walk_empty(walker, id));
	gb_kept_walk_unlist(walker, id);
	gb_kept_walk_release(walk);
	walk->file = GB_NONE;
	return GB_PUSH(&walker->free_walks, id);
}

int gb_walks_sweep(gb_walker *walker)
{
	while (walker->unlinked.count > 0) {
		const uint32_t id = walker->unlinked.items[--walker->unlinked.count];
		const gb_kept_walk *walk = gb_kept_walk_at(walker, id);

		if (walk->user_count == 0 && walk->file != GB_NONE)
			GB_TRY(gb_kept_walk_delete(walker, id));
	}
	return GB_OK;
}

static inline int add_once(gb_ids *ids, gb_walker *walker, uint32_t id)
{
	if (gb_kept_walk_at(walker, id)->stamp == walker->stamp)
		return GB_OK;
	gb_kept_walk_at(walker, id)->stamp = walker->stamp;
	return GB_PUSH(ids, id);
}

static int start_search(gb_ids *ids, gb_walker *walker)
{
	const size_t count = ids->count;

	walker->stamp++;
	ids->count = 0;
	for (size_t i = 0; i < count; i++)
		GB_TRY(add_once(ids, walker, ids->items[i]));
	return GB_OK;
}

int gb_walks_add_below(gb_ids *ids, gb_walker *walker)
{
	GB_TRY(start_search(ids, walker));
	for (size_t i = 0; i < ids->count; i++) {
		const gb_kept_walk *walk = gb_kept_walk_at(walker, ids->items[i]);

		for (uint32_t k = 0; k < walk->link_count; k++)
			GB_TRY(add_once(ids, walker, walk->links[k]));
	}
	return GB_OK;
}

int gb_walks_add_above(gb_ids *ids, gb_walker *walker)
{
	GB_TRY(start_search(ids, walker));
	for (size_t i = 0; i < ids->count; i++) {
		const gb_walker_visits *users = &gb_kept_walk_at(walker, ids->items[i])->users;

		for (size_t k = 0; k < users->count; k++) {
			if (gb_visit_is_current(walker, users->items[k]))
				GB_TRY(add_once(ids, walker, users->items[k].walk));
		}
	}
	return GB_OK;
}

/* The remembered links form no cycle either, so only new ones are followed. */
int gb_kept_walk_would_loop(gb_walker *walker, uint32_t id)
{
	const gb_kept_walk *walk = gb_kept_walk_at(walker, id);
	gb_ids *below = &walker->found;

	walker->stamp++;
	for (uint32_t i = 0; i < walk->link_count; i++)
		gb_kept_walk_at(walker, walk->links[i])->stamp = walker->stamp;
	below->count = 0;
	for (size_t i = 0; i < walker->links.count; i++)
		GB_TRY(add_once(below, walker, walker->links.items[i]));
	GB_TRY(gb_walks_add_below(below, walker));
	return walk->stamp == walker->stamp;
}
