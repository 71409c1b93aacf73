#include "history/log/internal.h"

/* `edge` has the merge's names. An unreadable parent is never the one that decides. */
static int holds_in_later_parents(bool *out, gb_presence wanted, gb_edge edge,
                                  gb_timeline *timeline, const gb_commit *merge, gb_error *err)
{
	*out = true;
	for (uint32_t number = 1; number < merge->parent_count && *out; number++) {
		gb_edge in_parent = edge;
		gb_presence presence;

		GB_TRY(gb_timeline_in_parent(&presence, &in_parent, timeline, merge, number, err));
		*out = presence == wanted;
	}
	return GB_OK;
}

static int keep_edges(gb_edges *edges, gb_presence in_first_parent, gb_timeline *timeline,
                      const gb_commit *merge, gb_error *err)
{
	const gb_node_renames *renames = &gb_timeline_record_of(timeline, merge)->renames;
	size_t kept = 0;

	for (size_t i = 0; i < edges->count; i++) {
		const gb_edge edge = {.from = gb_renamed_to(renames, edges->items[i].from),
		                      .to = gb_renamed_to(renames, edges->items[i].to)};
		bool holds;

		GB_TRY(holds_in_later_parents(&holds, in_first_parent, edge, timeline, merge, err));
		if (holds)
			edges->items[kept++] = edges->items[i];
	}
	edges->count = kept;
	return GB_OK;
}

static bool is_taken_from_a_parent(const gb_timeline *timeline, const gb_commit *merge,
                                   uint32_t node)
{
	for (uint32_t number = 1; number < merge->parent_count; number++) {
		if (gb_timeline_version(timeline, merge->parents[number], node) ==
		    gb_timeline_version(timeline, merge, node))
			return true;
	}
	return false;
}

int gb_merge_own_changes(gb_edge_changes *changes, gb_timeline *timeline, const gb_commit *merge,
                         gb_error *err)
{
	size_t kept = 0;

	for (size_t i = 0; i < changes->unknown.count; i++) {
		if (!is_taken_from_a_parent(timeline, merge, changes->unknown.items[i]))
			changes->unknown.items[kept++] = changes->unknown.items[i];
	}
	changes->unknown.count = kept;
	GB_TRY(keep_edges(&changes->added, GB_ABSENT, timeline, merge, err));
	return keep_edges(&changes->removed, GB_PRESENT, timeline, merge, err);
}

void gb_merge_own_renames(gb_renames *renames, const gb_timeline *timeline, const gb_commit *merge)
{
	size_t kept = 0;

	for (size_t i = 0; i < renames->count; i++) {
		const uint32_t node = gb_timeline_find(timeline, renames->items[i].to);
		bool is_new = true;

		for (uint32_t number = 1; number < merge->parent_count && is_new; number++)
			is_new = gb_timeline_version(timeline, merge->parents[number], node) == NULL;
		if (is_new)
			renames->items[kept++] = renames->items[i];
	}
	renames->count = kept;
}
