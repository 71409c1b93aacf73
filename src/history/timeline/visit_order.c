#include "history/timeline/visit_order.h"

#include "history/internal.h"

typedef struct branch {
	gb_stop stop;
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t weight;   /* how many stops its tree has */
	uint32_t position; /* in the itinerary */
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

static void lay_out(gb_visit_order *out, forest *self)
{
	branch *branches = self->branches.items;
	uint32_t position = 0;

	for (size_t i = 0; i < self->roots.count; i++) {
		branches[self->roots.items[i].branch].position = position;
		position += branches[self->roots.items[i].branch].weight;
	}
	for (size_t i = 0; i < self->order.count; i++) {
		const branch *next = &branches[self->order.items[i]];
		gb_stop *stop = &out->items[next->position];

		place_children(branches, next);
		*stop = next->stop;
		if (stop->parent != GB_NONE)
			stop->parent = branches[stop->parent].position;
	}
}

int gb_visit_order_plan(gb_visit_order *out, gb_timeline *timeline, gb_commit *const *commits,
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
