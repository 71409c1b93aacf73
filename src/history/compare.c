#include "history/compare.h"

#include "graph/rollup.h"
#include "history/internal.h"
#include "util/path.h"

#include <string.h>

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

static int pair_by_content(gb_renames *out, const gb_comparison *comparison, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(comparison->timeline);
	renaming self = {.comparison = comparison};
	int rc;

	GB_STEP(gb_tree_diff(gb_repo_reader(repo, 0), &comparison->old_commit->tree,
	                     &comparison->new_commit->tree,
	                     &(gb_tree_visitor){.visit = offer_entry, .context = &self}, err));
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

/* History has nothing to add for a single commit, or for two that share none. */
static int find_renames(gb_renames *out, gb_comparison *comparison, gb_compare_depth depth,
                        gb_error *err)
{
	gb_timeline *timeline = comparison->timeline;
	gb_commit *old_commit = comparison->old_commit;
	gb_commit *new_commit = comparison->new_commit;

	gb_commit *fork;
	int rc;

	if (depth == GB_COMPARE_TREES ||
	    (new_commit->parent_count == 1 && new_commit->parents[0] == old_commit))
		return pair_by_content(out, comparison, err);
	rc = gb_merge_base(&fork, gb_timeline_repo(timeline), old_commit, new_commit, err);
	if (rc < 0)
		return rc == GB_ENOTFOUND ? pair_by_content(out, comparison, err) : rc;
	GB_TRY(gb_identity_between(&comparison->identity, timeline, old_commit, new_commit, err));
	return gb_timeline_name_renames(out, timeline, &comparison->identity.files);
}

static bool has_same_names_and_edges(const gb_comparison *comparison)
{
	for (uint32_t node = 0; node < gb_graph_size(comparison->old_graph); node++) {
		if (comparison->diff.new_of_old[node] == GB_NONE)
			return false;
	}
	return gb_graph_size(comparison->old_graph) == gb_graph_size(comparison->new_graph) &&
	       gb_delta_is_empty(&comparison->diff.delta);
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
	GB_STEP(gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph, NULL));
	if (old_commit == NULL || has_same_names_and_edges(out))
		goto done;
	GB_STEP(find_renames(&renames, out, depth, err));
	if (renames.count == 0)
		goto done;
	gb_graph_diff_release(&out->diff);
	rc = gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph, &renames);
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

typedef struct census {
	const gb_comparison *comparison;
	gb_grouping grouping;
} census;

static uint32_t count_files(const void *context, const char *directory, bool in_new)
{
	const census *self = context;
	const gb_graph *files = in_new ? self->comparison->new_graph : self->comparison->old_graph;
	const bool is_root = strcmp(directory, GB_ROOT_DIRECTORY) == 0;
	const size_t size = is_root ? 0 : strlen(directory);
	uint32_t level = 1;
	uint32_t count = 0;

	for (size_t i = 0; i < size; i++)
		level += directory[i] == '/';
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);

		if (!gb_graph_has_flag(files, node, GB_NODE_EXTERNAL) &&
		    (is_root || gb_path_is_within(name, directory)))
			count += gb_path_directory_size(name) == size ||
			         (!is_root && (self->grouping.nested || level == self->grouping.depth));
	}
	return count;
}

int gb_comparison_directories(gb_directory_renames *out, const gb_comparison *comparison,
                              gb_grouping grouping, gb_error *err)
{
	if (comparison->identity.new_commit != NULL)
		return gb_directories_moved(out, comparison->timeline, &comparison->identity, grouping,
		                            err);
	return gb_directory_renames_find(out, &comparison->diff.delta.renamed, grouping, count_files,
	                                 &(census){comparison, grouping});
}
