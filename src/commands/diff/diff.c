#include "commands/diff/diff.h"

#include "git/revision.h"
#include "graph/rollup.h"
#include "history/moves.h"
#include "history/selection.h"

static int diff_directories(gb_diff_result *out, uint32_t depth, gb_error *err)
{
	gb_directory_renames moved = {0};
	int rc;

	GB_STEP(gb_rollup(&out->old_directories, out->files.old_graph, depth));
	GB_STEP(gb_rollup(&out->new_directories, out->files.new_graph, depth));
	out->old_graph = out->old_directories;
	out->new_graph = out->new_directories;
	GB_STEP(gb_comparison_directories(&moved, &out->files, (gb_grouping){.depth = depth}, err));
	rc = gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph, &moved.list);
done:
	gb_directory_renames_release(&moved);
	return rc;
}

static int diff_files(gb_diff_result *out)
{
	out->old_graph = out->files.old_graph;
	out->new_graph = out->files.new_graph;
	return gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph,
	                          &out->files.diff.delta.renamed);
}

static int select_changes(gb_graph_diff *diff, const gb_diff_options *options)
{
	const gb_selection selection = {.paths = options->paths, .targets = options->targets};
	const gb_aliases none = {0};
	gb_aliases old_aliases = {0};
	gb_aliases new_aliases = {0};
	size_t kept = 0;
	int rc = GB_OK;

	for (size_t i = 0; i < diff->delta.renamed.count; i++) {
		const gb_rename *rename = &diff->delta.renamed.items[i];

		GB_STEP(gb_selection_follow(&new_aliases, &selection, &none, rename->from, rename->to));
		GB_STEP(gb_selection_follow(&old_aliases, &selection, &none, rename->to, rename->from));
	}
	gb_selection_apply(&selection, &old_aliases, &new_aliases, &diff->delta);
	for (size_t i = 0; i < diff->recounted.count; i++) {
		if (gb_selection_has_edge(&selection, &new_aliases, &diff->recounted.items[i].edge))
			diff->recounted.items[kept++] = diff->recounted.items[i];
	}
	diff->recounted.count = kept;
done:
	GB_RELEASE(&old_aliases);
	GB_RELEASE(&new_aliases);
	return rc;
}

static bool lacks_a_commit(const gb_dependencies *edges)
{
	for (size_t i = 0; i < edges->count; i++) {
		if (edges->items[i].commit == NULL)
			return true;
	}
	return false;
}

static int explain_missing_commits(gb_diff_result *difference, gb_error *err)
{
	const gb_comparison *files = &difference->files;
	gb_repo *repo = gb_timeline_repo(files->timeline);
	gb_commit *base;
	int rc;

	if (files->old_commit == NULL || (!lacks_a_commit(&difference->diff.delta.added) &&
	                                  !lacks_a_commit(&difference->diff.delta.removed)))
		return GB_OK;
	rc = gb_merge_base(&base, repo, files->old_commit, files->new_commit, err);
	if (rc < 0 && rc != GB_ENOTFOUND)
		return rc;
	if (base == NULL && gb_repo_is_shallow(repo))
		difference->gap = GB_GAP_SHALLOW;
	else if (base != files->old_commit)
		difference->gap = GB_GAP_DIVERGED;
	return GB_OK;
}

static int locate_edges(gb_delta *delta, gb_timeline *timeline, gb_commit *old_commit,
                        gb_commit *new_commit, gb_error *err)
{
	GB_TRY(gb_timeline_visit(timeline, (gb_commit *[]){new_commit, old_commit},
	                         old_commit != NULL ? 2 : 1, true, err));
	gb_timeline_locate(&delta->added, timeline, new_commit);
	gb_timeline_locate(&delta->removed, timeline, old_commit);
	return GB_OK;
}

int gb_diff_make(gb_diff_result *out, gb_timeline *timeline, gb_commit *old_commit,
                 gb_commit *new_commit, const gb_diff_options *options, gb_error *err)
{
	*out = (gb_diff_result){.classes = gb_timeline_is_of_classes(timeline),
	                        .directories = options->directories,
	                        .credited = !options->trees_only};
	GB_TRY(gb_compare(&out->files, timeline, old_commit, new_commit,
	                  options->trees_only ? GB_COMPARE_TREES : GB_COMPARE_HISTORY, err));
	GB_TRY(options->directories ? diff_directories(out, options->depth, err) : diff_files(out));
	GB_TRY(select_changes(&out->diff, options));
	if (out->classes)
		GB_TRY(locate_edges(&out->diff.delta, timeline, old_commit, new_commit, err));
	if (options->weighs)
		GB_TRY(gb_weight_change_between(&out->weight, &out->files));
	if (options->trees_only)
		return GB_OK;
	GB_TRY(gb_weight_change_credit(&out->weight, timeline, gb_comparison_range(&out->files), err));
	GB_TRY(gb_credit_delta(
	    &out->diff.delta, timeline, gb_comparison_range(&out->files),
	    &(gb_credit_options){.directories = options->directories, .depth = options->depth}, err));
	return explain_missing_commits(out, err);
}

void gb_diff_release(gb_diff_result *difference)
{
	gb_weight_change_release(&difference->weight);
	gb_graph_diff_release(&difference->diff);
	gb_graph_free(difference->old_directories);
	gb_graph_free(difference->new_directories);
	gb_comparison_release(&difference->files);
	*difference = (gb_diff_result){0};
}

bool gb_diff_has_changes(const gb_diff_result *difference)
{
	const gb_graph_diff *diff = &difference->diff;

	return diff->delta.added.count + diff->delta.removed.count + diff->recounted.count > 0;
}
