#include "commands/drift/forward_walk.h"

#include "history/identity.h"

static void drop_dependant(gb_ids *dependants, uint32_t node)
{
	size_t i = dependants->count - 1;

	while (dependants->items[i] != node)
		i--;
	dependants->items[i] = dependants->items[--dependants->count];
}

static int set_file(gb_forward_walk *walk, uint32_t node, const gb_version *after)
{
	const gb_version *before = walk->files[node];
	const uint32_t old_count = before != NULL ? before->arc_count : 0;
	const uint32_t new_count = after != NULL ? after->arc_count : 0;

	walk->files[node] = after;
	walk->file_count = walk->file_count - (before != NULL) + (after != NULL);
	walk->edge_count = walk->edge_count - old_count + new_count;
	if (before != NULL && after != NULL && before->arcs == after->arcs)
		return GB_OK;
	for (uint32_t i = 0; i < old_count; i++) {
		if (gb_version_find_arc(after, before->arcs[i].to) == NULL)
			drop_dependant(&walk->dependants[before->arcs[i].to], node);
	}
	for (uint32_t i = 0; i < new_count; i++) {
		if (gb_version_find_arc(before, after->arcs[i].to) == NULL)
			GB_TRY(GB_PUSH(&walk->dependants[after->arcs[i].to], node));
	}
	return GB_OK;
}

static int load_graph(gb_forward_walk *walk)
{
	const uint32_t count = gb_timeline_node_count(walk->timeline);

	GB_TRY(GB_ALLOCATED(walk->files = gb_calloc(count, sizeof *walk->files)));
	GB_TRY(GB_ALLOCATED(walk->dependants = gb_calloc(count, sizeof *walk->dependants)));
	walk->node_count = count;
	for (uint32_t node = 0; node < count; node++)
		GB_TRY(set_file(walk, node, gb_timeline_version(walk->timeline, walk->commit, node)));
	return GB_OK;
}

static void reverse(gb_commits *commits)
{
	for (size_t i = 0; i < commits->count / 2; i++) {
		gb_commit *other = commits->items[commits->count - 1 - i];

		commits->items[commits->count - 1 - i] = commits->items[i];
		commits->items[i] = other;
	}
}

gb_commit *gb_steps_put_in_order(gb_commits *commits, gb_range range)
{
	gb_commit *oldest;

	if (commits->count == 0)
		return range.tip;
	oldest = commits->items[commits->count - 1];
	commits->count -= oldest->boundary;
	reverse(commits);
	return oldest->boundary ? oldest : gb_first_parent(oldest);
}

int gb_forward_walk_start(gb_forward_walk *out, gb_timeline *timeline, gb_range range,
                          gb_error *err)
{
	gb_commits *commits = &out->commits;

	*out = (gb_forward_walk){.timeline = timeline};
	GB_TRY(gb_range_commits(commits, gb_timeline_repo(timeline), range, true, err));
	GB_TRY(commits->count > 0 ? gb_history_read(timeline, commits->items, commits->count, true, err)
	                          : gb_timeline_visit(timeline, &range.tip, 1, true, err));
	out->commit = gb_steps_put_in_order(commits, range);
	return load_graph(out);
}

int gb_forward_walk_next(gb_forward_walk *walk)
{
	if (walk->position == walk->commits.count)
		return 0;
	walk->commit = walk->commits.items[walk->position++];
	walk->changes = gb_timeline_changes(&walk->change_count, walk->timeline, walk->commit);
	for (size_t i = 0; i < walk->change_count; i++) {
		const gb_file_change *change = &walk->changes[i];

		if (change->old_node != GB_NONE && change->old_node != change->new_node)
			GB_TRY(set_file(walk, change->old_node, NULL));
	}
	/* One file may take the name that another gave up. */
	for (size_t i = 0; i < walk->change_count; i++) {
		if (walk->changes[i].new_node != GB_NONE)
			GB_TRY(set_file(walk, walk->changes[i].new_node, walk->changes[i].after));
	}
	return 1;
}

void gb_forward_walk_release(gb_forward_walk *walk)
{
	for (uint32_t node = 0; node < walk->node_count; node++)
		GB_RELEASE(&walk->dependants[node]);
	free(walk->dependants);
	free((void *)walk->files);
	GB_RELEASE(&walk->commits);

	*walk = (gb_forward_walk){0};
}
