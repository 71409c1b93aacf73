#include "commands/drift/jumps.h"

#include "commands/drift/takers.h"
#include "history/credit.h"

#include <string.h>

/* One end of a step, seen for one file. */
typedef struct side {
	const gb_version *const *files;
	uint32_t node;
	const gb_node_set *reach;
	bool is_new;
} side;

static uint32_t across(const gb_tracker *tracker, const side *here, uint32_t node)
{
	return here->is_new ? tracker->tracked[node].old_node : tracker->tracked[node].new_node;
}

static bool is_kept(const gb_tracker *tracker, const side *here, const side *there,
                    const gb_arc *arc)
{
	const uint32_t target = across(tracker, here, arc->to);

	return target != GB_NONE && gb_version_find_arc(there->files[there->node], target) != NULL;
}

static const gb_arc *first_changed_arc(const gb_tracker *tracker, const side *here,
                                       const side *there)
{
	const gb_version *file = here->files[here->node];
	const gb_arc *first = NULL;

	for (uint32_t i = 0; i < file->arc_count; i++) {
		if ((first == NULL || file->arcs[i].line < first->line) &&
		    !is_kept(tracker, here, there, &file->arcs[i]))
			first = &file->arcs[i];
	}
	return first;
}

/* How many files the arc leads to that the file does not reach on the other side. */
static uint32_t difference_through(gb_tracker *tracker, const side *here, const side *there,
                                   const gb_arc *arc)
{
	uint32_t count = 0;

	gb_node_set_reach(&tracker->other, here->files, arc->to, here->files[here->node]->skips);
	for (uint32_t i = 0; i < tracker->other.count; i++) {
		const uint32_t node = across(tracker, here, tracker->other.nodes.items[i]);

		count += node == GB_NONE || !there->reach->has.items[node];
	}
	return count;
}

/* The arc, among the kept or among the changed, that explains more than *most; or NULL. */
static const gb_arc *heaviest_arc(uint32_t *most, gb_tracker *tracker, const side *here,
                                  const side *there, bool kept)
{
	const gb_version *file = here->files[here->node];
	const gb_arc *best = NULL;

	for (uint32_t i = 0; i < file->arc_count; i++) {
		const gb_arc *arc = &file->arcs[i];
		uint32_t count;

		if (is_kept(tracker, here, there, arc) != kept)
			continue;
		count = difference_through(tracker, here, there, arc);
		if (count > *most || (count == *most && best != NULL && arc->line < best->line)) {
			*most = count;
			best = arc;
		}
	}
	return best;
}

static void set_include(gb_jump *jump, const gb_tracker *tracker, const side *here,
                        const side *there, const gb_arc *arc)
{
	jump->include = gb_timeline_dependency(tracker->walk.timeline, here->node, arc);
	if (is_kept(tracker, here, there, arc))
		jump->change = GB_INCLUDE_KEPT;
	else
		jump->change = here->is_new ? GB_INCLUDE_ADDED : GB_INCLUDE_REMOVED;
}

/* `larger` is the side on which the file reaches more. */
static void find_responsible(gb_jump *jump, gb_tracker *tracker, const side *larger,
                             const side *smaller)
{
	const uint32_t difference = larger->reach->count - smaller->reach->count;
	uint32_t most = 0;
	const gb_arc *changed = heaviest_arc(&most, tracker, larger, smaller, false);
	const gb_arc *kept =
	    most < difference ? heaviest_arc(&most, tracker, larger, smaller, true) : NULL;

	if (kept != NULL || changed != NULL)
		set_include(jump, tracker, larger, smaller, kept != NULL ? kept : changed);
}

/* Whether the unit takes an edge here that it skips there. */
static bool takes_skipped_edge(const gb_tracker *tracker, const side *here, const side *there)
{
	const gb_skips *skipped = there->files[there->node]->skips;
	const gb_skips *skips = here->files[here->node]->skips;

	for (uint32_t i = 0; skipped != NULL && skipped != skips && i < skipped->count; i++) {
		const uint32_t from = across(tracker, there, skipped->items[i].from);
		const uint32_t to = across(tracker, there, skipped->items[i].to);

		if (from != GB_NONE && to != GB_NONE && here->files[from] != NULL &&
		    gb_version_find_arc(here->files[from], to) != NULL && !gb_skips_have(skips, from, to) &&
		    (here->reach == NULL || here->reach->has.items[from]))
			return true;
	}
	return false;
}

static bool switches_edges(const gb_tracker *tracker, side old, side new, bool has_reaches)
{
	if (!has_reaches)
		old.reach = new.reach = NULL;
	return takes_skipped_edge(tracker, &new, &old) || takes_skipped_edge(tracker, &old, &new);
}

static int add_jump(gb_drift *drift, gb_tracker *tracker, const gb_file_change *change,
                    size_t position)
{
	const side old = {tracker->old_files, change->old_node, &tracker->before, false};
	const side new = {tracker->walk.files, change->new_node, &tracker->after, true};
	const gb_arc *added = first_changed_arc(tracker, &new, &old);
	const gb_arc *removed = first_changed_arc(tracker, &old, &new);
	gb_jump jump = {.commit = tracker->walk.commit, .position = position};

	if (added != NULL)
		set_include(&jump, tracker, &new, &old, added);
	else if (removed != NULL)
		set_include(&jump, tracker, &old, &new, removed);
	else if (!switches_edges(tracker, old, new, false))
		return GB_OK;
	gb_node_set_reach(&tracker->before, old.files, old.node, change->before->skips);
	gb_node_set_reach(&tracker->after, new.files, new.node, change->after->skips);
	if (added == NULL && removed == NULL &&
	    (old.reach->count == new.reach->count || !switches_edges(tracker, old, new, true)))
		return GB_OK;
	jump.reach = (gb_reach_change){.file = gb_timeline_name(tracker->walk.timeline, new.node),
	                               .before = tracker->before.count - 1,
	                               .after = tracker->after.count - 1,
	                               .sources = gb_tracker_sources(tracker, new.node)};
	/* The importers of a module that switches edges have jumps of their own. */
	if (added == NULL && removed == NULL)
		jump.reach.sources = 1;
	if (jump.reach.after > jump.reach.before)
		find_responsible(&jump, tracker, &new, &old);
	else if (jump.reach.after < jump.reach.before)
		find_responsible(&jump, tracker, &old, &new);
	return GB_PUSH(&drift->jumps, jump);
}

static bool is_known(const gb_version *file)
{
	return file != NULL && (file->flags & GB_NODE_UNKNOWN) == 0;
}

int gb_jumps_add(gb_drift *drift, gb_tracker *tracker, size_t position)
{
	const size_t first = drift->jumps.count;
	gb_changed_headers headers = {0};
	int rc;

	for (size_t i = 0; i < tracker->walk.change_count; i++) {
		const gb_file_change *change = &tracker->walk.changes[i];

		if (is_known(change->before) && is_known(change->after) &&
		    tracker->tracked[change->new_node].selected)
			GB_TRY(add_jump(drift, tracker, change, position));
	}
	for (size_t i = first; i < drift->jumps.count; i++)
		GB_STEP(gb_note_changed_header(&headers, tracker, &drift->jumps.items[i].reach, NULL));
	rc = gb_count_takers(&headers, tracker);
done:
	GB_RELEASE(&headers);
	return rc;
}

static int credit_commit(gb_jump *jumps, size_t count, gb_timeline *timeline, gb_error *err)
{
	const gb_range step = {.base = gb_first_parent(jumps->commit), .tip = jumps->commit};
	gb_edge_list added = {0};
	gb_edge_list removed = {0};
	int rc;

	for (size_t i = 0; i < count; i++) {
		if (jumps[i].change != GB_INCLUDE_KEPT)
			GB_STEP(gb_edge_list_add(jumps[i].change == GB_INCLUDE_ADDED ? &added : &removed,
			                         &jumps[i].include, 1));
	}
	GB_STEP(gb_credit_changes(&removed, true, timeline, step, NULL, err));
	rc = gb_credit_changes(&added, false, timeline, step, NULL, err);
done:
	GB_RELEASE(&added);
	GB_RELEASE(&removed);
	return rc;
}

/* Growth breaks ties, so that a project without translation units still gets a ranking. */
static int compare_jumps(const void *left, const void *right)
{
	const gb_jump *a = left;
	const gb_jump *b = right;

	if (gb_reach_cost(&a->reach) != gb_reach_cost(&b->reach))
		return GB_COMPARE(gb_reach_cost(&b->reach), gb_reach_cost(&a->reach));
	if (gb_reach_growth(&a->reach) != gb_reach_growth(&b->reach))
		return GB_COMPARE(gb_reach_growth(&b->reach), gb_reach_growth(&a->reach));
	if (a->position != b->position)
		return GB_COMPARE(b->position, a->position);
	return strcmp(a->reach.file, b->reach.file);
}

int gb_jumps_finish(gb_drift *drift, gb_timeline *timeline, gb_error *err)
{
	gb_jump *jumps = drift->jumps.items;

	for (size_t first = 0, end = 0; first < drift->jumps.count; first = end) {
		while (end < drift->jumps.count && jumps[end].commit == jumps[first].commit)
			end++;
		GB_TRY(credit_commit(jumps + first, end - first, timeline, err));
	}
	GB_SORT(&drift->jumps, compare_jumps);
	return GB_OK;
}
