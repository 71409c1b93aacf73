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
 */
#include "history/credit/tracker.h"
#include "history/internal.h"

enum {
	FIRST_STRIDE = 16,
	STRIDE_GROWTH = 4
};

typedef struct member {
	gb_tracked_edge edge; /* as it stands in its group's commit */
	uint32_t group;
	uint32_t next; /* 1 + the index of another that leaves the same node, or 0 */
} member;

typedef struct edge_group {
	gb_commit *commit;
	size_t size;
	size_t stride; /* how many commits to read for it next */
	size_t distance;
} edge_group;

typedef struct search {
	gb_edge_tracker tracker;
	gb_timeline *timeline;
	gb_repo *repo;
	member *members;          /* numbered like the edges */
	gb_ids first_of_node;     /* the heads of the lists through `next` */
	GB_ARRAY(gb_ids) readers; /* by node: the members whose presence has rested on its content */
	GB_ARRAY(edge_group) groups;
	gb_ids concerned;  /* the members that the commit in hand may have changed */
	gb_table in_range; /* commit indexes, if the search is limited */
	gb_table planned;  /* likewise, of all that were ever in `to_read` */
	gb_commits to_read;
} search;

static bool is_in_range(const search *self, const gb_commit *commit)
{
	return self->tracker.options.within.tip == NULL ||
	       gb_table_find(&self->in_range, &commit->index, sizeof commit->index) != GB_NONE;
}

static int mark_range(search *self, gb_error *err)
{
	gb_commits commits = {0};
	uint32_t id;
	int rc;

	GB_STEP(gb_range_commits(&commits, self->repo, self->tracker.options.within, false, err));
	for (size_t i = 0; i < commits.count; i++)
		GB_STEP(gb_table_add(&id, &self->in_range, &commits.items[i]->index, sizeof(uint32_t)));
done:
	GB_RELEASE(&commits);
	return rc;
}

static int note_reader(search *self, uint32_t node, uint32_t index)
{
	gb_ids *readers;

	if (node >= self->readers.count)
		GB_TRY(GB_RESIZE(&self->readers, gb_timeline_node_count(self->timeline)));
	readers = &self->readers.items[node];
	for (size_t i = 0; i < readers->count; i++)
		if (readers->items[i] == index)
			return GB_OK;
	return GB_PUSH(readers, index);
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
	return GB_OK;
}

/* Joins the newest group if that stands at `commit`, else a new one. */
static int join_at(search *self, const gb_tracked_edge *edge, gb_commit *commit)
{
	if (self->groups.count == 0 || self->groups.items[self->groups.count - 1].commit != commit)
		GB_TRY(GB_PUSH(&self->groups, (edge_group){.commit = commit, .stride = FIRST_STRIDE}));
	return join(self, edge, (uint32_t)self->groups.count - 1);
}

/* Passes the edge on to a parent of the commit, or credits the commit with it. */
static int pass_on(search *self, uint32_t index, gb_commit *commit, gb_error *err)
{
	const member before = self->members[index];
	const gb_identity step = {gb_first_parent(commit), commit,
	                          *gb_timeline_file_map(self->timeline, commit)};
	gb_tracked_edge edge = before.edge;
	bool is_known = true;

	self->groups.items[before.group].size--;
	if (commit->parent_count > 0) {
		GB_TRY(gb_track_across(&edge, &self->tracker, &step, false, err));
		if (edge.presence != GB_ABSENT)
			return edge.presence == GB_PRESENT ? join(self, &edge, before.group) : GB_OK;
	}
	for (uint32_t number = 1; number < commit->parent_count; number++) {
		edge = before.edge;
		GB_TRY(gb_timeline_visit(self->timeline, &commit, 1, false, err));
		GB_TRY(gb_track_back(&edge, &self->tracker, commit, commit->parents[number],
		                     commit->parent_count == 2 && step.files.reused_count == 0, err));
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

static int take_readers(search *self, uint32_t group, uint32_t node)
{
	for (size_t i = 0; node < self->readers.count && i < self->readers.items[node].count; i++) {
		const member *reader = &self->members[self->readers.items[node].items[i]];

		if (reader->group == group)
			GB_TRY(take_concerned(self, group, reader->edge.from.node));
	}
	return GB_OK;
}

static int pass_commit(search *self, uint32_t group, gb_commit *commit, gb_error *err)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	self->concerned.count = 0;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->new_node < self->first_of_node.count &&
		    (change->old_node != change->new_node || change->before->arcs != change->after->arcs ||
		     record->files.reused_count > 0 || self->tracker.options.holds != NULL))
			GB_TRY(take_concerned(self, group, change->new_node));
		GB_TRY(take_readers(self, group, change->new_node));
	}
	for (size_t i = 0; i < self->concerned.count; i++)
		GB_TRY(pass_on(self, self->concerned.items[i], commit, err));
	return GB_OK;
}

static bool is_searching(const search *self, const edge_group *group)
{
	return group->size > 0 && group->commit != NULL && is_in_range(self, group->commit);
}

static bool is_read(const search *self, const gb_commit *commit)
{
	return gb_timeline_has_listed(self->timeline, commit) &&
	       gb_timeline_record_of(self->timeline, commit)->followed;
}

/* Takes a group as far as history has been read. */
static int advance(search *self, uint32_t group, gb_error *err)
{
	for (gb_commit *commit = self->groups.items[group].commit;
	     is_searching(self, &self->groups.items[group]) && is_read(self, commit);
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

		if (is_read(self, commit))
			continue;
		GB_TRY(gb_table_add(&id, &self->planned, &commit->index, sizeof commit->index));
		if (id < known)
			break;
		GB_TRY(gb_commit_load(commit, self->repo, err));
		GB_TRY(GB_PUSH(&self->to_read, commit));
	}
	group->stride = GB_MIN(group->stride, SIZE_MAX / STRIDE_GROWTH) * STRIDE_GROWTH;
	return GB_OK;
}

static int search_history(search *self, gb_error *err)
{
	do {
		GB_TRY(
		    gb_history_read(self->timeline, self->to_read.items, self->to_read.count, true, err));
		self->to_read.count = 0;
		for (uint32_t i = 0; i < self->groups.count; i++)
			GB_TRY(advance(self, i, err));
		for (size_t i = 0; i < self->groups.count; i++) {
			if (is_searching(self, &self->groups.items[i]))
				GB_TRY(plan_stride(self, &self->groups.items[i], err));
		}
	} while (self->to_read.count > 0);
	return GB_OK;
}

int gb_credit_origins(const gb_edge_list *edges, gb_timeline *timeline, gb_commit *tip,
                      const gb_credit_options *options, gb_error *err)
{
	search self = {.tracker = gb_track_open(timeline, edges, options),
	               .timeline = timeline,
	               .repo = gb_timeline_repo(timeline)};
	int rc;

	if (edges->count == 0)
		return GB_OK;
	if (self.tracker.options.within.tip != NULL)
		GB_STEP(mark_range(&self, err));
	GB_STEP(GB_ALLOCATED(self.members = gb_calloc(edges->count, sizeof *self.members)));
	GB_STEP(gb_timeline_visit(timeline, &tip, 1, true, err));
	for (uint32_t i = 0; i < edges->count; i++) {
		gb_tracked_edge edge;

		GB_STEP(gb_track_start(&edge, &self.tracker, i, tip));
		if (edge.presence == GB_PRESENT)
			GB_STEP(join_at(&self, &edge, tip));
	}
	rc = search_history(&self, err);
done:
	gb_track_close(&self.tracker);
	free(self.members);
	GB_RELEASE(&self.first_of_node);
	for (size_t i = 0; i < self.readers.count; i++)
		GB_RELEASE(&self.readers.items[i]);
	GB_RELEASE(&self.readers);
	GB_RELEASE(&self.groups);
	GB_RELEASE(&self.concerned);
	GB_RELEASE(&self.to_read);
	gb_table_release(&self.in_range);
	gb_table_release(&self.planned);
	return rc;
}
