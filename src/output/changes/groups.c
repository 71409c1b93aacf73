#include "output/changes/groups.h"

#include <string.h>

static size_t run_length(const gb_dependencies *edges, size_t start)
{
	size_t end = start + 1;

	while (end < edges->count && strcmp(edges->items[end].from, edges->items[start].from) == 0)
		end++;
	return end - start;
}

static gb_group group_of_run(const gb_dependency *edges, size_t count, bool removed,
                             gb_counterparts counterparts)
{
	const char *other = counterparts.find(counterparts.context, edges->from, removed);
	gb_group group = {.name = removed && other != NULL ? other : edges->from};

	if (other == NULL)
		group.fate = removed ? GB_FATE_DELETED : GB_FATE_NEW;
	else if (strcmp(other, edges->from) != 0)
		group.old_name = removed ? edges->from : other;
	*(removed ? &group.removed : &group.added) = edges;
	*(removed ? &group.removed_count : &group.added_count) = count;
	return group;
}

static int add_runs(gb_groups *out, const gb_dependencies *edges, bool removed,
                    gb_counterparts counterparts)
{
	for (size_t start = 0, count; start < edges->count; start += count) {
		count = run_length(edges, start);
		GB_TRY(GB_PUSH(out, group_of_run(&edges->items[start], count, removed, counterparts)));
	}
	return GB_OK;
}

static int compare_groups(const void *left, const void *right)
{
	const gb_group *a = left;
	const gb_group *b = right;
	const int order = a->fate != b->fate ? GB_COMPARE(a->fate, b->fate) : strcmp(a->name, b->name);

	return order != 0 ? order : GB_COMPARE(a->removed_count, b->removed_count);
}

int gb_groups_make(gb_groups *out, const gb_delta *delta, gb_counterparts counterparts)
{
	size_t kept = 0;

	out->count = 0;
	GB_TRY(add_runs(out, &delta->added, false, counterparts));
	GB_TRY(add_runs(out, &delta->removed, true, counterparts));
	GB_SORT(out, compare_groups);
	for (size_t i = 0; i < out->count; i++) {
		const gb_group next = out->items[i];

		if (kept > 0 && strcmp(out->items[kept - 1].name, next.name) == 0) {
			out->items[kept - 1].removed = next.removed;
			out->items[kept - 1].removed_count = next.removed_count;
		} else {
			out->items[kept++] = next;
		}
	}
	out->count = kept;
	return GB_OK;
}

gb_group gb_group_cut(gb_group group, size_t most)
{
	const size_t added = GB_MIN(group.added_count, most - GB_MIN(group.removed_count, most / 2));

	group.removed_count = GB_MIN(group.removed_count, most - added);
	group.added_count = added;
	return group;
}
