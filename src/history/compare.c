#include "history/compare.h"

#include "git/revision.h"
#include "history/internal.h"
#include "history/origin.h"

typedef struct renaming {
	const gb_comparison *comparison;
	gb_pairing pairing;
} renaming;

static int offer_file(gb_candidates *out, const gb_graph *graph, const char *path,
                      const gb_entry *entry)
{
	const uint32_t node = gb_graph_find(graph, path);

	if (node == GB_NONE)
		return GB_OK;
	return GB_PUSH(out, (gb_candidate){gb_graph_name(graph, node), entry->id, GB_NONE});
}

static int offer_entry(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	renaming *self = context;

	(void)err;
	if (after->kind == GB_ENTRY_ABSENT)
		return offer_file(&self->pairing.deleted, self->comparison->old_graph, path, before);
	if (before->kind == GB_ENTRY_ABSENT)
		return offer_file(&self->pairing.added, self->comparison->new_graph, path, after);
	return GB_OK;
}

/* `bearers` says for each node which deleted candidate has its name now, counting from 1. */
static void pass_names_on(uint32_t *bearers, const gb_timeline *timeline, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);

	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->old_node == GB_NONE || change->old_node == change->new_node)
			continue;
		if (change->new_node != GB_NONE)
			bearers[change->new_node] = bearers[change->old_node];
		bearers[change->old_node] = 0;
	}
}

static int pair_by_trail(gb_pairing *pairing, const gb_timeline *timeline,
                         const gb_commits *commits)
{
	uint32_t *bearers = gb_calloc(gb_timeline_node_count(timeline), sizeof *bearers);

	GB_TRY(GB_ALLOCATED(bearers));
	for (uint32_t i = 0; i < pairing->deleted.count; i++) {
		const uint32_t node = gb_timeline_find(timeline, pairing->deleted.items[i].path);

		if (node != GB_NONE)
			bearers[node] = i + 1;
	}
	for (size_t i = commits->count; i-- > 0;)
		pass_names_on(bearers, timeline, commits->items[i]);
	for (uint32_t i = 0; i < pairing->added.count; i++) {
		const uint32_t node = gb_timeline_find(timeline, pairing->added.items[i].path);

		if (node != GB_NONE && bearers[node] > 0)
			gb_pairing_join(pairing, bearers[node] - 1, i);
	}
	free(bearers);
	return GB_OK;
}

static int pair_by_history(gb_pairing *pairing, const gb_comparison *comparison, gb_error *err)
{
	gb_timeline *timeline = comparison->timeline;
	gb_commits commits = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, gb_timeline_repo(timeline),
	                         (gb_range){comparison->old_commit, comparison->new_commit}, true,
	                         err));
	GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, true, err));
	GB_STEP(pair_by_trail(pairing, timeline, &commits));
done:
	GB_RELEASE(&commits);
	return rc;
}

static int find_renames(gb_renames *out, const gb_comparison *comparison, gb_compare_depth depth,
                        gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(comparison->timeline);
	renaming self = {.comparison = comparison};
	int rc;

	GB_STEP(gb_tree_diff(gb_repo_reader(repo, 0), &comparison->old_commit->tree,
	                     &comparison->new_commit->tree,
	                     &(gb_tree_visitor){.visit = offer_entry, .context = &self}, err));
	if (depth == GB_COMPARE_HISTORY && !gb_pairing_is_trivial(&self.pairing))
		GB_STEP(pair_by_history(&self.pairing, comparison, err));
	GB_STEP(gb_pairing_solve(&self.pairing, repo, GB_ALL_WORKERS, err));
	for (size_t i = 0; i < self.pairing.deleted.count; i++) {
		const gb_candidate *deleted = &self.pairing.deleted.items[i];

		if (deleted->partner != GB_NONE)
			GB_STEP(GB_PUSH(
			    out, (gb_rename){deleted->path, self.pairing.added.items[deleted->partner].path}));
	}
done:
	gb_pairing_release(&self.pairing);
	return rc;
}

int gb_compare(gb_comparison *out, gb_timeline *timeline, gb_commit *old_commit,
               gb_commit *new_commit, gb_compare_depth depth, gb_error *err)
{
	gb_renames renames = {0};
	int rc;

	*out =
	    (gb_comparison){.timeline = timeline, .old_commit = old_commit, .new_commit = new_commit};
	GB_STEP(gb_sources_graph(&out->old_graph, timeline->sources, old_commit, err));
	GB_STEP(gb_sources_graph(&out->new_graph, timeline->sources, new_commit, err));
	if (old_commit != NULL)
		GB_STEP(find_renames(&renames, out, depth, err));
	GB_STEP(gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph, &renames));
done:
	GB_RELEASE(&renames);
	return rc;
}

void gb_comparison_release(gb_comparison *comparison)
{
	gb_graph_diff_release(&comparison->diff);
	gb_graph_free(comparison->old_graph);
	gb_graph_free(comparison->new_graph);
	*comparison = (gb_comparison){0};
}

int gb_credit_added(gb_dependency *edges, size_t count, const gb_comparison *comparison,
                    gb_error *err)
{
	return gb_origins_find(edges, count, comparison->timeline, comparison->new_commit,
	                       &(gb_origin_options){.base = comparison->old_commit}, err);
}
