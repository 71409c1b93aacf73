/*
 * A visit has four passes, so that each kind of object is read in the order that packs favour:
 * diff all trees, scan all new blobs, take the live graph through the commits, pair the renames.
 * All but the third use every core.
 */
#include "git/tree_changes.h"
#include "history/focus/store.h"
#include "history/internal.h"
#include "history/timeline.h"
#include "util/runtime.h"

/*
 * The order in which the timeline's live graph goes through commits. First parents make a
 * forest:
 *
 *   R1 - a - b - c - M      R1 a b x y (back to b) c M, then a jump to R2, and z
 *             \
 *              x - y        R2 - z
 *
 * Each tree is walked depth first with its largest branch last, so the trunk is never undone.
 */

typedef struct visit_stop {
	const gb_commit *commit;
	uint32_t parent; /* the stop of its first parent; GB_NONE if it is reached by a jump */
	bool listed;     /* else it is only somebody's parent */
} visit_stop;

typedef GB_ARRAY(visit_stop) visit_order;

typedef struct branch {
	visit_stop stop;
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t weight;   /* how many stops its tree has */
	uint32_t position; /* in the order */
} branch;

typedef struct root {
	const gb_commit *commit;
	uint32_t branch;
} root;

typedef struct forest {
	gb_timeline *timeline;
	gb_table commit_indexes; /* numbers the branches */
	GB_ARRAY(branch) branches;
	GB_ARRAY(root) roots;
	gb_ids order; /* parents before children */
} forest;

static int add_branch(uint32_t *id, forest *self, gb_commit *commit)
{
	GB_TRY(gb_table_add(id, &self->commit_indexes, &commit->index, sizeof commit->index));
	if (*id < self->branches.count)
		return GB_OK;
	return GB_PUSH(&self->branches, (branch){.stop = {commit, GB_NONE, false},
	                                         .first_child = GB_NONE,
	                                         .next_sibling = GB_NONE,
	                                         .weight = 1});
}

static int list_commit(forest *self, gb_commit *commit, gb_error *err)
{
	gb_commit *parent;
	uint32_t id;
	uint32_t parent_id;

	GB_TRY(add_branch(&id, self, commit));
	if (self->branches.items[id].stop.listed)
		return GB_OK;
	self->branches.items[id].stop.listed = true;
	GB_TRY(gb_commit_parent(&parent, commit, 0, gb_timeline_repo(self->timeline), err));
	if (parent == NULL)
		return GB_OK;
	GB_TRY(add_branch(&parent_id, self, parent));
	self->branches.items[id].stop.parent = parent_id;
	self->branches.items[id].next_sibling = self->branches.items[parent_id].first_child;
	self->branches.items[parent_id].first_child = id;
	return GB_OK;
}

static int add_later_parents(forest *self, gb_commit *commit, gb_error *err)
{
	const gb_timeline *timeline = self->timeline;

	for (uint32_t number = 1; number < commit->parent_count; number++) {
		gb_commit *parent;
		uint32_t id;

		GB_TRY(gb_commit_parent(&parent, commit, number, gb_timeline_repo(timeline), err));
		if (parent->index >= timeline->records.count ||
		    gb_timeline_record_of(timeline, parent)->moment == 0)
			GB_TRY(add_branch(&id, self, parent));
	}
	return GB_OK;
}

/* Commits close in time have alike trees, which keeps the jumps short. */
static int compare_roots(const void *left, const void *right)
{
	const root *a = left;
	const root *b = right;

	return a->commit->time != b->commit->time ? GB_COMPARE(a->commit->time, b->commit->time)
	                                          : GB_COMPARE(b->branch, a->branch);
}

static int order_and_weigh(forest *self)
{
	branch *branches = self->branches.items;

	for (uint32_t id = 0; id < self->branches.count; id++) {
		if (branches[id].stop.parent != GB_NONE)
			continue;
		GB_TRY(GB_PUSH(&self->roots, (root){branches[id].stop.commit, id}));
		GB_TRY(GB_PUSH(&self->order, id));
	}
	GB_SORT(&self->roots, compare_roots);
	for (size_t i = 0; i < self->order.count; i++) {
		for (uint32_t child = branches[self->order.items[i]].first_child; child != GB_NONE;
		     child = branches[child].next_sibling)
			GB_TRY(GB_PUSH(&self->order, child));
	}
	for (size_t i = self->order.count; i-- > self->roots.count;) {
		const branch *child = &branches[self->order.items[i]];

		branches[child->stop.parent].weight += child->weight;
	}
	return GB_OK;
}

static void place_children(branch *branches, const branch *parent)
{
	uint32_t heaviest = parent->first_child;
	uint32_t position = parent->position + 1;

	if (heaviest == GB_NONE)
		return;
	for (uint32_t child = heaviest; child != GB_NONE; child = branches[child].next_sibling) {
		if (branches[child].weight > branches[heaviest].weight)
			heaviest = child;
	}
	for (uint32_t child = parent->first_child; child != GB_NONE;
	     child = branches[child].next_sibling) {
		if (child != heaviest) {
			branches[child].position = position;
			position += branches[child].weight;
		}
	}
	branches[heaviest].position = position;
}

static void lay_out(visit_order *out, forest *self)
{
	branch *branches = self->branches.items;
	uint32_t position = 0;

	for (size_t i = 0; i < self->roots.count; i++) {
		branches[self->roots.items[i].branch].position = position;
		position += branches[self->roots.items[i].branch].weight;
	}
	for (size_t i = 0; i < self->order.count; i++) {
		const branch *next = &branches[self->order.items[i]];
		visit_stop *stop = &out->items[next->position];

		place_children(branches, next);
		*stop = next->stop;
		if (stop->parent != GB_NONE)
			stop->parent = branches[stop->parent].position;
	}
}

/* Leaves out what the timeline already knows. */
static int plan_order(visit_order *out, gb_timeline *timeline, gb_commit *const *commits,
                      size_t count, bool first_parent, gb_error *err)
{
	forest self = {.timeline = timeline};
	int rc;

	for (size_t i = 0; i < count; i++) {
		if (!gb_timeline_has_listed(timeline, commits[i]))
			GB_STEP(list_commit(&self, commits[i], err));
		if (!first_parent)
			GB_STEP(add_later_parents(&self, commits[i], err));
	}
	GB_STEP(order_and_weigh(&self));
	if (self.order.count < self.branches.count)
		GB_STEP(GB_FAIL_CIRCULAR_HISTORY(err));
	GB_STEP(GB_RESIZE(out, self.branches.count));
	lay_out(out, &self);
done:
	gb_table_release(&self.commit_indexes);
	GB_RELEASE(&self.branches);
	GB_RELEASE(&self.roots);
	GB_RELEASE(&self.order);
	return rc;
}

enum {
	LARGE_PAIRING = 512 /* candidates that are worth all cores on their own */
};

typedef struct rename_job {
	const gb_commit *commit;
	gb_pairing pairing;
} rename_job;

typedef struct tour {
	gb_timeline *timeline;
	gb_repo *repo;
	visit_order stops;
	gb_tree_changes legs;     /* the way to each stop */
	gb_ids node_of_path;      /* by the paths of those */
	GB_ARRAY(bool) is_unread; /* likewise: none of its blobs is read ahead */
	gb_ids touched;           /* nodes put since the last moment */
	gb_file_changes changes;  /* what that moment changed */
	GB_ARRAY(rename_job) rename_jobs;
} tour;

static uint32_t node_of(const tour *self, const gb_tree_change *change)
{
	return self->node_of_path.items[change->path];
}

static const gb_commit *commit_before(const tour *self, size_t stop)
{
	const uint32_t parent = self->stops.items[stop].parent;

	if (parent != GB_NONE)
		return self->stops.items[parent].commit;
	return stop > 0 ? self->stops.items[stop - 1].commit : self->timeline->position;
}

static int diff_trees(tour *self, gb_error *err)
{
	gb_tree_pair *pairs = gb_calloc(self->stops.count, sizeof *pairs);
	int rc;

	GB_TRY(GB_ALLOCATED(pairs));
	for (size_t stop = 0; stop < self->stops.count; stop++) {
		const gb_commit *from = commit_before(self, stop);

		pairs[stop] = (gb_tree_pair){from != NULL ? &from->tree : NULL,
		                             &self->stops.items[stop].commit->tree};
	}
	self->legs.is_ignored = gb_sources_options(self->timeline->sources)->is_ignored;
	rc = gb_tree_changes_find(&self->legs, self->repo, pairs, self->stops.count, err);
	free(pairs);
	return rc;
}

static int announce(tour *self, const gb_tree_change *change)
{
	const char *path = gb_table_key(&self->legs.paths, change->path);
	int is_read;

	if (node_of(self, change) == GB_NONE)
		GB_TRY(gb_live_graph_intern(&self->node_of_path.items[change->path], self->timeline->live,
		                            path));
	if (change->after.kind != GB_ENTRY_FILE || self->is_unread.items[change->path])
		return GB_OK;
	GB_TRY(is_read = gb_sources_announce(self->timeline->sources, path, &change->after.id));
	self->is_unread.items[change->path] = is_read == 0;
	return GB_OK;
}

static bool is_paired(const tour *self, const gb_commit *commit)
{
	return commit->parent_count <= 1 || self->timeline->pairs_merges;
}

/* What is scanned first and then compared for renames need not be unpacked twice. */
static int keep_candidates(tour *self, size_t stop)
{
	const size_t count = gb_tree_change_count(&self->legs, stop);
	bool deletes = false;
	bool adds = false;

	if (!self->stops.items[stop].listed || !is_paired(self, self->stops.items[stop].commit))
		return GB_OK;
	for (size_t i = 0; i < count; i++) {
		deletes |= gb_tree_change_at(&self->legs, stop, i)->after.kind == GB_ENTRY_ABSENT;
		adds |= gb_tree_change_at(&self->legs, stop, i)->before.kind == GB_ENTRY_ABSENT;
	}
	for (size_t i = 0; deletes && adds && i < count; i++) {
		const gb_tree_change *change = gb_tree_change_at(&self->legs, stop, i);

		if (change->after.kind == GB_ENTRY_ABSENT)
			GB_TRY(gb_blob_keep(self->repo, &change->before.id));
		else if (change->before.kind == GB_ENTRY_ABSENT)
			GB_TRY(gb_blob_keep(self->repo, &change->after.id));
	}
	return GB_OK;
}

static int read_blobs(tour *self, gb_error *err)
{
	while (self->node_of_path.count < gb_table_count(&self->legs.paths))
		GB_TRY(GB_PUSH(&self->node_of_path, GB_NONE));
	GB_TRY(GB_RESIZE(&self->is_unread, self->node_of_path.count));
	for (size_t stop = self->stops.count; stop-- > 0;) {
		GB_TRY(keep_candidates(self, stop));
		for (size_t i = 0; i < gb_tree_change_count(&self->legs, stop); i++)
			GB_TRY(announce(self, gb_tree_change_at(&self->legs, stop, i)));
	}
	return gb_sources_read_ahead(self->timeline->sources, err);
}

static int put_leg(tour *self, size_t stop, bool forwards)
{
	for (size_t i = 0; i < gb_tree_change_count(&self->legs, stop); i++) {
		const gb_tree_change *change = gb_tree_change_at(&self->legs, stop, i);

		GB_TRY(gb_live_graph_put_node(self->timeline->live, node_of(self, change),
		                              forwards ? &change->after : &change->before));
		GB_TRY(GB_PUSH(&self->touched, node_of(self, change)));
	}
	return GB_OK;
}

/* Makes the next moment out of what was put. */
static int make_moment(tour *self, gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	const gb_live_graph_update *delta;

	GB_TRY(gb_live_graph_refresh(&delta, timeline->live, err));
	GB_TRY(GB_RESIZE(&timeline->tracks, gb_live_graph_size(timeline->live)));
	timeline->moment++;
	self->changes.count = 0;
	for (size_t i = 0; i < delta->files.count; i++)
		GB_TRY(gb_timeline_record(&self->changes, timeline, delta->files.items[i]));
	for (size_t i = 0; i < self->touched.count; i++)
		GB_TRY(gb_timeline_record(&self->changes, timeline, self->touched.items[i]));
	self->touched.count = 0;
	return GB_OK;
}

static int go_back_to_parent(tour *self, size_t stop, gb_error *err)
{
	const uint32_t parent = self->stops.items[stop].parent;

	if (parent == GB_NONE || parent == stop - 1)
		return GB_OK;
	for (size_t at = stop - 1; at != parent; at = self->stops.items[at].parent)
		GB_TRY(put_leg(self, at, false));
	return make_moment(self, err);
}

static int list_all_files_as_new(tour *self, const gb_commit *commit)
{
	self->changes.count = 0;
	for (uint32_t node = 0; node < gb_timeline_node_count(self->timeline); node++) {
		const gb_version *version = gb_timeline_version(self->timeline, commit, node);

		if (version != NULL)
			GB_TRY(GB_PUSH(&self->changes, (gb_file_change){GB_NONE, node, NULL, version}));
	}
	return GB_OK;
}

static int offer(gb_candidates *files, const tour *self, const gb_commit *commit, uint32_t node)
{
	const gb_version *version = gb_timeline_version(self->timeline, commit, node);

	return version != NULL ? gb_offer_file(files, self->timeline, node, version) : GB_OK;
}

/* A rename pairs files that left and joined the tree, not only the graph. */
static int queue_renames(tour *self, size_t stop)
{
	rename_job job = {.commit = self->stops.items[stop].commit};
	int rc = GB_OK;

	for (size_t i = 0; i < gb_tree_change_count(&self->legs, stop); i++) {
		const gb_tree_change *change = gb_tree_change_at(&self->legs, stop, i);

		if (change->after.kind == GB_ENTRY_ABSENT)
			GB_STEP(
			    offer(&job.pairing.deleted, self, job.commit->parents[0], node_of(self, change)));
		else if (change->before.kind == GB_ENTRY_ABSENT)
			GB_STEP(offer(&job.pairing.added, self, job.commit, node_of(self, change)));
	}
	for (size_t i = 0; gb_timeline_is_of_classes(self->timeline) && i < self->changes.count; i++) {
		const gb_file_change *change = &self->changes.items[i];

		if (change->after == NULL)
			GB_STEP(offer(&job.pairing.deleted, self, job.commit->parents[0], change->old_node));
		else if (change->before == NULL)
			GB_STEP(offer(&job.pairing.added, self, job.commit, change->new_node));
	}
	if (!gb_pairing_is_trivial(&job.pairing)) {
		GB_STEP(GB_PUSH(&self->rename_jobs, job));
		return GB_OK;
	}
done:
	gb_pairing_release(&job.pairing);
	return rc;
}

static int keep_changes(tour *self, size_t stop)
{
	const gb_commit *commit = self->stops.items[stop].commit;
	gb_commit_record *record = &self->timeline->records.items[commit->index];

	record->followed = record->is_step = commit->parent_count <= 1;
	if (commit->parent_count == 0)
		GB_TRY(list_all_files_as_new(self, commit));
	else if (is_paired(self, commit))
		GB_TRY(queue_renames(self, stop));
	record->listed = true;

	record->change_count = self->changes.count;
	if (self->changes.count == 0)
		return GB_OK;
	record->changes = gb_arena_copy(&self->timeline->arena, self->changes.items,
	                                self->changes.count * sizeof *self->changes.items);
	return GB_ALLOCATED(record->changes);
}

static int follow_order(tour *self, gb_error *err)
{
	gb_timeline *timeline = self->timeline;

	GB_TRY(GB_RESIZE(&timeline->records, gb_commit_count(self->repo)));
	for (size_t stop = 0; stop < self->stops.count; stop++) {
		gb_progress(gb_repo_runtime(self->repo), "following includes", stop, self->stops.count);
		GB_TRY(go_back_to_parent(self, stop, err));
		GB_TRY(put_leg(self, stop, true));
		GB_TRY(make_moment(self, err));
		timeline->position = self->stops.items[stop].commit;
		timeline->records.items[timeline->position->index].moment = timeline->moment;
		if (self->stops.items[stop].listed)
			GB_TRY(keep_changes(self, stop));
	}
	return GB_OK;
}

static bool is_large(const gb_pairing *pairing)
{
	return pairing->deleted.count + pairing->added.count >= LARGE_PAIRING;
}

static int solve_small_pairing(void *context, size_t index, unsigned worker, gb_error *err)
{
	tour *self = context;
	gb_pairing *pairing = &self->rename_jobs.items[self->rename_jobs.count - 1 - index].pairing;

	if (worker == 0)
		gb_progress(gb_repo_runtime(self->repo), "finding renames", index, self->rename_jobs.count);
	return is_large(pairing) ? GB_OK : gb_pairing_solve(pairing, self->repo, worker, err);
}

static int keep_renames(gb_timeline *timeline, const gb_commit *commit, const gb_file_map *map)
{
	if (commit->parent_count <= 1)
		return gb_timeline_set_map(timeline, commit, map);
	return GB_ALLOCATED(gb_timeline_record_of(timeline, commit)->step_files =
	                        gb_arena_copy(&timeline->arena, map, sizeof *map));
}

static int pair_renames(tour *self, gb_error *err)
{
	GB_TRY(gb_parallel_for(self->rename_jobs.count, 1, gb_repo_runtime(self->repo)->jobs,
	                       solve_small_pairing, self, err));
	for (size_t i = 0; i < self->rename_jobs.count; i++) {
		rename_job *job = &self->rename_jobs.items[i];
		gb_file_map map;

		if (is_large(&job->pairing))
			GB_TRY(gb_pairing_solve(&job->pairing, self->repo, GB_ALL_WORKERS, err));
		GB_TRY(gb_timeline_keep_map(&map, self->timeline, &job->pairing, &(gb_ids){0}));
		GB_TRY(keep_renames(self->timeline, job->commit, &map));
	}
	return GB_OK;
}

static void release_tour(tour *self)
{
	for (size_t i = 0; i < self->rename_jobs.count; i++)
		gb_pairing_release(&self->rename_jobs.items[i].pairing);
	GB_RELEASE(&self->rename_jobs);
	gb_blobs_drop_kept(self->repo);
	GB_RELEASE(&self->stops);
	gb_tree_changes_release(&self->legs);
	GB_RELEASE(&self->node_of_path);
	GB_RELEASE(&self->is_unread);
	GB_RELEASE(&self->touched);
	GB_RELEASE(&self->changes);
}

static int make_room(const tour *self, gb_error *err)
{
	return self->stops.count >= GB_LONG_READ ? gb_repo_make_room(self->repo, err) : GB_OK;
}

/* Only trees gain from packs that are mapped twice, and an earlier long tour leaves no room. */
static int go_on_tour(tour *self, gb_error *err)
{
	int rc;

	GB_TRY(make_room(self, err));
	gb_repo_set_long_read(self->repo, self->stops.count >= GB_LONG_READ &&
	                                      self->timeline->moment < GB_LONG_READ);
	rc = diff_trees(self, err);
	gb_repo_set_long_read(self->repo, false);
	GB_TRY(rc);
	GB_TRY(make_room(self, err));
	GB_TRY(read_blobs(self, err));
	GB_TRY(follow_order(self, err));
	return pair_renames(self, err);
}

int gb_timeline_visit(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                      bool first_parent, gb_error *err)
{
	tour self = {.timeline = timeline, .repo = gb_timeline_repo(timeline)};
	int rc;

	if (timeline->focus != NULL)
		return gb_focus_visit(timeline, commits, count, first_parent, err);
	GB_STEP(plan_order(&self.stops, timeline, commits, count, first_parent, err));
	if (self.stops.count > 0)
		rc = go_on_tour(&self, err);
done:
	release_tour(&self);
	return rc;
}

int gb_timeline_look_at(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                        gb_error *err)
{
	tour self = {.timeline = timeline, .repo = gb_timeline_repo(timeline)};
	int rc = GB_OK;

	if (timeline->focus != NULL)
		return gb_focus_visit(timeline, commits, count, true, err);
	for (size_t i = 0; i < count; i++) {
		if (commits[i]->index >= timeline->records.count ||
		    gb_timeline_record_of(timeline, commits[i])->moment == 0)
			GB_STEP(GB_PUSH(&self.stops, (visit_stop){commits[i], GB_NONE, false}));
	}
	if (self.stops.count > 0)
		rc = go_on_tour(&self, err);
done:
	release_tour(&self);
	return rc;
}

int gb_timeline_unresolved(gb_unresolved_list *out, gb_timeline *timeline, const gb_commit *commit,
                           gb_error *err)
{
	tour self = {.timeline = timeline, .repo = gb_timeline_repo(timeline)};
	int rc;

	if (timeline->position == NULL)
		return gb_sources_unresolved(out, timeline->sources, commit, err);
	GB_STEP(GB_PUSH(&self.stops, (visit_stop){commit, GB_NONE, false}));
	GB_STEP(go_on_tour(&self, err));
	rc = gb_live_graph_unresolved(out, timeline->live);
done:
	release_tour(&self);
	return rc;
}
