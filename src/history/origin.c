/*
 * Edges travel back along first parents in parties. A commit concerns only the edges of the files
 * that it changed, so the rest of a party passes at no cost. An edge that a merge's first parent
 * lacks waits until the other parents are read, and then starts a new party on that branch.
 */
#include "history/origin.h"

#include "git/revision.h"
#include "git/worktree.h"
#include "history/internal.h"

enum {
	FIRST_STRIDE = 16,
	STRIDE_GROWTH = 4
};

typedef struct traveller {
	uint32_t from; /* under the names of the commit where it stands */
	uint32_t to;
	uint32_t party;
	uint32_t next; /* another traveller with the same `from`, or GB_NONE */
} traveller;

typedef struct party {
	gb_commit *commit;
	size_t size;
	size_t stride; /* how many commits to read for it next */
	size_t distance;
} party;

typedef struct waiter {
	uint32_t traveller;
	gb_commit *merge;
} waiter;

typedef struct search {
	gb_timeline *timeline;
	gb_repo *repo;
	gb_origin_options options;
	gb_dependency *edges;
	traveller *travellers; /* indexed alike */
	gb_ids first_of_node;  /* heads of the lists through `next` */
	GB_ARRAY(party) parties;
	GB_ARRAY(waiter) waiters;
	gb_table in_range; /* commit indexes; only with a base */
	gb_table planned;  /* likewise, of all that were ever in `to_read` */
	gb_commits to_read;
} search;

static bool is_in_range(const search *self, const gb_commit *commit)
{
	return self->options.base == NULL ||
	       gb_table_find(&self->in_range, &commit->index, sizeof commit->index) != GB_NONE;
}

static int mark_range(search *self, gb_commit *tip, gb_error *err)
{
	gb_commits commits = {0};
	uint32_t id;
	int rc;

	GB_STEP(gb_range_commits(&commits, self->repo, (gb_range){self->options.base, tip},
	                         self->options.first_parent, err));
	for (size_t i = 0; i < commits.count; i++)
		GB_STEP(gb_table_add(&id, &self->in_range, &commits.items[i]->index, sizeof(uint32_t)));
done:
	GB_RELEASE(&commits);
	return rc;
}

static void credit(search *self, uint32_t index, gb_commit *commit)
{
	self->edges[index].commit =
	    commit != NULL && !gb_commit_is_pending(self->repo, commit) ? commit : NULL;
}

static int join(search *self, uint32_t index, gb_edge edge, uint32_t party_number)
{
	while (self->first_of_node.count <= edge.from)
		GB_TRY(GB_PUSH(&self->first_of_node, GB_NONE));
	self->travellers[index] =
	    (traveller){edge.from, edge.to, party_number, self->first_of_node.items[edge.from]};
	self->first_of_node.items[edge.from] = index;
	self->parties.items[party_number].size++;
	return GB_OK;
}

/* Joins the newest party if that stands at `commit`, else a new one. */
static int join_at(search *self, uint32_t index, gb_edge edge, gb_commit *commit)
{
	if (self->parties.count == 0 || self->parties.items[self->parties.count - 1].commit != commit)
		GB_TRY(GB_PUSH(&self->parties, (party){.commit = commit, .stride = FIRST_STRIDE}));
	return join(self, index, edge, (uint32_t)self->parties.count - 1);
}

static int look_in_parent(gb_presence *out, gb_edge *edge, search *self, uint32_t index,
                          const gb_commit *commit, uint32_t number, gb_error *err)
{
	*edge = (gb_edge){.from = self->travellers[index].from, .to = self->travellers[index].to};
	GB_TRY(gb_timeline_in_parent(out, edge, self->timeline, commit, number, err));
	if (*out == GB_PRESENT && self->options.counts != NULL &&
	    !self->options.counts(self->options.context, index,
	                          gb_timeline_name(self->timeline, edge->from),
	                          gb_timeline_name(self->timeline, edge->to)))
		*out = GB_ABSENT;
	return GB_OK;
}

/* Credits given on the way stand only if the edge leaves the range with no older one. */
static int pass_commit(search *self, uint32_t index, gb_commit *commit, gb_error *err)
{
	const traveller before = self->travellers[index];
	gb_presence presence = GB_ABSENT;
	gb_edge edge = {0};

	self->parties.items[before.party].size--;
	if (commit->parent_count > 0)
		GB_TRY(look_in_parent(&presence, &edge, self, index, commit, 0, err));
	if (presence == GB_PRESENT) {
		if (edge.from != before.from || edge.to != before.to)
			credit(self, index, commit);
		return join(self, index, edge, before.party);
	}
	credit(self, index, presence == GB_ABSENT ? commit : NULL);
	if (presence == GB_ABSENT && commit->parent_count > 1 && !self->options.first_parent)
		return GB_PUSH(&self->waiters, (waiter){index, commit});
	return GB_OK;
}

static int pass_file(search *self, uint32_t party_number, uint32_t node, gb_error *err)
{
	uint32_t index = self->first_of_node.items[node];

	self->first_of_node.items[node] = GB_NONE;
	while (index != GB_NONE) {
		traveller *next = &self->travellers[index];
		const uint32_t following = next->next;

		if (next->party == party_number) {
			GB_TRY(pass_commit(self, index, self->parties.items[party_number].commit, err));
		} else {
			next->next = self->first_of_node.items[node];
			self->first_of_node.items[node] = index;
		}
		index = following;
	}
	return GB_OK;
}

static bool is_travelling(const search *self, const party *group)
{
	return group->size > 0 && group->commit != NULL && is_in_range(self, group->commit);
}

/* Takes a party as far as history has been read. */
static int advance(search *self, uint32_t party_number, gb_error *err)
{
	party *group = &self->parties.items[party_number];

	while (is_travelling(self, group) && gb_timeline_has_listed(self->timeline, group->commit)) {
		const gb_commit_record *record = gb_timeline_record_of(self->timeline, group->commit);

		if (group->distance++ > gb_commit_count(self->repo))
			return GB_FAIL_CIRCULAR_HISTORY(err);
		for (size_t i = 0; i < record->change_count; i++) {
			const gb_file_change *change = &record->changes[i];

			if (change->new_node < self->first_of_node.count &&
			    (change->old_node != change->new_node ||
			     change->before->arcs != change->after->arcs))
				GB_TRY(pass_file(self, party_number, change->new_node, err));
		}
		group->commit = gb_first_parent(group->commit);
	}
	return GB_OK;
}

static int try_later_parents(search *self, waiter waiting, gb_error *err)
{
	for (uint32_t number = 1; number < waiting.merge->parent_count; number++) {
		gb_presence presence;
		gb_edge edge;

		GB_TRY(
		    look_in_parent(&presence, &edge, self, waiting.traveller, waiting.merge, number, err));
		if (presence == GB_PRESENT)
			return join_at(self, waiting.traveller, edge, waiting.merge->parents[number]);
		if (presence == GB_UNKNOWABLE)
			credit(self, waiting.traveller, NULL);
	}
	return GB_OK;
}

static int plan_chain(search *self, gb_commit *commit, size_t length, gb_error *err)
{
	for (; length > 0 && commit != NULL && is_in_range(self, commit); length--) {
		const uint32_t known = gb_table_count(&self->planned);
		uint32_t id;

		GB_TRY(gb_table_add(&id, &self->planned, &commit->index, sizeof commit->index));
		if (id < known || gb_timeline_has_listed(self->timeline, commit))
			break;
		GB_TRY(gb_commit_load(commit, self->repo, err));
		GB_TRY(GB_PUSH(&self->to_read, commit));
		commit = gb_first_parent(commit);
	}
	return GB_OK;
}

static int plan_branches(search *self, const gb_commit *merge, gb_error *err)
{
	for (uint32_t number = 1; number < merge->parent_count; number++) {
		gb_commit *parent = merge->parents[number];

		GB_TRY(gb_commit_load(parent, self->repo, err));
		GB_TRY(is_in_range(self, parent) ? plan_chain(self, parent, FIRST_STRIDE, err)
		                                 : GB_PUSH(&self->to_read, parent));
	}
	return GB_OK;
}

static int plan_round(search *self, gb_error *err)
{
	self->to_read.count = 0;
	for (size_t i = 0; i < self->parties.count; i++) {
		party *group = &self->parties.items[i];

		if (!is_travelling(self, group))
			continue;
		GB_TRY(plan_chain(self, group->commit, group->stride, err));
		group->stride = GB_MIN(group->stride, SIZE_MAX / STRIDE_GROWTH) * STRIDE_GROWTH;
	}
	for (size_t i = 0; i < self->waiters.count; i++) {
		if (i == 0 || self->waiters.items[i].merge != self->waiters.items[i - 1].merge)
			GB_TRY(plan_branches(self, self->waiters.items[i].merge, err));
	}
	return GB_OK;
}

static int travel(search *self, gb_error *err)
{
	for (;;) {
		for (uint32_t i = 0; i < self->parties.count; i++)
			GB_TRY(advance(self, i, err));
		GB_TRY(plan_round(self, err));
		if (self->to_read.count == 0 && self->waiters.count == 0)
			return GB_OK;
		GB_TRY(
		    gb_timeline_visit(self->timeline, self->to_read.items, self->to_read.count, true, err));
		for (size_t i = 0; i < self->waiters.count; i++)
			GB_TRY(try_later_parents(self, self->waiters.items[i], err));
		self->waiters.count = 0;
	}
}

static int set_out(search *self, size_t count, gb_commit *tip, gb_error *err)
{
	GB_TRY(GB_ALLOCATED(self->travellers = gb_calloc(count, sizeof *self->travellers)));
	GB_TRY(gb_timeline_visit(self->timeline, &tip, 1, true, err));
	for (uint32_t i = 0; i < count; i++) {
		const gb_edge edge = {.from = gb_timeline_find(self->timeline, self->edges[i].from),
		                      .to = gb_timeline_find(self->timeline, self->edges[i].to)};

		if (gb_version_find_arc(gb_timeline_version(self->timeline, tip, edge.from), edge.to))
			GB_TRY(join_at(self, i, edge, tip));
	}
	return GB_OK;
}

int gb_origins_find(gb_dependency *edges, size_t count, gb_timeline *timeline, gb_commit *tip,
                    const gb_origin_options *options, gb_error *err)
{
	search self = {.timeline = timeline, .repo = gb_timeline_repo(timeline), .edges = edges};
	int rc = GB_OK;

	if (options != NULL)
		self.options = *options;
	for (size_t i = 0; i < count; i++)
		edges[i].commit = NULL;
	if (count == 0)
		return GB_OK;
	if (self.options.base != NULL)
		GB_STEP(mark_range(&self, tip, err));
	GB_STEP(set_out(&self, count, tip, err));
	GB_STEP(travel(&self, err));
done:
	free(self.travellers);
	GB_RELEASE(&self.first_of_node);
	GB_RELEASE(&self.parties);
	GB_RELEASE(&self.waiters);
	GB_RELEASE(&self.to_read);
	gb_table_release(&self.in_range);
	gb_table_release(&self.planned);
	return rc;
}

int gb_origins_of_graph(gb_dependencies *out, const gb_graph *graph, gb_timeline *timeline,
                        gb_commit *tip, gb_error *err)
{
	const size_t start = out->count;

	if (graph->edges.count == 0)
		return GB_OK;
	for (size_t i = 0; i < graph->edges.count; i++)
		GB_TRY(GB_PUSH(out, gb_graph_dependency(graph, &graph->edges.items[i])));
	return gb_origins_find(out->items + start, graph->edges.count, timeline, tip, NULL, err);
}
