/*
 * The commit that removed an edge: the newest in the range to do so, under any name that its files
 * had there. A merge repeats what its branch removed, so it keeps the credit only if no such commit
 * follows before the one that added the edge.
 */
#include "git/revision.h"
#include "git/worktree.h"
#include "history/compare.h"
#include "history/internal.h"

typedef struct verdict {
	gb_commit *commit;
	bool final;
} verdict;

typedef struct inquiry {
	gb_timeline *timeline;
	gb_commits commits;
	gb_ids families;        /* a union-find forest that joins the names of one file */
	gb_commits last_rename; /* by node: the commit that took that name away */
	gb_table wanted;        /* pairs of families, which number the verdicts */
	GB_ARRAY(verdict) verdicts;
} inquiry;

static uint32_t family_of(inquiry *self, uint32_t node)
{
	uint32_t *up = self->families.items;

	if (node == GB_NONE)
		return GB_NONE;
	while (up[node] != node)
		node = up[node] = up[up[node]];
	return node;
}

static int join_families(inquiry *self)
{
	const uint32_t node_count = gb_timeline_node_count(self->timeline);

	for (uint32_t node = 0; node < node_count; node++)
		GB_TRY(GB_PUSH(&self->families, node));
	GB_TRY(GB_RESIZE(&self->last_rename, node_count));
	for (size_t i = 0; i < self->commits.count; i++) {
		gb_commit *commit = self->commits.items[i];
		const gb_node_renames *renames = &gb_timeline_record_of(self->timeline, commit)->renames;

		for (size_t k = 0; k < renames->count; k++) {
			const gb_node_pair rename = renames->new_of_old[k];
			const uint32_t old_family = family_of(self, rename.key);

			self->families.items[old_family] = family_of(self, rename.value);
			self->last_rename.items[rename.key] = commit;
		}
	}
	return GB_OK;
}

static gb_node_pair key_of(inquiry *self, const gb_dependency *edge)
{
	return (gb_node_pair){family_of(self, gb_timeline_find(self->timeline, edge->from)),
	                      family_of(self, gb_timeline_find(self->timeline, edge->to))};
}

static verdict *open_verdict(inquiry *self, const gb_edge *edge)
{
	const gb_node_pair key = {family_of(self, edge->from), family_of(self, edge->to)};
	const uint32_t id = gb_table_find(&self->wanted, &key, sizeof key);

	return id != GB_NONE && !self->verdicts.items[id].final ? &self->verdicts.items[id] : NULL;
}

static void weigh_commit(inquiry *self, gb_commit *commit, const gb_edge_changes *changes)
{
	const bool is_merge = commit->parent_count > 1;

	for (size_t i = 0; i < changes->removed.count; i++) {
		verdict *open = open_verdict(self, &changes->removed.items[i]);

		if (open != NULL)
			*open = (verdict){commit, !is_merge};
	}
	for (size_t i = 0; i < changes->added.count && !is_merge; i++) {
		verdict *open = open_verdict(self, &changes->added.items[i]);

		if (open != NULL && open->commit != NULL)
			open->final = true;
	}
}

static int weigh_commits(inquiry *self)
{
	gb_edge_changes changes = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < self->commits.count; i++) {
		GB_STEP(gb_timeline_edge_changes(&changes, self->timeline, self->commits.items[i]));
		weigh_commit(self, self->commits.items[i], &changes);
	}
done:
	gb_edge_changes_release(&changes);
	return rc;
}

static uint32_t in_new_graph(const gb_comparison *comparison, const char *name)
{
	const uint32_t node = gb_graph_find(comparison->old_graph, name);

	return node != GB_NONE ? comparison->diff.new_of_old[node] : GB_NONE;
}

static gb_commit *renamer_of(const inquiry *self, const char *name)
{
	const uint32_t node = gb_timeline_find(self->timeline, name);

	return node != GB_NONE ? self->last_rename.items[node] : NULL;
}

/* Whether the comparison loses the file if it moves: it seems deleted, or another has its name. */
static bool loses_track_of(const gb_comparison *comparison, const char *name)
{
	return in_new_graph(comparison, name) == GB_NONE ||
	       gb_graph_find(comparison->new_graph, name) != GB_NONE;
}

/* The move of a file that the comparison loses, or by which the edge lives on. */
static gb_commit *mover_of(const inquiry *self, const gb_comparison *comparison,
                           const gb_dependency *edge, bool lives_on)
{
	gb_commit *commit = NULL;

	if (lives_on || loses_track_of(comparison, edge->from))
		commit = renamer_of(self, edge->from);
	if (commit == NULL && (lives_on || loses_track_of(comparison, edge->to)))
		commit = renamer_of(self, edge->to);
	return commit;
}

static gb_commit *culprit(inquiry *self, const gb_comparison *comparison, const gb_dependency *edge)
{
	const gb_node_pair key = key_of(self, edge);
	const bool lives_on =
	    gb_graph_find_edge(comparison->new_graph, in_new_graph(comparison, edge->from),
	                       in_new_graph(comparison, edge->to)) != NULL;
	gb_commit *commit = self->verdicts.items[gb_table_find(&self->wanted, &key, sizeof key)].commit;

	if (commit == NULL || lives_on)
		commit = mover_of(self, comparison, edge, lives_on);
	if (commit != NULL && gb_commit_is_pending(gb_timeline_repo(self->timeline), commit))
		return NULL;
	return commit;
}

static int list_wanted(inquiry *self, const gb_dependency *edges, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const gb_node_pair key = key_of(self, &edges[i]);
		uint32_t id;

		GB_TRY(gb_table_add(&id, &self->wanted, &key, sizeof key));
	}
	return GB_RESIZE(&self->verdicts, gb_table_count(&self->wanted));
}

int gb_credit_removed(gb_dependency *edges, size_t count, const gb_comparison *comparison,
                      gb_error *err)
{
	inquiry self = {.timeline = comparison->timeline};
	int rc;

	if (count == 0)
		return GB_OK;
	GB_STEP(gb_range_commits(&self.commits, gb_timeline_repo(self.timeline),
	                         (gb_range){comparison->old_commit, comparison->new_commit}, false,
	                         err));
	GB_STEP(gb_timeline_visit(self.timeline, self.commits.items, self.commits.count, true, err));
	GB_STEP(join_families(&self));
	GB_STEP(list_wanted(&self, edges, count));
	GB_STEP(weigh_commits(&self));
	for (size_t i = 0; i < count; i++)
		edges[i].commit = culprit(&self, comparison, &edges[i]);
done:
	GB_RELEASE(&self.commits);
	GB_RELEASE(&self.families);
	GB_RELEASE(&self.last_rename);
	GB_RELEASE(&self.verdicts);
	gb_table_release(&self.wanted);
	return rc;
}
