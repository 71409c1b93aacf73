/*
 * An edge goes forward from the old commit to the new one, along first parents where it can. The
 * last step that loses it removed it. If that is a merge, and the merged branch had the edge when
 * it began and lacks it at its end, the search is made again on that branch:
 *
 *     OLD - B ----- M - NEW     B has the edge and M does not. OLD, where the branch began, has
 *        \         /            it, and z does not. From OLD to z it is lost at y.
 *         x - y - z
 */
#include "history/credit/tracker.h"
#include "history/internal.h"

typedef struct removal {
	gb_tracked_edge edge; /* as it last stood, in `parent` */
	gb_commit *parent;
	gb_commit *commit; /* NULL if it is unknown */
} removal;

typedef GB_ARRAY(removal) removals;

typedef struct member {
	gb_tracked_edge edge;
	removal last;
} member;

typedef GB_ARRAY(member) members;

typedef struct search {
	gb_edge_tracker tracker;
	gb_timeline *timeline;
	gb_repo *repo;
	removals at_merges;   /* whose branches are still to be searched */
	gb_edge_list lasting; /* the edges that the new commit has too, under other names */
	gb_node_set changed;
} search;

static bool holds(const gb_table *commits, const gb_commit *commit)
{
	return gb_table_find(commits, &commit->index, sizeof commit->index) != GB_NONE;
}

/* The first of the commit's parents that is in the table, or NULL. */
static gb_commit *parent_in(const gb_table *commits, const gb_commit *commit)
{
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		if (holds(commits, commit->parents[i]))
			return commit->parents[i];
	}
	return NULL;
}

/* Lists and reads the way from the range's tip back to its base or, without one, to a root. */
static int find_way(gb_commits *way, search *self, gb_range range, gb_error *err)
{
	gb_commits commits = {0};
	gb_table descendants = {0};
	uint32_t id;
	int rc;

	GB_STEP(gb_range_commits(&commits, self->repo, range, false, err));
	GB_STEP(gb_timeline_visit(self->timeline, commits.items, commits.count, false, err));
	if (range.base != NULL)
		GB_STEP(gb_table_add(&id, &descendants, &range.base->index, sizeof(uint32_t)));
	for (size_t i = commits.count; i-- > 0;) {
		if (range.base == NULL || parent_in(&descendants, commits.items[i]) != NULL)
			GB_STEP(gb_table_add(&id, &descendants, &commits.items[i]->index, sizeof(uint32_t)));
	}
	for (gb_commit *at = range.tip; at != NULL && at != range.base;
	     at = parent_in(&descendants, at))
		GB_STEP(GB_PUSH(way, at));
	rc = gb_history_read(self->timeline, way->items, way->count, true, err);
done:
	GB_RELEASE(&commits);
	gb_table_release(&descendants);
	return rc;
}

/* Notes the names whose file or edges the commit changed against its first parent. */
static int note_changes(search *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	GB_TRY(gb_node_set_reserve(&self->changed, self->timeline));
	gb_node_set_clear(&self->changed);
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->old_node == change->new_node && change->before->arcs == change->after->arcs &&
		    change->before->flags == change->after->flags && record->files.reused_count == 0)
			continue;
		if (change->before != NULL)
			gb_node_set_add(&self->changed, change->old_node);
		if (change->after != NULL)
			gb_node_set_add(&self->changed, change->new_node);
	}
	return GB_OK;
}

static bool may_have_changed(const search *self, const gb_tracked_edge *edge)
{
	const bool *changed = self->changed.has.items;

	if (self->tracker.options.directories && edge->presence != GB_PRESENT)
		return true;
	return (edge->from.node != GB_NONE && changed[edge->from.node]) ||
	       (edge->to.node != GB_NONE && changed[edge->to.node]);
}

static int take_step(search *self, members *group, gb_commit *parent, gb_commit *commit,
                     gb_error *err)
{
	const bool is_first = parent == gb_first_parent(commit);
	gb_identity step = {parent, commit, *gb_timeline_file_map(self->timeline, commit)};

	if (!is_first)
		GB_TRY(gb_identity_between(&step, self->timeline, parent, commit, err));
	GB_TRY(note_changes(self, commit));
	for (size_t i = 0; i < group->count && (!is_first || self->changed.count > 0); i++) {
		member *item = &group->items[i];
		gb_tracked_edge before;

		if (is_first && !may_have_changed(self, &item->edge))
			continue;
		before = item->edge;
		GB_TRY(gb_track_across(&item->edge, &self->tracker, &step, true));
		if (before.presence == GB_PRESENT && item->edge.presence != GB_PRESENT)
			item->last =
			    (removal){before, parent, item->edge.presence == GB_ABSENT ? commit : NULL};
	}
	return GB_OK;
}

/* Takes edges as they stand in `base` along the way, and credits those that it loses. */
static int walk(search *self, members *group, gb_commit *base, const gb_commits *way, gb_error *err)
{
	for (size_t i = way->count; i-- > 0; base = way->items[i])
		GB_TRY(take_step(self, group, base, way->items[i], err));
	for (size_t i = 0; i < group->count; i++) {
		const member *item = &group->items[i];

		if (item->edge.presence == GB_PRESENT || item->last.parent == NULL)
			continue;
		gb_track_credit(&self->tracker, item->edge.index, item->last.commit);
		if (item->last.commit != NULL && item->last.commit->parent_count > 1)
			GB_TRY(GB_PUSH(&self->at_merges, item->last));
	}
	return GB_OK;
}

static int find_fork(gb_commit **out, const search *self, gb_commit *a, gb_commit *b, gb_error *err)
{
	const int rc = gb_merge_base(out, self->repo, a, b, err);

	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

/* All of `lost` were lost at one merge. Those that another branch explained are passed over. */
static int search_branch(search *self, const removal *lost, size_t count, gb_commit *branch,
                         gb_error *err)
{
	members group = {0};
	gb_commits way = {0};
	gb_commit *fork;
	int rc;

	GB_STEP(find_fork(&fork, self, lost->parent, branch, err));
	if (fork == NULL || fork == branch)
		goto done;
	GB_STEP(find_way(&way, self, (gb_range){.base = fork, .tip = branch}, err));
	for (size_t i = 0; i < count; i++) {
		const gb_commit *credited = self->tracker.edges->items[lost[i].edge.index]->commit;
		member item = {.edge = lost[i].edge};

		if (credited != lost->commit && credited != NULL)
			continue;
		GB_STEP(gb_track_back(&item.edge, &self->tracker, lost->parent, fork, err));
		if (item.edge.presence == GB_PRESENT)
			GB_STEP(GB_PUSH(&group, item));
	}
	rc = walk(self, &group, fork, &way, err);
done:
	GB_RELEASE(&group);
	GB_RELEASE(&way);
	return rc;
}

static int compare_removals(const void *left, const void *right)
{
	const removal *a = left;
	const removal *b = right;

	if (a->commit != b->commit)
		return GB_COMPARE(a->commit->index, b->commit->index);
	return a->parent != b->parent ? GB_COMPARE(a->parent->index, b->parent->index)
	                              : GB_COMPARE(a->edge.index, b->edge.index);
}

/* Searches the branches of the merges that are waiting, which may leave others waiting. */
static int search_branches(search *self, gb_error *err)
{
	removals round = self->at_merges;
	int rc = GB_OK;

	self->at_merges = (removals){0};
	GB_SORT(&round, compare_removals);
	for (size_t first = 0, end = 0; first < round.count; first = end) {
		const removal *lost = &round.items[first];

		while (end < round.count && round.items[end].commit == lost->commit &&
		       round.items[end].parent == lost->parent)
			end++;
		for (uint32_t i = 0; i < lost->commit->parent_count; i++) {
			if (lost->commit->parents[i] != lost->parent)
				GB_STEP(search_branch(self, lost, end - first, lost->commit->parents[i], err));
		}
	}
done:
	GB_RELEASE(&round);
	return rc;
}

/* An edge that the fork lacks goes on by name: the new commit's history may have had it too. */
static int start_at_fork(gb_tracked_edge *out, search *self, uint32_t index, gb_commit *old_commit,
                         gb_commit *fork, gb_error *err)
{
	if (fork != NULL && fork != old_commit) {
		GB_TRY(gb_timeline_visit(self->timeline, &old_commit, 1, true, err));
		GB_TRY(gb_track_start(out, &self->tracker, index, old_commit));
		GB_TRY(gb_track_back(out, &self->tracker, old_commit, fork, err));
		if (out->presence == GB_PRESENT)
			return GB_OK;
	}
	return gb_track_start(out, &self->tracker, index, fork);
}

static int search_range(search *self, gb_commit *old_commit, gb_commit *new_commit, gb_error *err)
{
	const gb_edge_list *edges = self->tracker.edges;
	gb_commit *fork = old_commit;
	members group = {0};
	gb_commits way = {0};
	int rc = GB_OK;

	if (old_commit != gb_first_parent(new_commit))
		GB_STEP(find_fork(&fork, self, old_commit, new_commit, err));
	if (fork == new_commit)
		goto done;
	GB_STEP(find_way(&way, self, (gb_range){.base = fork, .tip = new_commit}, err));
	GB_STEP(GB_RESIZE(&group, edges->count));
	for (uint32_t i = 0; i < group.count; i++)
		GB_STEP(start_at_fork(&group.items[i].edge, self, i, old_commit, fork, err));
	GB_STEP(walk(self, &group, fork, &way, err));
	for (size_t i = 0; i < group.count; i++) {
		if (group.items[i].edge.presence == GB_PRESENT)
			GB_STEP(GB_PUSH(&self->lasting, edges->items[i]));
	}
	while (self->at_merges.count > 0)
		GB_STEP(search_branches(self, err));
done:
	GB_RELEASE(&group);
	GB_RELEASE(&way);
	return rc;
}

static int search_once(gb_edge_list *lasting, gb_edge_tracker tracker, gb_commit *old_commit,
                       gb_commit *new_commit, gb_error *err)
{
	search self = {.tracker = tracker,
	               .timeline = tracker.timeline,
	               .repo = gb_timeline_repo(tracker.timeline)};
	const int rc =
	    tracker.edges->count > 0 ? search_range(&self, old_commit, new_commit, err) : GB_OK;

	*lasting = self.lasting;
	gb_track_close(&self.tracker);
	GB_RELEASE(&self.at_merges);
	gb_node_set_release(&self.changed);
	return rc;
}

/* A caller that goes by names misses an edge that has only moved. That goes to the move. */
int gb_credit_removals(const gb_edge_list *edges, gb_timeline *timeline, gb_commit *old_commit,
                       gb_commit *new_commit, const gb_credit_options *options, gb_error *err)
{
	const gb_edge_tracker tracker = gb_track_open(timeline, edges, options);
	gb_credit_options by_name = tracker.options;
	gb_edge_list moved = {0};
	gb_edge_list unchanged = {0};
	int rc;

	by_name.same_names = true;
	by_name.counts = NULL;
	GB_STEP(search_once(&moved, tracker, old_commit, new_commit, err));
	rc = search_once(&unchanged, gb_track_open(timeline, &moved, &by_name), old_commit, new_commit,
	                 err);
done:
	GB_RELEASE(&moved);
	GB_RELEASE(&unchanged);
	return rc;
}
