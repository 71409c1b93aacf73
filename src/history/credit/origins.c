/*
 * An edge's origin is found as blame finds a line's: while some parent has the edge, under that
 * parent's names, go to the first such parent.
 *
 *     A - B ----- M - C     If y added the edge, C passes it to M, B lacks it, so M passes it to
 *          \     /          z, z to y, and y keeps it.
 *           y - z
 *
 * Edges go back along first parents in groups. A commit concerns only the edges of the files that
 * it changed, so the rest of a group passes at no cost. An edge that goes to a later parent starts
 * a new group there. History is read in growing strides, and only as far as some group must go.
 *
 * The edges go on the caller's timeline as far as that has read. If those that are left belong to
 * few files, they go on along a focused one (history/focus.h).
 */
#include "history/credit/tracker.h"

#include "git/worktree.h"
#include "history/focus.h"
#include "history/internal.h"

enum {
	FIRST_STRIDE = 16
};

typedef struct member {
	gb_tracked_edge edge; /* as it stands in its group's commit */
	uint32_t group;       /* GB_NONE if it is not searched for */
	uint32_t next;        /* 1 + the index of another that leaves the same node, or 0 */
} member;

typedef struct edge_group {
	gb_commit *commit;
	size_t size;
	size_t stride; /* how many commits to read for it next */
	size_t distance;
} edge_group;

/* An edge that is still to be searched for, and its names in that commit. */
typedef struct start {
	uint32_t index;
	gb_commit *commit;
	gb_dependency names;
} start;

typedef GB_ARRAY(start) starts;

typedef struct search {
	gb_edge_tracker tracker;
	gb_timeline *timeline;
	gb_repo *repo;
	member *members;          /* numbered like the edges */
	gb_ids first_of_node;     /* the heads of the lists through `next` */
	GB_ARRAY(gb_ids) readers; /* by node: the members that have led to it or rested on it */
	gb_table readings;        /* those pairs, against repeats */
	GB_ARRAY(edge_group) groups;
	gb_ids concerned;         /* the members that the commit in hand may have changed */
	gb_ids touched;           /* the files, likewise */
	const gb_table *in_range; /* commit indexes, if the search is limited */
	gb_table planned;         /* likewise, of all that were ever in `to_read` */
	gb_commits to_read;
} search;

static bool is_in_range(const search *self, const gb_commit *commit)
{
	return self->tracker.options.within.tip == NULL ||
	       gb_table_find(self->in_range, &commit->index, sizeof commit->index) != GB_NONE;
}

static int mark_range(gb_table *out, gb_repo *repo, gb_range range, gb_error *err)
{
	gb_commits commits = {0};
	uint32_t id;
	int rc;

	GB_STEP(gb_range_commits(&commits, repo, range, false, err));
	for (size_t i = 0; i < commits.count; i++)
		GB_STEP(gb_table_add(&id, out, &commits.items[i]->index, sizeof(uint32_t)));
done:
	GB_RELEASE(&commits);
	return rc;
}

static int note_reader(search *self, uint32_t node, uint32_t index)
{
	const uint32_t pair[] = {node, index};
	uint32_t id;
	int added;

	if (node >= self->readers.count)
		GB_TRY(GB_RESIZE(&self->readers, gb_timeline_node_count(self->timeline)));
	added = gb_table_add(&id, &self->readings, pair, sizeof pair);
	return added == 1 ? GB_PUSH(&self->readers.items[node], index) : added;
}

/* For the edge that the tracker found last. */
static int join(search *self, const gb_tracked_edge *edge, uint32_t group)
{
	const uint32_t node = edge->from.node;

	if (node >= self->first_of_node.count)
		GB_TRY(GB_RESIZE(&self->first_of_node, gb_timeline_node_count(self->timeline)));
	self->members[edge->index] = (member){*edge, group, self->first_of_node.items[node]};
	self->first_of_node.items[node] = edge->index + 1;
	self->groups.items[group].size++;
	for (size_t i = 0; i < self->tracker.read.count; i++)
		GB_TRY(note_reader(self, self->tracker.read.items[i], edge->index));
	return gb_timeline_is_focused(self->timeline) ? note_reader(self, edge->to.node, edge->index)
	                                              : GB_OK;
}

/* Joins the newest group if that stands at `commit`, else a new one. */
static int join_at(search *self, const gb_tracked_edge *edge, gb_commit *commit)
{
	if (self->groups.count == 0 || self->groups.items[self->groups.count - 1].commit != commit)
		GB_TRY(GB_PUSH(&self->groups, (edge_group){.commit = commit, .stride = FIRST_STRIDE}));
	return join(self, edge, (uint32_t)self->groups.count - 1);
}

static bool has_reused_end(const search *self, const gb_tracked_edge *edge, const gb_file_map *map)
{
	if (self->tracker.options.directories)
		return map->reused_count > 0;
	return gb_file_map_reuses(map, edge->from.node) || gb_file_map_reuses(map, edge->to.node);
}

/* Passes the edge on to a parent of the commit, or credits the commit with it. */
static int pass_on(search *self, uint32_t index, gb_commit *commit, gb_error *err)
{
	const member before = self->members[index];
	gb_identity step = {.old_commit = gb_first_parent(commit), .new_commit = commit};
	gb_tracked_edge edge = before.edge;
	bool is_known = true;
	bool trusts_names;

	self->groups.items[before.group].size--;
	self->members[index].group = GB_NONE;
	GB_TRY(gb_focus_follow(self->timeline, commit, edge.from.node, edge.to.node, err));
	step.files = *gb_timeline_file_map(self->timeline, commit);
	trusts_names = commit->parent_count == 2 && !has_reused_end(self, &edge, &step.files);
	if (commit->parent_count > 0) {
		GB_TRY(gb_track_across(&edge, &self->tracker, &step, false, err));
		if (edge.presence != GB_ABSENT)
			return edge.presence == GB_PRESENT ? join(self, &edge, before.group) : GB_OK;
	}
	for (uint32_t number = 1; number < commit->parent_count; number++) {
		edge = before.edge;
		GB_TRY(gb_timeline_visit(self->timeline, &commit, 1, false, err));
		GB_TRY(gb_track_back(&edge, &self->tracker, commit, commit->parents[number], trusts_names,
		                     err));
		if (edge.presence == GB_PRESENT)
			return join_at(self, &edge, commit->parents[number]);
		is_known = is_known && edge.presence == GB_ABSENT;
	}
	gb_track_credit(&self->tracker, index, is_known ? commit : NULL);
	return GB_OK;
}

/* Moves the group's members that leave this node to `concerned`. */
static int take_concerned(search *self, uint32_t group, uint32_t node)
{
	if (node >= self->first_of_node.count)
		return GB_OK;
	for (uint32_t *link = &self->first_of_node.items[node]; *link != 0;) {
		member *next = &self->members[*link - 1];

		if (next->group != group) {
			link = &next->next;
			continue;
		}
		GB_TRY(GB_PUSH(&self->concerned, *link - 1));
		*link = next->next;
	}
	return GB_OK;
}

/* Without `holds`, a file that an edge leads to matters only if it may be another in the parent. */
static int take_readers(search *self, uint32_t group, gb_commit *commit, uint32_t node,
                        gb_error *err)
{
	for (size_t i = 0; node < self->readers.count && i < self->readers.items[node].count; i++) {
		const member *reader = &self->members[self->readers.items[node].items[i]];
		int matters = 1;

		if (reader->group != group)
			continue;
		if (self->tracker.options.holds == NULL)
			matters = gb_focus_may_have_moved(self->timeline, commit, node, err);
		if (matters != 1)
			return matters;
		GB_TRY(take_concerned(self, group, reader->edge.from.node));
	}
	return GB_OK;
}

/* A whole timeline knows the edges of all files, so most of those that were edited are left out. */
static int list_touched(search *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	if (gb_timeline_is_focused(self->timeline) || record->files.reused_count > 0 ||
	    self->tracker.options.holds != NULL)
		return gb_focus_touched(&self->touched, self->timeline, commit);
	self->touched.count = 0;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->old_node != change->new_node || change->before->arcs != change->after->arcs)
			GB_TRY(GB_PUSH(&self->touched, change->new_node));
	}
	return GB_OK;
}

static int pass_commit(search *self, uint32_t group, gb_commit *commit, gb_error *err)
{
	self->concerned.count = 0;
	GB_TRY(list_touched(self, commit));
	for (size_t i = 0; i < self->touched.count; i++) {
		GB_TRY(take_concerned(self, group, self->touched.items[i]));
		GB_TRY(take_readers(self, group, commit, self->touched.items[i], err));
	}
	for (size_t i = 0; i < self->concerned.count; i++)
		GB_TRY(pass_on(self, self->concerned.items[i], commit, err));
	return GB_OK;
}

static bool is_searching(const search *self, const edge_group *group)
{
	return group->size > 0 && group->commit != NULL && is_in_range(self, group->commit);
}

/* Takes a group as far as history has been read. */
static int advance(search *self, uint32_t group, gb_error *err)
{
	for (gb_commit *commit = self->groups.items[group].commit;
	     is_searching(self, &self->groups.items[group]) &&
	     gb_focus_has_read(self->timeline, commit);
	     self->groups.items[group].commit = commit = gb_first_parent(commit)) {
		if (self->groups.items[group].distance++ > gb_commit_count(self->repo))
			return GB_FAIL_CIRCULAR_HISTORY(err);
		GB_TRY(pass_commit(self, group, commit, err));
	}
	return GB_OK;
}

/* A stride does not run from commits that were visited into those that were not. */
static int plan_stride(search *self, edge_group *group, gb_error *err)
{
	const bool listed = gb_timeline_has_listed(self->timeline, group->commit);
	gb_commit *commit = group->commit;

	for (size_t length = 0; length < group->stride && commit != NULL && is_in_range(self, commit) &&
	                        gb_timeline_has_listed(self->timeline, commit) == listed;
	     length++, commit = gb_first_parent(commit)) {
		const uint32_t known = gb_table_count(&self->planned);
		uint32_t id;

		if (gb_focus_has_read(self->timeline, commit))
			continue;
		GB_TRY(gb_table_add(&id, &self->planned, &commit->index, sizeof commit->index));
		if (id < known)
			break;
		GB_TRY(gb_commit_load(commit, self->repo, err));
		GB_TRY(GB_PUSH(&self->to_read, commit));
	}
	group->stride = gb_focus_stride(self->timeline, group->distance + group->stride);
	return GB_OK;
}

/* A group may stop before commits that a later one then reads, so a round may plan nothing. */
static int search_history(search *self, bool reads, gb_error *err)
{
	for (bool goes_on = true; goes_on;) {
		goes_on = false;
		GB_TRY(gb_focus_read(self->timeline, self->to_read.items, self->to_read.count, err));
		self->to_read.count = 0;
		for (uint32_t i = 0; i < self->groups.count; i++)
			GB_TRY(advance(self, i, err));
		for (size_t i = 0; reads && i < self->groups.count; i++) {
			if (!is_searching(self, &self->groups.items[i]))
				continue;
			goes_on = true;
			GB_TRY(plan_stride(self, &self->groups.items[i], err));
		}
	}
	return GB_OK;
}

static int enter_edges(search *self, const starts *edges, gb_error *err)
{
	GB_TRY(GB_ALLOCATED(self->members = gb_calloc(self->tracker.edges->count, sizeof(member))));
	for (size_t i = 0; i < edges->count; i++) {
		const start *one = &edges->items[i];
		gb_tracked_edge edge;

		if (i == 0 || one->commit != one[-1].commit)
			GB_TRY(gb_timeline_visit(self->timeline, &one->commit, 1, true, err));
		self->members[one->index].group = GB_NONE;
		GB_TRY(gb_track_resume(&edge, &self->tracker, one->index, &one->names, one->commit, err));
		if (edge.presence == GB_PRESENT)
			GB_TRY(join_at(self, &edge, one->commit));
	}
	return GB_OK;
}

static int compare_starts(const void *left, const void *right)
{
	const start *a = left;
	const start *b = right;

	if (a->commit->time != b->commit->time)
		return GB_COMPARE(b->commit->time, a->commit->time);
	return a->commit != b->commit ? GB_COMPARE(a->commit->index, b->commit->index)
	                              : GB_COMPARE(a->index, b->index);
}

static void keep_unfinished(starts *edges, const search *self)
{
	size_t kept = 0;

	for (size_t i = 0; i < edges->count; i++) {
		const member *one = &self->members[edges->items[i].index];

		if (one->group != GB_NONE && is_searching(self, &self->groups.items[one->group]))
			edges->items[kept++] =
			    (start){one->edge.index,
			            self->groups.items[one->group].commit,
			            {.from = gb_timeline_name(self->timeline, one->edge.from.node),
			             .to = gb_timeline_name(self->timeline, one->edge.to.node)}};
	}
	edges->count = kept;
	GB_SORT(edges, compare_starts);
}

/* Unless it `reads`, it leaves in `edges` those that have come to the end of what was read. */
static int search_timeline(starts *edges, gb_edge_tracker tracker, const gb_table *in_range,
                           bool reads, gb_error *err)
{
	search self = {.tracker = tracker,
	               .timeline = tracker.timeline,
	               .repo = gb_timeline_repo(tracker.timeline),
	               .in_range = in_range};
	int rc;

	GB_STEP(enter_edges(&self, edges, err));
	GB_STEP(search_history(&self, reads, err));
	if (!reads)
		keep_unfinished(edges, &self);
done:
	gb_track_close(&self.tracker);
	free(self.members);
	GB_RELEASE(&self.first_of_node);
	for (size_t i = 0; i < self.readers.count; i++)
		GB_RELEASE(&self.readers.items[i]);
	GB_RELEASE(&self.readers);
	gb_table_release(&self.readings);
	GB_RELEASE(&self.groups);
	GB_RELEASE(&self.concerned);
	GB_RELEASE(&self.touched);
	GB_RELEASE(&self.to_read);
	gb_table_release(&self.planned);
	return rc;
}

static int choose_timeline(gb_timeline **out, gb_timeline *whole, const starts *edges)
{
	gb_table files = {0};
	uint32_t id;
	int rc;

	for (size_t i = 0; i < edges->count; i++)
		GB_STEP(gb_table_add_string(&id, &files, edges->items[i].names.from));
	rc = gb_focus_choose(out, whole, gb_table_count(&files));
done:
	gb_table_release(&files);
	return rc;
}

static int search_files(starts *edges, const gb_edge_tracker *whole, const gb_table *in_range,
                        gb_error *err)
{
	gb_commit *tip = edges->items[0].commit;
	gb_edge_tracker chosen = *whole;
	int rc;

	/* Callers ask the whole timeline which edges are not committed yet. */
	if (gb_commit_is_pending(gb_timeline_repo(whole->timeline), tip))
		GB_TRY(gb_timeline_visit(whole->timeline, &tip, 1, true, err));
	if (gb_focus_has_read(whole->timeline, tip))
		GB_TRY(search_timeline(edges, *whole, in_range, false, err));
	if (edges->count == 0)
		return GB_OK;
	if (!whole->options.stays_whole)
		GB_TRY(choose_timeline(&chosen.timeline, whole->timeline, edges));
	if (gb_focus_is_partial(chosen.timeline) &&
	    (whole->options.counts != NULL || whole->options.holds != NULL))
		chosen = *whole;
	rc = search_timeline(edges, chosen, in_range, true, err);
	return rc == GB_EUNFOCUSED && chosen.timeline != whole->timeline
	           ? search_timeline(edges, *whole, in_range, true, err)
	           : rc;
}

int gb_credit_origins(const gb_edge_list *edges, gb_timeline *timeline, gb_commit *tip,
                      const gb_credit_options *options, gb_error *err)
{
	const gb_edge_tracker tracker = gb_track_open(timeline, edges, options);
	gb_table in_range = {0};
	starts all = {0};
	int rc;

	if (edges->count == 0)
		return GB_OK;
	if (tracker.options.within.tip != NULL)
		GB_STEP(mark_range(&in_range, gb_timeline_repo(timeline), tracker.options.within, err));
	for (uint32_t i = 0; i < edges->count; i++)
		GB_STEP(GB_PUSH(&all, (start){i, tip, *edges->items[i]}));
	rc = tracker.options.directories ? search_timeline(&all, tracker, &in_range, true, err)
	                                 : search_files(&all, &tracker, &in_range, err);
done:
	gb_table_release(&in_range);
	GB_RELEASE(&all);
	return rc;
}
