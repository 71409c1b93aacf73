/*
 * Content pairs files only within one commit. Between two commits further apart, each file that may
 * have moved is traced back along the commits between them:
 *
 *     OLD ------------------------ M       lib/a.h in M leads back through 2 and 1 to a.h in OLD.
 *        \                        /        a.h in M leads back to 2, which made it: a new file,
 *         1: a.h => lib/a.h - 2: new a.h   though OLD has that name too.
 *
 * history/trace.h does the tracing. Only where history says nothing, as at the cut of a shallow
 * clone, is the content of the two ends compared.
 */
#include "history/identity.h"

#include "git/revision.h"
#include "history/focus/pairs.h"
#include "history/subtrees.h"
#include "history/trace.h"

typedef struct search {
	gb_timeline *timeline;
	gb_commit *old_commit;
	gb_commit *new_commit;

	gb_marked_range range;
	gb_pairing pairing;
	gb_traces old_traces; /* of the deleted files of the pairing */
	gb_traces new_traces; /* of the added ones */
	gb_traces births;     /* numbered like the next */
	gb_candidates born;   /* the new files that a commit of the range made */
	gb_ids vacated;       /* the names that such a commit deleted or moved, sorted */
	gb_ids reused;
	bool keeps_doubted; /* a source that seems to keep its name is in doubt */
} search;

/* Against a later parent, a file that the merge kept as it was needs no counterpart by content. */
static bool is_left_alone(const search *self, uint32_t node, const gb_version *merged)
{
	const gb_commit *merge = self->new_commit;

	for (uint32_t i = 1; i < merge->parent_count; i++) {
		if (merge->parents[i] == self->old_commit)
			return gb_versions_share_content(
			    gb_timeline_version(self->timeline, merge->parents[0], node), merged);
	}
	return false;
}

static bool may_be_one_file(gb_trace a, gb_trace b)
{
	return a.end == GB_TRACE_UNKNOWN || b.end == GB_TRACE_UNKNOWN ||
	       (a.node == b.node && a.end == GB_TRACE_GOES_ON && b.end == GB_TRACE_GOES_ON);
}

/* Offers the files of a name that only one end has, or that may stand for two. */
static int examine_name(search *self, uint32_t node, gb_error *err)
{
	const gb_timeline *timeline = self->timeline;
	const gb_version *before = gb_timeline_version(timeline, self->old_commit, node);
	const gb_version *after = gb_timeline_version(timeline, self->new_commit, node);
	const bool in_both = before != NULL && after != NULL;
	gb_trace old_trace = {self->old_commit, node, GB_TRACE_GOES_ON};
	gb_trace new_trace = {self->new_commit, node, GB_TRACE_GOES_ON};

	if (before == after || gb_versions_share_content(before, after) ||
	    (in_both && timeline->tracks.items[node].mark != self->range.mark))
		return GB_OK;
	if (before != NULL)
		GB_TRY(gb_trace_back(&old_trace, self->timeline, &self->range, err));
	if (after != NULL)
		GB_TRY(gb_trace_back(&new_trace, self->timeline, &self->range, err));
	if (in_both && may_be_one_file(old_trace, new_trace)) {
		const int is_doubted = gb_focus_doubts_source(timeline, node, after);

		self->keeps_doubted |= is_doubted == 1;
		return GB_MIN(is_doubted, GB_OK);
	}
	if (in_both)
		GB_TRY(GB_PUSH(&self->reused, node));
	if (before != NULL) {
		GB_TRY(gb_offer_file(&self->pairing.deleted, timeline, node, before));
		GB_TRY(GB_PUSH(&self->old_traces, old_trace));
	}
	if (after == NULL)
		return GB_OK;
	if (new_trace.end == GB_TRACE_BORN && is_left_alone(self, node, after))
		return GB_OK;
	if (new_trace.end == GB_TRACE_BORN) {
		GB_TRY(gb_offer_file(&self->born, timeline, node, after));
		return GB_PUSH(&self->births, new_trace);
	}
	GB_TRY(gb_offer_file(&self->pairing.added, timeline, node, after));
	return GB_PUSH(&self->new_traces, new_trace);
}

static bool is_vacated(const search *self, uint32_t node)
{
	return self->vacated.count > 0 && bsearch(&node, self->vacated.items, self->vacated.count,
	                                          sizeof node, gb_compare_ids) != NULL;
}

/* Returns 1 if an old file was there before the commit that made a new one: that is a copy. */
static int came_before(search *self, gb_trace file, gb_commit *birth, gb_error *err)
{
	if (birth->parent_count != 1)
		return 0;
	GB_TRY(gb_trace_towards(&file, self->timeline, &self->range, birth, err));
	return file.end == GB_TRACE_GOES_ON;
}

/*
 * A file that the range made is no file that the range deleted. But two lines of history may each
 * have made one file under two names, and a merge or a fork may hide the one behind the other.
 */
static int join_born(search *self, gb_error *err)
{
	const gb_timeline *timeline = self->timeline;
	gb_pairing *pairing = &self->pairing;
	gb_pairing rest = {.added = self->born};
	gb_ids places = {0};
	int rc;

	for (uint32_t i = 0; i < pairing->deleted.count; i++) {
		const gb_candidate *file = &pairing->deleted.items[i];

		if (file->partner != GB_NONE || is_vacated(self, gb_timeline_find(timeline, file->path)))
			continue;
		GB_STEP(GB_PUSH(&rest.deleted, *file));
		GB_STEP(GB_PUSH(&places, i));
	}
	GB_STEP(gb_timeline_solve(&rest, timeline, self->old_commit, self->new_commit, err));
	for (size_t i = 0; i < places.count; i++) {
		const uint32_t partner = rest.deleted.items[i].partner;

		if (partner == GB_NONE)
			continue;
		GB_STEP(came_before(self, self->old_traces.items[places.items[i]],
		                    self->births.items[partner].commit, err));
		if (rc == 1)
			continue;
		GB_STEP(GB_PUSH(&pairing->added, rest.added.items[partner]));
		gb_pairing_join(pairing, places.items[i], (uint32_t)pairing->added.count - 1);
	}
done:
	GB_RELEASE(&rest.deleted);
	GB_RELEASE(&places);
	return GB_MIN(rc, GB_OK);
}

static int join_files(search *self, gb_error *err)
{
	self->vacated = self->range.vacated;
	self->range.vacated = (gb_ids){0};
	GB_SORT(&self->vacated, gb_compare_ids);
	GB_TRY(gb_traces_join(&self->pairing, &self->old_traces, &self->new_traces, self->timeline,
	                      &self->range, err));
	GB_TRY(
	    gb_timeline_solve(&self->pairing, self->timeline, self->old_commit, self->new_commit, err));
	return join_born(self, err);
}

/* Its trace or its content may show that a name stands for one file after all. */
static void drop_unmoved_pairs(search *self)
{
	for (size_t i = 0; i < self->pairing.deleted.count; i++) {
		gb_candidate *deleted = &self->pairing.deleted.items[i];
		size_t kept = 0;

		if (deleted->partner == GB_NONE ||
		    self->pairing.added.items[deleted->partner].path != deleted->path)
			continue;
		deleted->partner = GB_NONE;
		for (size_t k = 0; k < self->reused.count; k++) {
			if (gb_timeline_name(self->timeline, self->reused.items[k]) != deleted->path)
				self->reused.items[kept++] = self->reused.items[k];
		}
		self->reused.count = kept;
	}
}

/* `commits` are the visited ones that only one of the two ends reaches. */
static int find_map(gb_file_map *out, search *self, gb_commit *const *commits, size_t count,
                    gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	gb_ids names = {0};
	int rc;

	GB_STEP(gb_marked_range_set(&self->range, timeline, commits, count));
	GB_STEP(gb_timeline_differing(&names, timeline, self->old_commit, self->new_commit));
	for (size_t i = 0; i < names.count; i++)
		GB_STEP(examine_name(self, names.items[i], err));
	GB_STEP(join_files(self, err));
	gb_focus_spread_doubt(timeline, &self->pairing, &self->born, self->keeps_doubted);
	drop_unmoved_pairs(self);
	rc = gb_timeline_keep_map(out, timeline, &self->pairing, &self->reused);
done:
	GB_RELEASE(&names);
	GB_RELEASE(&self->old_traces);
	GB_RELEASE(&self->new_traces);
	gb_marked_range_release(&self->range);
	GB_RELEASE(&self->born);
	GB_RELEASE(&self->births);
	GB_RELEASE(&self->vacated);
	GB_RELEASE(&self->reused);
	gb_pairing_release(&self->pairing);
	return rc;
}

/* The branches of a merge that leaves every file and edge where it was are not read. */
static bool changes_graph(const gb_commit_record *record)
{
	for (size_t i = 0; i < record->change_count; i++) {
		if (!gb_versions_share_targets(record->changes[i].before, record->changes[i].after))
			return true;
	}
	return false;
}

int gb_history_read(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                    bool first_parent, gb_error *err)
{
	gb_commits brought = {0}; /* each merge, and after it the commits that it brought */
	GB_ARRAY(size_t) ends = {0};
	int rc;

	GB_STEP(gb_timeline_visit(timeline, commits, count, first_parent, err));
	for (size_t i = 0; i < count; i++) {
		gb_commit_record *record = gb_timeline_record_of(timeline, commits[i]);

		record->followed = record->followed || (timeline->focus == NULL && !changes_graph(record));
		if (record->followed)
			continue;
		GB_STEP(gb_range_commits(&brought, gb_timeline_repo(timeline),
		                         (gb_range){.base = commits[i]->parents[0], .tip = commits[i]},
		                         false, err));
		GB_STEP(GB_PUSH(&ends, brought.count));
	}
	GB_STEP(gb_timeline_visit(timeline, brought.items, brought.count, false, err));
	for (size_t i = 0, start = 0; start < brought.count; start = ends.items[i++]) {
		gb_commit *merge = brought.items[start];
		search self = {.timeline = timeline, .old_commit = merge->parents[0], .new_commit = merge};
		gb_file_map map;

		if (gb_timeline_record_of(timeline, merge)->followed)
			continue;
		GB_STEP(find_map(&map, &self, brought.items + start, ends.items[i] - start, err));
		GB_STEP(gb_timeline_set_map(timeline, merge, &map));
	}
done:
	GB_RELEASE(&brought);
	GB_RELEASE(&ends);
	return rc;
}

/* From a commit to its ancestor, the files are paired as they are the other way round. */
static int reverse_map(gb_identity *out, gb_timeline *timeline, gb_error *err)
{
	gb_identity forward;

	GB_TRY(gb_identity_between(&forward, timeline, out->new_commit, out->old_commit, err));
	out->files = forward.files;
	out->files.new_of_old = forward.files.old_of_new;
	out->files.old_of_new = forward.files.new_of_old;
	return GB_OK;
}

int gb_identity_between(gb_identity *out, gb_timeline *timeline, gb_commit *old_commit,
                        gb_commit *new_commit, gb_error *err)
{
	const gb_map_key key = {old_commit->index, new_commit->index, false};
	search self = {.timeline = timeline, .old_commit = old_commit, .new_commit = new_commit};
	gb_repo *repo = gb_timeline_repo(timeline);
	gb_commits commits = {0};
	size_t forward_count;
	int rc;

	*out = (gb_identity){.old_commit = old_commit, .new_commit = new_commit};
	if (old_commit == new_commit || old_commit == gb_first_parent(new_commit)) {
		GB_TRY(gb_history_read(timeline, &new_commit, 1, true, err));
		if (old_commit != new_commit)
			out->files = *gb_timeline_file_map(timeline, new_commit);
		return GB_OK;
	}
	if (gb_timeline_recall_map(&out->files, timeline, key))
		return GB_OK;
	GB_STEP(gb_range_commits(&commits, repo, (gb_range){.base = old_commit, .tip = new_commit},
	                         false, err));
	forward_count = commits.count;
	GB_STEP(gb_range_commits(&commits, repo, (gb_range){.base = new_commit, .tip = old_commit},
	                         false, err));
	GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, false, err));
	GB_STEP(forward_count == 0 && commits.count > 0
	            ? reverse_map(out, timeline, err)
	            : find_map(&out->files, &self, commits.items, commits.count, err));
	rc = gb_timeline_remember_map(timeline, key, &out->files);
done:
	GB_RELEASE(&commits);
	return rc;
}

int gb_identity_across(gb_identity *out, gb_timeline *timeline, gb_commit *old_commit,
                       gb_commit *new_commit, gb_error *err)
{
	const gb_map_key key = {old_commit->index, new_commit->index, false};
	gb_file_map map;
	int is_subtree = 0;

	if (old_commit != gb_first_parent(new_commit) && !gb_timeline_recall_map(&map, timeline, key))
		GB_TRY(is_subtree = gb_subtree_map(&map, timeline, old_commit, new_commit, err));
	if (is_subtree == 1)
		GB_TRY(gb_timeline_remember_map(timeline, key, &map));
	return gb_identity_between(out, timeline, old_commit, new_commit, err);
}

int gb_identity_in_parent(uint32_t *node, gb_timeline *timeline, gb_commit *commit,
                          uint32_t parent_number, gb_error *err)
{
	gb_commit *parent = commit->parents[parent_number];
	gb_identity identity;

	if (gb_versions_share_content(gb_timeline_version(timeline, parent, *node),
	                              gb_timeline_version(timeline, commit, *node)))
		return GB_OK;
	GB_TRY(gb_identity_across(&identity, timeline, parent, commit, err));
	*node = gb_file_map_follow(&identity.files, *node, false);
	if (gb_timeline_version(timeline, parent, *node) == NULL)
		*node = GB_NONE;
	return GB_OK;
}

int gb_identity_named_by(gb_commit **commit, gb_timeline *timeline, uint32_t node, gb_error *err)
{
	for (uint32_t number = 0; number < (*commit)->parent_count;) {
		uint32_t earlier = node;

		GB_TRY(gb_timeline_visit(timeline, commit, 1, false, err));
		GB_TRY(gb_identity_in_parent(&earlier, timeline, *commit, number, err));
		if (earlier == node)
			*commit = (*commit)->parents[number];
		number = earlier == node ? 0 : number + 1;
	}
	return GB_OK;
}
