#include "history/marked_range.h"

static int compare_arrivals(const void *left, const void *right)
{
	const gb_node_pair *a = left;
	const gb_node_pair *b = right;

	return a->key != b->key ? GB_COMPARE(a->key, b->key) : GB_COMPARE(a->value, b->value);
}

/* A merge that moves a branch's file along with its directory may put it in another's place. */
static bool may_join_namesakes(const gb_timeline *timeline, const gb_commit *commit, uint32_t node,
                               const gb_version *merged)
{
	bool is_lacked = false;

	for (uint32_t i = 1; i < commit->parent_count; i++) {
		const gb_version *file = gb_timeline_version(timeline, commit->parents[i], node);

		if (gb_versions_share_content(file, merged))
			return false;
		is_lacked = is_lacked || file == NULL;
	}
	return is_lacked;
}

static int add_commit(gb_marked_range *range, gb_timeline *timeline, gb_commit *commit)
{
	gb_commit_record *record = gb_timeline_record_of(timeline, commit);

	record->place = (uint32_t)range->commits.count;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->old_node == change->new_node &&
		    may_join_namesakes(timeline, commit, change->new_node, change->after))
			timeline->tracks.items[change->new_node].mark = range->mark;
		if (change->old_node == change->new_node)
			continue;
		if (change->before != NULL)
			timeline->tracks.items[change->old_node].mark = range->mark;
		if (change->before != NULL && commit->parent_count == 1) {
			timeline->tracks.items[change->old_node].vacated = range->mark;
			GB_TRY(GB_PUSH(&range->vacated, change->old_node));
		}
		if (change->after != NULL) {
			timeline->tracks.items[change->new_node].mark = range->mark;
			GB_TRY(GB_PUSH(&range->arrivals, (gb_node_pair){change->new_node, record->place}));
		}
	}
	return GB_PUSH(&range->commits, commit);
}

static bool awaits_place(const gb_marked_range *range, const gb_timeline *timeline,
                         const gb_commit *commit)
{
	return commit != NULL && gb_timeline_record_of(timeline, commit)->mark == range->mark &&
	       gb_timeline_record_of(timeline, commit)->place == GB_NONE;
}

int gb_marked_range_set(gb_marked_range *range, gb_timeline *timeline, gb_commit *const *commits,
                        size_t count)
{
	range->mark = ++timeline->mark;
	range->commits.count = range->line_ends.count = range->arrivals.count = range->vacated.count =
	    0;
	for (size_t i = 0; i < count; i++) {
		gb_timeline_record_of(timeline, commits[i])->mark = range->mark;
		gb_timeline_record_of(timeline, commits[i])->place = GB_NONE;
	}
	for (size_t i = 0; i < count; i++) {
		for (gb_commit *commit = commits[i]; awaits_place(range, timeline, commit);
		     commit = commit->parent_count == 1 ? commit->parents[0] : NULL)
			GB_TRY(add_commit(range, timeline, commit));
		while (range->line_ends.count < range->commits.count)
			GB_TRY(GB_PUSH(&range->line_ends, (uint32_t)range->commits.count - 1));
	}
	GB_SORT(&range->arrivals, compare_arrivals);
	return GB_OK;
}

void gb_marked_range_release(gb_marked_range *range)
{
	GB_RELEASE(&range->commits);
	GB_RELEASE(&range->line_ends);
	GB_RELEASE(&range->arrivals);
	GB_RELEASE(&range->vacated);
}

gb_commit *gb_marked_range_skip(const gb_marked_range *range, const gb_timeline *timeline,
                                const gb_commit *commit, uint32_t node)
{
	const gb_node_pair start = {node, gb_timeline_record_of(timeline, commit)->place};
	const gb_node_pair *arrivals = range->arrivals.items;
	uint32_t place = range->line_ends.items[start.value];
	size_t at = 0;

	if (place > start.value && timeline->tracks.items[node].mark == range->mark) {
		GB_BISECT(at, range->arrivals.count, compare_arrivals(&arrivals[at], &start) < 0);
		if (at < range->arrivals.count && arrivals[at].key == node)
			place = GB_MIN(place, arrivals[at].value);
	}
	return range->commits.items[place];
}
