#include "history/compare.h"

#include "graph/rollup.h"
#include "history/internal.h"
#include "source/language.h"
#include "util/path.h"

#include <string.h>

typedef struct renaming {
	const gb_comparison *comparison; /* its graphs' files count; without one, all sources do */
	gb_arena *paths;
	gb_pairing pairing;
} renaming;

static int offer_entry(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	renaming *self = context;
	const bool deleted = after->kind == GB_ENTRY_ABSENT;
	const gb_entry *entry = deleted ? before : after;

	(void)err;
	if (!deleted && before->kind != GB_ENTRY_ABSENT)
		return GB_OK;
	if (self->comparison != NULL) {
		const gb_graph *graph = deleted ? self->comparison->old_graph : self->comparison->new_graph;

		if (gb_graph_find(graph, path) == GB_NONE)
			return GB_OK;
	} else if (entry->kind != GB_ENTRY_FILE || gb_file_type_of(path) == NULL) {
		return GB_OK;
	}
	GB_TRY(GB_ALLOCATED(path = gb_arena_strdup(self->paths, path)));
	return GB_PUSH(deleted ? &self->pairing.deleted : &self->pairing.added,
	               (gb_candidate){.path = path, .blob = entry->id, .partner = GB_NONE});
}

/* No tree says where a class is, so this visits the two ends. */
static int offer_classes(gb_pairing *out, gb_timeline *timeline, gb_range ends, gb_error *err)
{
	GB_TRY(gb_timeline_visit(timeline, (gb_commit *[]){ends.base, ends.tip}, 2, true, err));
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const gb_version *before = gb_timeline_version(timeline, ends.base, node);
		const gb_version *after = gb_timeline_version(timeline, ends.tip, node);

		if (before != NULL && after == NULL)
			GB_TRY(gb_offer_file(&out->deleted, timeline, node, before));
		else if (before == NULL && after != NULL)
			GB_TRY(gb_offer_file(&out->added, timeline, node, after));
	}
	return GB_OK;
}

static int pair_by_content(gb_renames *out, renaming self, gb_repo *repo, gb_range ends,
                           gb_error *err)
{
	int rc;

	if (self.comparison != NULL && gb_timeline_is_of_classes(self.comparison->timeline))
		GB_STEP(offer_classes(&self.pairing, self.comparison->timeline, ends, err));
	else
		GB_STEP(gb_tree_diff(gb_repo_reader(repo, 0), &ends.base->tree, &ends.tip->tree,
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

/* Returns 1 if there are commits to follow files through: the two share history and are apart. */
static int has_history_between(gb_repo *repo, gb_range ends, gb_error *err)
{
	gb_commit *fork;
	int rc;

	if (ends.tip == ends.base || (ends.tip->parent_count == 1 && ends.tip->parents[0] == ends.base))
		return 0;
	rc = gb_merge_base(&fork, repo, ends.base, ends.tip, err);
	return rc == GB_ENOTFOUND ? 0 : rc < 0 ? rc : 1;
}

static int find_renames(gb_renames *out, gb_arena *paths, gb_comparison *comparison,
                        gb_compare_depth depth, gb_error *err)
{
	gb_timeline *timeline = comparison->timeline;
	gb_repo *repo = gb_timeline_repo(timeline);
	const gb_range ends = gb_comparison_range(comparison);
	const int follows = depth == GB_COMPARE_HISTORY ? has_history_between(repo, ends, err) : 0;

	if (follows <= 0)
		return follows < 0
		           ? follows
		           : pair_by_content(out, (renaming){.comparison = comparison, .paths = paths},
		                             repo, ends, err);
	GB_TRY(gb_timeline_take_over(timeline, ends.base));
	GB_TRY(gb_identity_between(&comparison->identity, timeline, ends.base, ends.tip, err));
	return gb_timeline_name_renames(out, timeline, &comparison->identity.files);
}

int gb_source_renames(gb_renames *out, gb_arena *paths, gb_timeline *timeline, gb_range ends,
                      bool directories, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(timeline);
	gb_directory_renames moved = {0};
	gb_identity identity;
	int rc = has_history_between(repo, ends, err);

	if (rc <= 0)
		return rc < 0 || directories
		           ? rc
		           : pair_by_content(out, (renaming){.paths = paths}, repo, ends, err);
	GB_STEP(gb_identity_between(&identity, timeline, ends.base, ends.tip, err));
	GB_STEP(directories ? gb_directories_moved(&moved, timeline, &identity,
	                                           (gb_grouping){.nested = true}, err)
	                    : gb_timeline_name_renames(&moved.list, timeline, &identity.files));
	for (size_t i = 0; i < moved.list.count; i++) {
		const gb_rename kept = {gb_arena_strdup(paths, moved.list.items[i].from),
		                        gb_arena_strdup(paths, moved.list.items[i].to)};

		GB_STEP(kept.from != NULL && kept.to != NULL ? GB_PUSH(out, kept) : GB_ENOMEM);
	}
done:
	gb_directory_renames_release(&moved);
	return rc;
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

/* A timeline goes on from the old graph, and another comparison as a rule from the new one. */
static int make_graphs(gb_comparison *out, gb_compare_depth depth, gb_error *err)
{
	gb_sources *sources = out->timeline->sources;
	const bool ends_at_old = depth == GB_COMPARE_HISTORY && out->old_commit != NULL &&
	                         gb_timeline_is_unused(out->timeline);

	if (ends_at_old)
		GB_TRY(gb_sources_graph(&out->new_graph, sources, out->new_commit, err));
	GB_TRY(gb_sources_graph(&out->old_graph, sources, out->old_commit, err));
	return ends_at_old ? GB_OK : gb_sources_graph(&out->new_graph, sources, out->new_commit, err);
}

int gb_compare(gb_comparison *out, gb_timeline *timeline, gb_commit *old_commit,
               gb_commit *new_commit, gb_compare_depth depth, gb_error *err)
{
	gb_renames renames = {0};
	gb_arena paths = {0};
	int rc;

	*out =
	    (gb_comparison){.timeline = timeline, .old_commit = old_commit, .new_commit = new_commit};
	GB_STEP(make_graphs(out, depth, err));
	GB_STEP(gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph, NULL));
	if (old_commit == NULL || has_same_names_and_edges(out))
		goto done;
	GB_STEP(find_renames(&renames, &paths, out, depth, err));
	if (renames.count == 0)
		goto done;
	gb_graph_diff_release(&out->diff);
	rc = gb_graph_diff_make(&out->diff, out->old_graph, out->new_graph, &renames);
done:
	GB_RELEASE(&renames);
	gb_arena_release(&paths);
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
