/* From a parent to its child: the renames, and the edges that came and went. */
#include "history/internal.h"

static int compare_pairs(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_node_pair *)a)->key, ((const gb_node_pair *)b)->key);
}

static uint32_t look_up(const gb_node_pair *pairs, size_t count, uint32_t key)
{
	const gb_node_pair *pair =
	    count > 0 ? bsearch(&(gb_node_pair){key, 0}, pairs, count, sizeof *pairs, compare_pairs)
	              : NULL;

	return pair != NULL ? pair->value : key;
}

uint32_t gb_renamed_to(const gb_node_renames *renames, uint32_t old_node)
{
	return look_up(renames->new_of_old, renames->count, old_node);
}

uint32_t gb_renamed_from(const gb_node_renames *renames, uint32_t new_node)
{
	return look_up(renames->old_of_new, renames->count, new_node);
}

const char *gb_timeline_counterpart(const gb_timeline *timeline, const gb_commit *commit,
                                    const char *name, bool from_parent)
{
	const gb_node_renames *renames = &gb_timeline_record_of(timeline, commit)->renames;
	const uint32_t node = gb_timeline_find(timeline, name);
	const uint32_t other =
	    from_parent ? gb_renamed_to(renames, node) : gb_renamed_from(renames, node);

	if (gb_timeline_version(timeline, from_parent ? commit : gb_first_parent(commit), other) ==
	    NULL)
		return NULL;
	return gb_timeline_name(timeline, other);
}

int gb_timeline_offer(gb_pairing *pairing, const gb_timeline *timeline, const gb_commit *parent,
                      const gb_commit *commit, uint32_t node, const gb_entry *before,
                      const gb_entry *after)
{
	if (after->kind == GB_ENTRY_ABSENT && gb_timeline_version(timeline, parent, node) != NULL)
		return GB_PUSH(&pairing->deleted,
		               (gb_candidate){gb_timeline_name(timeline, node), before->id, GB_NONE});
	if (before->kind == GB_ENTRY_ABSENT && gb_timeline_version(timeline, commit, node) != NULL)
		return GB_PUSH(&pairing->added,
		               (gb_candidate){gb_timeline_name(timeline, node), after->id, GB_NONE});
	return GB_OK;
}

static int store_renames(gb_node_renames *out, gb_timeline *timeline, const gb_pairing *pairing)
{
	const size_t most = GB_MIN(pairing->deleted.count, pairing->added.count);
	gb_node_pair *forward;
	gb_node_pair *backward;
	size_t count = 0;

	*out = (gb_node_renames){0};
	if (most == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(forward = gb_arena_alloc(&timeline->arena, 2 * most, sizeof *forward)));
	backward = forward + most;
	for (size_t i = 0; i < pairing->deleted.count; i++) {
		const gb_candidate *deleted = &pairing->deleted.items[i];

		if (deleted->partner == GB_NONE)
			continue;
		forward[count].key = gb_timeline_find(timeline, deleted->path);
		forward[count].value =
		    gb_timeline_find(timeline, pairing->added.items[deleted->partner].path);
		backward[count] = (gb_node_pair){forward[count].value, forward[count].key};
		count++;
	}
	gb_sort(forward, count, sizeof *forward, compare_pairs);
	gb_sort(backward, count, sizeof *backward, compare_pairs);
	*out = (gb_node_renames){forward, backward, count};
	return GB_OK;
}

int gb_timeline_adopt(gb_timeline *timeline, const gb_commit *commit, const gb_pairing *pairing)
{
	gb_commit_record *record = &timeline->records.items[commit->index];
	size_t kept = 0;

	GB_TRY(store_renames(&record->renames, timeline, pairing));
	for (size_t i = 0; i < record->change_count; i++) {
		gb_file_change change = record->changes[i];
		const uint32_t source = gb_renamed_from(&record->renames, change.new_node);

		if (gb_renamed_to(&record->renames, change.old_node) != change.old_node)
			continue;
		if (source != change.new_node) {
			change.old_node = source;
			change.before = gb_timeline_version(timeline, commit->parents[0], source);
		}
		record->changes[kept++] = change;
	}
	record->change_count = kept;
	return GB_OK;
}

typedef struct merge_side {
	gb_timeline *timeline;
	const gb_commit *parent;
	const gb_commit *commit;
	gb_pairing pairing;
} merge_side;

static int offer_entry(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	merge_side *side = context;

	(void)err;
	return gb_timeline_offer(&side->pairing, side->timeline, side->parent, side->commit,
	                         gb_timeline_find(side->timeline, path), before, after);
}

static int find_merge_renames(gb_node_renames *out, merge_side *side, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(side->timeline);
	int rc;

	GB_STEP(gb_tree_diff(gb_repo_reader(repo, 0), &side->parent->tree, &side->commit->tree,
	                     &(gb_tree_visitor){.visit = offer_entry, .context = side}, err));
	GB_STEP(gb_pairing_solve(&side->pairing, repo, GB_ALL_WORKERS, err));
	GB_STEP(store_renames(out, side->timeline, &side->pairing));
done:
	gb_pairing_release(&side->pairing);
	return rc;
}

int gb_timeline_renames(gb_node_renames *out, gb_timeline *timeline, const gb_commit *commit,
                        uint32_t parent_number, gb_error *err)
{
	const gb_node_pair key = {commit->index, parent_number};
	uint32_t id;

	if (parent_number == 0) {
		*out = gb_timeline_record_of(timeline, commit)->renames;
		return GB_OK;
	}
	id = gb_table_find(&timeline->merge_sides, &key, sizeof key);
	if (id != GB_NONE) {
		*out = timeline->merge_renames.items[id];
		return GB_OK;
	}
	GB_TRY(find_merge_renames(out,
	                          &(merge_side){.timeline = timeline,
	                                        .parent = commit->parents[parent_number],
	                                        .commit = commit},
	                          err));
	GB_TRY(gb_table_add(&id, &timeline->merge_sides, &key, sizeof key));
	return GB_PUSH(&timeline->merge_renames, *out);
}

static bool is_new(const gb_timeline *timeline, const gb_commit *parent, const gb_commit *commit,
                   uint32_t node)
{
	return gb_timeline_version(timeline, parent, node) == NULL &&
	       gb_timeline_version(timeline, commit, node) != NULL;
}

int gb_timeline_in_parent(gb_presence *out, gb_edge *edge, gb_timeline *timeline,
                          const gb_commit *commit, uint32_t parent_number, gb_error *err)
{
	const gb_commit *parent = commit->parents[parent_number];
	const gb_version *version;

	if (is_new(timeline, parent, commit, edge->from) ||
	    is_new(timeline, parent, commit, edge->to)) {
		gb_node_renames renames;

		GB_TRY(gb_timeline_renames(&renames, timeline, commit, parent_number, err));
		edge->from = gb_renamed_from(&renames, edge->from);
		edge->to = gb_renamed_from(&renames, edge->to);
	}
	version = gb_timeline_version(timeline, parent, edge->from);
	if (gb_version_find_arc(version, edge->to) != NULL)
		*out = GB_PRESENT;
	else
		*out = gb_version_is_unknown(version) ? GB_UNKNOWABLE : GB_ABSENT;
	return GB_OK;
}

/* Lists the arcs of `version` that `other` is known to lack; `names` leads from one to the other.
 */
static int list_missing(gb_edges *out, uint32_t from, const gb_version *version,
                        const gb_version *other, const gb_node_pair *names, size_t name_count)
{
	if (version == NULL || gb_version_is_unknown(other) ||
	    (other != NULL && other->arcs == version->arcs))
		return GB_OK;
	for (uint32_t i = 0; i < version->arc_count; i++) {
		const gb_arc *arc = &version->arcs[i];

		if (gb_version_find_arc(other, look_up(names, name_count, arc->to)) == NULL)
			GB_TRY(GB_PUSH(
			    out,
			    (gb_edge){.from = from, .to = arc->to, .line = arc->line, .flags = arc->flags}));
	}
	return GB_OK;
}

int gb_timeline_edge_changes(gb_edge_changes *out, const gb_timeline *timeline,
                             const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	const gb_node_renames *renames = &record->renames;

	out->added.count = out->removed.count = out->unknown.count = 0;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		GB_TRY(list_missing(&out->added, change->new_node, change->after, change->before,
		                    renames->old_of_new, renames->count));
		GB_TRY(list_missing(&out->removed, change->old_node, change->before, change->after,
		                    renames->new_of_old, renames->count));
		if (gb_version_is_unknown(change->before) || gb_version_is_unknown(change->after))
			GB_TRY(GB_PUSH(&out->unknown,
			               change->after != NULL ? change->new_node : change->old_node));
	}
	return GB_OK;
}

void gb_edge_changes_release(gb_edge_changes *changes)
{
	GB_RELEASE(&changes->added);
	GB_RELEASE(&changes->removed);
	GB_RELEASE(&changes->unknown);
}

static int name_edges(gb_dependencies *out, const gb_timeline *timeline, gb_commit *commit,
                      const gb_edges *edges)
{
	out->count = 0;
	for (size_t i = 0; i < edges->count; i++) {
		const gb_edge *edge = &edges->items[i];

		GB_TRY(GB_PUSH(out, (gb_dependency){.from = gb_timeline_name(timeline, edge->from),
		                                    .to = gb_timeline_name(timeline, edge->to),
		                                    .line = edge->line,
		                                    .conditional = (edge->flags & GB_EDGE_CONDITIONAL) != 0,
		                                    .commit = commit}));
	}
	return GB_OK;
}

int gb_timeline_name_changes(gb_delta *out, const gb_timeline *timeline, gb_commit *commit,
                             const gb_edge_changes *changes, const gb_node_renames *renames)
{
	out->renamed.count = out->unknown.count = 0;
	GB_TRY(name_edges(&out->added, timeline, commit, &changes->added));
	GB_TRY(name_edges(&out->removed, timeline, commit, &changes->removed));
	for (size_t i = 0; i < renames->count; i++)
		GB_TRY(GB_PUSH(&out->renamed,
		               (gb_rename){gb_timeline_name(timeline, renames->new_of_old[i].key),
		                           gb_timeline_name(timeline, renames->new_of_old[i].value)}));
	for (size_t i = 0; i < changes->unknown.count; i++)
		GB_TRY(GB_PUSH(&out->unknown, gb_timeline_name(timeline, changes->unknown.items[i])));
	gb_delta_sort(out);
	return GB_OK;
}

int gb_timeline_delta(gb_delta *out, const gb_timeline *timeline, gb_commit *commit)
{
	gb_edge_changes changes = {0};
	int rc = gb_timeline_edge_changes(&changes, timeline, commit);

	if (rc == GB_OK)
		rc = gb_timeline_name_changes(out, timeline, commit, &changes,
		                              &gb_timeline_record_of(timeline, commit)->renames);
	gb_edge_changes_release(&changes);
	return rc;
}
