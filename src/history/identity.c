/*
 * Content pairs files only within one commit. Between two commits further apart, each file that may
 * have moved is traced back along the commits between them:
 *
 *     OLD ------------------------ M       lib/a.h in M leads back through 2 and 1 to a.h in OLD.
 *        \                        /        a.h in M leads back to 2, which made it: a new file,
 *         1: a.h => lib/a.h - 2: new a.h   though OLD has that name too.
 *
 * At a merge a file goes to the parent that it was taken from. Only where history says nothing, as
 * at the cut of a shallow clone, is the content of the two ends compared.
 */
#include "history/identity.h"

#include "git/revision.h"
#include "history/focus/pairs.h"
#include "history/marked_range.h"
#include "history/subtrees.h"

/* Where a trace ends if it does not leave the range. Neither is a node. */
#define BORN GB_NONE
#define UNTRACED (GB_NONE - 1)

/* A file as it stands where its trace leaves the range. */
typedef struct source {
	uint32_t node;
	gb_commit *commit;
} source;

typedef GB_ARRAY(source) sources;

typedef struct search {
	gb_timeline *timeline;
	gb_commit *old_commit;
	gb_commit *new_commit;

	gb_marked_range range;
	gb_pairing pairing;
	sources old_sources; /* of the deleted files of the pairing */
	sources new_sources; /* of the added ones */
	gb_candidates born;  /* the new files that a commit of the range made */
	gb_ids reused;
} search;

typedef struct map_key {
	uint32_t old_commit; /* its index; for a merge's own renames, its number among the parents */
	uint32_t new_commit;
	uint32_t is_merges_own;
} map_key;

static bool recall_map(gb_file_map *out, const gb_timeline *timeline, map_key key)
{
	const uint32_t id = gb_table_find(&timeline->map_keys, &key, sizeof key);

	if (id != GB_NONE)
		*out = timeline->maps.items[id];
	return id != GB_NONE;
}

static int remember_map(gb_timeline *timeline, map_key key, const gb_file_map *map)
{
	uint32_t id;

	GB_TRY(GB_PUSH(&timeline->maps, *map));
	GB_TRY(gb_table_add(&id, &timeline->map_keys, &key, sizeof key));
	return GB_OK;
}

static bool is_same_content(const gb_version *a, const gb_version *b)
{
	return a != NULL && b != NULL && gb_oid_equal(&a->blob, &b->blob);
}

static uint32_t count_holders(const gb_timeline *timeline, const gb_commit *merge, uint32_t node)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < merge->parent_count; i++)
		count += gb_timeline_version(timeline, merge->parents[i], node) != NULL;
	return count;
}

static gb_commit *parent_with_same(const gb_timeline *timeline, const gb_commit *merge,
                                   uint32_t node)
{
	const gb_version *merged = gb_timeline_version(timeline, merge, node);

	for (uint32_t i = 0; i < merge->parent_count; i++) {
		if (is_same_content(gb_timeline_version(timeline, merge->parents[i], node), merged))
			return merge->parents[i];
	}
	return NULL;
}

/* What the merge itself renamed, as git does with a new file in a directory that moved. */
static int find_own_renames(gb_file_map *out, gb_timeline *timeline, const gb_commit *merge,
                            uint32_t parent_number, gb_error *err)
{
	const gb_commit *parent = merge->parents[parent_number];
	const map_key key = {parent_number, merge->index, true};
	gb_pairing pairing = {0};
	int rc;

	if (recall_map(out, timeline, key))
		return GB_OK;
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const gb_version *before = gb_timeline_version(timeline, parent, node);
		const gb_version *after = gb_timeline_version(timeline, merge, node);

		if (before != NULL && after == NULL)
			GB_STEP(gb_offer_file(&pairing.deleted, timeline, node, before));
		else if (after != NULL && parent_with_same(timeline, merge, node) == NULL &&
		         count_holders(timeline, merge, node) < merge->parent_count)
			GB_STEP(gb_offer_file(&pairing.added, timeline, node, after));
	}
	GB_STEP(gb_timeline_solve(&pairing, timeline, parent, merge, err));
	GB_STEP(gb_timeline_keep_map(out, timeline, &pairing, &(gb_ids){0}));
	rc = remember_map(timeline, key, out);
done:
	gb_pairing_release(&pairing);
	return rc;
}

/* The parent whose file of this name is most like the merge's, if any is like it. */
static int choose_by_content(gb_commit **out, const search *self, const gb_commit *merge,
                             uint32_t node, gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	const gb_node_pair key = {merge->index, node};
	uint32_t id = gb_table_find(&timeline->merged_files, &key, sizeof key);
	gb_pairing pairing = {0};
	gb_commits holders = {0};
	int rc;

	if (id != GB_NONE) {
		*out = timeline->likeliest_parents.items[id];
		return GB_OK;
	}
	for (uint32_t i = 0; i < merge->parent_count; i++) {
		const gb_version *version = gb_timeline_version(timeline, merge->parents[i], node);

		if (version == NULL)
			continue;
		GB_STEP(GB_PUSH(&holders, merge->parents[i]));
		GB_STEP(gb_offer_file(&pairing.deleted, timeline, node, version));
	}
	GB_STEP(
	    gb_offer_file(&pairing.added, timeline, node, gb_timeline_version(timeline, merge, node)));
	GB_STEP(gb_pairing_solve(&pairing, gb_timeline_repo(timeline), GB_ALL_WORKERS, err));
	if (pairing.added.items[0].partner < holders.count)
		*out = holders.items[pairing.added.items[0].partner];
	GB_STEP(GB_PUSH(&timeline->likeliest_parents, *out));
	GB_STEP(gb_table_add(&id, &timeline->merged_files, &key, sizeof key));
done:
	gb_pairing_release(&pairing);
	GB_RELEASE(&holders);
	return rc;
}

/*
 * Gives the parent that the merge took the file from, or NULL, and the file's name there. A name is
 * trusted if every parent has it and it neither came nor went; else the content has a say.
 */
static int choose_parent(gb_commit **out, uint32_t *node, const search *self,
                         const gb_commit *merge, gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	uint32_t holders;

	*out = parent_with_same(timeline, merge, *node);
	if (*out != NULL)
		return GB_OK;
	holders = count_holders(timeline, merge, *node);
	if (holders > 0 &&
	    (holders < merge->parent_count || timeline->tracks.items[*node].mark == self->range.mark))
		GB_TRY(choose_by_content(out, self, merge, *node, err));
	for (uint32_t i = 0; i < merge->parent_count && holders < merge->parent_count && *out == NULL;
	     i++) {
		gb_file_map own;

		GB_TRY(find_own_renames(&own, timeline, merge, i, err));
		if (gb_file_map_follow(&own, *node, false) != *node)
			*out = merge->parents[i];
		*node = gb_file_map_follow(&own, *node, false);
	}
	for (uint32_t i = 0; i < merge->parent_count && *out == NULL; i++) {
		if (gb_timeline_version(timeline, merge->parents[i], *node) != NULL)
			*out = merge->parents[i];
	}
	return GB_OK;
}

/* A deleted file that comes back unchanged, as by a revert, is the same: gives its last holder. */
static gb_commit *last_holder(const search *self, gb_commit *commit, uint32_t node,
                              const gb_version *returned)
{
	const gb_timeline *timeline = self->timeline;
	const gb_commit *remover = NULL;

	if (timeline->tracks.items[node].vacated != self->range.mark)
		return NULL;
	for (; commit != NULL && gb_timeline_version(timeline, commit, node) == NULL;
	     commit = gb_first_parent(commit)) {
		if (gb_timeline_record_of(timeline, commit)->mark != self->range.mark)
			return NULL;
		remover = commit;
	}
	return remover != NULL &&
	               is_same_content(gb_timeline_version(timeline, commit, node), returned) &&
	               gb_file_map_follow(gb_timeline_file_map(timeline, remover), node, true) == node
	           ? commit
	           : NULL;
}

static int trace(source *out, const search *self, gb_commit *commit, uint32_t node, gb_error *err)
{
	const gb_timeline *timeline = self->timeline;
	const uint32_t start = node;

	while (gb_timeline_record_of(timeline, commit)->mark == self->range.mark) {
		const uint32_t later = node;

		commit = gb_marked_range_skip(&self->range, timeline, commit, node);
		*out = (source){commit->boundary ? UNTRACED : BORN, NULL};
		if (commit->parent_count > 1) {
			GB_TRY(choose_parent(&commit, &node, self, commit, err));
		} else {
			const gb_commit *child = commit;

			node = gb_file_map_follow(gb_timeline_file_map(timeline, commit), node, false);
			commit = gb_first_parent(commit);
			if (commit != NULL && gb_timeline_version(timeline, commit, node) == NULL)
				commit =
				    last_holder(self, commit, node, gb_timeline_version(timeline, child, node));
		}
		gb_focus_pass_doubt(timeline, later, start);
		if (commit == NULL || gb_timeline_version(timeline, commit, node) == NULL)
			return GB_OK;
	}
	*out = (source){node, commit};
	return GB_OK;
}

/* Against a later parent, a file that the merge kept as it was needs no counterpart by content. */
static bool is_left_alone(const search *self, uint32_t node, const gb_version *merged)
{
	const gb_commit *merge = self->new_commit;

	for (uint32_t i = 1; i < merge->parent_count; i++) {
		if (merge->parents[i] == self->old_commit)
			return is_same_content(gb_timeline_version(self->timeline, merge->parents[0], node),
			                       merged);
	}
	return false;
}

/* Offers the files of a name that only one end has, or that may stand for two. */
static int examine_name(search *self, uint32_t node, gb_error *err)
{
	const gb_timeline *timeline = self->timeline;
	const gb_version *before = gb_timeline_version(timeline, self->old_commit, node);
	const gb_version *after = gb_timeline_version(timeline, self->new_commit, node);
	const bool in_both = before != NULL && after != NULL;
	source old_source = {BORN, NULL};
	source new_source = {BORN, NULL};

	if (before == after || is_same_content(before, after) ||
	    (in_both && timeline->tracks.items[node].mark != self->range.mark))
		return GB_OK;
	if (before != NULL)
		GB_TRY(trace(&old_source, self, self->old_commit, node, err));
	if (after != NULL)
		GB_TRY(trace(&new_source, self, self->new_commit, node, err));
	if (in_both && (old_source.node == UNTRACED || new_source.node == UNTRACED ||
	                (old_source.node == new_source.node && old_source.node != BORN)))
		return GB_OK;
	if (in_both)
		GB_TRY(GB_PUSH(&self->reused, node));
	if (before != NULL) {
		GB_TRY(gb_offer_file(&self->pairing.deleted, timeline, node, before));
		GB_TRY(GB_PUSH(&self->old_sources, old_source));
	}
	if (after == NULL)
		return GB_OK;
	if (new_source.node == BORN)
		return is_left_alone(self, node, after) ? GB_OK
		                                        : gb_offer_file(&self->born, timeline, node, after);
	GB_TRY(gb_offer_file(&self->pairing.added, timeline, node, after));
	return GB_PUSH(&self->new_sources, new_source);
}

static bool is_same_source(const gb_timeline *timeline, source a, source b)
{
	return is_same_content(gb_timeline_version(timeline, a.commit, a.node),
	                       gb_timeline_version(timeline, b.commit, b.node));
}

/* Joins the unpaired files whose sources have one name and, unless they are at `fork`, one content.
 */
static int join_by_source(search *self, const gb_commit *fork)
{
	gb_pairing *pairing = &self->pairing;
	gb_table names = {0};
	gb_ids deleted = {0}; /* numbered like the names */
	uint32_t id;
	int rc = GB_OK;

	for (uint32_t i = 0; i < self->old_sources.count; i++) {
		if (pairing->deleted.items[i].partner != GB_NONE ||
		    self->old_sources.items[i].commit == NULL)
			continue;
		GB_STEP(gb_table_add(&id, &names, &self->old_sources.items[i].node, sizeof(uint32_t)));
		if (id == deleted.count)
			GB_STEP(GB_PUSH(&deleted, i));
	}
	for (uint32_t i = 0; i < self->new_sources.count; i++) {
		const source found = self->new_sources.items[i];

		id = gb_table_find(&names, &found.node, sizeof found.node);
		if (id < deleted.count && pairing->added.items[i].partner == GB_NONE &&
		    pairing->deleted.items[deleted.items[id]].partner == GB_NONE &&
		    (found.commit == fork ||
		     is_same_source(self->timeline, found, self->old_sources.items[deleted.items[id]])))
			gb_pairing_join(pairing, deleted.items[id], i);
	}
done:
	gb_table_release(&names);
	GB_RELEASE(&deleted);
	return rc;
}

/*
 * A trace may leave the range at a fork before the old commit, whose own line may have moved the
 * file since. So the old commit's unpaired files are traced back to that fork too.
 */
static int trace_to_fork(search *self, gb_commit *fork, gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	gb_commits commits = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, gb_timeline_repo(timeline),
	                         (gb_range){.base = fork, .tip = self->old_commit}, false, err));
	GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, false, err));
	GB_STEP(gb_marked_range_set(&self->range, timeline, commits.items, commits.count));
	for (size_t i = 0; i < self->old_sources.count; i++) {
		const gb_candidate *file = &self->pairing.deleted.items[i];

		if (file->partner == GB_NONE)
			GB_STEP(trace(&self->old_sources.items[i], self, self->old_commit,
			              gb_timeline_find(timeline, file->path), err));
	}
	rc = join_by_source(self, fork);
done:
	GB_RELEASE(&commits);
	return rc;
}

/*
 * A file that the range made is no file that the range deleted. But two lines of history may each
 * have made one file under two names, and a merge or a fork may hide the one behind the other.
 */
static int join_born(search *self, uint32_t mark, gb_error *err)
{
	const gb_timeline *timeline = self->timeline;
	gb_pairing *pairing = &self->pairing;
	gb_pairing rest = {.added = self->born};
	gb_ids places = {0};
	int rc;

	for (uint32_t i = 0; i < pairing->deleted.count; i++) {
		const gb_candidate *file = &pairing->deleted.items[i];

		if (file->partner != GB_NONE ||
		    timeline->tracks.items[gb_timeline_find(timeline, file->path)].vacated == mark)
			continue;
		GB_STEP(GB_PUSH(&rest.deleted, *file));
		GB_STEP(GB_PUSH(&places, i));
	}
	GB_STEP(gb_timeline_solve(&rest, timeline, self->old_commit, self->new_commit, err));
	for (size_t i = 0; i < places.count; i++) {
		if (rest.deleted.items[i].partner == GB_NONE)
			continue;
		GB_STEP(GB_PUSH(&pairing->added, rest.added.items[rest.deleted.items[i].partner]));
		gb_pairing_join(pairing, places.items[i], (uint32_t)pairing->added.count - 1);
	}
done:
	GB_RELEASE(&rest.deleted);
	GB_RELEASE(&places);
	return rc;
}

static int join_files(search *self, gb_error *err)
{
	const gb_commit *searched = self->old_commit;
	const uint32_t mark = self->range.mark;

	GB_TRY(join_by_source(self, self->old_commit));
	for (size_t i = 0; i < self->new_sources.count && self->old_sources.count > 0; i++) {
		gb_commit *fork = self->new_sources.items[i].commit;

		if (self->pairing.added.items[i].partner != GB_NONE || fork == NULL || fork == searched ||
		    fork == self->old_commit)
			continue;
		searched = fork;
		GB_TRY(trace_to_fork(self, fork, err));
	}
	GB_TRY(
	    gb_timeline_solve(&self->pairing, self->timeline, self->old_commit, self->new_commit, err));
	return join_born(self, mark, err);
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
	gb_focus_spread_doubt(timeline, &self->pairing, &self->born);
	drop_unmoved_pairs(self);
	rc = gb_timeline_keep_map(out, timeline, &self->pairing, &self->reused);
done:
	GB_RELEASE(&names);
	GB_RELEASE(&self->old_sources);
	GB_RELEASE(&self->new_sources);
	gb_marked_range_release(&self->range);
	GB_RELEASE(&self->born);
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

int gb_identity_between(gb_identity *out, gb_timeline *timeline, gb_commit *old_commit,
                        gb_commit *new_commit, gb_error *err)
{
	const map_key key = {old_commit->index, new_commit->index, false};
	search self = {.timeline = timeline, .old_commit = old_commit, .new_commit = new_commit};
	gb_repo *repo = gb_timeline_repo(timeline);
	gb_commits commits = {0};
	int rc;

	*out = (gb_identity){.old_commit = old_commit, .new_commit = new_commit};
	if (old_commit == new_commit || old_commit == gb_first_parent(new_commit)) {
		GB_TRY(gb_history_read(timeline, &new_commit, 1, true, err));
		if (old_commit != new_commit)
			out->files = *gb_timeline_file_map(timeline, new_commit);
		return GB_OK;
	}
	if (recall_map(&out->files, timeline, key))
		return GB_OK;
	GB_STEP(gb_range_commits(&commits, repo, (gb_range){.base = old_commit, .tip = new_commit},
	                         false, err));
	GB_STEP(gb_range_commits(&commits, repo, (gb_range){.base = new_commit, .tip = old_commit},
	                         false, err));
	GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, false, err));
	GB_STEP(find_map(&out->files, &self, commits.items, commits.count, err));
	rc = remember_map(timeline, key, &out->files);
done:
	GB_RELEASE(&commits);
	return rc;
}

int gb_identity_across(gb_identity *out, gb_timeline *timeline, gb_commit *old_commit,
                       gb_commit *new_commit, gb_error *err)
{
	const map_key key = {old_commit->index, new_commit->index, false};
	gb_file_map map;
	int is_subtree = 0;

	if (old_commit != gb_first_parent(new_commit) && !recall_map(&map, timeline, key))
		GB_TRY(is_subtree = gb_subtree_map(&map, timeline, old_commit, new_commit, err));
	if (is_subtree == 1)
		GB_TRY(remember_map(timeline, key, &map));
	return gb_identity_between(out, timeline, old_commit, new_commit, err);
}

int gb_identity_in_parent(uint32_t *node, gb_timeline *timeline, gb_commit *commit,
                          uint32_t parent_number, gb_error *err)
{
	gb_commit *parent = commit->parents[parent_number];
	gb_identity identity;

	if (is_same_content(gb_timeline_version(timeline, parent, *node),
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
