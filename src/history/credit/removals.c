/*
 * An edge goes forward along the first parents of the new commit, and the last step that loses it
 * removed it. If that is a merge, and the merged branch had the edge when it began and lacks it at
 * its end, the search is made again on that branch:
 *
 *     OLD - B ----- M - NEW     B has the edge and M does not. OLD, where the branch began, has
 *        \         /            it, and z does not. From OLD to z it is lost at y.
 *         x - y - z
 *
 * The old commit may lie on a branch itself, as x does, and have an edge that the first parents
 * never had. Such an edge goes along that branch and through its merge. But its files may also
 * reach the first parents earlier, so each merge that brings a part of that branch is looked at.
 */
#include "history/credit/tracker.h"
#include "history/internal.h"

typedef struct removal {
	gb_tracked_edge edge; /* as it last stood, in `parent` */
	gb_commit *parent;
	gb_commit *commit;         /* NULL if it is unknown */
	const gb_commit *credited; /* until a branch of that merge explains it */
} removal;

typedef GB_ARRAY(removal) removals;

typedef struct member {
	gb_tracked_edge given; /* as it stands in the commit that the search knows it from */
	gb_tracked_edge edge;
	removal last;
	bool is_awaited; /* the way has lacked an end of it, which a merge may bring */
} member;

typedef GB_ARRAY(member) members;

typedef struct search {
	gb_edge_tracker tracker;
	gb_timeline *timeline;
	gb_repo *repo;
	const gb_commit *tip;
	removals at_merges;   /* whose branches are still to be searched */
	gb_edge_list lasting; /* the edges that the new commit has too, under other names */
	gb_node_set changed;
	gb_table shared; /* the merge bases that the way in hand has had with the edges' holder */
} search;

static const gb_commit *credited_with(const search *self, const gb_tracked_edge *edge)
{
	return self->tracker.edges->items[edge->index]->commit;
}

static bool holds(const gb_table *commits, const gb_commit *commit)
{
	return gb_table_find(commits, &commit->index, sizeof commit->index) != GB_NONE;
}

static int hold(gb_table *commits, const gb_commit *commit)
{
	uint32_t id;

	return gb_table_add(&id, commits, &commit->index, sizeof commit->index);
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

/* Commits of which each is a child of the next, and the last a child of `start`. */
typedef struct way {
	gb_commits commits;
	gb_commit *start;
	gb_commit *base; /* of its range */
} way;

/* Finds the range's first parents or, with `to_base`, the nearest way that ends at its base. */
static int find_way(way *out, search *self, gb_range range, bool to_base, gb_error *err)
{
	gb_commits commits = {0};
	gb_table allowed = {0};
	int rc;

	out->commits.count = 0;
	out->base = range.base;
	GB_STEP(gb_range_commits(&commits, self->repo, range, false, err));
	GB_STEP(gb_timeline_visit(self->timeline, commits.items, commits.count, false, err));
	if (to_base)
		GB_STEP(hold(&allowed, range.base));
	for (size_t i = commits.count; i-- > 0;) {
		if (!to_base || parent_in(&allowed, commits.items[i]) != NULL)
			GB_STEP(hold(&allowed, commits.items[i]));
	}
	for (out->start = range.tip;
	     out->start != NULL && out->start != range.base && holds(&allowed, out->start);
	     out->start = to_base ? parent_in(&allowed, out->start) : gb_first_parent(out->start))
		GB_STEP(GB_PUSH(&out->commits, out->start));
	rc = gb_history_read(self->timeline, out->commits.items, out->commits.count, true, err);
done:
	GB_RELEASE(&commits);
	gb_table_release(&allowed);
	return rc;
}

/* Notes the names whose file or edges the commit changed against its first parent. */
static int note_changes(search *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	GB_TRY(gb_node_set_reserve(&self->changed, gb_timeline_node_count(self->timeline)));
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

/* Two lines may each have made one file. So an end that the way lacks may come under its name. */
static int expect_namesake(gb_tracked_end *end, const search *self, const gb_identity *step,
                           gb_error *err)
{
	const gb_version *file = gb_timeline_version(self->timeline, step->new_commit, end->node);
	int is_alike;

	if (end->lost == NULL || file == NULL ||
	    gb_timeline_version(self->timeline, step->old_commit, end->node) != NULL)
		return GB_OK;
	GB_TRY(is_alike = gb_timeline_are_alike(self->timeline, end->node, end->lost, file, err));
	if (is_alike == 1)
		end->lost = NULL;
	return GB_OK;
}

static int take_step(search *self, members *group, gb_commit *parent, gb_commit *commit,
                     gb_error *err)
{
	const bool is_first = parent == gb_first_parent(commit);
	gb_identity step = {parent, commit, *gb_timeline_file_map(self->timeline, commit)};

	if (!is_first)
		GB_TRY(gb_identity_across(&step, self->timeline, parent, commit, err));
	GB_TRY(note_changes(self, commit));
	for (size_t i = 0; i < group->count && (!is_first || self->changed.count > 0); i++) {
		member *item = &group->items[i];
		gb_tracked_edge before;

		if (is_first && !may_have_changed(self, &item->edge))
			continue;
		before = item->edge;
		if (item->is_awaited && item->last.parent == NULL) {
			GB_TRY(expect_namesake(&item->edge.from, self, &step, err));
			GB_TRY(expect_namesake(&item->edge.to, self, &step, err));
		}
		GB_TRY(gb_track_across(&item->edge, &self->tracker, &step, true, err));
		if (before.presence == GB_PRESENT && item->edge.presence != GB_PRESENT)
			item->last =
			    (removal){before, parent, item->edge.presence == GB_ABSENT ? commit : NULL, NULL};
	}
	return GB_OK;
}

/* Takes the edge from `holder` to a commit of the way, which may have it only later. */
static int enter_way(member *item, search *self, gb_commit *holder, gb_commit *commit,
                     gb_error *err)
{
	item->edge = item->given;
	if (commit == NULL)
		item->edge.presence = GB_ABSENT;
	else if (commit != holder)
		GB_TRY(gb_track_back(&item->edge, &self->tracker, holder, commit, false, err));
	item->is_awaited |= commit == NULL || item->edge.from.lost != NULL ||
	                    item->edge.to.lost != NULL ||
	                    (self->tracker.options.directories && item->edge.presence != GB_PRESENT);
	return GB_OK;
}

static int find_fork(gb_commit **out, const search *self, gb_commit *a, gb_commit *b, gb_error *err)
{
	const int rc = gb_merge_base(out, self->repo, a, b, err);

	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

/* Returns 1 if the merge has more of the holder's history than the way had, and notes that. */
static int brings_more(search *self, gb_commit *holder, gb_commit *merge, gb_error *err)
{
	const uint32_t known = gb_table_count(&self->shared);
	gb_commits bases = {0};
	int rc;

	GB_STEP(gb_merge_bases(&bases, self->repo, holder, merge, err));
	for (size_t i = 0; i < bases.count; i++)
		GB_STEP(hold(&self->shared, bases.items[i]));
	rc = gb_table_count(&self->shared) > known;
done:
	GB_RELEASE(&bases);
	return rc;
}

/*
 * A merge that brings more of the holder's history may bring a file of it under another name. It
 * may also show that what an earlier one brought only looked like that file.
 */
static int meet_awaited(search *self, members *group, gb_commit *holder, gb_commit *merge,
                        gb_error *err)
{
	int is_more = 0;

	for (size_t i = 0; i < group->count; i++) {
		member *item = &group->items[i];

		if (!item->is_awaited || item->edge.presence == GB_PRESENT)
			continue;
		if (is_more == 0 && (is_more = brings_more(self, holder, merge, err)) <= 0)
			return is_more;
		GB_TRY(enter_way(item, self, holder, merge, err));
	}
	return GB_OK;
}

/* Credits the edges of `holder` that the way loses, and leaves the others in the group. */
static int walk(search *self, members *group, gb_commit *holder, const way *steps, gb_error *err)
{
	/* The caller may take what came back for another edge; a branch must really lack it. */
	const bool is_known_lost = steps->commits.count > 0 && steps->commits.items[0] == self->tip;
	gb_commit *parent = steps->start;
	size_t kept = 0;

	gb_table_release(&self->shared);
	if (parent != NULL)
		GB_TRY(hold(&self->shared, parent));
	for (size_t i = 0; i < group->count; i++) {
		group->items[i] = (member){.given = group->items[i].given};
		GB_TRY(enter_way(&group->items[i], self, holder, parent, err));
	}
	for (size_t i = steps->commits.count; i-- > 0; parent = steps->commits.items[i]) {
		gb_commit *commit = steps->commits.items[i];

		GB_TRY(take_step(self, group, parent, commit, err));
		if (commit->parent_count > 1 && steps->base != NULL && !holds(&self->shared, steps->base))
			GB_TRY(meet_awaited(self, group, holder, commit, err));
	}
	for (size_t i = 0; i < group->count; i++) {
		member *item = &group->items[i];

		if (item->last.parent == NULL || (item->edge.presence == GB_PRESENT && !is_known_lost)) {
			group->items[kept++] = *item;
			continue;
		}
		/* A merge's entry in the log is against its first parent, so an outer merge may keep it. */
		if (item->last.commit == NULL || item->last.parent == item->last.commit->parents[0] ||
		    credited_with(self, &item->edge) == NULL)
			gb_track_credit(&self->tracker, item->edge.index, item->last.commit);
		item->last.credited = credited_with(self, &item->edge);
		if (item->last.commit != NULL && item->last.commit->parent_count > 1)
			GB_TRY(GB_PUSH(&self->at_merges, item->last));
	}
	group->count = kept;
	return GB_OK;
}

/* Walks `steps`, the first parents of the range, and then the way from its base if that is another.
 */
static int walk_range(search *self, members *group, gb_commit *holder, gb_range range, way *steps,
                      gb_error *err)
{
	GB_TRY(walk(self, group, holder, steps, err));
	if (group->count == 0 || range.base == NULL || steps->start == range.base)
		return GB_OK;
	GB_TRY(find_way(steps, self, range, true, err));
	return walk(self, group, holder, steps, err);
}

/* All of `lost` were lost at one merge. Those that another branch explained are passed over. */
static int search_branch(search *self, const removal *lost, size_t count, gb_commit *branch,
                         gb_error *err)
{
	gb_range range = {.tip = branch};
	members group = {0};
	way steps = {0};
	int rc;

	rc = gb_branch_start(&range.base, self->repo, lost->parent, branch, err);
	GB_STEP(rc == GB_ENOTFOUND ? GB_OK : rc);
	if (range.base == NULL || range.base == branch)
		goto done;
	GB_STEP(find_way(&steps, self, range, false, err));
	for (size_t i = 0; i < count; i++) {
		member item = {.given = lost[i].edge};

		if (credited_with(self, &lost[i].edge) != lost[i].credited)
			continue;
		GB_STEP(gb_track_back(&item.given, &self->tracker, lost->parent, range.base, false, err));
		if (item.given.presence == GB_PRESENT)
			GB_STEP(GB_PUSH(&group, item));
	}
	rc = walk_range(self, &group, range.base, range, &steps, err);
done:
	GB_RELEASE(&group);
	GB_RELEASE(&steps.commits);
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

static int search_range(search *self, gb_commit *old_commit, gb_commit *new_commit, gb_error *err)
{
	const gb_edge_list *edges = self->tracker.edges;
	gb_range range = {.base = old_commit, .tip = new_commit};
	members group = {0};
	way steps = {0};
	int rc = GB_OK;

	if (old_commit != gb_first_parent(new_commit))
		GB_STEP(find_fork(&range.base, self, old_commit, new_commit, err));
	if (range.base == new_commit)
		goto done;
	GB_STEP(find_way(&steps, self, range, false, err));
	if (range.base != NULL && range.base != old_commit)
		GB_STEP(gb_timeline_visit(self->timeline, &old_commit, 1, true, err));
	GB_STEP(GB_RESIZE(&group, edges->count));
	for (uint32_t i = 0; i < group.count; i++)
		GB_STEP(gb_track_start(&group.items[i].given, &self->tracker, i,
		                       range.base != NULL ? old_commit : NULL, err));
	GB_STEP(walk_range(self, &group, old_commit, range, &steps, err));
	for (size_t i = 0; i < group.count; i++) {
		if (group.items[i].edge.presence == GB_PRESENT)
			GB_STEP(GB_PUSH(&self->lasting, edges->items[group.items[i].edge.index]));
	}
	while (self->at_merges.count > 0)
		GB_STEP(search_branches(self, err));
done:
	GB_RELEASE(&group);
	GB_RELEASE(&steps.commits);
	return rc;
}

static int search_once(gb_edge_list *lasting, gb_edge_tracker tracker, gb_commit *old_commit,
                       gb_commit *new_commit, gb_error *err)
{
	search self = {.tracker = tracker,
	               .tip = new_commit,
	               .timeline = tracker.timeline,
	               .repo = gb_timeline_repo(tracker.timeline)};
	const int rc =
	    tracker.edges->count > 0 ? search_range(&self, old_commit, new_commit, err) : GB_OK;

	*lasting = self.lasting;
	gb_track_close(&self.tracker);
	GB_RELEASE(&self.at_merges);
	gb_node_set_release(&self.changed);
	gb_table_release(&self.shared);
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
